"""The preset `answer` as a whole."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import pytest

from benchmarks.answers import MOST_FALSE_PASSES, TARGETS
from stemreview import Scorer, StemreviewError
from tests.support import ROOT, acceptance

SCORER = Scorer(preset="answer")


def read(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def scored(rows, scorer=SCORER):
    columns = {name: [row.get(name) for row in rows] for name in ("question", "choices")}
    return scorer.many([row["prediction"] for row in rows], [row["reference"] for row in rows], **columns)


CASES = [row for row in read(Path(__file__).with_name("cases.jsonl")) if row["preset"] == "answer"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_each_case(case):
    score = SCORER(
        case["prediction"], case["reference"], question=case.get("question"), choices=case.get("choices")
    )
    assert score.passed == case["correct"], score


def test_a_column_is_scored_like_its_rows():
    assert [score.passed for score in scored(CASES)] == [case["correct"] for case in CASES]


@cache
def labels_and_outcomes(name):
    rows = read(acceptance(f"answers/{name}.jsonl"))
    return [(row["correct"], score.passed) for row, score in zip(rows, scored(rows), strict=True)]


@pytest.mark.slow
def test_the_labelled_sets_reach_their_targets_and_few_wrong_answers_pass():
    found = {name: labels_and_outcomes(name) for name in TARGETS}
    accuracy = {
        name: round(100 * sum(label == passed for label, passed in pairs) / len(pairs), 1)
        for name, pairs in found.items()
    }
    assert {name: figure for name, figure in accuracy.items() if figure < TARGETS[name]} == {}
    wrong = [passed for pairs in found.values() for label, passed in pairs if not label]
    assert 100 * sum(wrong) <= MOST_FALSE_PASSES * len(wrong)


def test_its_stages_and_match_reproduce_it():
    assert (SCORER.stages, SCORER.match) == (("reasoning", "run-on", "final-answer"), "answer")
    assert Scorer(stages=SCORER.stages, match=SCORER.match) == SCORER
    assert Scorer(stages="reasoning,run-on,builtin:final-answer", match="answer") == SCORER


def test_another_match_rule_can_follow_its_stages():
    scorer = Scorer(preset="answer", match="exact")
    assert [scorer("So the answer is 0.5.", reference).passed for reference in ("0.5", "1/2")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ("<think>Perhaps 7", "no-answer"),
        ("I cannot help with that.", "no-answer"),
        ("", "missing"),
        (None, "missing"),
    ],
)
def test_finding_nothing_differs_from_being_given_nothing(response, cause):
    score = SCORER(response, "7")
    assert (score.cause, score.answer or None) == (cause, None)
    assert Scorer()(response, "7").cause != "no-answer"


def test_a_score_shows_the_raw_answer_the_whole_reference_and_the_reason():
    score = SCORER("<think>3 of 8.</think>\nThe answer is **0.375**.", ["1/2", "3/8"])
    assert (score.answer, score.reference, score.risk) == ("0.375", "3/8", None)
    assert "3/8" in score.reason
    assert "0.375" in score.reason


def test_of_several_references_one_that_passes_beyond_doubt_is_named():
    score = SCORER("0.3333", ["1/3", "0.33330"])
    assert (score.reference, score.risk) == ("0.33330", None)


def test_a_stage_that_hides_a_difference_is_still_flagged_under_the_rule():
    assert "punct" in Scorer(stages=["punct"], match="answer")("25", "2.5").risk


def test_a_tolerance_survives_pickling():
    scorer = pickle.loads(pickle.dumps(Scorer(preset="answer", tolerance=0.05)))
    assert (scorer.tolerance, scorer("103", "100").passed, scorer("106", "100").passed) == (0.05, True, False)


@pytest.mark.parametrize("tolerance", [-0.1, float("nan"), float("inf"), "0.1", True])
def test_a_bad_tolerance_is_refused(tolerance):
    with pytest.raises(StemreviewError, match="Give a number from 0 up"):
        Scorer(preset="answer", tolerance=tolerance)


def test_a_tolerance_needs_the_rule():
    with pytest.raises(StemreviewError, match="preset='answer'"):
        Scorer(tolerance=0.1)


@pytest.mark.parametrize(
    "choices", [("Rhine", "Danube"), {"B": "Danube", "A": "Rhine"}, {"text": ["Rhine", "Danube"]}]
)
def test_choices_may_be_a_list_or_a_mapping(choices):
    assert [SCORER(letter, "Danube", choices=choices).passed for letter in "AB"] == [False, True]


def test_choices_given_as_one_text_are_refused():
    with pytest.raises(StemreviewError, match="Pass a list"):
        SCORER("B", "Danube", choices="Rhine, Danube")


@pytest.mark.slow
def test_threads_and_processes_agree():
    expected = scored(CASES)
    with ThreadPoolExecutor(4) as threads, ProcessPoolExecutor(2, get_context("spawn")) as processes:
        for pool in (threads, processes):
            assert list(pool.map(scored, [CASES] * 4)) == [expected] * 4


def test_plain_answers_load_no_slow_library_and_the_default_loads_no_kinds():
    program = r"""
import sys
from stemreview import Scorer
assert Scorer()("a", "A")
assert "stemreview.scorer.answers" not in sys.modules
assert Scorer(preset="answer")("So \\boxed{\\dfrac{3}{8}}", "0.375")
assert not {"sympy", "math_verify", "pint"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
