"""Which rows are in view under one pipeline and field, and what the scorer and the verdicts say of each."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from stemreview.data import ALL_FIELDS, Dataset, Position
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.review.cache import OutcomeCache
from stemreview.review.labels import DECIDING, Label, Mark, is_correct, is_decided, is_open, label_of
from stemreview.review.marks import REPEAT, Marks
from stemreview.review.names import contestant_meant, shown_names
from stemreview.review.outcomes import ABSENT, PASS, Outcomes, blocks_for, items_of
from stemreview.review.rescoring import Rescored, corrected
from stemreview.review.standing import Standing
from stemreview.review.tally import FLIPPED
from stemreview.review.wording import Wording, wording_of
from stemreview.scorer import (
    EXTRA_CAUSES,
    TEXT_FIELD,
    Cause,
    Comparison,
    Pipeline,
    Risk,
    Row,
    WouldWaitError,
    as_tuple,
    describe_extra,
    find_risk,
)


class Rows:
    """The part of `Results` that needs no totals. A question about a row scores that row's block."""

    def __init__(
        self, dataset: Dataset, cache: OutcomeCache, marks: Marks, pipeline: Pipeline, field: str
    ) -> None:
        self.dataset = dataset
        self.marks = marks
        self.pipeline = pipeline
        self.field = field
        self.numbers = range(len(dataset.contestants))
        self.names = [contestant.name for contestant in dataset.contestants]
        self.is_deferred = cache.defers(pipeline)
        self.rescorer = cache.rescorer(pipeline)
        self.pending_corrections: set[Position] = set()
        """Rows that keep their raw outcome until a thread has called `rescore`, and `recount` follows."""
        self._cache = cache
        self._wordings: dict[int, Wording] = {}
        self._fields = [self._fields_in_view(contestant.items.fields) for contestant in dataset.contestants]
        self._outcomes = {name: cache.under(pipeline, name) for fields in self._fields for name in fields}

    # What is in view

    def _fields_in_view(self, fields: tuple[str, ...]) -> tuple[str, ...]:
        """A contestant with plain texts is in view whichever field is chosen, since it has no other."""
        if self.field == ALL_FIELDS or fields == (TEXT_FIELD,):
            return fields
        return (self.field,) if self.field in fields else ()

    def fields_of(self, contestant: int) -> tuple[str, ...]:
        return self._fields[contestant]

    def in_view(self, at: Position) -> bool:
        return at.field in self._fields[at.contestant]

    @cached_property
    def item_sets(self) -> Sequence[Sequence[int]]:
        """The contestants, grouped by the items that they answered. Only one group makes a ranking."""
        return self.dataset.item_sets(self.field)

    @cached_property
    def shown_names(self) -> list[str]:
        return shown_names(self.dataset.contestants)

    def has_words(self, contestant: int) -> bool:
        """Whether word errors mean anything: spaces mark the words, and the rows are compared as text."""
        return self._wording(contestant).has_words

    def has_sentences(self, contestant: int) -> bool:
        """Whether the references in view are also sentences, so that people want to see word errors."""
        return self._wording(contestant).has_sentences

    def _wording(self, contestant: int) -> Wording:
        if contestant not in self._wordings:
            owner = self.dataset.contestants[contestant]
            self._wordings[contestant] = wording_of(owner, self._fields[contestant], self.pipeline)
        return self._wordings[contestant]

    def shown_name(self, name: str) -> str:
        """The label for a name from a report or a log, which need not be loaded."""
        return self.shown_names[self.names.index(name)] if name in self.names else name

    def numbers_of(self, names: Sequence[str]) -> Sequence[int]:
        """The contestants that these names mean. `all` is every one, and a lone contestant needs no name."""
        if (not names and len(self.names) == 1) or ("all" in names and "all" not in self.names):
            return self.numbers
        if not names:
            known = listed(self.shown_names, width=200)
            raise StemreviewError(f"Name the contestant, or `all` of them: {known}.")
        return list(dict.fromkeys(contestant_meant(name, self.names, self.shown_names) for name in names))

    def blocks(self, contestant: int) -> range:
        return blocks_for(len(self.dataset.contestants[contestant].items))

    def positions(self, contestant: int, block: int | None = None) -> Iterator[Position]:
        """The rows in view, of one block or of all, by item and then by field."""
        owner = self.dataset.contestants[contestant]
        items, indexes = owner.items, range(len(owner.items))
        columns = [(name, items.references[name]) for name in self._fields[contestant]]
        for index in indexes if block is None else indexes[items_of(block)]:
            for name, references in columns:
                if references[index] is not None and index not in owner.left_out:
                    yield Position(contestant, index, name)

    def item_rows(self, contestant: int, item: int) -> list[Position]:
        """One item's rows in view."""
        rows = (Position(contestant, item, name) for name in self._fields[contestant])
        return list(filter(self.dataset.has_row, rows))

    # One row

    def outcomes(self, field: str) -> Outcomes:
        return self._outcomes.get(field) or self._cache.under(self.pipeline, field)

    def passes(self, at: Position) -> bool:
        return self.outcomes(at.field).passes(at.contestant, at.item)

    def item_passes(self, contestant: int, item: int) -> bool | None:
        """Whether all the item's rows in view pass, or None if it has none."""
        outcomes = {self._outcomes[name].outcome(contestant, item) for name in self._fields[contestant]}
        outcomes.discard(ABSENT)
        return outcomes == {PASS} if outcomes else None

    def cause(self, at: Position) -> Cause | None:
        return self.outcomes(at.field).cause(at.contestant, at.item)

    def is_risky(self, at: Position) -> bool:
        return self.outcomes(at.field).is_risky(at.contestant, at.item)

    def risk(self, at: Position) -> Risk | None:
        if not self.is_risky(at):
            return None
        return find_risk(self.pipeline, self.dataset.row(at), self.comparison(at))

    def comparison(self, at: Position) -> Comparison:
        return self.outcomes(at.field).comparison(at.contestant, at.item)

    def extra_text(self, at: Position) -> str | None:
        """What a failing row's extra text is, in the item's own terms."""
        if self.pipeline.rule.judge or self.cause(at) not in EXTRA_CAUSES:
            return None
        columns = self.dataset.contestants[at.contestant].items.references
        other_fields = {
            name: as_tuple(texts)
            for name, column in columns.items()
            if name != at.field and (texts := column[at.item]) is not None
        }
        return describe_extra(self.pipeline, self.dataset.row(at), other_fields)

    # One row, after its verdicts and any correction

    def rescore(self, at: Position) -> Rescored:
        standing = self.marks.standing(at)
        if not self.marks.is_rescored(at):
            return Rescored(standing, None)
        try:
            return self.rescorer.rescore(self.dataset.row(at), standing.all_statements)
        except WouldWaitError:
            if self.rescorer.may_wait:
                raise
            self.pending_corrections.add(at)
            return Rescored(standing, None)

    def standing(self, at: Position) -> Standing:
        return self.rescore(at).standing

    def mark(self, at: Position) -> Mark:
        return self.standing(at).mark if self.marks.is_rescored(at) else self.marks.mark(at)

    def corrected_references(self, at: Position) -> tuple[str, ...] | None:
        return self.marks.standing(at).correction if self.marks.is_rescored(at) else None

    def corrected_row(self, at: Position) -> Row:
        """The row with its corrected references, if it has any."""
        row, correction = self.dataset.row(at), self.corrected_references(at)
        return corrected(row, correction) if correction else row

    def passes_corrected(self, at: Position) -> bool:
        """The outcome against the corrected references, if there are any. Labels follow this one."""
        passed = self.rescore(at).passed if self.marks.is_rescored(at) else None
        return self.passes(at) if passed is None else passed

    def label(self, at: Position) -> Label:
        return label_of(self.passes_corrected(at), self.mark(at))

    def is_right(self, at: Position, *, adjudicated: bool) -> bool | None:
        """The outcome or, if `adjudicated`, what the verdicts make of it: None for a plain bad reference."""
        return is_correct(self.passes_corrected(at), self.mark(at)) if adjudicated else self.passes(at)

    def is_open(self, at: Position) -> bool:
        return is_open(self.passes_corrected(at), self.mark(at))

    def is_decided(self, at: Position) -> bool:
        if not self.marks.is_rescored(at):
            return self.marks.mark(at) in DECIDING
        return is_decided(self.passes(at), self.passes_corrected(at), self.mark(at))

    def pattern_bytes(self, at: Position, rescored: Rescored | None = None) -> tuple[int, int]:
        """The row's outcome and mark in a `Pattern`: as they are, or as they would be with `rescored`."""
        outcome, byte = self.outcomes(at.field).outcome(at.contestant, at.item), self.marks.byte(at)
        if rescored is None and not self.marks.is_rescored(at):
            return outcome, byte
        standing, passed = rescored or self.rescore(at)
        repeat = REPEAT * (byte >= REPEAT and standing.mark not in (Mark.NONE, Mark.STALE))
        return outcome + FLIPPED * (passed not in (None, outcome == PASS)), standing.mark + repeat

    def judged(self) -> list[tuple[Position, bool]]:
        """A row for each judged key in view, and whether it is acceptable, by contestant, item and field."""
        marks = self.marks
        found = [pair for pair in marks.judged() if self.in_view(pair[0]) and not marks.is_rescored(pair[0])]
        for at in filter(self.in_view, marks.all_rescored()):
            if marks.byte(at) < REPEAT and (mark := self.mark(at)) in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                found.append((at, mark is Mark.ACCEPTABLE))
        return sorted(found, key=lambda pair: (*pair[0][:2], self.dataset.fields.index(pair[0].field)))

    def contradictions(self) -> list[Position]:
        """The judged rows whose outcome goes against their verdict: false passes, then false fails."""
        wrong = [at for at, acceptable in self.judged() if self.passes_corrected(at) != acceptable]
        return sorted(wrong, key=lambda at: not self.passes_corrected(at))
