"""Turn what a reviewer decided into the one event that records it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Protocol

from msgspec import UNSET, UnsetType

from stemreview.data import context_digest, output_key, reference_key, response_digest
from stemreview.scorer import Row
from stemreview.store.events import Event, Subject, Verdict, Via, new_event
from stemreview.store.ledger import Statement


class Statements(Protocol):
    """A ledger, or a view of one that adds what each key inherits."""

    @property
    def events(self) -> Mapping[str, Event]: ...
    @property
    def undone(self) -> Collection[str]: ...
    def history(self, key: str) -> Sequence[Statement]: ...
    def standing(self, key: str) -> list[Statement]: ...


class Decision(NamedTuple):
    """A verdict of None clears. A note of None keeps the reviewer's note, unless the verdict is cleared.

    `corrected` becomes the subject's `corrected_references`. With `withdraws`, clearing removes only the
    reviewer's `bad_reference` or correction, and keeps their verdict on the output.
    """

    row: Row
    passed: bool | None
    verdict: Verdict | None
    note: str | None = None
    file: str | UnsetType = UNSET
    corrected: tuple[str, ...] = ()
    withdraws: bool = False


@dataclass(frozen=True, slots=True)
class Action:
    """How decisions are recorded.

    `resolve` replaces other people's statements too. `only_changes` leaves out decisions that stand already.
    """

    reviewer: str
    via: Via = "single"
    stages: tuple[str, ...] = ()
    match: str = "exact"
    resolve: bool = False
    only_changes: bool = False

    def compose(self, ledger: Statements, decisions: Iterable[Decision]) -> Event | None:
        """The event for these decisions, with one subject for each key, or None if nothing would change."""
        decided: dict[str, Decision | None] = {}
        withdrawals: dict[str, Decision] = {}
        has_bad_reference = cache(lambda key: self._is_uncorrected(ledger.standing(key)))
        for decision in decisions:
            on_reference = reference_key(decision.row)
            is_on_reference = decision.verdict is Verdict.BAD_REFERENCE or decision.withdraws
            key = on_reference if is_on_reference else output_key(decision.row)
            # A plain `bad_reference` would win over the new verdict, so judging the output withdraws it.
            withdraws = key != on_reference and has_bad_reference(on_reference)
            if withdraws:
                withdrawals[on_reference] = decision._replace(verdict=None, note="", corrected=())
            if key not in decided:
                decided[key] = self._change(ledger, key, decision, self.only_changes and not withdraws)
        changes = {key: change for key, change in decided.items() if change}
        changes |= {key: change for key, change in withdrawals.items() if key not in decided}
        if not changes:
            return None
        first = next(iter(changes.values()))
        subjects = tuple(self._subject(ledger, key, change, first) for key, change in changes.items())
        replaced = (ledger.events.get(event_id) for subject in subjects for event_id in subject.replaces)
        resolves = any(event is not None and event.reviewer != self.reviewer for event in replaced)
        return new_event(
            self.reviewer,
            "resolve" if resolves else "judge",
            verdict=first.verdict,
            note=first.note,
            via=self.via,
            pipeline=self.stages,
            match=self.match,
            subjects=subjects,
        )

    def _replaceable(self, statements: Iterable[Statement]) -> list[Statement]:
        return [statement for statement in statements if self.resolve or statement.reviewer == self.reviewer]

    def _is_uncorrected(self, on_reference: Iterable[Statement]) -> bool:
        statements = self._replaceable(on_reference)
        return bool(statements) and not any(statement.is_correction for statement in statements)

    def _change(
        self, ledger: Statements, key: str, decision: Decision, only_changes: bool
    ) -> Decision | None:
        """The decision with its note filled in, or None where there is nothing to write for this key."""
        standing = self._replaceable(ledger.standing(key))
        note = decision.note
        if note is None:
            own_notes = (statement.note for statement in standing if statement.reviewer == self.reviewer)
            note = next(filter(None, own_notes), "") if decision.verdict else ""
        if decision.verdict is None and not note and not standing:
            return None
        before = [(old.reviewer, old.verdict, old.note, old.corrected) for old in standing]
        if only_changes and before == [(self.reviewer, decision.verdict, note, decision.corrected)]:
            return None
        return decision._replace(note=note)

    def _subject(self, ledger: Statements, key: str, decision: Decision, first: Decision) -> Subject:
        """The event holds the verdict and note of the `first` decision, so a subject omits equal ones."""
        superseded: dict[str, None] = {}
        for statement in reversed(self._replaceable(ledger.history(key))):
            # An event that is listed already was listed together with the events that it replaced.
            if statement.event.id not in ledger.undone and statement.event.id not in superseded:
                superseded.update(dict.fromkeys((*statement.subject.replaces, statement.event.id)))
        row = decision.row
        return Subject(
            key=key,
            replaces=tuple(superseded),
            item=row.item,
            field=row.field,
            references=row.references,
            prediction=row.prediction,
            context=context_digest(row.context),
            response=response_digest(row),
            contestant=row.contestant,
            file=decision.file,
            passed=decision.passed,
            verdict=UNSET if decision.verdict is first.verdict else decision.verdict,
            note=UNSET if decision.note == first.note else decision.note,
            corrected_references=decision.corrected or UNSET,
        )
