"""The background work for a pipeline, as steps for the scheduler: the queue, the scores and the previews."""

import time
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from stemreview.analysis import RepeatScore, every_field, field_tallies, repeat_score, score_interval
from stemreview.data import Position, first_samples
from stemreview.figures import word_percent
from stemreview.review import (
    NotScoredError,
    RecordedScore,
    ReportedScore,
    Results,
    ScoredRow,
    Worklist,
    block_of,
)
from stemreview.scorer import StageError, WouldWaitError, without_waiting
from stemreview.tui.background import (
    Steps,
    advance,
    finish,
    in_thread,
    is_small,
    row_count,
    scoring_steps,
    take,
)
from stemreview.tui.disagreements import Disagreements
from stemreview.tui.estimate import SampleEstimate
from stemreview.tui.guide import Guide

if TYPE_CHECKING:
    from stemreview.tui.session import Session

_THREAD_SECONDS = 0.05
_MOST_ROWS_PREVIEWED = 50_000
"""Deferred results keep a comparison for each row, and a preview would keep as many again."""


class Scoring:
    """The work for one pipeline and field.

    `announce` is called once the current results and those in `before` are both scored, and again once
    their word errors are counted.
    """

    def __init__(self, session: "Session", before: Results, announce: Callable[[], None]) -> None:
        self.results, self._review, self._worklist = session.results, session.review, session.worklist
        self.recorded: list[list[RecordedScore]] = []
        self.reported: list[ReportedScore | None] = []
        self.disagreements = Disagreements(session.review, session.worklist)
        self.estimate = SampleEstimate(session.review, session.worklist)
        self.guide = Guide(session)
        self.toggle_effects: dict[str, list[int]] = {}
        self.intervals: dict[int, tuple[float, float] | None] = {
            number: None for number, owner in enumerate(session.dataset.contestants) if first_samples(owner)
        }
        """For the contestants with repeated samples, and None until all their rows are scored."""
        self.repeats: dict[int, RepeatScore] = {}
        self.fields: dict[int, dict[str, tuple[int, int]]] = {}
        self.every_field = every_field(session.review)
        self._before = before
        self._is_queues_turn = False
        self._scores = self._score(announce)
        self._steps = chain(
            self._scores, self._score_baseline(), self._preview_toggles(session), self._score_slow_fields()
        )

    def start(self) -> None:
        results = self.results
        if not is_small(results):
            return
        if results.pending_count:
            for contestant, block in results.unscored_blocks():
                results.count_so_far(contestant, block)
        else:
            results.finish(explain=True)
            if not self._before.pending_count:
                finish(self._scores)
        while not self._worklist.complete:
            self._worklist.build_block()

    def step(self) -> bool:
        """The queue and the scores take turns, so that a step is never two blocks long."""
        self._is_queues_turn ^= True
        return (self._is_queues_turn and self._step_queue()) or advance(self._steps) or self._step_queue()

    def _step_queue(self) -> bool:
        if self._worklist.complete:
            return self.estimate.step() or self.disagreements.step() or self.guide.step()
        self._worklist.build_block()
        return True

    def _score_all_rows(self, results: Results) -> Steps:
        if results.is_deferred:
            is_baseline = (results.pipeline, results.field) == (self._review.baseline, self.results.field)
            is_listed = results is self.results or is_baseline
            deferred = DeferredScoring(results, self._worklist, is_listed=is_listed)
            yield from deferred.quick_rows()
            yield from deferred.slow_rows()
        yield from scoring_steps(results)

    def _score(self, announce: Callable[[], None]) -> Steps:
        review, results = self._review, self.results
        yield from self._score_all_rows(results)
        # A tool's outcomes may be for a field that is out of view, and so is not scored.
        with suppress(NotScoredError):
            self.recorded = [review.recorded(number) for number in results.numbers]
            self.reported = [review.reported(number) for number in results.numbers]
        yield from self._score_all_rows(self._before)
        announce()
        yield from scoring_steps(results, explain=True)
        if any(map(results.has_sentences, results.numbers)):
            yield from scoring_steps(self._before, explain=True)
            announce()
        yield from self._break_down()

    def describe_wer(self) -> str:
        """What the change did to the current contestant's word error rate. Empty until that is known."""
        number, before_and_after = self._worklist.contestant, (self._before, self.results)
        if not all(results.is_explained and results.has_sentences(number) for results in before_and_after):
            return ""
        old, new = (word_percent(results.word_edits(number).rate) or "–" for results in before_and_after)
        whose = f" for {self.results.shown_names[number]}" if len(self.results.numbers) > 1 else ""
        return f" · WER {'stays' if old == new else f'{old} →'} {new}{whose}"

    def _break_down(self) -> Steps:
        results, all_fields = self.results, self.every_field
        for number in results.numbers:
            self.fields[number] = field_tallies(results, number)
            if number in self.intervals:
                self.intervals[number] = yield from in_thread(partial(score_interval, results, number))
                if repeats := (yield from in_thread(partial(repeat_score, results, number))):
                    self.repeats[number] = repeats
        if all_fields and not all_fields.is_deferred:
            with suppress(StageError):
                yield from scoring_steps(all_fields)

    def _score_slow_fields(self) -> Steps:
        all_fields = self.every_field
        if all_fields and all_fields.is_deferred and row_count(all_fields) <= _MOST_ROWS_PREVIEWED:
            with suppress(StageError):
                yield from self._score_all_rows(all_fields)

    def _score_baseline(self) -> Steps:
        """The filter `newly-passing` reads these outcomes too."""
        if (baseline := self.results.under(self._review.baseline)).is_deferred:
            yield from self._score_all_rows(baseline)

    def _preview_toggles(self, session: "Session") -> Steps:
        """Count what each digit key would change. The outcomes are cached, so that toggle is then instant."""
        results, pipeline = self.results, self.results.pipeline
        for stage in list(session.stage_keys):
            if not session.can_preview or stage in pipeline.disabled:
                continue
            toggled = results.under(pipeline.toggled(stage))
            # Rewriting the answers would send every pair to SymPy again, for a figure that nobody needs.
            is_wanted = stage in pipeline.stages or pipeline.stage(stage).find_answer
            if toggled.is_deferred and not (is_wanted and row_count(results) <= _MOST_ROWS_PREVIEWED):
                continue
            with session.previewing():
                yield from self._score_all_rows(toggled)
            self.toggle_effects[stage] = [
                toggled.tally(number).passed - results.tally(number).passed for number in results.numbers
            ]


