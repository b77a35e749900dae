from pathlib import Path

import pytest

from tests.cli.running import run, run_json
from tests.support import write_records


def judged(scores):
    """Data that the scoring algorithm fails throughout, with a judge's score on each row."""
    rows = [{"id": n, "reference": "a", "prediction": "b", "judge": score} for n, score in enumerate(scores)]
    return write_records(Path("results.jsonl"), rows)


def agreement(scores, *options):
    return run_json("agreement", judged(scores), "--opinion", "judge", *options)


@pytest.mark.parametrize(
    ("failing", "passing", "threshold"),
    [
        ([0, 0.49], [0.5, 1.0000001], 0.5),
        ([-1, 0.2], [0.9], 0.5),
        ([1, 2, 3], [4, 5], 4),
        ([1, 2, 3], [4], 4),
        ([0, 6], [7, 10], 7),
        ([0, 49], [50, 100], 50),
    ],
)
def test_a_usual_scale_gets_its_usual_threshold(failing, passing, threshold):
    report = agreement(failing + passing)
    assert report["opinion"]["threshold"] == threshold
    assert report["opinion"]["overlap"]["only_opinion"] == len(passing)
    assert f"and {threshold} or more passes. Choose with --opinion-threshold" in report["notes"][-1]
    assert report["warnings"] == []


@pytest.mark.parametrize(
    ("failing", "passing", "threshold"),
    [
        ([0, 1], [2], 2),
        ([0], [2], 1),
        ([1], [2], 1.5),
        ([0, 1], [2, 3], 1.5),
        ([1, 2], [3], 3),
        ([1, 2], [2.5, 3.5], 2.25),
        ([0, 1, 2, 3], [4, 5, 6], 4),
        ([0, 9, 10], [11, 20], 11),
        ([0.2, 0.3], [0.4], 0.4),
        ([-2, -1, 0], [1, 2], 1),
        ([-1, 0], [1, 2], 0.5),
        ([-1], [0], -0.5),
        ([-9], [-3, -1], -5),
        ([0, 400], [600, 1000], 500),
        ([-1e308], [1e308], 0),
        ([0.3], [0.30000000000000004], 0.30000000000000004),
    ],
)
def test_on_any_other_scale_the_upper_half_passes(failing, passing, threshold):
    report = agreement(failing + passing)
    assert report["opinion"]["threshold"] == threshold
    assert report["opinion"]["overlap"]["only_opinion"] == len(passing)
    assert f"{threshold:g} or more passes (the upper half of that range" in report["notes"][-1]
    assert report["warnings"] == []


@pytest.mark.parametrize(("score", "threshold"), [(0.2, 0.2), (2, 2), (5, 4), (-3, -3), (1000, 1000)])
def test_a_constant_column_passes_every_row_with_a_warning(score, threshold):
    report = agreement([score] * 3)
    assert report["opinion"]["threshold"] == threshold
    [warning] = report["warnings"]
    assert f"passes every row at the threshold {threshold}, because all its scores are {score}" in warning


@pytest.mark.parametrize(("threshold", "effect"), [(2.5, "fails"), (0, "passes"), (-1, "passes")])
def test_a_chosen_threshold_that_parts_nothing_is_kept_with_a_warning(threshold, effect):
    report = agreement([0, 1, 2], "--opinion-threshold", threshold)
    assert report["opinion"]["threshold"] == threshold
    [warning] = report["warnings"]
    assert f"{effect} every row at the threshold {threshold}, because its scores run from 0 to 2" in warning


def test_a_chosen_threshold_at_the_top_score_brings_no_warning():
    assert agreement([0, 1, 2], "--opinion-threshold", 2)["warnings"] == []


def test_the_warning_is_printed_for_a_file_of_scores_too():
    judge = write_records(Path("judge.jsonl"), [{"id": n, "score": n} for n in range(3)])
    printed = run("agreement", judged([None] * 3), "--opinion", judge, "--opinion-threshold", 4)
    assert "judge fails every row at the threshold 4" in printed.stderr
