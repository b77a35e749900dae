"""The verdicts matched to the rows: a byte for each row, and the statements behind it on demand."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from stemreview.data import Dataset, Position, output_key
from stemreview.review.attached import Attached
from stemreview.review.labels import MARKS, Mark
from stemreview.review.locate import Locator
from stemreview.review.outcomes import block_of, items_of
from stemreview.review.rowset import RowSet
from stemreview.review.standing import Standing, standing_of
from stemreview.review.unmatched import Unmatched
from stemreview.store import Ledger, Statement, Verdict

REPEAT = 8
"""Added to the byte of a row whose output key an earlier row has too, so that keys can be counted once."""

MARK_OF_BYTE = {byte: mark for mark in Mark for byte in (mark, mark + REPEAT)}

_NOTHING = Standing()


class Marks:
    """With `blind` set to a reviewer, a row shows nothing of others until that reviewer has judged it.

    `files` are the data's files, as the logs name them. What a correction makes of a row depends on the
    pipeline, so read the `rescored` rows through `Results`.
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
        self._rescored: dict[tuple[int, int], frozenset[Position]] = {}
        self._correction_keys: set[str] = set()
        self.update(ledger.keys)

    def mark(self, at: Position) -> Mark:
        return MARK_OF_BYTE[self._columns[at.contestant][at.field][at.item]]

    def byte(self, at: Position) -> int:
        return self._columns[at.contestant][at.field][at.item]

    def block_bytes(self, contestant: int, field: str, block: int) -> bytearray:
        return self._columns[contestant][field][items_of(block)]

    def rescored(self, contestant: int, block: int) -> Collection[Position]:
        """The block's rows that have a correction, or a verdict that was given against one."""
        return self._rescored.get((contestant, block), ())

    def all_rescored(self) -> list[Position]:
        return list(chain.from_iterable(list(self._rescored.values())))

    def is_rescored(self, at: Position) -> bool:
        return bool(self._rescored) and at in self.rescored(at.contestant, block_of(at.item))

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
            # A correction that the data has taken up since has done its job.
            references = set(self._dataset.row(at).references)
            older = [old for old in older if not old.is_correction or set(old.corrected) != references]
            stale = (*standing.stale, *self._visible(older))
            return standing._replace(mark=Mark.STALE if stale else Mark.NONE, stale=stale)
        return standing

    def hides(self, at: Position) -> bool:
        """Whether a blind reviewer has yet to judge the row."""
        return self._blind is not None and not self._has_judged(self.standing(at).all_statements)

    def _has_judged(self, statements: Iterable[Statement]) -> bool:
        """A correction leaves the output to be judged."""
        return any(
            statement.reviewer == self._blind and statement.verdict and not statement.is_correction
            for statement in statements
        )

    def _fold(self, keys: tuple[str, ...]) -> Standing:
        folds = list(map(self.attached.fold, keys))
        standing = standing_of(self._visible([statement for counting, _ in folds for statement in counting]))
        if standing.mark is not Mark.NONE:
            return standing
        stale = self._visible([statement for _, doubted in folds for statement in doubted])
        return standing._replace(mark=Mark.STALE, stale=stale) if stale else standing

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
            if any(statement.corrected for statement in self.ledger.history(key)):
                self._correction_keys.add(key)
        touched += self.unmatched.update(changed)
        for at in dict.fromkeys(touched):
            if self._correction_keys and not self._correction_keys.isdisjoint(self.keys(at)):
                mark = self._note_rescored(at)
            else:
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

    def _note_rescored(self, at: Position) -> Mark:
        """A block's set is replaced and never changed, since threads read it."""
        standing, place = self.standing(at), (at.contestant, block_of(at.item))
        rows = self._rescored.get(place, frozenset())
        is_rescored = any(statement.corrected for statement in standing.all_statements)
        self._rescored[place] = rows | {at} if is_rescored else rows - {at}
        return standing.mark

    def _sole_mark(self, at: Position) -> Mark | None:
        """The mark of a row that was judged exactly once, as most are. It needs no folding."""
        keys = self._keys.get(at, ())
        if len(keys) != 1 or self._blind is not None or len(history := self.ledger.history(keys[0])) != 1:
            return None
        event, _, verdict, _ = history[0]
        stands = verdict and event.id not in self.ledger.undone and self.attached.is_plain(keys[0])
        return MARKS[verdict] if stands else None

    def _visible(self, statements: list[Statement]) -> tuple[Statement, ...]:
        if self._blind is None or self._has_judged(statements):
            return tuple(statements)
        own = [statement for statement in statements if statement.reviewer == self._blind]
        if any(statement.is_correction for statement in own):
            return tuple(
                found for found in statements if found.verdict is Verdict.BAD_REFERENCE or found in own
            )
        return tuple(own)
