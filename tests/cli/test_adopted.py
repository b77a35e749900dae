"""Verdicts given against a correction, once the data file has the corrected references."""

from pathlib import Path

import pytest

import stemreview
from tests.support import write_records

YES, NO = "acceptable", "unacceptable"


@pytest.fixture(params=[{"id": "1", "question": "Where?"}, {"id": "1"}, {"question": "Where?"}, {}], ids=str)
def with_reference(request):
    def write(reference, name="a", prediction="in Lyon"):
        record = {**request.param, "reference": reference, "prediction": prediction}
        write_records(Path(f"data/{name}.jsonl"), [record])
        return stemreview.load("data")

    return write


def verdicts(evaluation):
    return [row["verdict"] for row in evaluation.rows()]


def judged_against(reference, evaluation):
    evaluation.mark("a", "bad_reference", item=1, reference=reference)
    return evaluation.mark("a", YES, item=1, note="the same city")


def test_it_counts_and_causes_no_warning(with_reference):
    judged_against("Lyon", with_reference("Paris"))
    fixed = with_reference("Lyon")
    [row] = fixed.rows()
    assert (row["label"], row["note"], row["stale"]) == ("algorithm_error", "the same city", False)
    assert (row["corrected_references"], fixed.score()["warnings"]) == (None, [])
    assert fixed.check()["false_fail"] == 1


@pytest.mark.parametrize(("reference", "prediction"), [("Nice", "in Lyon"), ("Lyon", "near Lyon")])
def test_it_does_not_count_for_other_texts(with_reference, reference, prediction):
    judged_against("Lyon", with_reference("Paris"))
    assert verdicts(with_reference(reference, prediction=prediction)) == [None]


@pytest.mark.parametrize(("verdict", "standing"), [(NO, NO), ("clear", None)])
def test_it_can_be_replaced_and_undone(with_reference, verdict, standing):
    first = judged_against("Lyon", with_reference("Paris"))
    fixed = with_reference("Lyon")
    second = fixed.mark("a", verdict, item=1)
    assert verdicts(fixed) == verdicts(stemreview.load("data")) == [standing]
    fixed.undo(second)
    assert verdicts(fixed) == [YES]
    fixed.undo(first)
    assert verdicts(fixed) == verdicts(stemreview.load("data")) == [None]


def test_one_that_was_cleared_does_not_come_back(with_reference):
    evaluation = with_reference("Paris")
    judged_against("Lyon", evaluation)
    evaluation.mark("a", "clear", item=1)
    assert verdicts(with_reference("Lyon")) == [None]


def test_it_counts_for_a_run_from_before_the_fix_and_one_from_after(with_reference):
    with_reference("Paris")
    both = with_reference("Lyon", name="b")
    judged_against("Lyon", both)
    assert verdicts(both) == verdicts(stemreview.load("data")) == [YES, YES]
