from pathlib import Path

import pytest

from tests.readers.support import refusal
from tests.readers.tools import runs as r
from tests.readers.tools import support as s

PREDICTIONS, RESULTS = "predictions/small/sums.json", "results/small/sums.json"


@pytest.mark.parametrize("path", [".", "predictions", "results/small", "summary", *r.OPENCOMPASS])
def test_the_parts_of_a_dataset_are_one_contestant_from_any_path(path):
    r.save(r.OPENCOMPASS)
    dataset = s.read(path, extra_keys=("details.pred",))
    (found,) = dataset.contestants
    assert not dataset.warnings
    assert (found.name, found.run.tool, found.run.model, found.run.task) == (
        "sums",
        "OpenCompass",
        "small",
        "sums",
    )
    assert (found.items.ids, found.items.contexts[1]) == (("0", "1", "2"), "Is it 6?")
    assert s.pairs(found) == [(("4",), "It is 4"), (("6",), "It is six"), (("9",), "It is 9")]
    assert s.outcomes(found) == {"correct": [True, False, True]}
    assert found.run.headline.value == pytest.approx(2 / 3)
    assert found.extras == {"details.pred": ("4", "NULL", "9")}


def test_a_dataset_whose_name_ends_in_a_number_is_no_part():
    r.save({f"predictions/small/shots_{n}.json": r.compass(("4", "4")) for n in (0, 1)})
    r.save({f"results/small/shots_{n}.json": {"accuracy": 100} for n in (0, 1)})
    assert [one.name for one in s.read(".").contestants] == ["shots_0", "shots_1"]


def test_keyed_details_may_hold_a_list_for_each_value():
    details = r.keyed_details(("0.5", "It is 1/2", "1/2"), ("6", "It is 5", "5"))
    details["0"] |= {"predictions": ["1/2"], "references": ["0.5"], "correct": [True]}
    details["1"] |= {"predictions": ["5"], "references": ["6"], "correct": [False]}
    predictions = r.compass(("0.5", "It is 1/2"), ("6", "It is 5"))
    r.save({PREDICTIONS: predictions, RESULTS: {"accuracy": 50.0, "details": details}})
    assert s.outcomes(s.only(".")) == s.outcomes(s.only(RESULTS)) == {"correct": [True, False]}


def test_a_missing_part_is_named():
    r.save({f"predictions/small/sums_{n}.json": r.compass(("4", "4")) for n in (0, 2)})
    assert "an earlier part of sums is missing" in s.read(".").warnings[0]


@pytest.mark.parametrize(
    "details",
    [
        {
            "0": {"pred": "4", "refr": "4", "is_correct": True},
            "1": {"pred": "5", "refr": "6", "is_correct": False},
        },
        [{"example_abbr": "t_0", "correct": [True]}, {"example_abbr": "t_1", "correct": [False]}],
        [{"example_abbr": "t", "cascade_correct": [one], "rule_evaluation": [{}]} for one in (True, False)],
        [{"example_abbr": "t", "predictions": [r.detail("4", one)]} for one in "45"],
        r.keyed_details(("4", "It is 4", "4"), ("6", "It is 5", "5")),
    ],
)
def test_each_form_of_details_gives_the_outcomes(details):
    r.save(
        {
            PREDICTIONS: r.compass(("4", "It is 4"), ("6", "It is 5")),
            RESULTS: {"accuracy": 50.0, "details": details},
        }
    )
    assert s.outcomes(s.only(".")) == {"correct": [True, False]}


def test_equal_texts_are_no_outcomes_unless_they_give_the_accuracy():
    details = r.keyed_details(("4", "4.0", "4.0"))
    r.save({PREDICTIONS: r.compass(("4", "4.0")), RESULTS: {"accuracy": 100.0, "details": details}})
    assert s.only(".").recorded == ()


def test_details_of_another_run_are_not_used():
    details = r.keyed_details(("4", "Another response", "4"))
    r.save({PREDICTIONS: r.compass(("4", "5")), RESULTS: {"accuracy": 100.0, "details": details}})
    dataset = s.read(".")
    assert dataset.contestants[0].recorded == ()
    assert "not those of these predictions" in dataset.warnings[0]


def test_details_that_quote_the_responses_open_alone():
    r.save(
        {
            RESULTS: {
                "accuracy": 50.0,
                "details": r.keyed_details(("4", "It is 4", "4"), ("6", "It is 5", "5")),
            }
        }
    )
    found = s.only(".")
    assert s.pairs(found) == [(("4",), "It is 4"), (("6",), "It is 5")]
    assert s.outcomes(found) == {"correct": [True, False]}


def test_several_runs_of_a_dataset_are_samples():
    details = [
        {"example_abbr": "t_0", "correct": [True, False]},
        {"example_abbr": "t_1", "correct": [False, False]},
    ]
    predictions = r.compass(("4", "4"), ("6", "1"), ("4", "2"), ("6", "3"))
    r.save({PREDICTIONS: predictions, RESULTS: {"accuracy (2 runs average)": 25.0, "details": details}})
    found = s.only(".")
    assert (found.sample_of, s.outcomes(found)) == (
        ("0", "1", "0", "1"),
        {"correct": [True, False, False, False]},
    )
    assert found.run.headline.value == 0.25


def test_a_ppl_task_has_the_chosen_label_and_the_prompt_that_its_options_share():
    options = {f"label: {label}": {"testing input": f"Which? {label}", "PPL": 1.5} for label in (0, 1)}
    r.save({PREDICTIONS: {"0": {"in-context examples": "", **options, "prediction": 1, "gold": 0}}})
    found = s.only(".")
    assert (s.pairs(found), found.items.contexts) == ([(("0",), "1")], ("Which? ",))


def test_a_gold_of_zero_is_put_back():
    r.save({PREDICTIONS: r.compass((0, "0"), (2, "0"))})
    assert s.pairs(s.only(".")) == [(("0",), "0"), (("2",), "0")]


def test_a_graded_score_is_not_taken_for_a_share():
    r.save({PREDICTIONS: r.compass(("a b", "a")), RESULTS: {"rouge1": 41.5, "rouge2": 12.0}})
    dataset = s.read(".")
    headline = dataset.contestants[0].run.headline
    assert (headline.metric, headline.value, headline.is_graded) == ("rouge1", 41.5, True)
    assert "rouge2 12.000" in dataset.notes[0]


def test_predictions_without_gold_take_a_file_of_references():
    r.save({PREDICTIONS: r.compass((None, "4")), "gold.jsonl": [{"id": "0", "answer": "4"}]})
    assert "have no `gold`" in refusal(PREDICTIONS)
    assert s.pairs(s.only(PREDICTIONS, references=Path("gold.jsonl"))) == [(("4",), "4")]


def test_damaged_results_are_named_and_the_predictions_open():
    r.save({PREDICTIONS: r.compass(("4", "4")), RESULTS: '{"accuracy": '})
    dataset = s.read(".")
    (warning,) = dataset.warnings
    assert (len(dataset.contestants), RESULTS in warning) == (1, True)
