"""Fold a set of events into the verdicts that stand. Timestamps and the order of events play no part."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import UNSET

from stemreview.store.events import Event, Subject, Verdict, encode


class Statement(NamedTuple):
    """What one event says about one key. A verdict of None is a clear, or a note on its own."""

    event: Event
    subject: Subject
    verdict: Verdict | None
    note: str

    @property
    def reviewer(self) -> str:
        return self.event.reviewer

    @property
    def corrected(self) -> tuple[str, ...]:
        """The references that a correction gives, or that a verdict was given against. Empty for neither."""
        return self.subject.corrected_references or ()

    @property
    def is_correction(self) -> bool:
        return self.verdict is Verdict.BAD_REFERENCE and bool(self.corrected)


def combine_verdicts(values: Collection[Verdict | None]) -> tuple[Verdict | None, bool]:
    """Combine standing verdicts into one, and say whether they conflict. `unsure` yields to the others."""
    if Verdict.BAD_REFERENCE in values:
        return Verdict.BAD_REFERENCE, False
    if Verdict.ACCEPTABLE in values:
        return (None, True) if Verdict.UNACCEPTABLE in values else (Verdict.ACCEPTABLE, False)
    if Verdict.UNACCEPTABLE in values:
        return Verdict.UNACCEPTABLE, False
    return (Verdict.UNSURE if Verdict.UNSURE in values else None), False


def unreplaced(statements: list[Statement]) -> list[Statement]:
    """The statements on one key that no other replaces. A clear without a note is left out."""
    if len(statements) > 1:
        replaced = set(chain.from_iterable(statement.subject.replaces for statement in statements))
        statements = [statement for statement in statements if statement.event.id not in replaced]
        statements.sort(key=lambda statement: (statement.reviewer, statement.event.id))
    return [statement for statement in statements if statement.verdict is not None or statement.note]


class Ledger:
    """Every event seen, indexed by key, so that one key folds without touching the others."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: dict[str, Event] = {}
        self.undone: set[str] = set()
        self._history: dict[str, list[Statement]] = {}
        self.add(events)

    @property
    def keys(self) -> Collection[str]:
        return self._history.keys()

    def add(self, events: Iterable[Event]) -> set[str]:
        """Take in events, in any order and any number of times. Returns the keys that may have changed."""
        touched: set[str] = set()
        for event in events:
            known = self.events.get(event.id)
            if known is None:
                self._index(event, touched)
            elif known != event and encode(event) < encode(known):
                # Two different lines under one id: keep the smaller, so that their order does not matter.
                touched.update(self._history)
                kept = {**self.events, event.id: event}
                self.events, self.undone, self._history = {}, set(), {}
                touched |= self.add(kept.values())
        return touched

    def _index(self, event: Event, touched: set[str]) -> None:
        self.events[event.id] = event
        if event.op == "undo":
            if event.undoes is not None:
                self.undone.add(event.undoes)
                if target := self.events.get(event.undoes):
                    touched.update(subject.key for subject in target.subjects)
            return
        for subject in event.subjects:
            verdict = event.verdict if subject.verdict is UNSET else subject.verdict
            note = event.note if subject.note is UNSET else subject.note
            self._history.setdefault(subject.key, []).append(Statement(event, subject, verdict, note or ""))
            touched.add(subject.key)

    def history(self, key: str) -> Sequence[Statement]:
        """Every statement about a key, including those that were undone or replaced."""
        return self._history.get(key, ())

    def live(self, key: str, *, resolutions: bool = True) -> list[Statement]:
        """The statements that are not undone.

        With `resolutions=False`, `resolve` events are ignored, which gives each reviewer's own verdict.
        """
        return [
            statement
            for statement in self.history(key)
            if statement.event.id not in self.undone and (resolutions or statement.event.op == "judge")
        ]

    def standing(self, key: str, *, resolutions: bool = True) -> list[Statement]:
        return unreplaced(self.live(key, resolutions=resolutions))

    def actions(self) -> list[Event]:
        """The events by time, for people to read. An import that changed no row is no action."""
        actions = (event for event in self.events.values() if event.subjects or not event.sheet)
        return sorted(actions, key=lambda event: event.at)
