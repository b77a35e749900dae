"""The verdicts laid over the rows: a byte for each row, and the statements behind it on demand."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stemreview.data import Dataset, Position
from stemreview.review.labels import MARKS, Mark
from stemreview.review.locate import Locator
from stemreview.store import Ledger, Statement, Verdict, settle

REPEAT = 8
"""Added to the byte of a row whose output key an earlier row has too, so that keys can be counted once."""

MARK_OF_BYTE = {byte: mark for mark in Mark for byte in (mark, mark + REPEAT)}


class Standing(NamedTuple):
    """What stands on one row. `stale` holds the verdicts on its earlier form, if it has none of its own."""

    mark: Mark = Mark.NONE
    verdict: Verdict | None = None
    statements: tuple[Statement, ...] = ()
    stale: tuple[Statement, ...] = ()

    @property
    def reviewers(self) -> list[str]:
        return sorted({each.reviewer for each in self.statements if each.verdict})

    @property
    def note(self) -> str:
        """All the notes, each with its reviewer's name where there are several."""
        notes = {each.note: each.reviewer for each in self.statements if each.note}
        if len(notes) > 1:
            return "\n".join(f"{reviewer}: {note}" for note, reviewer in notes.items())
        return next(iter(notes), "")


_NOTHING = Standing()


class Marks:
    """With `blind` set to a reviewer, a row shows nothing of others until that reviewer has judged it."""

    def __init__(self, dataset: Dataset, ledger: Ledger, blind: str | None = None) -> None:
        self.ledger = ledger
        self.columns = [
            {field: bytearray(len(each.items)) for field in each.items.fields} for each in dataset.contestants
        ]
        self._blind = blind
        self.locator = Locator(dataset)
        self._rows: dict[str, list[Position]] = {}
        self._keys: dict[Position, tuple[str, ...]] = {}
        self._repeats: set[Position] = set()
        self._orphans: dict[str, set[Position]] = {}
        self._stale: dict[Position, dict[str, list[Statement]]] = {}
        self.unmatched: set[str] = set()
        self.update(ledger.keys)

    def mark(self, at: Position) -> Mark:
        return MARK_OF_BYTE[self.columns[at.contestant][at.field][at.item]]

    def standing(self, at: Position) -> Standing:
        if at not in self._keys and at not in self._stale:
            return _NOTHING
        statements = self._seen(
            [each for key in self._keys.get(at, ()) for each in self.ledger.standing(key)]
        )
        verdict, conflict = settle([each.verdict for each in statements])
        if verdict or conflict:
            return Standing(Mark.CONFLICT if conflict else MARKS[verdict], verdict, statements)
        stale = self._seen([each for _, older in sorted(self._stale.get(at, {}).items()) for each in older])
        return Standing(Mark.STALE if stale else Mark.NONE, None, statements, stale)

    def rows(self, key: str) -> list[Position]:
        """The loaded rows that a logged key covers."""
        return self._rows.get(key, [])

    def judged(self) -> Iterator[tuple[Position, bool]]:
        """One row for each output key that is judged acceptable (True) or unacceptable (False)."""
        for at in self._keys:
            byte = self.columns[at.contestant][at.field][at.item]
            if byte in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                yield at, byte == Mark.ACCEPTABLE

    def stale_rows(self) -> int:
        return sum(self.mark(at) is Mark.STALE for at in self._stale)

    def update(self, keys: Iterable[str]) -> set[Position]:
        """Follow a change of the ledger on these keys. Returns the rows that may look different."""
        touched: set[Position] = set()
        for key in keys:
            for at in self._rows.get(key) or self._bind(key):
                touched.add(at)
                mark = self._sole_mark(at) or self.standing(at).mark
                repeat = at in self._repeats and mark not in (Mark.NONE, Mark.STALE)
                self.columns[at.contestant][at.field][at.item] = mark + REPEAT * repeat
        return touched

    def _sole_mark(self, at: Position) -> Mark | None:
        """Most rows were judged once, and need no folding."""
        keys = self._keys.get(at, ())
        if len(keys) != 1 or self._blind is not None or len(said := self.ledger.history(keys[0])) != 1:
            return None
        event, _, verdict, _ = said[0]
        return MARKS[verdict] if verdict and event.id not in self.ledger.undone else None

    def _seen(self, statements: list[Statement]) -> tuple[Statement, ...]:
        if self._blind is None or any(each.reviewer == self._blind and each.verdict for each in statements):
            return tuple(statements)
        return tuple(each for each in statements if each.reviewer == self._blind)

    def _bind(self, key: str) -> Iterable[Position]:
        """Attach a key to its rows or, where it has none, to the rows for which it is stale."""
        before = self._orphans.pop(key, set())
        for at in before:
            del self._stale[at][key]
        self.unmatched.discard(key)
        for statement in self.ledger.history(key):
            # Only a verdict tells an output's key from a reference's, so the first statement may not do.
            if rows := self.locator.rows(statement):
                self._rows[key] = rows
                for at in rows:
                    self._keys[at] = tuple(sorted((*self._keys[at], key))) if at in self._keys else (key,)
                if len(rows) > 1 and statement.verdict is not Verdict.BAD_REFERENCE:
                    self._repeats.update(rows[1:])
                return (*before, *rows)
        verdicts = [each for each in self.ledger.standing(key) if each.verdict]
        for statement in verdicts:
            for at in self.locator.later_forms(statement):
                self._stale.setdefault(at, {}).setdefault(key, []).append(statement)
                self._orphans.setdefault(key, set()).add(at)
        if verdicts and key not in self._orphans:
            self.unmatched.add(key)
        return before | self._orphans.get(key, set())
