"""Turning what a reviewer decided into the one event that records it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import UNSET

from stemreview.data import context_digest, output_key, reference_key
from stemreview.scorer import Row
from stemreview.store.events import Event, Subject, Via, new_event
from stemreview.store.ledger import Ledger, Statement
from stemreview.store.verdict import Verdict


class Decision(NamedTuple):
    """A verdict of None clears. A note of None keeps the reviewer's note, unless the verdict is cleared."""

    row: Row
    passed: bool
    verdict: Verdict | None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Action:
    """How decisions are recorded. `resolve` replaces other people's statements too."""

    reviewer: str
    via: Via = "single"
    stages: tuple[str, ...] = ()
    match: str = "exact"
    resolve: bool = False
    only_changes: bool = False

    def compose(self, ledger: Ledger, decisions: Iterable[Decision]) -> Event | None:
        """The event for these decisions, with one subject for each key, or None if it would say nothing."""
        said: dict[str, Decision | None] = {}
        withdrawn: dict[str, Decision] = {}
        for decision in decisions:
            on_reference = reference_key(decision.row)
            key = on_reference if decision.verdict is Verdict.BAD_REFERENCE else output_key(decision.row)
            withdraws = key != on_reference and bool(self._within_reach(ledger.standing(on_reference)))
            if withdraws:
                withdrawn[on_reference] = decision._replace(verdict=None, note="")
            if key not in said:
                said[key] = self._change(ledger, key, decision, self.only_changes and not withdraws)
        changes = {key: each for key, each in said.items() if each}
        changes |= {key: each for key, each in withdrawn.items() if key not in said}
        if not changes:
            return None
        lead = next(iter(changes.values()))
        subjects = tuple(self._subject(ledger, key, each, lead) for key, each in changes.items())
        replaced = (ledger.events.get(event) for subject in subjects for event in subject.replaces)
        resolves = any(event is not None and event.reviewer != self.reviewer for event in replaced)
        return new_event(
            self.reviewer,
            "resolve" if resolves else "judge",
            verdict=lead.verdict,
            note=lead.note,
            via=self.via,
            pipeline=self.stages,
            match=self.match,
            subjects=subjects,
        )

    def _within_reach(self, statements: Iterable[Statement]) -> list[Statement]:
        return [each for each in statements if self.resolve or each.reviewer == self.reviewer]

    def _change(self, ledger: Ledger, key: str, decision: Decision, only_changes: bool) -> Decision | None:
        """The decision with its note filled in, or None where there is nothing to write for this key."""
        standing = self._within_reach(ledger.standing(key))
        note = decision.note
        if note is None:
            own = (each.note for each in standing if each.reviewer == self.reviewer and each.note)
            note = next(own, "") if decision.verdict else ""
        if decision.verdict is None and not note and not standing:
            return None
        before = [(each.reviewer, each.verdict, each.note) for each in standing]
        if only_changes and before == [(self.reviewer, decision.verdict, note)]:
            return None
        return decision._replace(note=note)

    def _subject(self, ledger: Ledger, key: str, decision: Decision, lead: Decision) -> Subject:
        superseded: dict[str, None] = {}
        for each in reversed(self._within_reach(ledger.history(key))):
            # An event that is listed already came with its ancestors.
            if each.event.id not in ledger.undone and each.event.id not in superseded:
                superseded.update(dict.fromkeys((*each.subject.replaces, each.event.id)))
        row = decision.row
        return Subject(
            key=key,
            replaces=tuple(superseded),
            item=row.item,
            field=row.field,
            references=row.references,
            prediction=row.prediction,
            context=context_digest(row.context),
            contestant=row.contestant,
            passed=decision.passed,
            verdict=UNSET if decision.verdict is lead.verdict else decision.verdict,
            note=UNSET if decision.note == lead.note else decision.note,
        )
