"""The judged rows, and how well a pipeline agrees with their verdicts."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from stemreview.analysis.chance import ChanceTest
from stemreview.analysis.repeats import item_indexes
from stemreview.data import Position
from stemreview.review import Confusion, Results, RowSet, sample_order
from stemreview.scorer import Cause, Pipeline, Trials, cause_of

_FOLDS = 5


class Evidence:
    """The judged rows with their outcomes under any pipeline. Each `RowSet` holds indexes into `rows`.

    The cached outcomes do not depend on verdicts, so all folds of a cross-validation share them.
    """

    def __init__(self, results: Results, false_pass_weight: Fraction, tick: Callable[[], None]) -> None:
        judged = results.judged()
        self.current = results.pipeline
        self.rows = [results.corrected_row(at) for at, _ in judged]
        self._items = [_item_of(results, at) for at, _ in judged]
        self.everything = RowSet.of([True] * len(judged))
        self.acceptable = RowSet.of(acceptable for _, acceptable in judged)
        self.trials = Trials(self.rows, tick)
        self.chance = ChanceTest(results, tick)
        self.passing = cache(self._passing)
        self.tick = tick
        self._weight = false_pass_weight

    def _passing(self, pipeline: Pipeline) -> RowSet:
        return RowSet.of(self.trials.passed(pipeline.running, pipeline.rule))

    def confusion(self, passing: RowSet) -> Confusion:
        right, wrong = self.acceptable, self.everything - self.acceptable
        return Confusion(*map(len, (right & passing, wrong & passing, right - passing, wrong - passing)))

    def cost(self, passing: RowSet, rows: RowSet) -> int:
        """The weighted errors on these rows, scaled to a whole number so that ties are exact."""
        self.tick()
        false_passes, false_fails = (rows & passing) - self.acceptable, (rows & self.acceptable) - passing
        return len(false_passes) * self._weight.numerator + len(false_fails) * self._weight.denominator

    def folds(self) -> list[RowSet]:
        """An item stays in one fold, with all its samples, since the outputs for it are much alike."""
        items = sorted(set(self._items))
        count = min(_FOLDS, len(items))
        fold_of = {items[index]: place % count for place, index in enumerate(sample_order(len(items), 0))}
        column = bytes(map(fold_of.__getitem__, self._items))
        return [RowSet.where(column, (fold,)) for fold in range(count)] if count > 1 else []

    def only_cause(self) -> Cause | None:
        """The cause of the judged failures, if they all have the same."""
        causes = set()
        for index in self.everything - self.passing(self.current):
            self.tick()
            row = self.rows[index]
            causes.add(cause_of(self.current, row, self.current.compare(row)))
            if len(causes) > 1:
                return None
        return next(iter(causes), None)


def _item_of(results: Results, at: Position) -> str:
    contestant = results.dataset.contestants[at.contestant]
    return contestant.items.ids[item_indexes(contestant)[at.item]]
