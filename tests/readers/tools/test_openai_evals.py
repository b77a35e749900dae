import pytest

from stemreview.errors import StemreviewError
from tests.readers.tools.support import (
    evals_event,
    evals_spec,
    only,
    outcomes,
    pairs,
    passed,
    read,
    reproducing,
    rows,
    write,
)
from tests.support import acceptance


@pytest.fixture
def record(tmp_path):
    return lambda *lines: write(tmp_path / "run.jsonl", list(lines))


@pytest.mark.parametrize(
    ("name", "recorded", "strict", "total", "rule"),
    [("crossword-turbo", 37, 36, 100, "prefix"), ("logic-4", 14, 13, 165, "contains")],
)
def test_published_records_are_reproduced(name, recorded, strict, total, rule):
    contestant = only(acceptance(f"openai_evals/{name}.jsonl"))
    assert (sum(outcomes(contestant)["correct"]), len(contestant.items)) == (recorded, total)
    assert (passed(contestant, "strict"), reproducing(contestant).match) == (strict, rule)


@pytest.mark.parametrize(
    ("roles", "context"), [(("system", "user", "assistant", "user"), "3"), (("system", "system"), "1")]
)
def test_id_field_and_context_are_pinned(record, roles, context):
    prompt = [{"role": role, "content": str(number)} for number, role in enumerate(roles)]
    path = record(
        evals_event(0, 4, "sampling", prompt=prompt, sampled=["b"]),
        evals_event(1, 4, "match", expected=["a", "b"], correct=True),
    )
    (row,) = rows(only(path))
    assert (row.item, row.field, row.context) == ("quiz.dev.4", "text", (context,))
    assert (row.references, row.prediction) == (("a", "b"), "b")


def test_lines_may_stand_in_any_order(record):
    path = record(
        {"final_report": {"accuracy": 0.5}},
        evals_event(4, 10, "match", expected="a", correct=True),
        evals_event(3, 10, "sampling", prompt="So the answer is", sampled=["a"]),
        evals_event(1, 9, "match", expected="b", sampled="c", correct=False),
        evals_spec("Match"),
        evals_event(2, 10, "sampling", prompt="Think it over", sampled=["Well"]),
    )
    contestant = only(path)
    assert pairs(contestant) == [(("b",), "c"), (("a",), "a")]
    assert rows(contestant)[1].context == ("Think it over",)
    assert reproducing(contestant).match == "prefix"


def test_each_match_of_one_sample_keeps_its_own_output(record):
    lines = []
    for number, text in enumerate("ab"):
        lines.append(evals_event(2 * number, 0, "sampling", prompt=f"{text}?", sampled=text))
        lines.append(evals_event(2 * number + 1, 0, "match", expected=text, correct=True))
    assert [(row.context, row.prediction) for row in rows(only(record(*lines)))] == [
        (("a?",), "a"),
        (("b?",), "b"),
    ]


@pytest.mark.parametrize(
    ("spec", "passing", "failing"),
    [
        (evals_spec("Includes"), "in Oslo now", "in oslo"),
        (evals_spec("Includes", ignore_case=True), "in oslo", "Bergen"),
        (evals_spec("FuzzyMatch"), "It is os-lo.", "Bergen"),
        (evals_spec("OwnEval"), "Oslo!", "in Oslo"),
    ],
)
def test_a_recipe_reproduces_the_eval(record, spec, passing, failing):
    events = [
        evals_event(item, item, "match", expected="Oslo", sampled=text, correct=text == passing)
        for item, text in enumerate((passing, failing))
    ]
    assert reproducing(only(record(spec, *events)))


def test_no_recipe_passes_an_output_that_is_inside_the_reference(record):
    event = evals_event(0, 0, "match", expected="Oslo, Norway", sampled="Oslo", correct=True)
    assert reproducing(only(record(evals_spec("FuzzyMatch"), event))) is None


def test_runs_in_one_file_are_separate_contestants(record):
    path = record(*(evals_event(0, 0, "match", run, expected="a", sampled=run) for run in ("x", "y")))
    found = {contestant.name: contestant.predictions["text"] for contestant in read(path).contestants}
    assert found == {"run:x": ("x",), "run:y": ("y",)}


def test_samples_with_no_match_are_counted_in_a_warning(record):
    unscored = [
        evals_event(0, 0, "sampling", prompt="?", sampled=["a"]),
        evals_event(1, 1, "error", message="!"),
    ]
    with pytest.raises(StemreviewError, match="nothing to compare"):
        read(record(*unscored))
    dataset = read(record(*unscored, evals_event(2, 2, "match", expected="a", sampled="a")))
    assert "left out 2 samples" in dataset.warnings[0]


def test_events_saved_as_one_array(tmp_path):
    events = [evals_spec("Match"), evals_event(0, 0, "match", expected="a", sampled="b")]
    assert pairs(only(write(tmp_path / "run.json", events))) == [(("a",), "b")]


def test_a_match_with_no_output_is_named(record):
    path = record(
        evals_event(0, 4, "sampleing", prompt="Why?", sampled=["b"]),
        evals_event(1, 4, "match", expected="b", correct=True),
    )
    (warning,) = read(path).warnings
    assert "no output is recorded for 1 sample, first quiz.dev.4" in warning


def test_each_run_has_its_model_task_and_final_report(record):
    lines = []
    for run, correct in (("x", True), ("y", False)):
        spec = evals_spec("Match", run)
        spec["spec"]["completion_fns"] = [f"model-{run}"]
        event = evals_event(0, 0, "match", run, expected="a", sampled="a", correct=correct)
        lines += [spec, {"final_report": {"accuracy": float(correct), "boostrap_std": 0.1}}, event]
    dataset = read(record(*lines))
    found = [(one.run.model, one.run.task, one.run.headline.value) for one in dataset.contestants]
    assert (found, dataset.notes) == ([("model-x", "quiz.dev.v0", 1), ("model-y", "quiz.dev.v0", 0)], ())


def test_a_match_needs_no_expected_answer(record):
    sampling = evals_event(0, 0, "sampling", prompt="Write JSON", sampled=["{}"])
    contestant = only(record(sampling, evals_event(1, 0, "match", expected=None, correct=True)))
    assert (pairs(contestant), outcomes(contestant)) == ([((), "{}")], {"correct": [True]})


def test_a_model_graded_eval_shows_the_output_and_not_the_graders(record):
    lines = []
    for item, score in enumerate((1.0, 0.0, None)):
        lines += [
            evals_event(3 * item, item, "sampling", prompt="Tell a joke", sampled=[f"Joke {item}"]),
            evals_event(3 * item + 1, item, "sampling", prompt="Is it funny?", sampled=["Hm"]),
            evals_event(3 * item + 2, item, "metrics", choice="?", score=score),
        ]
    dataset = read(record(*lines, {"final_report": {"counts/?": 3, "score": 0.5}}))
    (contestant,) = dataset.contestants
    assert pairs(contestant) == [((), "Joke 0"), ((), "Joke 1")]
    assert (outcomes(contestant), contestant.run.headline.value) == ({"score": [True, False]}, 0.5)
    assert "left out 1 sample with no score" in dataset.warnings[0]
