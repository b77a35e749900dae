"""The data under one pipeline and field, joined with the verdicts. Every front end reads this."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple, cast

from stemreview.data import Dataset, Position
from stemreview.review.cache import OutcomeCache
from stemreview.review.deferred import DeferredOutcomes, ScoredRow
from stemreview.review.marks import Marks
from stemreview.review.outcomes import ABSENT, Outcomes, block_of, items_of
from stemreview.review.rows import Rows
from stemreview.review.tally import Confusion, Pattern, Tally, confusion_of, count_patterns, tally_of
from stemreview.review.word_counts import WordCounts
from stemreview.scorer import Cause, Pipeline, WordEdits


class Flips(NamedTuple):
    now_pass: int
    now_fail: int


class Results(Rows):
    """Cheap to make, and lazy: it scores only the blocks that a question needs.

    Every answer is final, except from the methods named `so_far`. A caller that cannot wait for a whole
    dataset calls `score_block` on each of `unscored_blocks` first, at its own pace. If the results
    are deferred, it calls `score_row` in a thread and `keep` for each of `pending_rows` before that.
    """

    def __init__(
        self, dataset: Dataset, cache: OutcomeCache, marks: Marks, pipeline: Pipeline, field: str
    ) -> None:
        super().__init__(dataset, cache, marks, pipeline, field)
        self._block_count = sum(len(self.blocks(contestant)) for contestant in self.numbers)
        self._scored: set[tuple[int, int]] = set()
        self._explained: set[tuple[int, int]] = set()
        self._block_patterns: dict[tuple[int, int], Counter[Pattern]] = {}
        self._patterns: list[Counter[Pattern]] = [Counter() for _ in self.numbers]
        self._words = WordCounts(self)

    def under(self, pipeline: Pipeline) -> "Results":
        return Results(self.dataset, self._cache, self.marks, pipeline, self.field)

    def in_field(self, field: str) -> "Results":
        return Results(self.dataset, self._cache, self.marks, self.pipeline, field)

    # Scoring

    def unscored_blocks(self, *, explain: bool = False) -> Iterator[tuple[int, int]]:
        """Each contestant and block that is still to do, in the order that shares the most work."""
        done = self._explained if explain else self._scored
        if len(done) == self._block_count:
            return
        spans = [self.blocks(contestant) for contestant in self.numbers]
        for block, contestant in product(range(max(map(len, spans))), self.numbers):
            if block in spans[contestant] and (contestant, block) not in done:
                yield contestant, block

    def score_block(self, contestant: int, block: int, *, explain: bool = False, words: bool = False) -> None:
        """With `explain`, find the block's causes and risky passes too, without normalizing it twice.

        Word errors are counted with `words`, and where sentences are explained.
        """
        words = (words and self.has_words(contestant)) or (explain and self.has_sentences(contestant))
        for name in self._fields[contestant]:
            self._outcomes[name].score(contestant, block, explain=explain, words=words)
        if words:
            self._words.count(contestant, block)
        if explain:
            self._explained.add((contestant, block))
        if (contestant, block) not in self._scored:
            self._scored.add((contestant, block))
            self.count_so_far(contestant, block)

    def finish(
        self, *, explain: bool = False, words: bool = False, tick: Callable[[], None] = lambda: None
    ) -> "Results":
        """Score every block. `tick` is called after each, and may raise to cancel."""
        for contestant, block in self.unscored_blocks(explain=explain):
            self.score_block(contestant, block, explain=explain, words=words)
            tick()
        if self.pending_corrections and self.rescorer.may_wait:
            self.recount(list(self.pending_corrections))
        return self

    @property
    def progress(self) -> float:
        """The share of the blocks that are scored."""
        return len(self._scored) / self._block_count if self._block_count else 1.0

    @property
    def is_scored(self) -> bool:
        """Whether every block is counted, and no row waits for a thread."""
        return self.progress == 1 and not self.pending_count

    @property
    def is_explained(self) -> bool:
        return len(self._explained) == self._block_count

    def count_so_far(self, contestant: int, block: int) -> None:
        """Bring the totals up to date with the rows of a block that are scored."""
        patterns = count_patterns(*self._block_bytes(contestant, block))
        if before := self._block_patterns.get((contestant, block)):
            self._patterns[contestant].subtract(before)
        self._patterns[contestant].update(patterns)
        self._block_patterns[contestant, block] = patterns

    def _block_bytes(self, contestant: int, block: int) -> tuple[list[bytearray], list[bytearray]]:
        """The outcomes and the marks of each field, as a `Pattern` has them."""
        fields = self._fields[contestant]
        outcomes = [self._outcomes[name].block_so_far(contestant, block) for name in fields]
        marks = [self.marks.block_bytes(contestant, name, block) for name in fields]
        for at in filter(self.in_view, self.marks.rescored(contestant, block)):
            column, offset = fields.index(at.field), at.item - items_of(block).start
            if outcomes[column][offset] != ABSENT:
                self.pending_corrections.discard(at)
                outcomes[column][offset], marks[column][offset] = self.pattern_bytes(at)
        return outcomes, marks

    def recount(self, changed: Iterable[Position]) -> None:
        """Update the totals after the marks of these rows have changed."""
        for contestant, block in {(at.contestant, block_of(at.item)) for at in changed}:
            self._words.forget(contestant, block)
            if (contestant, block) in self._block_patterns:
                self.count_so_far(contestant, block)

    # Deferred scoring

    def can_read(self, at: Position) -> bool:
        """False while a row, or another of its item's rows in view, waits to be scored in a thread."""
        names = (at.field, *self._fields[at.contestant]) if self.is_deferred else ()
        return not any(self.outcomes(name).is_pending(at.contestant, at.item) for name in names)

    def pending_rows(self, contestant: int, block: int) -> list[Position]:
        rows = self.positions(contestant, block)
        return [at for at in rows if self._outcomes[at.field].is_pending(contestant, at.item)]

    @property
    def pending_count(self) -> int:
        """The rows in view that wait to be scored in a thread."""
        return sum(outcomes.pending_count for outcomes in self._outcomes.values()) if self.is_deferred else 0

    def score_row(self, at: Position) -> ScoredRow:
        """Any correction is scored too, so that the main thread finds its outcome ready."""
        if self.marks.is_rescored(at):
            self.rescore(at)
        return cast("DeferredOutcomes", self._outcomes[at.field]).score_row(at.contestant, at.item)

    def keep(self, scored: ScoredRow) -> None:
        cast("DeferredOutcomes", self._outcomes[scored.at.field]).keep(scored)

    # Totals

    def tally_so_far(self, contestant: int) -> Tally:
        return tally_of(self._patterns[contestant])

    def confusion_so_far(self) -> Confusion:
        return confusion_of(sum(self._patterns, Counter()))

    def tally(self, contestant: int) -> Tally:
        return self.finish().tally_so_far(contestant)

    def tallies_by(self, contestant: int, values: Sequence[str | None]) -> dict[str | None, Tally]:
        """A tally for each value, where `values` runs parallel to the contestant's items."""
        patterns: defaultdict[str | None, Counter[Pattern]] = defaultdict(Counter)
        for block in self.finish().blocks(contestant) if self._fields[contestant] else ():
            outcomes, marks = self._block_bytes(contestant, block)
            for value, pattern in zip(
                values[items_of(block)], zip(*outcomes, *marks, strict=True), strict=True
            ):
                patterns[value][pattern] += 1
        return {value: tally_of(counts) for value, counts in patterns.items()}

    def confusion(self) -> Confusion:
        return self.finish().confusion_so_far()

    def patterns(self, contestant: int) -> Counter[Pattern]:
        """A copy of the counts behind `tally`, for `Forecast` to change."""
        return self.finish()._patterns[contestant].copy()

    def risky_count(self, contestant: int) -> int:
        return sum(outcomes.risky_count(contestant) for outcomes in self._explained_fields(contestant))

    def cause_counts(self, contestant: int) -> dict[Cause, int]:
        """The failing rows of each cause that occurs."""
        by_field = (outcomes.cause_counts(contestant) for outcomes in self._explained_fields(contestant))
        counts = sum(by_field, Counter[Cause]())
        return {cause: counts[cause] for cause in Cause if counts[cause]}

    def error_rate(self, contestant: int) -> float | None:
        """Character edits over reference characters, on normalized text. None where there are none."""
        counts = [outcomes.characters(contestant) for outcomes in self._explained_fields(contestant)]
        length = sum(length for _, length in counts)
        return sum(edits for edits, _ in counts) / length if length else None

    def word_edits(self, contestant: int, *, adjudicated: bool = False) -> WordEdits:
        """The word errors of the rows in view. If `adjudicated`, an acceptable row has none."""
        return self._words.total(contestant, adjudicated=adjudicated)

    def item_word_edits(self, contestant: int, *, adjudicated: bool) -> list[WordEdits | None]:
        """The parts of `word_edits`, parallel to the items. None for an item that is not counted."""
        if not self._fields[contestant]:
            return [None] * len(self.dataset.contestants[contestant].items)
        blocks = (
            self._words.items(contestant, block, adjudicated=adjudicated) for block in self.blocks(contestant)
        )
        return list(chain.from_iterable(blocks))

    def _explained_fields(self, contestant: int) -> list[Outcomes]:
        self.finish(explain=True)
        return [self._outcomes[name] for name in self._fields[contestant]]

    def flips_since(self, before: "Results", contestant: int) -> Flips:
        """The rows whose outcome differs under another pipeline."""
        now_pass = now_fail = 0
        for name in self._fields[contestant]:
            old, new = (results.finish().outcomes(name).passing(contestant) for results in (before, self))
            now_pass += len(new - old)
            now_fail += len(old - new)
        return Flips(now_pass, now_fail)
