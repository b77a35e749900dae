"""What a stage that is being written would do to the rows, worked out in a thread that can be dropped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count, product
from operator import ne
from typing import NamedTuple, TypeAlias

from stemreview.data import Position
from stemreview.review import Confusion, Mark, Results
from stemreview.scorer import (
    BATCH_ROWS,
    Batch,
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


class Flip(NamedTuple):
    at: Position
    passes: bool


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
        """The pipeline with the stage on. It is set once the stage has run on every text in good time."""
        self.progress = 0.0
        self.changed = 0
        """The rows in view with a text that will change."""
        self.flips: list[Flip] = []
        """The first of the rows that flip. The row `at` is scored first, and then the judged ones."""
        self.now_passing = self.now_failing = self.unreviewed = 0
        self._gains: Counter[int] = Counter()
        """The passes gained, less those lost, among the rows with each mark byte."""
        self._trial = PatternTrial(stage.pattern if isinstance(stage, RegexStage) else None)

    def cancel(self) -> None:
        """Make `run` raise TrialEndedError soon, even while a pattern backtracks."""
        self._trial.end()

    def confusion(self, now: Confusion) -> Confusion:
        """What would become of the scorer's record. As there, an output that recurs counts once."""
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
            rows = self._changed_rows(earlier, new)
            self.pipeline = pipeline
            rows.sort(key=lambda at: (at != self._at, not self.results.marks.byte(at)))
            for done, scored in enumerate(self._score(pipeline, rows)):
                self._count(*scored)
                self.progress = 0.5 + done / len(rows) / 2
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

    def _changed_rows(self, earlier: _Stages, new: _Stages) -> list[Position]:
        """The stage runs on the fields out of view too, since the app will score those."""
        results, found = self.results, list[Position]()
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
                        found.append(at)
        return found

    def _score(self, pipeline: Pipeline, rows: list[Position]) -> Iterator[tuple[Position, bool, bool]]:
        """Each row with its outcome now and then. The rows that need a slow library come last."""
        size = 1 if pipeline.rule.is_slow or pipeline.finds_answers else BATCH_ROWS
        slow: list[list[Position]] = []
        for start in range(0, len(rows), size):
            try:
                with without_waiting():
                    scored = self._outcomes(pipeline, rows[start : start + size])
            except WouldWaitError:
                slow.append(rows[start : start + size])
            else:
                yield from scored
        for part in slow:
            yield from self._outcomes(pipeline, part)

    def _outcomes(self, pipeline: Pipeline, rows: Sequence[Position]) -> list[tuple[Position, bool, bool]]:
        self._trial.check()
        results, current = self.results, self.results.pipeline
        batch = Batch.of(list(map(results.dataset.row, rows)))
        if any(results.outcomes(at.field).is_pending(at.contestant, at.item) for at in rows):
            before = map(bool, batch.compare(current.running, current.rule).passed)
        else:
            before = map(results.passes, rows)
        after = map(bool, batch.compare(pipeline.running, pipeline.rule).passed)
        return list(zip(rows, before, after, strict=True))

    def _count(self, at: Position, before: bool, after: bool) -> None:
        if before != after:
            marks = self.results.marks
            self.now_passing += after
            self.now_failing += before
            self.unreviewed += marks.mark(at) in (Mark.NONE, Mark.STALE)
            if not marks.is_rescored(at):
                self._gains[marks.byte(at)] += after - before
            if len(self.flips) < _MOST_LISTED:
                self.flips.append(Flip(at, after))

    def _count_corrected(self, pipeline: Pipeline) -> None:
        """A verdict on a corrected row is held against the corrected references."""
        results = self.results
        for at in filter(results.in_view, results.marks.all_rescored()):
            self._trial.check()
            if results.mark(at) in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                row = results.corrected_row(at)
                self._gains[results.marks.byte(at)] += pipeline.passes(row) - results.pipeline.passes(row)


def _differing(batch: Batch, earlier: _Stages, old: _Stages, new: _Stages) -> set[int]:
    """The rows with a text that the new stage leaves otherwise than the old one, if there is one."""
    offsets: set[int] = set()
    for raw in (batch.references, batch.predictions):
        column = batch.normalize(raw, earlier)
        before, after = (batch.normalize(column, stages).texts for stages in (old, new))
        offsets.update(compress(batch.rows_of(column), map(ne, before, after)))
    return offsets
