from pathlib import Path

import pytest

from tests.readers.support import refusal
from tests.readers.tools import runs as r
from tests.readers.tools import support as s


@pytest.mark.parametrize(
    "path", [".", "reviews", "predictions/small", "reports", "reports/small/my_sums.json"]
)
def test_the_subsets_of_a_dataset_are_one_contestant_from_any_folder(path):
    r.save(r.EVALSCOPE)
    dataset = s.read(path)
    (found,) = dataset.contestants
    assert not dataset.warnings
    assert (found.name, found.run.tool, found.run.model, found.run.task) == (
        "my_sums",
        "EvalScope",
        "small",
        "my_sums",
    )
    assert found.items.ids == ("my_sums_easy/0", "my_sums_easy/1", "my_sums_very_hard/0")
    assert s.pairs(found) == [(("4",), "4"), (("6",), "six"), (("9",), "9")]
    assert found.full_outputs[1] == "I make it six."
    assert s.outcomes(found) == {"acc": [True, False, True]}
    assert (found.run.headline.metric, found.run.headline.value, found.sample_of) == (
        "mean_acc",
        0.6667,
        None,
    )


def test_one_subset_keeps_its_ids_and_has_its_own_figure(monkeypatch):
    r.save(r.EVALSCOPE)
    monkeypatch.chdir("reviews/small")
    found = s.only("my_sums_easy.jsonl")
    assert found.items.ids == ("my_sums_easy/0", "my_sums_easy/1")
    assert (found.name, found.run.model, found.run.headline.value) == ("my_sums_easy", "small", 0.5)


def test_datasets_are_told_apart_before_there_is_a_report():
    names = ["mmlu_law", "mmlu_high_school_biology", "mmlu_pro_law", "mmlu_pro_health", "math_500_Level 1"]
    r.save({f"reviews/small/{name}.jsonl": [r.review(0, "A", "A", 1)] for name in names})
    found = {one.run.task: len(one.items) for one in s.read(".").contestants}
    assert found == {"mmlu": 2, "mmlu_pro": 2, "math_500": 1}


def test_repeats_are_samples_of_one_question():
    r.save({"a.jsonl": [r.review(index, "4", "4", 1, group=index // 2) for index in range(4)]})
    assert s.only("a.jsonl").sample_of == ("0", "0", "1", "1")


def test_the_last_review_of_a_sample_counts():
    r.save({"a.jsonl": [r.review(0, "4", "5", 0), r.review(0, "4", "4", 1)]})
    assert s.pairs(s.only("a.jsonl")) == [(("4",), "4")]


def test_a_current_review_has_a_chat_a_list_of_targets_and_a_status():
    chat = [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "4"}]
    scored = r.review(0, ["4", "four"], "4", {"f1": 0.5, "em": 1}, main_score_name="em") | {"messages": chat}
    del scored["input"]
    r.save({"a.jsonl": [scored, r.review(1, ["6"], "6", 0, status="parse_error")]})
    dataset = s.read("a.jsonl", extra_keys=("sample_score.score.status",))
    (found,) = dataset.contestants
    assert (s.rows(found)[0].references, s.rows(found)[0].context) == (("4", "four"), ("Which?",))
    assert (s.outcomes(found), found.left_out) == ({"em": [True, None]}, {1})
    assert found.extras == {"sample_score.score.status": (None, "parse_error")}
    assert "1 sample with no score left out" in dataset.warnings[0]
    assert "f1 0.500" in dataset.notes[0]


def test_a_graded_metric_is_the_headline_and_gives_no_outcomes():
    r.save({"a.jsonl": [r.review(0, "a b", "a", {"Rouge-1-R": 0.5, "Rouge-2-R": 0.0})]})
    found = s.only("a.jsonl")
    headline = found.run.headline
    assert (found.recorded, headline.metric, headline.value, headline.is_graded) == (
        (),
        "Rouge-1-R",
        0.5,
        True,
    )


def test_reviews_before_1_0_have_a_sample_for_each_reply():
    r.save(
        {"a.jsonl": [r.old_review(0, "A", "A", "B"), r.old_review(1, "B", "B", "B"), r.old_review(2, "B")]}
    )
    found = s.only("a.jsonl")
    assert (found.items.ids, found.sample_of) == (("0", "0#2", "1", "1#2", "2"), ("0", "0", "1", "1", "2"))
    assert (s.outcomes(found), found.left_out) == ({"score": [True, False, True, True, None]}, {4})
    assert (found.full_outputs[1], found.question(0).choices, found.run.model) == (
        "So B.",
        ("cat", "dog"),
        "small",
    )


def test_predictions_with_no_reviews_are_named():
    r.save(r.EVALSCOPE)
    Path("reviews/small/my_sums_very_hard.jsonl").unlink()
    (warning,) = s.read(".").warnings
    assert "my_sums_very_hard.jsonl: these EvalScope predictions have no reviews" in warning
    assert "have no reviews" in refusal("predictions/small/my_sums_very_hard.jsonl")


def test_predictions_open_where_the_metadata_has_the_answer():
    r.save({"a.jsonl": [r.evalscope_prediction(0, answer="4")]})
    found = s.only("a.jsonl")
    assert (s.pairs(found), found.run.tool) == ([(("4",), "4")], "EvalScope")


@pytest.mark.parametrize("broken", ["easy", "very_hard"])
def test_a_damaged_subset_is_named_and_the_others_open(broken):
    r.save(r.EVALSCOPE)
    with Path(f"reviews/small/my_sums_{broken}.jsonl").open("a") as file:
        file.write('{"index": 7}\n')
    dataset = s.read(".")
    (warning,) = dataset.warnings
    assert f"my_sums_{broken}.jsonl, line" in warning
    assert [len(one.items) for one in dataset.contestants] == [1 if broken == "easy" else 2]


@pytest.mark.parametrize(
    ("stem", "task"),
    [
        ("coin_flip_default", "coin_flip"),
        ("chinese_simpleqa_社会", "chinese_simpleqa"),
        ("multi_if_English", "multi_if"),
    ],
)
def test_the_dataset_is_guessed_from_its_file(stem, task):
    assert s.only(*r.save({f"reviews/small/{stem}.jsonl": [r.review(0, "4", "4", 1.0)]})).run.task == task


def test_an_empty_target_is_no_reference():
    dataset = s.read(*r.save({"run.jsonl": [r.review(0, "", "A poem", 1.0)]}))
    assert s.pairs(dataset.contestants[0]) == [((), "A poem")]
    assert "the task has no reference" in dataset.notes[0]


def test_a_reported_mean_of_graded_scores_is_called_that():
    reviews = [r.review(0, "4", "4", 0.25)]
    r.save(
        {
            "reviews/small/my_sums_easy.jsonl": reviews,
            "reports/small/my_sums.json": r.report(0.25, easy=(0.25, 1)),
        }
    )
    assert s.only(".").run.headline.basis == "the mean of graded scores"
