from pathlib import Path

import pytest

from tests.readers.support import refusal
from tests.readers.tools import runs as r
from tests.readers.tools import support as s

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

DETAILS = f"{r.LIGHTEVAL_DETAILS}.parquet"


def save(rows, *, as_text=False):
    rows = [{key: str(value) for key, value in row.items()} for row in rows] if as_text else rows
    Path(DETAILS).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), DETAILS)


@pytest.mark.parametrize("path", [".", "details/org", "results", DETAILS, *r.lighteval_result()])
def test_details_open_with_their_results_from_any_path(path):
    save(r.LIGHTEVAL_ROWS)
    r.save(r.lighteval_result(em=0.5, em_stderr=0.5, f1=0.5))
    dataset = s.read(path, extra_keys=("doc.query",))
    (found,) = dataset.contestants
    assert not dataset.warnings
    assert (found.run.tool, found.run.model, found.run.task) == ("lighteval", "org/small", "suite|sums|0")
    assert (found.items.ids, s.pairs(found)) == (("0", "1"), [(("4",), "4"), (("6",), "six")])
    assert list(found.full_outputs) == [None, "<think>5?</think>six"]
    assert (s.outcomes(found), found.run.headline.value) == ({"em": [True, False]}, 0.5)
    assert found.extras == {"doc.query": ("Question 0?", "Question 1?")}


@pytest.mark.parametrize(("outcome", "chosen"), [(0, " cat"), (1, " elephant")])
def test_the_chosen_option_is_the_one_that_gives_the_metric(outcome, chosen):
    save([r.lighteval_row(0, [" cat", " elephant"], 1, {"acc": outcome}, text=[], logprobs=[-2.0, -3.0])])
    found = s.only(".")
    assert (s.pairs(found), found.question(0).choices) == ([((" elephant",), chosen)], ("cat", "elephant"))
    assert found.run.model == "org/small"


@pytest.mark.parametrize("as_text", [False, True])
def test_older_details_of_a_generative_task(as_text):
    rows = [
        r.old_lighteval_row(0, [["4"]], {"qem": 1}, ["4", "four"]),
        r.old_lighteval_row(1, [["it's 5"]], {"qem": 0}, ["6"]),
    ]
    save(rows, as_text=as_text)
    found = s.only(".")
    assert s.pairs(found) == [(("4", "four"), "4"), (("6",), "it's 5")]
    assert (s.outcomes(found), found.items.contexts[0]) == ({"qem": [True, False]}, "Question 0?")


@pytest.mark.parametrize(
    ("likelihoods", "as_text"),
    [([(-2.5, False), (-1.5, True)], True), ([[-2.5, 0.0], [-1.5, 1.0]], False), ([-2.5, -1.5], False)],
)
def test_older_details_of_a_choice(likelihoods, as_text):
    save(
        [r.old_lighteval_row(0, likelihoods, {"acc": 0}, choices=[" A", " B"], gold_index=[0])],
        as_text=as_text,
    )
    found = s.only(".")
    assert (s.pairs(found), s.outcomes(found)) == ([((" A",), " B")], {"acc": [False]})


def test_responses_that_were_scored_together_are_samples_with_no_outcomes():
    save([r.lighteval_row(item, ["4"], 0, {"pass@k:k=2": 1}, text=["5", "4"]) for item in (0, 1)])
    found = s.only(".")
    assert (found.items.ids, found.sample_of) == (("0", "0#2", "1", "1#2"), ("0", "0", "1", "1"))
    assert (found.recorded, found.run.headline.value) == ((), 1.0)


def test_files_with_no_answers_say_why():
    r.save(r.lighteval_result(em=0.5))
    assert "--save-details" in refusal(".")
    save([r.lighteval_row(0, [], 0, {"word_perplexity": 9.5}, text=[], logprobs=[-2.0])])
    assert "only likelihoods" in refusal(".")
