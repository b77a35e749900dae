import json
from pathlib import Path

import pytest

from stemreview.data.dataset import Position
from stemreview.errors import StemreviewError
from stemreview.opening import open_review
from stemreview.project.request import OpinionRequest, Request
from stemreview.review.opinion import ItemOpinion
from tests.support import write_records


def opinion(source, **about):
    return open_review(
        Request((Path("results"),), opinion=OpinionRequest(str(source), **about))
    ).opinions.imported


def passes(found, contestant=0, field="text"):
    return [found.passes(Position(contestant, item, field)) for item in range(3)]


def table(name, **columns):
    rows = zip(*columns.values(), strict=True)
    return write_records(
        Path(name), [{"id": n, **dict(zip(columns, row, strict=True))} for n, row in enumerate(rows, 1)]
    )


def results(name="one", **columns):
    table(f"results/{name}.jsonl", **{"reference": "abc", "prediction": "axy", **columns})


def test_a_column_of_words_with_its_feedback():
    results(judge_pass=["PASS", "錯", None], judge_reason=["same", "", ""], reason="pqr")
    found = opinion("judge_pass")
    assert [found.on(Position(0, item, "text")) for item in range(3)] == [
        ItemOpinion(True, None, "same"),
        ItemOpinion(False),
        None,
    ]
    assert (found.threshold, found.files, found.warnings) == (None, (), ())


def test_zeros_and_ones_are_outcomes_and_other_cells_are_counted():
    results(judge=[1.0, 0, "timeout"])
    found = opinion("judge")
    assert (found.threshold, passes(found)) == (None, [True, False, None])
    assert "not used: 1 ('timeout')" in found.warnings[0]


def test_a_file_s_own_outcome_decides_until_a_threshold_is_given():
    results()
    file = table("judge.jsonl", ispass=[True, False, False], score=[5, 3, 1], feedback="pqr")
    assert opinion(file).on(Position(0, 1, "text")) == ItemOpinion(False, 3, "q")
    assert passes(opinion(file, threshold=3)) == [True, True, False]
    assert opinion(file, key="score").threshold == 4


def test_an_object_from_ids_to_scores():
    results()
    Path("judge.json").write_text(json.dumps({"3": 0.9, "1": 0.1}))
    assert passes(opinion("judge.json")) == [False, None, True]


def test_an_opinion_on_other_text_is_not_used_and_is_counted():
    results()
    found = opinion(table("judge.jsonl", response="axz", correct=[1, 1, 1]))
    assert passes(found) == [True, True, None]
    assert "the prediction is not the data's: 1 (line 3)" in found.warnings[0]


def test_rows_that_contradict_each_other_are_not_used():
    results()
    found = opinion(table("judge.jsonl", id=[1, 1, 2], passed=[True, False, True]))
    assert passes(found) == [None, True, None]
    assert "says otherwise" in found.warnings[0]


def test_a_folder_s_files_go_to_the_contestant_with_the_longest_fitting_name():
    for name in ("big", "big_2", "big_20"):
        results(name)
    table("judges/big_judged.jsonl", ok=[1, 1, 1])
    table("judges/big-2.result.jsonl", ok=[0, 0, 0])
    table("judges/other.jsonl", ok=[0, 1, 0])
    Path("judges/big_20.json").write_text("{")
    found = opinion("judges")
    assert [passes(found, number) for number in range(3)] == [[True] * 3, [False] * 3, [None] * 3]
    assert len(found.files) == 2
    assert "passed over other.jsonl" in found.notes[-1]
    assert "big_20.json" in found.warnings[0]


def test_a_column_or_the_text_can_say_whose_output_was_judged():
    results("one")
    results("two", prediction="amn")
    found = opinion(table("judge.jsonl", contestant=["two", "one"], ok=[1, 0]))
    assert (passes(found, 0), passes(found, 1)) == ([None, False, None], [True, None, None])
    found = opinion(table("judge.jsonl", output="amy", ok=[1, 0, 1]))
    assert (passes(found, 0), passes(found, 1)) == ([True, None, True], [True, False, None])
    with pytest.raises(StemreviewError, match="whose outputs"):
        opinion(table("judge.jsonl", ok=[1, 0]))


def test_the_text_shows_which_field_was_judged():
    answers = [{"stem": f"s{n}", "A": f"a{n}"} for n in range(3)]
    results(reference=answers, prediction=answers)
    found = opinion(table("judge.jsonl", response=["a0", "a1"], ok=[1, 0]))
    assert (found.field, passes(found, field="A"), passes(found, field="stem")) == (
        "A",
        [True, False, None],
        [None] * 3,
    )
    shown = [answers[0], f"```json\n{json.dumps(answers[1])}\n```", {"stem": "s2", "A": "other"}]
    found = opinion(table("judge.jsonl", response=shown, ok=[1, 0, 1]))
    assert (found.field, passes(found, field="stem")) == (None, [True, False, None])


@pytest.mark.parametrize(
    ("source", "about", "expected"),
    [
        ("nowhere", {}, "neither a file, a folder nor a column"),
        ("prose", {}, "neither passes nor fails"),
        ("said", {"threshold": 0.5}, "has no scores"),
        ("said", {"threshold": float("nan")}, "Pass a number"),
        ("said", {"field": "A"}, "no field 'A'"),
        ("said", {"key": "x"}, "Leave out --opinion-key"),
        ("two.jsonl", {}, "rouge, bleu. Pass one with --opinion-key"),
        ("two.jsonl", {"key": "x"}, "there is no column 'x'"),
        ("foreign.jsonl", {}, "line 1: the data has no such item"),
        ("empty", {}, "no files"),
    ],
)
def test_an_opinion_that_cannot_be_used_is_one_clear_error(source, about, expected):
    results(said=["yes", "no", "no"], prose=["so so", "hm", ""])
    table("two.jsonl", rouge=[0.1], bleu=[0.2])
    table("foreign.jsonl", id=["x"], ok=[1])
    Path("empty").mkdir()
    with pytest.raises(StemreviewError, match=expected):
        opinion(source, **about)
