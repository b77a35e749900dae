from pathlib import Path

import pytest

from tests.readers.support import refusal
from tests.readers.tools import runs as r
from tests.readers.tools import support as s


def check_joint(path):
    dataset = s.read(path, extra_keys=("instance.split",))
    (found,) = dataset.contestants
    assert not dataset.warnings
    assert (found.name, found.run.tool, found.run.model, found.run.task) == (
        "run",
        "HELM",
        "org/small",
        "pets",
    )
    assert (found.items.ids, s.pairs(found)) == (("id1", "id2"), [(("B",), " B"), (("B",), " dog")])
    assert (found.question(0).text, found.question(0).choices) == ("Question id1?", ("cat", "dog"))
    assert (s.outcomes(found), found.run.headline.value) == ({"exact_match": [True, False]}, 0.5)
    assert found.extras == {"instance.split": ("test", "test")}


@pytest.mark.parametrize("path", [".", *r.HELM])
def test_a_run_is_one_contestant_from_any_of_its_files(path):
    r.save(r.HELM)
    check_joint(path)


@pytest.mark.parametrize("path", [".", "run_specs.json"])
def test_the_summaries_of_a_suite_stand_for_its_runs(path):
    r.save(
        r.HELM | {"run_specs.json": [{"scenario_spec": {}}], "costs.json": {}, "summary.json": {"suite": "s"}}
    )
    check_joint(path)
    assert not s.read(path).notes


def test_the_files_for_the_web_pages_give_the_same_rows():
    r.save(
        {name: value for name, value in r.HELM.items() if "scenario_state" not in name and "per_" not in name}
    )
    check_joint(".")
    Path("run/instances.json").unlink()
    assert "instances.json" in refusal(".")


def test_options_that_were_scored_separately_make_one_row():
    states = [
        r.state(r.instance(item), "the prompt", reference_index=index, request_mode=mode)
        for item in ("id1", "id2")
        for index in (0, 1)
        for mode in ("original", "calibration")
    ]
    entries = [
        r.stats("id1", exact_match=1, predicted_index=1.0),
        r.stats("id2", exact_match=0, predicted_index=0.0),
    ]
    r.save(r.helm(states, entries, "multiple_choice_separate_calibrated"))
    found = s.only(".")
    assert s.pairs(found) == [(("dog",), "dog"), (("dog",), "cat")]
    assert s.outcomes(found) == {"exact_match": [True, False]}


def test_trials_are_samples_and_each_perturbation_is_a_contestant():
    typos = {"name": "typos", "robustness": True, "seed": 0}
    states = [
        r.state(r.instance("id1"), "dog"),
        r.state(r.instance("id1", perturbation=typos), "cat"),
        r.state(r.instance("id1"), "cat", 1),
    ]
    entries = [
        r.stats("id1", exact_match=1),
        r.stats("id1", 0, typos, exact_match=0),
        r.stats("id1", 1, exact_match=0),
    ]
    r.save(r.helm(states, entries))
    plain, perturbed = s.read(".").contestants
    assert (plain.items.ids, plain.sample_of) == (("id1", "id1#2"), ("id1", "id1"))
    assert s.outcomes(plain) == {"exact_match": [True, False]}
    assert (perturbed.name, perturbed.run.task, s.outcomes(perturbed)) == (
        "run:typos",
        "pets (typos)",
        {"exact_match": [False]},
    )


@pytest.mark.parametrize(
    ("name", "means", "main", "headline"),
    [
        (
            "gsm",
            {"exact_match_indicator": 0, "final_number_exact_match": 1},
            "final_number_exact_match",
            None,
        ),
        ("boolq", {"exact_match": 0, "quasi_exact_match": 1}, "quasi_exact_match", None),
        ("narrative_qa", {"f1_score": 1, "exact_match": 0}, "exact_match", "f1_score"),
        ("wmt_14", {"exact_match": 0, "f1_score": 0.5, "bleu_4": 0.25}, "exact_match", "bleu_4"),
    ],
)
def test_the_main_metric_comes_first(name, means, main, headline):
    r.save(r.helm([r.state(r.instance("id1"), "dog")], [r.stats("id1", **means)], name=name))
    found = s.only(".")
    assert found.recorded[0].metric == main
    assert (found.run.headline and found.run.headline.metric) == headline


def test_the_likeliest_completion_counts_and_an_unscored_instance_is_left_out():
    result = {"completions": [{"text": "cat", "logprob": -2.0}, {"text": "dog", "logprob": -1.0}]}
    states = [r.state(r.instance("id1"), "", result=result), r.state(r.instance("id2"), "", result=None)]
    r.save(r.helm(states, [r.stats("id1", exact_match=1)]))
    dataset = s.read(".")
    (found,) = dataset.contestants
    assert (s.pairs(found), found.left_out) == ([(("dog",), "dog"), (("dog",), None)], {1})
    assert "1 instance with no statistics left out" in dataset.warnings[0]


def test_a_run_with_no_answers_is_refused():
    r.save(
        r.helm([r.state(r.instance("id1", None), "text")], [r.stats("id1", logprob=-3)], "language_modeling")
    )
    assert "no instance has a correct reference" in refusal(".")


def test_a_note_names_the_run():
    r.save(r.helm([r.state(r.instance("id1"), "dog")], [r.stats("id1", exact_match=1, bleu_1=0.5)]))
    assert "run: other scores" in s.read(".").notes[0]
