"""The pipelines that best agree with the verdicts, and how well that holds on verdicts not yet seen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from stemreview.analysis.search import Candidate, Search
from stemreview.errors import StemreviewError
from stemreview.review import Confusion, Results, RowSet, sample_order
from stemreview.scorer import Pipeline, Trials, rule_named

NO_CHANGE = "no change"
_FOLDS = 5


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`newly_passing` and `newly_failing` count the unreviewed rows in view whose outcome would change."""

    pipeline: Pipeline
    false_pass: int
    false_fail: int
    newly_passing: int
    newly_failing: int
    changes: str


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
    tick: Callable[[], None] = lambda: None,
) -> Advice:
    """A false fail weighs 1. `tick` is called often, and may raise to cancel."""
    if not (math.isfinite(false_pass_weight) and false_pass_weight > 0):
        raise StemreviewError(f"A false pass cannot weigh {false_pass_weight:g}. Give a number above 0.")
    verdicts = _Verdicts(results, Fraction(str(false_pass_weight)), tick)
    if not verdicts.items:
        return Advice((), 0, Confusion(), None, 0)
    suggestions = []
    for pipeline in verdicts.best(verdicts.rows, limit):
        found = verdicts.confusion(verdicts.passing(pipeline), verdicts.rows)
        gained, lost = _flips(results, pipeline, tick)
        changes = _changes(results.pipeline, pipeline)
        suggestions.append(Suggestion(pipeline, found.false_pass, found.false_fail, gained, lost, changes))
    current = verdicts.confusion(verdicts.passing(results.pipeline), verdicts.rows)
    folds = _folds(verdicts.items)
    held_out = _cross_validate(verdicts, folds) if folds else None
    return Advice(tuple(suggestions), current.total, current, held_out, len(folds))


class _Verdicts:
    """The judged rows. What is cached never depends on a verdict, so the folds can share it."""

    def __init__(self, results: Results, weight: Fraction, tick: Callable[[], None]) -> None:
        judged = results.judged()
        rows = [results.dataset.row(at) for at, _ in judged]
        self.items = [row.item for row in rows]
        self.rows = RowSet.of([True] * len(rows))
        self.current = results.pipeline
        self._acceptable = RowSet.of(acceptable for _, acceptable in judged)
        self._weight = weight
        self._tick = tick
        self._trials = Trials(rows, tick)
        self._stages = {name: self.current.stage(name) for name in self.current.usable}
        self._passing_under = cache(self._try)

    def passing(self, pipeline: Pipeline) -> RowSet:
        return RowSet.of(self._trials.passed(pipeline.running, pipeline.rule))

    def _try(self, candidate: Candidate) -> RowSet:
        stages = tuple(stage for name, stage in self._stages.items() if name in candidate.stages)
        return RowSet.of(self._trials.passed(stages, rule_named(candidate.match)))

    def confusion(self, passing: RowSet, rows: RowSet) -> Confusion:
        right, wrong = rows & self._acceptable, rows - self._acceptable
        return Confusion(*map(len, (right & passing, wrong & passing, right - passing, wrong - passing)))

    def _cost(self, passing: RowSet, rows: RowSet) -> int:
        """The weighted errors, scaled to a whole number so that ties are exact."""
        self._tick()
        found = self.confusion(passing, rows)
        return found.false_pass * self._weight.numerator + found.false_fail * self._weight.denominator

    def best(self, rows: RowSet, limit: int) -> list[Pipeline]:
        """The best pipelines by the verdicts on these rows alone."""
        current, passing_now = self.current, self.passing(self.current)

        def cost(candidate: Candidate) -> int:
            return self._cost(self._passing_under(candidate), rows)

        to_beat = self._cost(passing_now, rows)
        better = [
            current.with_stages(candidate.stages).with_match(candidate.match)
            for candidate in Search(current, cost).best(limit)
            if cost(candidate) < to_beat
        ]
        # Flags cannot give a config's own order of stages, so offer it only if the order changes nothing.
        passing_as_flags = self.passing(current.with_stages(current.stages))
        return better or ([current] if passing_as_flags == passing_now else [])


def _folds(items: Sequence[str]) -> list[RowSet]:
    """The rows of each fold. An item stays in one fold, since contestants' outputs for it are much alike."""
    distinct = sorted(set(items))
    count = min(_FOLDS, len(distinct))
    fold_of = {distinct[index]: place % count for place, index in enumerate(sample_order(len(distinct), 0))}
    column = bytes(map(fold_of.__getitem__, items))
    return [RowSet.where(column, (fold,)) for fold in range(count)] if count > 1 else []


def _cross_validate(verdicts: _Verdicts, folds: Sequence[RowSet]) -> Confusion:
    passing = RowSet()
    for fold in folds:
        [chosen] = verdicts.best(verdicts.rows - fold, 1) or [verdicts.current]
        passing |= verdicts.passing(chosen) & fold
    return verdicts.confusion(passing, verdicts.rows)


def _flips(results: Results, pipeline: Pipeline, tick: Callable[[], None]) -> tuple[int, int]:
    """How many unreviewed rows would newly pass, and how many would newly fail."""
    changed = results.finish(tick=tick).under(pipeline).finish(tick=tick)
    found = [changed.flips_since(results, number, unreviewed=True) for number in results.numbers]
    return sum(flips.now_pass for flips in found), sum(flips.now_fail for flips in found)


def _changes(before: Pipeline, after: Pipeline) -> str:
    changes = [f"+{name}" for name in after.stages if name not in before.stages]
    changes += [f"-{name}" for name in before.stages if name not in after.stages]
    kept = [name for name in before.stages if name in after.stages]
    if kept != [name for name in after.stages if name in kept]:
        changes.append("catalogue order")
    if after.match != before.match:
        changes.append(f"match {after.match}")
    return ", ".join(changes) or NO_CHANGE
