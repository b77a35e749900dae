"""The scorer's results on a dataset: a byte or two for each row, worked out a block at a time and cached."""

from array import array
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain
from typing import cast

from stemreview.data import Dataset, Position
from stemreview.review.rowset import RowSet
from stemreview.scorer import (
    BATCH_ROWS,
    Batch,
    BatchScorer,
    Cause,
    Comparison,
    Comparisons,
    Findings,
    Pipeline,
    StageError,
    Texts,
    WordEdits,
)

FAIL, PASS, ABSENT, PENDING = range(4)
"""An outcome byte. The first two are False and True, and ABSENT is an item that has no row."""

_RISKY = 1
_CAUSES: Mapping[int, Cause] = dict(enumerate(Cause, _RISKY + 1))
_CAUSE_BYTES = {cause: byte for byte, cause in _CAUSES.items()}
_BLOCKS_PER_SCORER = 4


def blocks_for(item_count: int) -> range:
    """The numbers of the blocks that hold this many items."""
    return range((item_count + BATCH_ROWS - 1) // BATCH_ROWS)


def block_of(item: int) -> int:
    return item // BATCH_ROWS


def items_of(block: int) -> slice:
    return slice(block * BATCH_ROWS, (block + 1) * BATCH_ROWS)


class Outcomes:
    """One field under one pipeline. A question about a row scores that row's block, if that is still to do.

    To explain a block is to find its causes, risky passes and edit counts as well, which takes longer.
    """

    def __init__(
        self,
        dataset: Dataset,
        scorer_for: Callable[[Pipeline, int], BatchScorer],
        pipeline: Pipeline,
        field: str,
    ) -> None:
        self._dataset, self._scorer_for, self._pipeline, self._field = dataset, scorer_for, pipeline, field
        self._outcomes = [
            bytearray([PENDING if field in contestant.items.references else ABSENT]) * len(contestant.items)
            for contestant in dataset.contestants
        ]
        self._explained: list[set[int]] = [set() for _ in self._outcomes]
        self._characters = [(0, 0)] * len(self._outcomes)
        self._words: dict[tuple[int, int], array[int]] = {}
        """For each block whose words are counted: the four counts of each row in turn."""

    @cached_property
    def _findings(self) -> list[bytearray]:
        """For each row of an explained block: 0, or _RISKY, or the byte of its cause."""
        return [bytearray(len(column)) for column in self._outcomes]

    def passes(self, contestant: int, item: int) -> bool:
        return self.outcome(contestant, item) == PASS

    def outcome(self, contestant: int, item: int) -> int:
        if self._outcomes[contestant][item] == PENDING:
            self.score(contestant, block_of(item))
        return self._outcomes[contestant][item]

    def is_pending(self, contestant: int, item: int) -> bool:
        return self._outcomes[contestant][item] == PENDING

    @property
    def pending_count(self) -> int:
        return sum(column.count(PENDING) for column in self._outcomes)

    def block_so_far(self, contestant: int, block: int) -> bytearray:
        """A block's outcomes, with ABSENT for each row that is not scored yet."""
        return self._outcomes[contestant][items_of(block)].replace(bytes([PENDING]), bytes([ABSENT]))

    def comparison(self, contestant: int, item: int) -> Comparison:
        return self._pipeline.compare(self._dataset.row(Position(contestant, item, self._field)))

    def cause(self, contestant: int, item: int) -> Cause | None:
        return _CAUSES.get(self._finding(contestant, item))

    def is_risky(self, contestant: int, item: int) -> bool:
        return self._finding(contestant, item) == _RISKY

    def _finding(self, contestant: int, item: int) -> int:
        if block_of(item) not in self._explained[contestant]:
            self.score(contestant, block_of(item), explain=True)
        return self._findings[contestant][item]

    def passing(self, contestant: int) -> RowSet:
        self._score_all(contestant)
        return RowSet.where(self._outcomes[contestant], (PASS,))

    def failing(self, contestant: int) -> RowSet:
        self._score_all(contestant)
        return RowSet.where(self._outcomes[contestant], (FAIL,))

    def risky_count(self, contestant: int) -> int:
        self._score_all(contestant, explain=True)
        return self._findings[contestant].count(_RISKY)

    def cause_counts(self, contestant: int) -> Counter[Cause]:
        self._score_all(contestant, explain=True)
        return Counter({cause: self._findings[contestant].count(byte) for byte, cause in _CAUSES.items()})

    def characters(self, contestant: int) -> tuple[int, int]:
        """The character edits, and the length of the normalized references."""
        self._score_all(contestant, explain=True)
        return self._characters[contestant]

    def word_edits(self, contestant: int, block: int) -> list[WordEdits]:
        return list(map(WordEdits, *self._word_columns(contestant, block)))

    def word_total(self, contestant: int, block: int) -> WordEdits:
        return WordEdits(*map(sum, self._word_columns(contestant, block)))

    def _word_columns(self, contestant: int, block: int) -> list["array[int]"]:
        self.score(contestant, block, words=True)
        step = len(WordEdits._fields)
        return [self._words[contestant, block][start::step] for start in range(step)]

    def _keep_words(self, contestant: int, block: int, edits: list[WordEdits]) -> None:
        counts = list(chain.from_iterable(edits))
        self._words[contestant, block] = array("B" if max(counts) < 2**8 else "I", counts)

    def _score_all(self, contestant: int, *, explain: bool = False) -> None:
        blocks = blocks_for(len(self._outcomes[contestant]))
        if len(self._explained[contestant]) < len(blocks):
            for block in blocks:
                self.score(contestant, block, explain=explain)

    def score(self, contestant: int, block: int, *, explain: bool = False, words: bool = False) -> None:
        """Score one block, and explain it or count its word errors, unless that is done already."""
        span, outcomes = items_of(block), self._outcomes[contestant]
        explain = explain and block not in self._explained[contestant]
        words = words and (contestant, block) not in self._words
        is_done = not (explain or words or outcomes[span.start] == PENDING)
        if is_done or self._field not in self._dataset.contestants[contestant].items.references:
            return
        scorer = self._scorer_for(self._pipeline, block // _BLOCKS_PER_SCORER)
        compared, absent = self._compare(scorer, contestant, span)
        outcomes[span] = compared.passed
        for offset in absent:
            outcomes[span.start + offset] = ABSENT
        if edits := scorer.count_words(compared) if words else []:
            self._keep_words(contestant, block, edits)
        if explain:
            self._keep_findings(contestant, span, len(compared.passed), scorer.explain(compared, edits))
            for offset in absent:
                self._findings[contestant][span.start + offset] = 0
            self._explained[contestant].add(block)

    def _compare(self, scorer: BatchScorer, contestant: int, span: slice) -> tuple[Comparisons, list[int]]:
        batch, absent = self._batch(contestant, span)
        try:
            return scorer.compare(batch), absent
        except StageError as error:
            owner = self._dataset.contestants[contestant]
            item = owner.items.shown_id(span.start + error.index)
            error.place = f"the {error.side} of item {item}, field {self._field}, in {owner.name}"
            raise

    def _keep_findings(self, contestant: int, span: slice, size: int, found: Findings) -> None:
        findings = bytearray(size)
        for offset, cause in found.causes.items():
            findings[offset] = _CAUSE_BYTES[cause]
        for offset in found.risky:
            findings[offset] = _RISKY
        self._findings[contestant][span] = findings
        edits, length = self._characters[contestant]
        self._characters[contestant] = edits + found.edits, length + found.length

    def batch(self, contestant: int, block: int) -> Batch:
        """The rows of a block. An item that has no row fails under any pipeline."""
        return self._batch(contestant, items_of(block))[0]

    def _batch(self, contestant: int, span: slice) -> tuple[Batch, list[int]]:
        """The rows of a block, and the offsets of the items that have no row, which are left empty."""
        owner = self._dataset.contestants[contestant]
        references = list(owner.items.references[self._field][span])
        predictions = list(owner.predictions[self._field][span])
        absent = [] if all(references) else [at for at, texts in enumerate(references) if texts is None]
        absent += _offsets(owner.left_out, span)
        recorded = list(owner.recorded[0].outcomes[span]) if owner.recorded else []
        for offset in absent:
            references[offset], predictions[offset] = (), None
            if recorded:
                recorded[offset] = None
        fields = [self._field] * len(references)
        columns = cast("list[Texts]", references), predictions, owner.items.ids[span], fields
        unparsed = _offsets(owner.unparsed, span)
        return Batch(*columns, unparsed, lambda offset: owner.question(span.start + offset), recorded), absent


def _offsets(items: frozenset[int], span: slice) -> list[int]:
    return [item - span.start for item in items and items.intersection(range(span.start, span.stop))]
