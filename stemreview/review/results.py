"""The data under one pipeline and field, with the verdicts laid over it. Every front end reads this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from stemreview.data import ALL_FIELDS, Dataset, Position
from stemreview.errors import StemreviewError
from stemreview.review.labels import Label, label
from stemreview.review.marks import Marks
from stemreview.review.outcomes import ABSENT, BLOCK, FAIL, PASS, RISKY, Scorer, Sheet, blocks
from stemreview.review.tally import Confusion, Pattern, Tally, confusion_of, tally_of
from stemreview.scorer import TEXT_FIELD, Cause, Pipeline, Risk, as_tuple, describe, risk


class Results:
    """Cheap to make, and lazy: a question about one row scores only that row's block.

    The totals cover the blocks counted so far. `finish` counts them all, and `work` does so in short steps.
    """

    def __init__(
        self, dataset: Dataset, scorer: Scorer, marks: Marks, pipeline: Pipeline, field: str
    ) -> None:
        self.dataset = dataset
        self.scorer = scorer
        self.marks = marks
        self.pipeline = pipeline
        self.field = field
        self.numbers = range(len(dataset.contestants))
        self._fields = [self._choose_fields(each.items.fields) for each in dataset.contestants]
        self.sheets: dict[str, Sheet] = {
            name: scorer.sheet(pipeline, name) for fields in self._fields for name in fields
        }
        self.explained = False
        self._blocks: list[dict[int, Counter[Pattern]]] = [{} for _ in self.numbers]
        self._patterns: list[Counter[Pattern]] = [Counter() for _ in self.numbers]

    def _choose_fields(self, own: tuple[str, ...]) -> tuple[str, ...]:
        """Plain text beside data of several fields is always in view, since it has nothing else."""
        if self.field == ALL_FIELDS or own == (TEXT_FIELD,):
            return own
        return (self.field,) if self.field in own else ()

    def under(self, pipeline: Pipeline) -> "Results":
        return Results(self.dataset, self.scorer, self.marks, pipeline, self.field)

    def fields_of(self, contestant: int) -> tuple[str, ...]:
        return self._fields[contestant]

    def number_of(self, name: str) -> int:
        names = [each.name for each in self.dataset.contestants]
        if name not in names:
            raise StemreviewError(f"No contestant is named {name!r}. Choose one of: {', '.join(names)}.")
        return names.index(name)

    def numbers_of(self, names: Sequence[str]) -> Sequence[int]:
        """The contestants with these names. `all` is every one, and a lone contestant needs no name."""
        known = [each.name for each in self.dataset.contestants]
        if (not names and len(known) == 1) or ("all" in names and "all" not in known):
            return self.numbers
        if not names:
            raise StemreviewError(f"Name the contestant, or `all` of them: {', '.join(known)}.")
        return list(dict.fromkeys(map(self.number_of, names)))

    def blocks(self, contestant: int) -> range:
        return blocks(len(self.dataset.contestants[contestant].items))

    def positions(self, contestant: int, block: int | None = None) -> Iterator[Position]:
        """The rows in view, of one block or of all, by item and then by field."""
        items = self.dataset.contestants[contestant].items
        indexes = range(len(items))
        if block is not None:
            indexes = indexes[block * BLOCK : (block + 1) * BLOCK]
        columns = [(name, items.references[name]) for name in self._fields[contestant]]
        for index in indexes:
            for name, references in columns:
                if references[index] is not None:
                    yield Position(contestant, index, name)

    def in_view(self, at: Position) -> bool:
        return at.field in self._fields[at.contestant]

    def _sheet(self, at: Position) -> Sheet:
        return self.sheets.get(at.field) or self.scorer.sheet(self.pipeline, at.field)

    def passes(self, at: Position) -> bool:
        return self._sheet(at).passes(at.contestant, at.item)

    def cause(self, at: Position) -> Cause | None:
        return self._sheet(at).cause(at.contestant, at.item)

    def risky(self, at: Position) -> bool:
        return self._sheet(at).risky(at.contestant, at.item)

    def risk(self, at: Position) -> Risk | None:
        return risk(self.pipeline, self.dataset.row(at)) if self.risky(at) else None

    def label(self, at: Position) -> Label:
        return label(self.passes(at), self.marks.mark(at))

    def extra_text(self, at: Position) -> str | None:
        """What a failing row's extra text is, in the item's own terms."""
        if self.cause(at) not in (Cause.EXTRA_AFTER, Cause.EXTRA_BEFORE, Cause.EXTRA_BOTH):
            return None
        columns = self.dataset.contestants[at.contestant].items.references
        siblings = {
            name: as_tuple(texts)
            for name, column in columns.items()
            if name != at.field and (texts := column[at.item]) is not None
        }
        return describe(self.pipeline, self.dataset.row(at), siblings)

    def work(self, *, explain: bool = True) -> Iterator[None]:
        """Count every block, pausing after each. Scores come first, then causes and risks."""
        for contestant, block in self._all_blocks():
            if block not in self._blocks[contestant]:
                yield from self.prepare(contestant, block, explain=False)
                self._count(contestant, block)
                yield
        if explain:
            yield from self._explain()

    def prepare(self, contestant: int, block: int, *, explain: bool, alone: bool = False) -> Iterator[None]:
        """Score one block in short steps, so that questions about its rows then take no time."""
        for name in self._fields[contestant]:
            yield from self.sheets[name].steps(contestant, block, explain=explain, alone=alone)

    def finish(self, *, explain: bool = False) -> "Results":
        if explain:
            # Explaining first decides the outcomes on the way, so nothing is normalized twice.
            for _ in self._explain():
                pass
        for _ in self.work(explain=False):
            pass
        return self

    def _all_blocks(self) -> Iterator[tuple[int, int]]:
        spans = [self.blocks(contestant) for contestant in self.numbers]
        for block in max(spans, key=len):
            yield from ((contestant, block) for contestant in self.numbers if block in spans[contestant])

    def _explain(self) -> Iterator[None]:
        if not self.explained:
            for contestant, block in self._all_blocks():
                yield from self.prepare(contestant, block, explain=True)
                yield
            self.explained = True

    def _count(self, contestant: int, block: int) -> None:
        span = slice(block * BLOCK, (block + 1) * BLOCK)
        fields = self._fields[contestant]
        outcomes = [self.sheets[name].outcomes[contestant][span] for name in fields]
        marks = [self.marks.columns[contestant][name][span] for name in fields]
        patterns = _count_patterns([*outcomes, *marks])
        if before := self._blocks[contestant].get(block):
            self._patterns[contestant].subtract(before)
        self._patterns[contestant].update(patterns)
        self._blocks[contestant][block] = patterns

    def recount(self, changed: Iterable[Position]) -> None:
        """Follow a change of marks on these rows."""
        for contestant, block in {(at.contestant, at.item // BLOCK) for at in changed}:
            if block in self._blocks[contestant]:
                self._count(contestant, block)

    @property
    def progress(self) -> float:
        """The share of blocks counted, which is 1 once the scores are final."""
        total = sum(len(self.blocks(contestant)) for contestant in self.numbers)
        return sum(map(len, self._blocks)) / total if total else 1.0

    def patterns(self, contestant: int) -> Counter[Pattern]:
        """How many of the items counted so far have each pattern. The caller may change the result."""
        return self._patterns[contestant].copy()

    def tally(self, contestant: int) -> Tally:
        return tally_of(self._patterns[contestant])

    def confusion(self) -> Confusion:
        return confusion_of(sum(self._patterns, Counter()))

    def risky_count(self, contestant: int) -> int:
        return sum(self.sheets[name].findings[contestant].count(RISKY) for name in self._fields[contestant])

    def error_rate(self, contestant: int) -> float | None:
        """Character edits over reference characters, on normalized text. None where there are none."""
        counts = [self.sheets[name].characters(contestant) for name in self._fields[contestant]]
        length = sum(length for _, length in counts)
        return sum(edits for edits, _ in counts) / length if length else None

    def item_passes(self, contestant: int, item: int) -> bool | None:
        """Whether all the item's rows in view pass, or None if it has none."""
        outcomes = set()
        for name in self._fields[contestant]:
            self.sheets[name].decide(contestant, item // BLOCK)
            outcomes.add(self.sheets[name].outcomes[contestant][item])
        outcomes.discard(ABSENT)
        return outcomes == {PASS} if outcomes else None


def _count_patterns(columns: Sequence[bytearray]) -> Counter[Pattern]:
    first, *others = columns
    if len(others) == 1 and others[0].count(0) == len(first):
        # One field and no verdict is by far the commonest block, and needs no tuple for each item.
        present = filter(first.__contains__, (FAIL, PASS, ABSENT))
        return Counter({(outcome, 0): first.count(outcome) for outcome in present})
    return Counter(zip(*columns, strict=True))
