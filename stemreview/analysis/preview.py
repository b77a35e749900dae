"""What a stage that is being written would do to the rows, worked out in a thread that can be dropped."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, count, product
from operator import ne
from typing import NamedTuple, TypeAlias

from stemreview.data import Position
from stemreview.review import Confusion, Mark, Results, is_slow
from stemreview.scorer import (
    BATCH_ROWS,
    Batch,
    Comparison,
    CustomStage,
    PatternTrial,
    Pipeline,
    RegexStage,
    Stage,
    WouldWaitError,
    without_waiting,
)

_Stages: TypeAlias = tuple[Stage, ...]
_MOST_LISTED = 1000
_MANY_BLOCKS = 40


class Flip(NamedTuple):
    at: Position
    compared: Comparison
    """With the stage on."""


class Example(NamedTuple):
    """A row's reference and prediction, as the stage gets them and as it leaves them."""

    before: tuple[str, str]
    after: tuple[str, str]


class StagePreview:
    """`run` fills in the attributes as it goes, and another thread may read them meanwhile.

    It never changes the results. Only the rows whose texts the stage changes are scored again.
    """

    def __init__(
        self, results: Results, stage: CustomStage, in_place_of: str | None = None, at: Position | None = None
    ) -> None:
        self.results, self.stage, self._old_name, self._at = results, stage, in_place_of or stage.name, at
        self.example: Example | None = None
        """The texts of the row `at`."""
        self.pipeline: Pipeline | None = None
        """The pipeline with the stage on. It is set once the stage has run on every text with no timeout."""
        self.progress = 0.0
        self.changed = 0
        """The rows in view with a text that will change."""
        self.flips: list[Flip] = []
        """The first of the rows that flip. The row `at` and the judged ones are scored early."""
        self.now_passing = self.now_failing = self.unreviewed = 0
        self._gains: Counter[int] = Counter()
        """The passes gained, less those lost, among the rows with each mark byte."""
        self._trial = PatternTrial(stage.pattern if isinstance(stage, RegexStage) else None)

    def cancel(self) -> None:
        """Make `run` raise TrialEndedError soon, even while a pattern backtracks."""
        self._trial.end()

    def confusion(self, now: Confusion) -> Confusion:
        """The confusion matrix `now` as it would be with the stage on. A repeated output counts once."""
        accepted, rejected = self._gains[Mark.ACCEPTABLE], self._gains[Mark.UNACCEPTABLE]
        return Confusion(
            now.true_pass + accepted,
            now.false_pass + rejected,
            now.false_fail - accepted,
            now.true_fail - rejected,
        )

    def run(self) -> None:
        with self._trial:
            pipeline = self.results.pipeline.with_custom(self.stage, self._old_name)
            place = pipeline.stages.index(self.stage.name)
            earlier, new = pipeline.running[:place], pipeline.running[place : place + 1]
            if self._at:
                self.example = self._example(self._at, earlier, new)
            rows = self._changed_rows(pipeline, earlier, new)
            self.pipeline = pipeline
            rows.sort(key=lambda at: (at != self._at, not self.results.marks.byte(at)))
            self._score_all(pipeline, rows)
            self._count_corrected(pipeline)
        self.progress = 1.0

    def _example(self, at: Position, earlier: _Stages, new: _Stages) -> Example:
        batch = Batch.of([self.results.dataset.row(at)])
        columns = [batch.normalize(column, earlier) for column in (batch.references, batch.predictions)]
        before = [column.texts for column in columns]
        after = [batch.normalize(column, new).texts for column in columns]
        # Of several references, the first that the stage changes.
        shown = next(compress(count(), map(ne, before[0], after[0])), 0)
        return Example((before[0][shown], before[1][0]), (after[0][shown], after[1][0]))

    def _changed_rows(self, pipeline: Pipeline, earlier: _Stages, new: _Stages) -> list[Position]:
        """The rows left to score. The stage runs on the fields out of view too, as the app scores those."""
        results, changed_rows = self.results, list[Position]()
        old = tuple(stage for stage in results.pipeline.running if stage.name == self._old_name)
        blocks = [
            (number, field, block)
            for number, owner in enumerate(results.dataset.contestants)
            for field, block in product(owner.items.fields, results.blocks(number))
        ]
        for done, (number, field, block) in enumerate(blocks):
            self._trial.check()
            self.progress = done / len(blocks) / 2
            batch = results.outcomes(field).batch(number, block)
            offsets = _differing(batch, earlier, old, new)
            if field in results.fields_of(number):
                # Any stage ends the rule `recorded`, which may change every outcome.
                for offset in range(len(batch)) if results.pipeline.rule.is_recorded else sorted(offsets):
                    if results.dataset.has_row(at := Position(number, block * BATCH_ROWS + offset, field)):
                        self.changed += offset in offsets
                        changed_rows.append(at)
            if changed_rows and len(blocks) > _MANY_BLOCKS and not self.flips and not is_slow(pipeline):
                # Large data shows its first flips without waiting for the last block.
                self._score(pipeline, changed_rows)
                changed_rows.clear()
        return changed_rows

    def _score_all(self, pipeline: Pipeline, rows: list[Position]) -> None:
        """The rows that need a slow library come last."""
        size, slow = 1 if is_slow(pipeline) else BATCH_ROWS, []
        for start in range(0, len(rows), size):
            try:
                with without_waiting():
                    self._score(pipeline, rows[start : start + size])
                self.progress += size / (len(rows) + size) / 2
            except WouldWaitError:
                slow.append(rows[start : start + size])
        for part in slow:
            self._score(pipeline, part)
            self.progress += size / (len(rows) + size) / 2

    def _score(self, pipeline: Pipeline, rows: Sequence[Position]) -> None:
        self._trial.check()
        results, current = self.results, self.results.pipeline
        batch = Batch.of(list(map(results.dataset.row, rows)))
        if any(results.outcomes(at.field).is_pending(at.contestant, at.item) for at in rows):
            before = batch.compare(current.running, current.rule).passed
        else:
            before = bytearray(map(results.passes, rows))
        after = batch.compare(pipeline.running, pipeline.rule)
        flipped = list(compress(count(), map(ne, before, after.passed)))
        listed = [Flip(rows[index], after[index]) for index in flipped[: _MOST_LISTED - len(self.flips)]]
        self.flips += listed
        for index in flipped:
            self._count(rows[index], passes=bool(after.passed[index]))

    def _count(self, at: Position, *, passes: bool) -> None:
        marks = self.results.marks
        self.now_passing += passes
        self.now_failing += not passes
        self.unreviewed += marks.mark(at) in (Mark.NONE, Mark.STALE)
        if not marks.is_rescored(at):
            self._gains[marks.byte(at)] += 1 if passes else -1

    def _count_corrected(self, pipeline: Pipeline) -> None:
        """A verdict on a corrected row is held against the corrected references."""
        results = self.results
        for at in filter(results.in_view, results.marks.all_rescored()):
            self._trial.check()
            if results.mark(at) in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                row = results.corrected_row(at)
                self._gains[results.marks.byte(at)] += pipeline.passes(row) - results.pipeline.passes(row)


def _differing(batch: Batch, earlier: _Stages, old: _Stages, new: _Stages) -> set[int]:
    """The rows with a text on which the new stage and the one that it replaces give different results."""
    offsets: set[int] = set()
    for raw in (batch.references, batch.predictions):
        column = batch.normalize(raw, earlier)
        before, after = (batch.normalize(column, stages).texts for stages in (old, new))
        offsets.update(compress(batch.rows_of(column), map(ne, before, after)))
    return offsets
