"""The ledger by the keys that the loaded rows have now.

The first release keyed a row without its response, and read some rows otherwise. Such a row inherits that
release's statements on its earlier keys, until a statement on its present key replaces them. So does a row
whose references are now those of a correction, with the verdicts that were given against it.

A later statement on a former key is inherited too, where `Former.is_same_text`. A correction is not, since it
is written as the former texts were. It is left stale, with the verdicts that were given against it.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial

from stemreview.data import Dataset, Position, contestant_names
from stemreview.review.adopted import Adopted
from stemreview.review.locate import Locator, Matches
from stemreview.store import Event, Ledger, Statement, Subject, Verdict, question_of, unreplaced


class Attached:
    """`rows` holds the rows of each present key about which the logs say anything."""

    def __init__(self, dataset: Dataset, ledger: Ledger, locator: Locator) -> None:
        self._dataset, self._ledger, self._locator = dataset, ledger, locator
        self.rows: dict[str, list[Position]] = {}
        # From a key of the first release to its rows by present key, and from a present key back.
        self._present: dict[str, Matches] = {}
        self._earlier: dict[str, list[str]] = {}
        self._responses: dict[tuple[str, str], set[str | None] | None] = {}
        # For an event and a question, the later events and contestants on which it was replaced.
        self._rejudged: dict[tuple[object, ...], set[tuple[str, str]]] = {}
        self._bound: set[str] = set()
        self._adopted = Adopted(dataset, locator)

    @property
    def events(self) -> Mapping[str, Event]:
        return self._ledger.events

    @property
    def undone(self) -> Collection[str]:
        return self._ledger.undone

    @cached_property
    def names(self) -> Mapping[str, Sequence[int]]:
        return contestant_names(self._dataset)

    def bind(self, key: str) -> Collection[str]:
        """Attach a logged key to its rows. Returns the present keys that it bears on."""
        if key not in self._bound and (matches := self._matches(key)):
            self._bound.add(key)
            if key in matches:
                self.rows[key] = matches[key]
            if len(matches) > (key in matches):
                self._present[key] = matches
                verdicts = {statement.verdict for statement in self._ledger.history(key)}
                kind = Verdict.BAD_REFERENCE if Verdict.BAD_REFERENCE in verdicts else None
                for present in matches.keys() - {key}:
                    self._earlier[present] = sorted([*self._earlier.get(present, ()), key])
                    if present not in self.rows:
                        self.rows[present] = self._locator.covered(matches[present][0], kind)
        if key not in self.rows:
            for event, subject, *_ in self._ledger.history(key):
                for replaced in () if subject.predates_responses else subject.replaces:
                    place = (replaced, *question_of(subject))
                    self._rejudged.setdefault(place, set()).add((event.id, subject.contestant or ""))
        for present, at in self._adopted.bind(self._ledger.history(key)):
            self.rows.setdefault(present, self._locator.covered(at))
        return self.present_keys(key)

    def _matches(self, key: str) -> Matches:
        # Only a verdict tells an output's key from a reference's, so try every statement.
        for statement in self._ledger.history(key):
            on_reference = statement.verdict is Verdict.BAD_REFERENCE
            if matches := self._locator.matches(key, statement.subject, on_reference):
                return matches
        return {}

    def present_keys(self, key: str) -> Collection[str]:
        own = self._present.get(key) or (key,) * (key in self.rows)
        return (*own, *adopted) if (adopted := self._adopted.present_keys(key)) else own

    def has_row(self, subject: Subject) -> bool:
        return (
            subject.key in self.rows
            or any(self._inherits(key, subject) for key in self._present.get(subject.key, ()))
            or subject in self._adopted
        )

    def _inherits(self, key: str, subject: Subject) -> bool:
        return self._is_same_output(key, subject) and not subject.corrected_references

    def _is_same_output(self, key: str, subject: Subject) -> bool:
        """Whether a statement on an earlier key may be about the rows of this present one."""
        formers = (self._dataset.contestants[at.contestant].former for at in self.rows[key])
        return subject.predates_responses or any(former and former.is_same_text for former in formers)

    def is_plain(self, key: str) -> bool:
        """Whether the ledger's own fold of a key is all there is to it."""
        return key not in self._earlier and key not in self._present and not self._adopted.bears_on(key)

    def history(self, key: str) -> Sequence[Statement]:
        """Every statement about a present key or the earlier ones, including the undone and replaced."""
        earlier = (statement for old in self._earlier.get(key, ()) for statement in self._ledger.history(old))
        return [
            *(found for found in earlier if self._inherits(key, found.subject)),
            *self._adopted.statements(key, self._ledger.history),
            *self._ledger.history(key),
        ]

    def standing(self, key: str, *, resolutions: bool = True) -> list[Statement]:
        return self.fold(key, resolutions=resolutions)[0]

    def fold(self, key: str, *, resolutions: bool = True) -> tuple[list[Statement], list[Statement]]:
        """The statements that count for a present key, and the verdicts that may be on another response."""
        ledger = self._ledger
        if self.is_plain(key):
            return ledger.standing(key, resolutions=resolutions), []
        own = ledger.live(key, resolutions=resolutions)
        replaced = {event_id for statement in own for event_id in statement.subject.replaces}
        statements = unreplaced(own)
        for old in self._earlier.get(key, ()):
            live = ledger.live(old, resolutions=resolutions)
            earlier = unreplaced([found for found in live if self._is_same_output(key, found.subject)])
            inherited = (found for found in earlier if self._inherits(key, found.subject))
            statements += [statement for statement in inherited if statement.event.id not in replaced]
        adopted = self._adopted.statements(key, partial(ledger.standing, resolutions=resolutions))
        statements += [statement for statement in adopted if statement.event.id not in replaced]
        counting: list[Statement] = []
        doubted: list[Statement] = []
        for statement in statements:
            if not statement.subject.predates_responses or statement.verdict is Verdict.BAD_REFERENCE:
                counting.append(statement)
            elif not self._is_rejudged(statement, key):
                (counting if self._is_on_response(statement, key) else doubted).append(statement)
        return counting, [statement for statement in doubted if statement.verdict]

    def _is_rejudged(self, statement: Statement, key: str) -> bool:
        """Whether it was replaced on another run of the same name. A re-run must not bring it back."""
        rows = self.rows[key]
        later = self._rejudged.get((statement.event.id, *question_of(self._dataset.row(rows[0]))), ())
        return any(
            event_id not in self.undone and any(at.contestant in self.names.get(name, ()) for at in rows)
            for event_id, name in later
        )

    def _is_on_response(self, statement: Statement, key: str) -> bool:
        """The statement does not say which response was judged, so the contestant that it names must."""
        subject, response = statement.subject, self._dataset.row(self.rows[key][0]).response
        if response is not None and response == subject.prediction:
            return True
        place = (subject.key, subject.contestant or "")
        if place not in self._responses:
            self._responses[place] = self._named_responses(*place)
        judged = self._responses[place]
        return response is None if judged is None else response in judged

    def _named_responses(self, key: str, name: str) -> set[str | None] | None:
        """None if no such contestant has the key. Empty if the name fits several whose responses differ."""
        numbers, found = set(self.names.get(name, ())), dict[int, set[str | None]]()
        for rows in (self._present.get(key) or {key: self.rows[key]}).values():
            for at in rows:
                if at.contestant in numbers:
                    found.setdefault(at.contestant, set()).add(self._dataset.row(at).response)
        return set.intersection(*found.values()) if found else None
