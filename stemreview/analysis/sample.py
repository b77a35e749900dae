"""Estimating a true score from verdicts on a random sample, for more failures than anyone can read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stemreview.analysis.statistics import Estimate, Stratum, estimate, without_left_out
from stemreview.analysis.strata import SplitObstacle, choose_strata, outcome_sizes
from stemreview.data import Position
from stemreview.figures import counted, percent, percent_range
from stemreview.review import Mark, Opinions, Results, sample_order

_UNJUDGED = frozenset({Mark.NONE, Mark.STALE})
_SETTLING = (Mark.BAD_REFERENCE, Mark.UNACCEPTABLE)


@dataclass(frozen=True, slots=True)
class SampleScore:
    """An estimate from the first `judged` items of the sample, of which `unsure` could go either way.

    If there is an `opinion`, `obstacles` says why it does not split the passes (True) or the fails (False)
    into strata. The value is None where it does.
    """

    judged: int
    unsure: int
    estimate: Estimate
    opinion: str | None
    obstacles: Mapping[bool, SplitObstacle | None]

    def __str__(self) -> str:
        if not self.judged:
            return "no estimate yet: judge the sample from its first row, passes too"
        score = self.estimate
        return (
            f"true score about {percent(score.rate)} (95%: {percent_range(score.low, score.high)}) "
            f"from the first {counted(self.judged, 'item')}"
        )


class _Group(NamedTuple):
    """One stratum: all items of an outcome, or one of its `parts`. `marks` counts the judged items."""

    passed: bool
    size: int
    marks: Counter[Mark]
    parts: int = 1


def sample_score(
    results: Results, contestant: int, seed: int, opinions: Opinions | None = None
) -> SampleScore:
    """Use the unbroken run of judged items from the order's start: skipped ones would bias the rest.

    An opinion only defines the strata, so a wrong opinion costs precision but adds no bias.
    """
    judged = _judged_items(results, contestant, seed)
    strata = choose_strata(results, contestant, opinions) if opinions else None
    groups: list[_Group] = []
    obstacles: dict[bool, SplitObstacle | None] = {}
    for passed, size in outcome_sizes(results, contestant).items():
        marks = judged[passed]
        whole = Counter(marks.values())
        split = strata.splits.get(passed) if strata else None
        if strata:
            counting = [item for item, mark in marks.items() if mark is not Mark.BAD_REFERENCE]
            obstacles[passed] = split.obstacle(counting) if split else SplitObstacle.UNCOVERED
        if split and not obstacles[passed]:
            disputed = Counter(mark for item, mark in marks.items() if item in split.disputed)
            groups.append(_Group(passed, len(split.disputed), disputed, parts=2))
            groups.append(_Group(passed, size - len(split.disputed), whole - disputed, parts=2))
        else:
            groups.append(_Group(passed, size, whole))
    seen = sum((group.marks for group in groups), Counter[Mark]())
    counted_items = seen.total() - seen[Mark.BAD_REFERENCE]
    return SampleScore(
        counted_items, seen[Mark.UNSURE], _estimate(groups), strata.opinion if strata else None, obstacles
    )


def _judged_items(results: Results, contestant: int, seed: int) -> dict[bool, dict[int, Mark]]:
    """By outcome, one mark for each item of the run. UNSURE stands for a conflict too."""
    judged: dict[bool, dict[int, Mark]] = {True: {}, False: {}}
    for item, by_row in _in_order(results, contestant, seed):
        marks = set(by_row.values())
        if _is_waiting(marks):
            break
        if marks:
            otherwise = Mark.ACCEPTABLE if marks == {Mark.ACCEPTABLE} else Mark.UNSURE
            mark = next(filter(marks.__contains__, _SETTLING), otherwise)
            judged[bool(results.item_passes(contestant, item))][item] = mark
    return judged


def _estimate(groups: Sequence[_Group]) -> Estimate:
    """An unsure item keeps its outcome, but counts as wrong for the low end and right for the high end."""
    is_split = any(group.parts > 1 for group in groups)

    def stratum(group: _Group, unsure_is_right: bool) -> Stratum:
        left_out = group.marks[Mark.BAD_REFERENCE]
        sampled = group.marks.total() - left_out
        correct = group.marks[Mark.ACCEPTABLE] + group.marks[Mark.UNSURE] * unsure_is_right
        if is_split:
            # Bad references gather among the disputed fails, and would give that part too much weight.
            return without_left_out(Stratum(group.size, sampled, correct, group.parts), left_out)
        return Stratum(group.size - left_out, sampled, correct)

    return Estimate(
        estimate([stratum(group, group.passed) for group in groups]).rate,
        estimate([stratum(group, False) for group in groups]).low,
        estimate([stratum(group, True) for group in groups]).high,
    )


def waiting_rows(results: Results, contestant: int, seed: int) -> Iterator[Position]:
    """The rows that the sample still needs a verdict on, in its order."""
    for _, marks in _in_order(results, contestant, seed):
        if _is_waiting(set(marks.values())):
            yield from (at for at, mark in marks.items() if mark in _UNJUDGED)


def _in_order(results: Results, contestant: int, seed: int) -> Iterator[tuple[int, dict[Position, Mark]]]:
    """Each item of the sample, with the marks of its rows."""
    for item in sample_order(len(results.dataset.contestants[contestant].items), seed):
        yield item, {at: _mark(results, at) for at in results.item_rows(contestant, item)}


def _mark(results: Results, at: Position) -> Mark:
    """A corrected row counts by its outcome against the correction, until its output is judged."""
    mark = results.mark(at)
    if mark is Mark.CORRECTED:
        return Mark.ACCEPTABLE if results.passes_corrected(at) else Mark.UNACCEPTABLE
    return mark


def _is_waiting(marks: set[Mark]) -> bool:
    """One unacceptable field or bad reference settles an item. Otherwise it takes all its fields."""
    return bool(marks & _UNJUDGED) and marks.isdisjoint(_SETTLING)
