"""The cells that one reviewer's earlier imports read, which tell a newly edited cell from an old one.

A table is identified by its path and its column of verdicts. A table with a new path may be a copy of any
earlier one, so its cell is new only if no import has read that value for the row.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from stemreview.importers.cell_comparison import is_unedited
from stemreview.review import Review
from stemreview.store import Sheet, SheetRow, Statement

Part: TypeAlias = Literal["verdict", "note"]
CLEAR = "clear"


class EarlierRows(NamedTuple):
    """One output's rows in earlier imports, newest first.

    `this_table` has the rows that were read from the table being imported, and `last_import` is the id of the
    event that holds the newest one. `recent` has the rows from any table, back to that event.
    """

    this_table: Sequence[SheetRow]
    recent: Sequence[SheetRow]
    last_import: str | None

    def last(self, part: Part) -> str:
        return getattr(self.this_table[0], part) if self.this_table else ""

    def has(self, part: Part, cell: str) -> bool:
        return any(is_unedited(cell, getattr(row, part)) for row in self.recent)


class EarlierImports:
    """`undone` is the id of this table's last import, if it was undone."""

    def __init__(self, review: Review, reviewer: str, path: Path, column: str) -> None:
        ledger = review.marks.ledger
        # A relative path holds from any folder and in any clone.
        self._name = os.path.relpath(os.path.realpath(path), os.path.realpath(review.log.folder)), column
        self._reviewer, self._number = reviewer, 1
        self._rows: dict[str, list[tuple[SheetRow, str | None]]] = {}
        self.has_table = False
        self.undone: str | None = None
        sheets = {
            event.id: event.sheet
            for event in ledger.events.values()
            if event.sheet and event.reviewer == reviewer
        }
        for event_id in sorted(sheets, key=lambda event_id: (sheets[event_id].number, event_id)):
            sheet = sheets[event_id]
            self._number = sheet.number + 1
            if is_this_table := (sheet.path, sheet.column) == self._name:
                self.has_table, self.undone = True, event_id if event_id in ledger.undone else None
            for row in sheet.rows:
                self._rows.setdefault(row.key, []).append((row, event_id if is_this_table else None))

    def readings(self, key: str, exported: str | None, history: Sequence[Statement]) -> EarlierRows:
        """Earlier rows with another `exported` verdict come from a different export, and are ignored."""
        rows = [*reversed(self._rows.get(key, ())), *((row, None) for row in self._implied(key, history))]
        this_table: dict[str, SheetRow] = {}
        recent: list[SheetRow] = []
        for row, event_id in rows:
            if exported is None or row.exported in (None, exported):
                recent += [row] * (not this_table)
                if event_id:
                    this_table[event_id] = row
        return EarlierRows(list(this_table.values()), recent, next(iter(this_table), None))

    def _implied(self, key: str, history: Sequence[Statement]) -> list[SheetRow]:
        """Infer the cells from the verdicts, for imports by the first release, which logged no cells."""
        is_alone = all(statement.reviewer == self._reviewer for statement in history)
        return [
            SheetRow(key, "" if is_alone and not subject.replaces else None, verdict or CLEAR, note)
            for event, subject, verdict, note in history
            if event.reviewer == self._reviewer and event.via == "import" and not event.sheet
        ]

    def next_sheet(self, rows: Sequence[SheetRow]) -> Sheet:
        return Sheet(*self._name, self._number, tuple(rows))
