"""The outcome of every row under a pipeline: a byte for each, worked out lazily in blocks and cached."""

import operator
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import compress

from stemreview.model import Cause, Dataset
from stemreview.scoring.blocks import Block, Compared
from stemreview.scoring.causes import diagnose
from stemreview.scoring.risks import risky_many
from stemreview.text.distance import distance
from stemreview.text.pipeline import Pipeline

BLOCK = 250
"""Items in one unit of work."""

FAIL, PASS, ABSENT, PENDING = range(4)

RISKY = 1
CAUSES: Mapping[int, Cause] = dict(enumerate(Cause, RISKY + 1))
CAUSE_CODES: Mapping[Cause, int] = {cause: code for code, cause in CAUSES.items()}

_CACHED_SHEETS = 48


def blocks(item_count: int) -> range:
    """The numbers of the blocks that hold this many items. Item `i` lies in block `i // BLOCK`."""
    return range((item_count + BLOCK - 1) // BLOCK)


class Sheet:
    """One field under one pipeline.

    `outcomes` has a byte for each contestant and item: PENDING until its block is decided. `findings` has 0,
    RISKY or a key of CAUSES once the block is explained. Work on a block covers every contestant who shares
    its items, and is done once.
    """

    def __init__(self, dataset: Dataset, pipeline: Pipeline, field: str) -> None:
        self.dataset, self.pipeline, self.field = dataset, pipeline, field
        self.outcomes = [
            bytearray([PENDING if field in each.items.references else ABSENT]) * len(each.items)
            for each in dataset.contestants
        ]
        self._explained = [bytearray(len(blocks(len(column)))) for column in self.outcomes]
        self._characters = [(0, 0)] * len(self.outcomes)

    @cached_property
    def findings(self) -> list[bytearray]:
        return [bytearray(len(column)) for column in self.outcomes]

    def decide(self, contestant: int, block: int) -> None:
        if self.outcomes[contestant][block * BLOCK] == PENDING:
            self._work(contestant, block, explain=False)

    def explain(self, contestant: int, block: int) -> None:
        """Decide the block, and find its causes, risky passes and edit counts."""
        if not self._explained[contestant][block]:
            self._work(contestant, block, explain=True)

    def complete(self, explain: bool = False) -> None:
        work = self.explain if explain else self.decide
        for contestant, column in enumerate(self.outcomes):
            for block in blocks(len(column)):
                work(contestant, block)

    def passes(self, contestant: int, item: int) -> bool:
        self.decide(contestant, item // BLOCK)
        return self.outcomes[contestant][item] == PASS

    def cause(self, contestant: int, item: int) -> Cause | None:
        self.explain(contestant, item // BLOCK)
        return CAUSES.get(self.findings[contestant][item])

    def risky(self, contestant: int, item: int) -> bool:
        self.explain(contestant, item // BLOCK)
        return self.findings[contestant][item] == RISKY

    def characters(self, contestant: int) -> tuple[int, int]:
        """The edits and the length of the normalized references, over the blocks explained so far."""
        return self._characters[contestant]

    def _work(self, contestant: int, number: int, *, explain: bool) -> None:
        items = self.dataset.contestants[contestant].items
        if self.field not in items.references:
            return
        span = slice(number * BLOCK, (number + 1) * BLOCK)
        block = Block(self.pipeline, items, self.field, span)
        sharing = {
            index: block.compare(each, find_closest=explain)
            for index, each in enumerate(self.dataset.contestants)
            if each.items is items
        }
        risky = _risky_pairs(self.pipeline, sharing.values()) if explain else set()
        for index, compared in sharing.items():
            outcomes = bytearray([PASS]) * len(block)
            for offset in compress(compared.offsets, map(operator.not_, compared.passed)):
                outcomes[offset] = FAIL
            for offset in block.absent:
                outcomes[offset] = ABSENT
            self.outcomes[index][span] = outcomes
            if explain:
                self._record(index, number, compared, risky)

    def _record(self, contestant: int, number: int, compared: Compared, risky: set[tuple[str, str]]) -> None:
        findings, start = self.findings[contestant], number * BLOCK
        if risky:
            # The same pair may fail on another item, where its cause then replaces this mark.
            pairs = zip(compared.references, compared.predictions, strict=True)
            for offset in compress(compared.offsets, map(risky.__contains__, pairs)):
                findings[start + offset] = RISKY
        edits, length = self._characters[contestant]
        rows = zip(compared.offsets, compared.normal_references, compared.normal_predictions, strict=True)
        for offset, reference, prediction in compress(rows, map(operator.not_, compared.passed)):
            cause, count = diagnose(reference, prediction)
            findings[start + offset] = CAUSE_CODES[cause]
            edits += count
        if self.pipeline.match != "exact":
            references = compress(compared.normal_references, compared.passed)
            edits += sum(map(distance, references, compress(compared.normal_predictions, compared.passed)))
        self._characters[contestant] = edits, length + compared.length
        self._explained[contestant][number] = True


def _risky_pairs(pipeline: Pipeline, contestants: Iterable[Compared]) -> set[tuple[str, str]]:
    """The raw reference and prediction of each risky pass. A pair that several share is examined once."""
    passing: set[tuple[str, str]] = set()
    for each in contestants:
        passing.update(compress(zip(each.references, each.predictions, strict=True), each.passed))
    pairs = [pair for pair in passing if pair[0] != pair[1]]
    found = risky_many(pipeline, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
    return {pairs[index] for index in found}


class Scorer:
    """The sheets of one dataset. The latest are kept, so that going back to a pipeline costs nothing."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._sheet = lru_cache(maxsize=_CACHED_SHEETS)(partial(Sheet, dataset))

    def sheet(self, pipeline: Pipeline, field: str) -> Sheet:
        return self._sheet(pipeline, field)
