"""The pipelines that best agree with the verdicts, and how well that holds on verdicts not yet seen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain

from stemreview.analysis.audit import judged_rows
from stemreview.analysis.search import Candidate, Search
from stemreview.errors import StemreviewError
from stemreview.review import Confusion, Mark, Results, count_flips, mask, sample_order
from stemreview.scorer import Pipeline, Trials

NO_CHANGE = "no change"
_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`newly_passing` and `newly_failing` count the unreviewed rows in view whose outcome would change."""

    pipeline: Pipeline
    false_pass: int
    false_fail: int
    newly_passing: int
    changes: str
    newly_failing: int = 0


@dataclass(frozen=True, slots=True)
class Advice:
    """The pipelines that beat the one in force, best first, or else that one. With no verdicts, none.

    `cross_validated` tests the search on verdicts that it did not see, which takes two judged items.
    """

    suggestions: tuple[Suggestion, ...]
    judged: int
    current: Confusion
    cross_validated: Confusion | None
    folds: int


def suggest(
    results: Results,
    *,
    false_pass_weight: float = 2.0,
    limit: int = 5,
    tick: Callable[[], None] | None = None,
) -> Advice:
    """A false fail weighs 1. `tick` is called often, and may raise to cancel."""
    if not (math.isfinite(false_pass_weight) and false_pass_weight > 0):
        raise StemreviewError(f"A false pass cannot weigh {false_pass_weight:g}. Give a number above 0.")
    tick = tick or (lambda: None)
    verdicts = _Verdicts(results, Fraction(str(false_pass_weight)), tick)
    if not verdicts.items:
        return Advice((), 0, Confusion(), None, 0)
    suggestions = []
    for pipeline in verdicts.best(verdicts.rows, limit):
        found = verdicts.confusion(verdicts.passing(pipeline), verdicts.rows)
        gained, lost = _flips(results, pipeline, tick)
        changes = _changes(results.pipeline, pipeline)
        suggestions.append(Suggestion(pipeline, found.false_pass, found.false_fail, gained, changes, lost))
    current = verdicts.confusion(verdicts.passing(results.pipeline), verdicts.rows)
    folds = _folds(verdicts.items)
    held_out = _cross_validate(verdicts, folds) if folds else None
    return Advice(tuple(suggestions), current.total, current, held_out, len(folds))


class _Verdicts:
    """The judged rows, of which any subset is a mask. What is cached never depends on a verdict."""

    def __init__(self, results: Results, weight: Fraction, tick: Callable[[], None]) -> None:
        judged = judged_rows(results)
        rows = [results.dataset.row(at) for at, _ in judged]
        self.items = [row.item for row in rows]
        self.rows = _mask([True] * len(rows))
        self.in_force = results.pipeline
        self._acceptable = _mask([acceptable for _, acceptable in judged])
        self._weight = weight
        self._tick = tick
        self._trials = Trials(rows, tick)
        self._stages = {name: self.in_force.stage(name) for name in self.in_force.usable}
        self._outcomes = cache(self._try)

    def passing(self, pipeline: Pipeline) -> int:
        return self._trials.passing(tuple(map(self._stages.__getitem__, pipeline.stages)), pipeline.match)

    def _try(self, candidate: Candidate) -> int:
        stages = tuple(stage for name, stage in self._stages.items() if name in candidate.stages)
        return self._trials.passing(stages, candidate.match)

    def confusion(self, passing: int, rows: int) -> Confusion:
        sides = (rows & self._acceptable, rows & ~self._acceptable)
        return Confusion(*((side & outcome).bit_count() for outcome in (passing, ~passing) for side in sides))

    def _cost(self, passing: int, rows: int) -> int:
        """The weighted errors, scaled to a whole number so that ties are exact."""
        self._tick()
        found = self.confusion(passing, rows)
        return found.false_pass * self._weight.numerator + found.false_fail * self._weight.denominator

    def best(self, rows: int, limit: int) -> list[Pipeline]:
        """The best pipelines by the verdicts on these rows alone."""
        in_force, now = self.in_force, self.passing(self.in_force)

        def cost(candidate: Candidate) -> int:
            return self._cost(self._outcomes(candidate), rows)

        to_beat = self._cost(now, rows)
        better = [each for each in Search(in_force, cost).best(limit) if cost(each) < to_beat]
        found = [in_force.with_stages(each.stages).with_match(each.match) for each in better]
        # Flags cannot give a config's own order of stages, so it is offered only where the order is moot.
        as_flags = self.passing(in_force.with_stages(in_force.stages))
        return found or ([in_force] if as_flags == now else [])


def _mask(flags: Sequence[bool]) -> int:
    return mask(bytes(flags), (True,))


def _folds(items: Sequence[str]) -> list[int]:
    """The rows of each fold. An item stays in one fold, since contestants' outputs for it are much alike."""
    distinct = sorted(set(items))
    count = min(_FOLDS, len(distinct))
    fold_of = {distinct[index]: place % count for place, index in enumerate(sample_order(len(distinct), 0))}
    column = bytes(map(fold_of.__getitem__, items))
    return [mask(column, (fold,)) for fold in range(count)] if count > 1 else []


def _cross_validate(verdicts: _Verdicts, folds: Sequence[int]) -> Confusion:
    passing = 0
    for fold in folds:
        [chosen] = verdicts.best(verdicts.rows & ~fold, 1) or [verdicts.in_force]
        passing |= verdicts.passing(chosen) & fold
    return verdicts.confusion(passing, verdicts.rows)


def _flips(results: Results, pipeline: Pipeline, tick: Callable[[], None]) -> tuple[int, int]:
    """How many unreviewed rows would newly pass, and how many would newly fail."""
    changed = results.under(pipeline)
    for _ in chain(results.work(explain=False), changed.work(explain=False)):
        tick()
    found = [count_flips(results, changed, number, (Mark.NONE, Mark.STALE)) for number in results.numbers]
    return sum(each.now_pass for each in found), sum(each.now_fail for each in found)


def _changes(before: Pipeline, after: Pipeline) -> str:
    changes = [f"+{name}" for name in after.stages if name not in before.stages]
    changes += [f"-{name}" for name in before.stages if name not in after.stages]
    kept = [name for name in before.stages if name in after.stages]
    if kept != [name for name in after.stages if name in kept]:
        changes.append("catalogue order")
    if after.match != before.match:
        changes.append(f"match {after.match}")
    return ", ".join(changes) or NO_CHANGE
