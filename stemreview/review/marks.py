"""The verdicts matched to the rows: a byte for each row, and the statements behind it on demand."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from stemreview.data import Dataset, Position, output_key
from stemreview.review.attached import Attached
from stemreview.review.labels import MARKS, Mark
from stemreview.review.locate import Locator
from stemreview.review.outcomes import items_of
from stemreview.review.rowset import RowSet
from stemreview.review.unmatched import Unmatched
from stemreview.store import Ledger, Statement, Verdict, combine_verdicts

REPEAT = 8
"""Added to the byte of a row whose output key an earlier row has too, so that keys can be counted once."""

MARK_OF_BYTE = {byte: mark for mark in Mark for byte in (mark, mark + REPEAT)}


class Standing(NamedTuple):
    """The verdicts and notes in force on one row.

    `stale` holds the verdicts on an earlier text or another response, if the row has none of its own.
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
    """With `blind` set to a reviewer, a row shows nothing of others until that reviewer has judged it.

    `files` are the data's files, as the logs name them.
    """

    def __init__(
        self, dataset: Dataset, ledger: Ledger, blind: str | None = None, files: Sequence[str] = ()
    ) -> None:
        self.ledger, self._dataset = ledger, dataset
        self._columns = [
            {field: bytearray(len(contestant.items)) for field in contestant.items.fields}
            for contestant in dataset.contestants
        ]
        self._blind = blind
        self.locator = Locator(dataset)
        self.attached = Attached(dataset, ledger, self.locator)
        self.unmatched = Unmatched(dataset, ledger, self.locator, self.attached, files)
        self._keys: dict[Position, tuple[str, ...]] = {}
        self._repeats: set[Position] = set()
        self._shared: dict[tuple[str, ...], Standing] = {}
        self._stale: set[Position] = set()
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
        keys, older = self._keys.get(at), self.unmatched.stale.get(at)
        standing = _NOTHING
        if keys:
            standing = self._shared.get(keys) or self._fold(keys)
            if at in self._repeats:
                self._shared[keys] = standing
        if older and standing.mark in (Mark.NONE, Mark.STALE):
            stale = (*standing.stale, *self._visible(older))
            return standing._replace(mark=Mark.STALE if stale else Mark.NONE, stale=stale)
        return standing

    def hides(self, at: Position) -> bool:
        """Whether a blind reviewer has yet to judge the row."""
        return self._blind is not None and self._blind not in self.standing(at).reviewers

    def _fold(self, keys: tuple[str, ...]) -> Standing:
        folds = list(map(self.attached.fold, keys))
        statements = self._visible([statement for counting, _ in folds for statement in counting])
        verdict, conflict = combine_verdicts([statement.verdict for statement in statements])
        if verdict or conflict:
            return Standing(Mark.CONFLICT if conflict else MARKS[verdict], verdict, statements)
        stale = self._visible([statement for _, doubted in folds for statement in doubted])
        return Standing(Mark.STALE if stale else Mark.NONE, None, statements, stale)

    def keys(self, at: Position) -> tuple[str, ...]:
        """Those of the row's present keys about which the logs say anything."""
        return self._keys.get(at, ())

    def rows(self, key: str) -> list[Position]:
        """The loaded rows that a logged key bears on."""
        return sorted(at for present in self.attached.present_keys(key) for at in self.attached.rows[present])

    def reviewers(self, *, past: bool = False) -> set[str]:
        """Who has a statement on a loaded row, even a stale one. `past` adds the undone and the replaced."""
        statements = self.attached.history if past else self.attached.standing
        stale = (statement for at in self._stale for statement in self.standing(at).stale)
        on_rows = (statement for key in self.attached.rows for statement in statements(key))
        return {statement.reviewer for statement in chain(on_rows, stale)}

    def judged(self) -> Iterator[tuple[Position, bool]]:
        """One row for each output key that is judged acceptable (True) or unacceptable (False)."""
        for at in self._keys:
            byte = self.byte(at)
            if byte in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                yield at, byte == Mark.ACCEPTABLE

    def stale_rows(self) -> int:
        return len(self._stale)

    def update(self, keys: Iterable[str]) -> set[Position]:
        """Update the marks of keys that have changed in the ledger. Returns the rows that they cover."""
        changed, touched = list(keys), list[Position]()
        self._shared.clear()
        for key in dict.fromkeys(chain.from_iterable(map(self.attached.bind, changed))):
            rows = self.attached.rows[key]
            touched += rows
            if key not in self.keys(rows[0]):
                self._note_key(key, rows)
        touched += self.unmatched.update(changed)
        for at in dict.fromkeys(touched):
            mark = self._sole_mark(at) or self.standing(at).mark
            repeat = at in self._repeats and mark not in (Mark.NONE, Mark.STALE)
            self._columns[at.contestant][at.field][at.item] = mark + REPEAT * repeat
            (self._stale.add if mark is Mark.STALE else self._stale.discard)(at)
        return set(touched)

    def _note_key(self, key: str, rows: list[Position]) -> None:
        for at in rows:
            self._keys[at] = tuple(sorted((*self._keys[at], key))) if at in self._keys else (key,)
        if len(rows) > 1 and key == output_key(self._dataset.row(rows[0])):
            self._repeats.update(rows[1:])

    def _sole_mark(self, at: Position) -> Mark | None:
        """The mark of a row that was judged exactly once, as most are. It needs no folding."""
        keys = self._keys.get(at, ())
        if len(keys) != 1 or self._blind is not None or len(history := self.ledger.history(keys[0])) != 1:
            return None
        event, _, verdict, _ = history[0]
        stands = verdict and event.id not in self.ledger.undone and self.attached.is_plain(keys[0])
        return MARKS[verdict] if stands else None

    def _visible(self, statements: list[Statement]) -> tuple[Statement, ...]:
        if self._blind is None or any(
            statement.reviewer == self._blind and statement.verdict for statement in statements
        ):
            return tuple(statements)
        return tuple(statement for statement in statements if statement.reviewer == self._blind)
