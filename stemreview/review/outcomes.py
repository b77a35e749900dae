"""The outcome of every row under a pipeline: a byte for each, worked out lazily in blocks and cached."""

import operator
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property, lru_cache, partial
from itertools import compress

from stemreview.data import Dataset
from stemreview.review.blocks import Block, Compared
from stemreview.scorer import Cause, Pipeline, diagnose, distance, read_suspects

BLOCK = 250
"""Items in one unit of work."""

FAIL, PASS, ABSENT, PENDING = range(4)
"""The first two are False and True."""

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
            _run(self.steps(contestant, block, explain=False))

    def explain(self, contestant: int, block: int) -> None:
        """Decide the block, and find its causes, risky passes and edit counts."""
        if not self._explained[contestant][block]:
            _run(self.steps(contestant, block, explain=True))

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

    def steps(self, contestant: int, number: int, *, explain: bool, alone: bool = False) -> Iterator[None]:
        """Decide or explain a block in short steps. Nothing is stored until the last, so any may be left.

        `alone` leaves the other contestants for later, which is quicker now and slower in all.
        """
        items = self.dataset.contestants[contestant].items
        if self.field not in items.references or self._is_done(contestant, number, explain):
            return
        block = Block(self.pipeline, items, self.field, slice(number * BLOCK, (number + 1) * BLOCK))
        sharing: dict[int, Compared] = {}
        for index in (contestant,) if alone else self.dataset.sharing[items]:
            if not self._is_done(index, number, explain):
                yield
                sharing[index] = block.compare(self.dataset.contestants[index], find_closest=explain)
        risky = None
        if explain:
            yield
            risky = yield from _risky_rows(self.pipeline, sharing)
        self._store(number, block, sharing, risky)

    def _is_done(self, contestant: int, block: int, explain: bool) -> bool:
        if explain:
            return bool(self._explained[contestant][block])
        return self.outcomes[contestant][block * BLOCK] != PENDING

    def _store(
        self, number: int, block: Block, sharing: Mapping[int, Compared], risky: list[tuple[int, int]] | None
    ) -> None:
        """With `risky`, the block is explained too."""
        span = slice(number * BLOCK, (number + 1) * BLOCK)
        for index, compared in sharing.items():
            self.outcomes[index][span] = compared.passed
            for offset in block.absent:
                self.outcomes[index][span.start + offset] = ABSENT
            if risky is not None and not self._explained[index][number]:
                self._record(index, number, compared)
        for index, offset in risky or ():
            self.findings[index][span.start + offset] = RISKY

    def _record(self, contestant: int, number: int, compared: Compared) -> None:
        findings, start = self.findings[contestant], number * BLOCK
        edits, length = self._characters[contestant]
        references, predictions = compared.normal_references, compared.normal_predictions
        passed = compared.passed
        for offset in compress(range(len(passed)), map(operator.not_, passed)):
            cause, count = diagnose(references[offset], predictions[offset])
            findings[start + offset] = CAUSE_CODES[cause]
            edits += count
        if self.pipeline.match != "exact":
            edits += sum(map(distance, compress(references, passed), compress(predictions, passed)))
        self._characters[contestant] = edits, length + sum(map(len, references))
        self._explained[contestant][number] = True


def _run(steps: Iterator[None]) -> None:
    for _ in steps:
        pass


def _risky_rows(
    pipeline: Pipeline, contestants: Mapping[int, Compared]
) -> Generator[None, None, list[tuple[int, int]]]:
    """The contestant and offset of each risky pass. All are screened together, as they share many texts."""
    owners: list[int] = []
    offsets: list[int] = []
    references: list[str] = []
    predictions: list[str] = []
    for contestant, each in contestants.items():
        forgiven = list(map(operator.and_, each.passed, map(operator.ne, each.references, each.predictions)))
        offsets += compress(range(len(forgiven)), forgiven)
        owners += [contestant] * (len(offsets) - len(owners))
        references += compress(each.references, forgiven)
        predictions += compress(each.predictions, forgiven)
    found = []
    for index, risky in read_suspects(pipeline, references, predictions):
        if risky:
            found.append((owners[index], offsets[index]))
        yield
    return found


class Scorer:
    """The sheets of one dataset. The latest are kept, so that going back to a pipeline costs nothing."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._sheet = lru_cache(maxsize=_CACHED_SHEETS)(partial(Sheet, dataset))

    def sheet(self, pipeline: Pipeline, field: str) -> Sheet:
        return self._sheet(pipeline, field)
