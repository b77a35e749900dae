"""The outcomes of a few rows under very many pipelines, which share nearly all their work."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, reduce
from itertools import compress, dropwhile, repeat, takewhile
from typing import TypeAlias

from stemreview.scorer.batch import BATCH_ROWS, Batch, Column, Comparisons, Memo
from stemreview.scorer.judgement import Judgement
from stemreview.scorer.row import Question, Row
from stemreview.scorer.rules import Rule
from stemreview.scorer.stage import Stage

_Stages: TypeAlias = tuple[Stage, ...]
_CACHED_COLUMNS = 48
_ABRIDGE = Stage("abridge", "Leave out the middle of a long prediction", side="prediction")
_LONG = 1000
_HEAD, _AROUND, _TAIL = 40, 10, 100


class Trials:
    """`tick` is called between short steps, and may raise to cancel."""

    def __init__(self, rows: Sequence[Row], tick: Callable[[], None] = lambda: None) -> None:
        batches = (Batch.of(rows[start : start + BATCH_ROWS]) for start in range(0, len(rows), BATCH_ROWS))
        self._batches = [BatchTrials(batch, Memo(), tick) for batch in batches]

    def passed(self, stages: _Stages, rule: Rule) -> bytes:
        """Whether each row passes."""
        return b"".join(batch.passed(stages, rule) for batch in self._batches)

    def estimate(self, stages: _Stages, rule: Rule) -> bytes:
        """Like `passed`, but far quicker over hundreds of pipelines, and exact only for short predictions."""
        return b"".join(batch.estimate(stages, rule) for batch in self._batches)


class BatchTrials:
    """One batch under many pipelines. Batches that have the same references can share a `memo`."""

    def __init__(self, batch: Batch, memo: Memo, tick: Callable[[], None]) -> None:
        self._batch, self._memo, self._tick = batch, memo, tick
        self._references = _CachedColumn(batch, batch.references, memo)
        self._predictions = _CachedColumn(batch, batch.predictions, memo)
        self._rules: dict[Rule, Rule] = {}
        self._estimates: dict[tuple[_Stages, _Stages, Rule], bytearray] = {}
        self._latest: tuple[_Stages, Column] | None = None

    def passed(self, stages: _Stages, rule: Rule) -> bytearray:
        self._tick()
        batch, leading = self._batch, _leading(stages)
        extracted, rest = (
            self._predictions.after(self._predictions.effective(leading)),
            stages[len(leading) :],
        )
        references = batch.normalize(batch.references, stages, self._memo)
        predictions = self._deciding_ends(extracted, rest, rule, references)
        if predictions is None:
            # Calls in a row often differ only in their rule.
            if self._latest is None or self._latest[0] != stages:
                self._latest = stages, batch.normalize(extracted, rest, Memo())
            predictions = self._latest[1]
        return Comparisons(batch, self._cached(rule) if rule.judge else rule, references, predictions).passed

    def _deciding_ends(
        self, column: Column, stages: _Stages, rule: Rule, references: Column
    ) -> Column | None:
        """One normalized end of each long prediction, if that is sure to give the outcome of the whole.

        It is where the rule asks for equal texts or reads one end, and the end is longer than any reference.
        """
        if (
            (rule.is_loose and not rule.anchor)
            or max(map(len, column.texts)) <= _LONG
            or not _are_local(stages)
        ):
            return None
        longest = max(map(len, references.texts))
        ends = [_end(text, _TAIL + 4 * longest, rule.anchor == "end") for text in column.texts]
        found = self._batch.normalize(column._replace(texts=ends), stages)
        was_cut = map(operator.ne, ends, column.texts)
        return found if all(len(text) > longest for text in compress(found.texts, was_cut)) else None

    def estimate(self, stages: _Stages, rule: Rule) -> bytearray:
        """Pipelines that differ only in stages that change none of these texts share one comparison."""
        self._tick()
        leading = _leading(stages)
        abridging = (*leading, _ABRIDGE, *stages[len(leading) :])
        key = self._references.effective(stages), self._predictions.effective(abridging), rule
        if key not in self._estimates:
            columns = self._references.after(key[0]), self._predictions.after(key[1])
            self._estimates[key] = Comparisons(self._batch, self._cached(rule), *columns).passed
        return self._estimates[key]

    def _cached(self, rule: Rule) -> Rule:
        if rule not in self._rules:
            self._rules[rule] = _remembering(rule, self._tick)
        return self._rules[rule]


def _remembering(rule: Rule, tick: Callable[[], None]) -> Rule:
    if (judge := rule.judge) is None:
        return replace(rule, matches=cache(rule.matches)) if rule.is_loose else rule

    def judge_after_tick(reference: str, answer: str, question: Question) -> Judgement:
        tick()
        return judge(reference, answer, question)

    return replace(rule, judge=cache(judge_after_tick))


def _leading(stages: _Stages) -> _Stages:
    """The first stages, for as long as they may look for something anywhere in a text."""
    return tuple(takewhile(lambda stage: stage.extracts or stage.is_custom, stages))


def _are_local(stages: _Stages) -> bool:
    """Whether a text can be cut before a space, and its parts normalized apart.

    A stage that reads a character's neighbours stops at a space, unless an earlier stage has dropped it.
    """
    return all(stage.drops for stage in dropwhile(lambda stage: stage.needs_context, stages))


def _end(text: str, size: int, is_last: bool) -> str:
    """The first or last `size` characters, and the rest of their word."""
    cut = text.rfind(" ", 0, max(0, len(text) - size)) if is_last else text.find(" ", size)
    if cut < 0:
        return text
    return text[cut:] if is_last else text[:cut]


class _CachedColumn:
    """One side's texts after any list of stages. A stage runs once on each distinct text."""

    def __init__(self, batch: Batch, raw: Column, memo: Memo) -> None:
        self._batch, self._raw, self._memo = batch, raw, memo
        self.after = lru_cache(maxsize=_CACHED_COLUMNS)(self._after)
        self._add_if_effective = cache(self._add_if_effective_now)
        self._with_row = cache(self._with_row_now)

    def effective(self, stages: _Stages) -> _Stages:
        """The stages that change any of these texts."""
        return reduce(self._add_if_effective, stages, ())

    def _add_if_effective_now(self, before: _Stages, stage: Stage) -> _Stages:
        return before if self.after(before) == self.after((*before, stage)) else (*before, stage)

    def _after(self, stages: _Stages) -> Column:
        if not stages:
            return self._raw
        column, stage = self.after(stages[:-1]), stages[-1]
        if column.side == "reference" or not (stage is _ABRIDGE or stage.find_answer):
            return self._batch.normalize(column, (stage,), self._memo)
        rows = self._batch.rows_of(column)
        return column._replace(texts=list(map(self._with_row, repeat(stage), rows, column.texts)))

    def _with_row_now(self, stage: Stage, index: int, text: str) -> str:
        """For the steps that the memo cannot hold, since their result depends on the row."""
        row = self._batch.row(index)
        return _abridged(text, row.references) if stage is _ABRIDGE else text[stage.span(text, row)]


def _abridged(text: str, references: Sequence[str]) -> str:
    """The parts that decide most outcomes: both ends, and a mention of each reference, as words if it can."""
    room = 2 * max(map(len, references), default=0)
    if len(text) <= _LONG + 4 * room:
        return text
    parts, lowered = [text[: _HEAD + room]], text.lower()
    for reference in map(str.lower, references):
        if (start := lowered.find(f" {reference} ")) >= 0 or (start := lowered.find(reference)) >= 0:
            parts.append(text[max(0, start - _AROUND) : start + len(reference) + _AROUND])
    return "\n".join([*parts, text[-_TAIL - room :]])
