"""Estimating a true score from verdicts on a random sample, for more failures than anyone can read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from stemreview.analysis.statistics import Estimate, Stratum, estimate
from stemreview.data import Position
from stemreview.figures import counted, percent, percent_range
from stemreview.review import Mark, Opinions, Results, sample_order

_UNJUDGED = frozenset({Mark.NONE, Mark.STALE})


@dataclass(frozen=True, slots=True)
class SampleScore:
    """From the first `judged` items of the order. `unsure` of them could go either way."""

    judged: int
    unsure: int
    estimate: Estimate

    def __str__(self) -> str:
        if not self.judged:
            return "no estimate yet: judge the sample from its first row, passes too"
        found = self.estimate
        return (
            f"true score about {percent(found.rate)} (95%: {percent_range(found.low, found.high)}) "
            f"from the first {counted(self.judged, 'item')}"
        )


def sample_score(
    results: Results, contestant: int, seed: int, opinions: Opinions | None = None
) -> SampleScore:
    """Use the unbroken run of judged items from the order's start: skipped ones would bias the rest.

    An undecided item (unsure, or in conflict) counts as wrong for the low end and right for the high end.
    """
    seen: Counter[tuple[bool, bool | None]] = Counter()
    left_out = Counter[bool]()
    for item, by_row in _in_order(results, contestant, seed):
        marks = set(by_row.values())
        if _is_waiting(marks):
            break
        passed = bool(results.item_passes(contestant, item))
        if Mark.BAD_REFERENCE in marks:
            left_out[passed] += 1
        elif Mark.UNACCEPTABLE in marks:
            seen[passed, False] += 1
        elif marks:
            seen[passed, marks == {Mark.ACCEPTABLE} or None] += 1
    tally = results.tally(contestant)
    sizes = {True: tally.passed, False: tally.total - tally.passed}

    def estimate_with(undecided_right: dict[bool, bool]) -> Estimate:
        return estimate([
            Stratum(
                size - left_out[passed],
                seen[passed, True] + seen[passed, False] + seen[passed, None],
                seen[passed, True] + seen[passed, None] * undecided_right[passed],
            )
            for passed, size in sizes.items()
        ])  # fmt: skip

    middle = estimate_with({True: True, False: False}).rate
    low, high = estimate_with(dict.fromkeys(sizes, False)).low, estimate_with(dict.fromkeys(sizes, True)).high
    return SampleScore(seen.total(), seen[True, None] + seen[False, None], Estimate(middle, low, high))


def waiting_rows(results: Results, contestant: int, seed: int) -> Iterator[Position]:
    """The rows that the sample still needs a verdict on, in its order."""
    for _, marks in _in_order(results, contestant, seed):
        if _is_waiting(set(marks.values())):
            yield from (at for at, mark in marks.items() if mark in _UNJUDGED)


def _in_order(results: Results, contestant: int, seed: int) -> Iterator[tuple[int, dict[Position, Mark]]]:
    """Each item of the sample, with the marks of its rows."""
    for item in sample_order(len(results.dataset.contestants[contestant].items), seed):
        yield item, {at: results.marks.mark(at) for at in results.item_rows(contestant, item)}


def _is_waiting(marks: set[Mark]) -> bool:
    """One unacceptable field or bad reference settles an item. Otherwise it takes all its fields."""
    return bool(marks & _UNJUDGED) and not marks & {Mark.UNACCEPTABLE, Mark.BAD_REFERENCE}
