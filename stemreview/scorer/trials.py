"""The outcomes of a few rows under very many pipelines, which share nearly all their work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, reduce
from typing import TypeAlias

from stemreview.scorer.batch import BATCH_ROWS, Batch, Column, Comparisons, Memo
from stemreview.scorer.row import Row
from stemreview.scorer.rules import Rule
from stemreview.scorer.stage import Stage

_Stages: TypeAlias = tuple[Stage, ...]
_CACHED_COLUMNS = 48


class Trials:
    """`tick` is called between short steps, and may raise to cancel."""

    def __init__(self, rows: Sequence[Row], tick: Callable[[], None] = lambda: None) -> None:
        starts = range(0, len(rows), BATCH_ROWS)
        self._batches = [_CachedBatch(Batch.of(rows[start : start + BATCH_ROWS])) for start in starts]
        self._tick = tick

    def passed(self, stages: _Stages, rule: Rule) -> bytearray:
        """Whether each row passes."""
        passed = bytearray()
        for batch in self._batches:
            self._tick()
            passed += batch.passed(stages, rule)
        return passed


class _CachedBatch:
    """Pipelines that differ only in stages that change none of these texts share one comparison."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        memo = Memo()
        self._references = _CachedColumn(batch, batch.references, memo)
        self._predictions = _CachedColumn(batch, batch.predictions, memo)
        self._rules: dict[Rule, Rule] = {}
        self._passed: dict[tuple[_Stages, _Stages, Rule], bytearray] = {}

    def passed(self, stages: _Stages, rule: Rule) -> bytearray:
        key = self._references.effective(stages), self._predictions.effective(stages), rule
        if key not in self._passed:
            if rule not in self._rules:
                self._rules[rule] = replace(rule, matches=cache(rule.matches)) if rule.is_loose else rule
            columns = self._references.after(key[0]), self._predictions.after(key[1])
            self._passed[key] = Comparisons(self._batch, self._rules[rule], *columns).passed
        return self._passed[key]


class _CachedColumn:
    """One side's texts after any list of stages. A stage runs once on each distinct text."""

    def __init__(self, batch: Batch, raw: Column, memo: Memo) -> None:
        self._batch, self._raw, self._memo = batch, raw, memo
        self.after = lru_cache(maxsize=_CACHED_COLUMNS)(self._after)
        self._add_if_effective = cache(self._add_if_effective_now)

    def effective(self, stages: _Stages) -> _Stages:
        """The stages that change any of these texts."""
        return reduce(self._add_if_effective, stages, ())

    def _add_if_effective_now(self, before: _Stages, stage: Stage) -> _Stages:
        return before if self.after(before) == self.after((*before, stage)) else (*before, stage)

    def _after(self, stages: _Stages) -> Column:
        return (
            self._batch.normalize(self.after(stages[:-1]), stages[-1:], self._memo) if stages else self._raw
        )
