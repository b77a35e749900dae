"""Background work for a correction: previewing its effect, and rescoring under a slow pipeline."""

from collections import Counter
from collections.abc import Generator
from functools import partial
from typing import NamedTuple

from stemreview.data import Position
from stemreview.review import Results, Review, foresee, is_correct
from stemreview.store import Verdict
from stemreview.tui.background import Steps, in_thread


class Effect(NamedTuple):
    """How many of a contestant's `rows` for the item are right, before the correction and after it.

    `before` is None if the score leaves out any of these rows, or one is not scored yet.
    """

    contestant: int
    rows: int
    before: int | None
    after: int


def effects_of(
    review: Review, at: Position, references: tuple[str, ...], *, resolve: bool
) -> Generator[None, None, list[Effect]]:
    results = review.results
    rows, before, after, uncounted = Counter[int](), Counter[int](), Counter[int](), set[int]()
    for row in results.marks.locator.corrected_with(at):
        task = partial(
            foresee, results, row, review.reviewer, Verdict.BAD_REFERENCE, references, resolve=resolve
        )
        standing, passed = (yield from in_thread(task)) if results.is_deferred else task()
        was_right = results.is_right(row, adjudicated=True) if results.can_read(row) else None
        if was_right is None:
            uncounted.add(row.contestant)
        rows[row.contestant] += 1
        before[row.contestant] += bool(was_right)
        after[row.contestant] += bool(is_correct(bool(passed), standing.mark))
        yield
    return [
        Effect(number, count, None if number in uncounted else before[number], after[number])
        for number, count in rows.items()
    ]


def rescoring_steps(results: Results) -> Steps:
    """Score in a thread the corrected rows for which the main thread would have had to wait."""
    while results.pending_corrections:
        at = next(iter(results.pending_corrections))
        try:
            yield from in_thread(partial(results.rescore, at))
        finally:
            results.pending_corrections.discard(at)
        results.recount([at])
