"""The verdicts matched to the rows: a byte for each row, and the statements behind it on demand."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stemreview.data import Dataset, Position
from stemreview.review.labels import MARKS, Mark
from stemreview.review.locate import Locator
from stemreview.review.outcomes import items_of
from stemreview.review.rowset import RowSet
from stemreview.store import Ledger, Statement, Verdict, combine_verdicts

REPEAT = 8
"""Added to the byte of a row whose output key an earlier row has too, so that keys can be counted once."""

MARK_OF_BYTE = {byte: mark for mark in Mark for byte in (mark, mark + REPEAT)}


class Standing(NamedTuple):
    """The verdicts and notes in force on one row.

    `stale` holds the verdicts on an earlier text of the row, if it has none of its own.
    """

    mark: Mark = Mark.NONE
    verdict: Verdict | None = None
    statements: tuple[Statement, ...] = ()
    stale: tuple[Statement, ...] = ()

    @property
    def reviewers(self) -> list[str]:
        return sorted({statement.reviewer for statement in self.statements if statement.verdict})

    @property
    def note(self) -> str:
        """All the notes, each with its reviewer's name where there are several."""
        notes = {statement.note: statement.reviewer for statement in self.statements if statement.note}
        if len(notes) > 1:
            return "\n".join(f"{reviewer}: {note}" for note, reviewer in notes.items())
        return next(iter(notes), "")


_NOTHING = Standing()


class Marks:
    """With `blind` set to a reviewer, a row shows nothing of others until that reviewer has judged it."""

    def __init__(self, dataset: Dataset, ledger: Ledger, blind: str | None = None) -> None:
        self.ledger = ledger
        self._columns = [
            {field: bytearray(len(contestant.items)) for field in contestant.items.fields}
            for contestant in dataset.contestants
        ]
        self._blind = blind
        self.locator = Locator(dataset)
        self._rows: dict[str, list[Position]] = {}
        self._keys: dict[Position, tuple[str, ...]] = {}
        self._repeats: set[Position] = set()
        self._stale_rows_by_key: dict[str, set[Position]] = {}
        self._stale: dict[Position, dict[str, list[Statement]]] = {}
        self.unmatched: set[str] = set()
        self.update(ledger.keys)

    def mark(self, at: Position) -> Mark:
        return MARK_OF_BYTE[self._columns[at.contestant][at.field][at.item]]

    def byte(self, at: Position) -> int:
        return self._columns[at.contestant][at.field][at.item]

    def block_bytes(self, contestant: int, field: str, block: int) -> bytearray:
        return self._columns[contestant][field][items_of(block)]

    def rows_marked(self, contestant: int, field: str, *marks: Mark) -> RowSet:
        wanted = [byte for byte, mark in MARK_OF_BYTE.items() if mark in marks]
        return RowSet.where(self._columns[contestant][field], wanted)

    def standing(self, at: Position) -> Standing:
        if at not in self._keys and at not in self._stale:
            return _NOTHING
        statements = self._visible(
            [statement for key in self._keys.get(at, ()) for statement in self.ledger.standing(key)]
        )
        verdict, conflict = combine_verdicts([statement.verdict for statement in statements])
        if verdict or conflict:
            return Standing(Mark.CONFLICT if conflict else MARKS[verdict], verdict, statements)
        stale = self._visible(
            [statement for _, older in sorted(self._stale.get(at, {}).items()) for statement in older]
        )
        return Standing(Mark.STALE if stale else Mark.NONE, None, statements, stale)

    def rows(self, key: str) -> list[Position]:
        """The loaded rows that a logged key covers."""
        return self._rows.get(key, [])

    def judged(self) -> Iterator[tuple[Position, bool]]:
        """One row for each output key that is judged acceptable (True) or unacceptable (False)."""
        for at in self._keys:
            byte = self.byte(at)
            if byte in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                yield at, byte == Mark.ACCEPTABLE

    def stale_rows(self) -> int:
        return sum(self.mark(at) is Mark.STALE for at in self._stale)

    def update(self, keys: Iterable[str]) -> set[Position]:
        """Update the marks of keys that have changed in the ledger. Returns the rows that they cover."""
        touched: set[Position] = set()
        for key in keys:
            for at in self._rows.get(key) or self._bind(key):
                touched.add(at)
                mark = self._sole_mark(at) or self.standing(at).mark
                repeat = at in self._repeats and mark not in (Mark.NONE, Mark.STALE)
                self._columns[at.contestant][at.field][at.item] = mark + REPEAT * repeat
        return touched

    def _sole_mark(self, at: Position) -> Mark | None:
        """The mark of a row that was judged exactly once, as most are. It needs no folding."""
        keys = self._keys.get(at, ())
        if len(keys) != 1 or self._blind is not None or len(history := self.ledger.history(keys[0])) != 1:
            return None
        event, _, verdict, _ = history[0]
        return MARKS[verdict] if verdict and event.id not in self.ledger.undone else None

    def _visible(self, statements: list[Statement]) -> tuple[Statement, ...]:
        if self._blind is None or any(
            statement.reviewer == self._blind and statement.verdict for statement in statements
        ):
            return tuple(statements)
        return tuple(statement for statement in statements if statement.reviewer == self._blind)

    def _bind(self, key: str) -> Iterable[Position]:
        """Attach a key to its rows or, where it has none, to the rows for which it is stale."""
        before = self._stale_rows_by_key.pop(key, set())
        for at in before:
            del self._stale[at][key]
        self.unmatched.discard(key)
        for statement in self.ledger.history(key):
            # Only a verdict tells an output's key from a reference's, so try every statement.
            if rows := self.locator.rows(statement):
                self._rows[key] = rows
                for at in rows:
                    self._keys[at] = tuple(sorted((*self._keys[at], key))) if at in self._keys else (key,)
                if len(rows) > 1 and statement.verdict is not Verdict.BAD_REFERENCE:
                    self._repeats.update(rows[1:])
                return (*before, *rows)
        verdicts = [statement for statement in self.ledger.standing(key) if statement.verdict]
        for statement in verdicts:
            for at in self.locator.changed_rows(statement):
                self._stale.setdefault(at, {}).setdefault(key, []).append(statement)
                self._stale_rows_by_key.setdefault(key, set()).add(at)
        if verdicts and key not in self._stale_rows_by_key:
            self.unmatched.add(key)
        return before | self._stale_rows_by_key.get(key, set())
