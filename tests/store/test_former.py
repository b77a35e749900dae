"""The first release's verdicts on rows that are now read otherwise."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from stemreview.analysis import measure_agreement
from stemreview.data import Former, Items
from stemreview.review import Review
from tests.store.reviews import BAD, NO, YES, judge, marks, opened
from tests.support import ROOT


@pytest.fixture
def released():
    shutil.copytree(ROOT / "tests/frozen/v1", Path(), dirs_exist_ok=True)
    return opened("run.jsonl", reviewer="first")


def read_otherwise(review, field="text"):
    """The same rows with every id, reference, context and prediction changed."""
    [old] = review.dataset.contestants
    numbers = range(len(old.items))
    items = Items([f"u{n}" for n in numbers], {field: [f"r{n}" for n in numbers]}, [f"q{n}" for n in numbers])
    predictions = {field: [f"p{n}" for n in numbers]}
    new = replace(old, items=items, predictions=predictions, former=Former(old.items, old.predictions))
    return Review(review.request, review.workspace, replace(review.dataset, contestants=(new,)))


@pytest.mark.parametrize("field", ["text", "answer"])
def test_every_released_verdict_means_what_it_did(released, field):
    review = read_otherwise(released, field)
    assert marks(review) == marks(released)
    assert {"conflict", "bad_reference", "stale"} <= set(marks(review))
    assert review.warnings == released.warnings
    assert measure_agreement(review.results).pairs == measure_agreement(released.results).pairs


@pytest.mark.parametrize(
    ("row", "verdict", "resolve", "expected"),
    [
        (0, NO, False, "unacceptable"),
        (0, None, False, "none"),
        (0, BAD, False, "bad_reference"),
        (6, BAD, False, "bad_reference"),
        (6, YES, False, "conflict"),
        (6, YES, True, "acceptable"),
        (4, YES, True, "acceptable"),
    ],
)
def test_a_new_verdict_replaces_the_released_one_until_it_is_undone(
    released, row, verdict, resolve, expected
):
    review = read_otherwise(released)
    event = judge(review, row, verdict, resolve=resolve)
    assert marks(review)[row] == marks(read_otherwise(released))[row] == expected
    review.undo(event.id)
    assert marks(review) == marks(released)


def test_undoing_a_released_action_restores_what_it_replaced(released):
    review = read_otherwise(released)
    [statement] = review.marks.standing(next(review.results.positions(0))).statements
    review.undo(statement.event.id)
    assert marks(review)[0] == "unsure"
