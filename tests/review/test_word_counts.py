import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.data import Position
from stemreview.review import Ruling
from stemreview.scorer import BATCH_ROWS, WordEdits
from stemreview.store import Verdict
from tests.review.test_corrections import ACTIONS, DATA, review_of
from tests.store.reviews import BAD, at, opened
from tests.support import dataset, write_records

PAIRS = [("the kettle is on", "the cattle is on"), ("shut the garden gate now", "shut garden gate")]


@pytest.mark.parametrize(
    ("verdict", "corrected", "first"),
    [
        (Verdict.ACCEPTABLE, None, (0, 0, 0, 4)),
        (Verdict.UNACCEPTABLE, None, (1, 0, 0, 4)),
        (Verdict.UNSURE, None, (1, 0, 0, 4)),
        (BAD, None, None),
        (BAD, ("the cattle is",), (0, 0, 1, 3)),
    ],
)
def test_a_verdict_changes_only_the_adjudicated_count(tmp_path, verdict, corrected, first):
    review = opened(write_records(tmp_path / "run.jsonl", PAIRS))
    results = review.results
    assert results.word_edits(0, adjudicated=True) == (1, 2, 0, 9)
    review.judge([Ruling(at(0), verdict, corrected=corrected)])
    assert results.item_word_edits(0, adjudicated=True) == [first, (0, 2, 0, 5)]
    assert results.word_edits(0, adjudicated=True) == WordEdits.total(filter(None, [first, (0, 2, 0, 5)]))
    assert results.word_edits(0) == (1, 2, 0, 9)


def test_fields_are_added_and_a_bad_reference_takes_out_its_whole_item(tmp_path):
    (first, first_heard), (second, second_heard) = PAIRS
    rows = [
        {
            "id": "1",
            "reference": {"a": first, "b": second},
            "prediction": {"a": first_heard, "b": second_heard},
        },
        {"id": "2", "reference": {"a": "put it there"}, "prediction": {"a": "put it"}},
    ]
    review = opened(write_records(tmp_path / "run.jsonl", rows), field="all")
    review.judge([Ruling(Position(0, 0, "b"), BAD)])
    results = review.results
    assert results.item_word_edits(0, adjudicated=False) == [(1, 2, 0, 9), (0, 1, 0, 3)]
    assert results.item_word_edits(0, adjudicated=True) == [None, (0, 1, 0, 3)]
    assert results.in_field("b").item_word_edits(0, adjudicated=False) == [(0, 2, 0, 5), None]


def test_counts_of_any_size_add_up_over_blocks(tmp_path):
    references = ["a b c"] * BATCH_ROWS + ["word " * 70_000]
    results = review_of(dataset(references, one=["a b"] * BATCH_ROWS + [None]), tmp_path).results
    assert results.word_edits(0) == (0, BATCH_ROWS + 70_000, 0, 3 * BATCH_ROWS + 70_000)


@pytest.mark.medium
@given(st.lists(ACTIONS, max_size=5))
def test_totals_kept_through_verdicts_equal_a_fresh_count(actions):
    with tempfile.TemporaryDirectory() as folder:
        review = review_of(DATA, folder)
        for _, row, verdict, texts in actions:
            review.results.word_edits(row.contestant, adjudicated=True)
            review.judge([Ruling(row, verdict, corrected=texts if verdict is BAD else None)])
        fresh = review_of(DATA, folder).results
        for number in fresh.numbers:
            items = list(filter(None, fresh.item_word_edits(number, adjudicated=True)))
            assert review.results.word_edits(number, adjudicated=True) == WordEdits.total(items)
            assert len(items) == fresh.tally(number).adjudicated_total