class DeferredScoring:
    """Scores deferred results in threads, the cursor's rows first.

    With `is_listed`, each row joins the queue once it is scored. The rows that need SymPy come last, so that
    a costly one holds up no other.
    """

    def __init__(self, results: Results, worklist: Worklist, *, is_listed: bool = False) -> None:
        self._results, self._worklist, self._is_listed = results, worklist, is_listed
        self._slow: dict[tuple[int, int], None] = {}

    def _cursor(self) -> tuple[int, int]:
        at = self._worklist.current or self._worklist.anchor
        return self._worklist.contestant, at.item if at else 0

    def quick_rows(self, most_blocks: int | None = None) -> Steps:
        results = self._results
        blocks = dict.fromkeys(results.unscored_blocks())
        for _ in range(len(blocks))[:most_blocks]:
            contestant, item = self._cursor()
            contestant, block = take(blocks, (contestant, block_of(item)))
            rows = results.pending_rows(contestant, block)
            while rows:
                scored, rows = yield from in_thread(partial(_score_for_a_while, results, rows))
                for row in scored:
                    results.keep(row)
            self._slow |= dict.fromkeys(at[:2] for at in results.pending_rows(contestant, block))
            self._show(contestant, block, list(results.positions(contestant, block)))
            yield

    def slow_rows(self) -> Steps:
        while self._slow:
            contestant, item = take(self._slow, self._cursor())
            rows = yield from self._score_item(contestant, item)
            self._show(contestant, block_of(item), rows)

    def cursor_row(self) -> Steps:
        """Score the row under the cursor, and repeat if the cursor has moved to an unscored row meanwhile."""
        while (at := self._worklist.current) and not self._results.can_read(at):
            yield from self._score_item(at.contestant, at.item)

    def _score_item(self, contestant: int, item: int) -> Generator[None, None, list[Position]]:
        rows = self._results.item_rows(contestant, item)
        for at in rows:
            self._results.keep((yield from in_thread(partial(self._results.score_row, at))))
        return rows

    def _show(self, contestant: int, block: int, rows: list[Position]) -> None:
        self._results.count_so_far(contestant, block)
        if self._is_listed:
            self._worklist.admit(rows)


def _score_for_a_while(results: Results, rows: list[Position]) -> tuple[list[ScoredRow], list[Position]]:
    """Returns the rows that were scored without SymPy, and those not tried yet.

    The time is limited because the thread cannot be cancelled.
    """
    scored, end = [], time.monotonic() + _THREAD_SECONDS
    for tried, at in enumerate(rows, 1):
        with suppress(WouldWaitError), without_waiting():
            scored.append(results.score_row(at))
        if time.monotonic() > end:
            return scored, rows[tried:]
    return scored, []
