"""What becomes of a verdict when the data changes."""

from pathlib import Path

import pytest

from tests.store.reviews import BAD, LOG, NO, YES, adjudicated, at, judge, marks, opened
from tests.support import case, write_case_file, write_records

RECORD = {"id": "1", "question": "pet?", "reference": ["cat", "kitten"], "prediction": "dog"}
NO_ID = {name: value for name, value in RECORD.items() if name != "id"}
NO_ID_OR_CONTEXT = {name: value for name, value in NO_ID.items() if name != "question"}
REFERENCE, CONTEXT, PREDICTION = {"reference": "cow"}, {"question": "animal?"}, {"prediction": "hen"}


def after_change(before, verdict, change, name="run"):
    """The row's mark, and how many verdicts are reported as matching nothing."""
    judge(opened(write_records(Path("run.jsonl"), [before])), 0, verdict)
    review = opened(write_records(Path(f"{name}.jsonl"), [before | change]))
    [mark] = marks(review)
    assert any("stale verdict: 1" in warning for warning in review.warnings) == (mark == "stale")
    if mark in ("stale", "none"):
        assert adjudicated(review) == (1, 0, 1)
    return mark, sum("match no loaded row: 1" in warning for warning in review.warnings)


KEPT, STALE, UNMATCHED, ELSEWHERE = ("acceptable", 0), ("stale", 0), ("none", 1), ("none", 0)


@pytest.mark.parametrize(
    ("change", "name", "expected"),
    [
        ({"reference": ["kitten", "cat"], "latency": 3}, "renamed", KEPT),
        (REFERENCE, "run", STALE),
        (REFERENCE, "renamed", STALE),
        (CONTEXT, "renamed", STALE),
        ({"question": None}, "run", STALE),
        (PREDICTION, "run", STALE),
        ({"prediction": None}, "run", STALE),
        (PREDICTION, "renamed", ELSEWHERE),
        (REFERENCE | CONTEXT, "run", UNMATCHED),
        (REFERENCE | PREDICTION, "run", UNMATCHED),
        (CONTEXT | PREDICTION, "run", UNMATCHED),
        ({"id": "2"}, "run", UNMATCHED),
        ({"id": "2"} | REFERENCE, "run", UNMATCHED),
    ],
)
def test_a_verdict_is_stale_when_just_one_part_changed(change, name, expected):
    assert after_change(RECORD, YES, change, name) == expected


@pytest.mark.parametrize(
    ("before", "change", "expected"),
    [
        (NO_ID, {}, KEPT),
        (NO_ID, PREDICTION, STALE),
        (NO_ID, REFERENCE, STALE),
        (NO_ID, CONTEXT, UNMATCHED),
        (NO_ID, REFERENCE | PREDICTION, UNMATCHED),
        (NO_ID_OR_CONTEXT, PREDICTION, STALE),
        (NO_ID_OR_CONTEXT, REFERENCE, UNMATCHED),
    ],
)
def test_the_context_stands_in_for_a_derived_id(before, change, expected):
    assert after_change(before, YES, change) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [(PREDICTION, ("bad_reference", 0)), (REFERENCE | PREDICTION, STALE), (REFERENCE | CONTEXT, ELSEWHERE)],
)
def test_a_bad_reference_outlives_any_prediction(change, expected):
    assert after_change(RECORD, BAD, change, "later") == expected


def test_a_verdict_on_one_field_is_not_stale_for_another():
    data = write_records(Path("run.jsonl"), [{"id": "1", "reference": {"A": "x"}, "prediction": {"A": "y"}}])
    judge(opened(data), at(0, field="A"), YES)
    write_records(data, [{"id": "1", "reference": {"B": "z"}, "prediction": {"B": "y"}}])
    assert marks(opened(data)) == ["none"]


def test_a_verdict_that_still_matches_a_row_is_stale_for_none():
    old = write_records(Path("old.jsonl"), [RECORD])
    judge(opened(old), 0, YES)
    review = opened(write_records(Path("new.jsonl"), [RECORD | REFERENCE]), old)
    assert (marks(review, 0), marks(review, 1)) == (["none"], ["acceptable"])


def test_a_stale_verdict_shows_its_text_until_it_is_judged_anew_or_undone():
    data = write_records(Path("run.jsonl"), [RECORD])
    old = judge(opened(data), 0, YES)
    review = opened(write_records(data, [RECORD | PREDICTION]))
    assert [statement.subject.prediction for statement in review.marks.standing(at(0)).stale] == ["dog"]
    new = judge(review, 0, NO)
    assert (marks(review), review.warnings) == (["unacceptable"], [])
    assert marks(opened(write_records(data, [RECORD]))) == ["acceptable"]
    review.undo(new.id)
    assert marks(review) == ["stale"]
    review.undo(old.id)
    assert (marks(review), review.warnings) == (["none"], [])


def judged_case(name, *verdicts):
    review = opened(write_case_file(Path(), case(name)["file"]))
    for index, verdict in enumerate(verdicts):
        judge(review, index, verdict)
    return review


def reopened(name, file="file_after"):
    return opened(write_case_file(Path(), case(name)[file]))


def test_store_duplicate_id():
    review = judged_case("store-duplicate-id", NO)
    assert marks(review) == ["unacceptable", "none"]
    [warning] = review.warnings
    assert "repeat" in warning
    assert "0" in warning


def test_store_two_files():
    judged_case("store-two-files", NO)
    assert marks(reopened("store-two-files", "other_file")) == ["none"]
    review = opened("r.jsonl", "other")
    by_text = {review.dataset.row(at(0, number)).prediction: marks(review, number) for number in (0, 1)}
    assert by_text == {"狗": ["unacceptable"], "鳥": ["none"]}


def test_store_reordered():
    judged_case("store-reordered", YES, NO)
    assert marks(reopened("store-reordered")) == ["unacceptable", "acceptable"]


def test_store_changed_output():
    judged_case("store-changed-output", YES, YES)
    review = reopened("store-changed-output")
    assert (marks(review), adjudicated(review)) == (["stale", "acceptable"], (2, 1, 1))


def test_store_row_gone():
    judged_case("store-row-gone", YES, NO)
    review = reopened("store-row-gone")
    assert review.warnings == ["Verdicts that match no loaded row: 1. They are kept in annotations."]
    assert marks(reopened("store-row-gone", "file")) == ["acceptable", "unacceptable"]


def test_store_torn_annotations():
    judged_case("store-torn-annotations", YES, NO)
    LOG.write_bytes(LOG.read_bytes()[:-40])
    review = opened("r.jsonl")
    assert marks(review) == ["acceptable", "none"]
    judge(review, 1, YES)
    assert marks(opened("r.jsonl")) == ["acceptable", "acceptable"]


def test_store_two_windows():
    first, second = judged_case("store-two-windows"), opened("r.jsonl")
    judge(first, 0, YES)
    judge(second, 1, NO)
    first.refresh()
    assert marks(first) == marks(second) == marks(opened("r.jsonl")) == ["acceptable", "unacceptable"]
