"""Decide what a table's cells say about one output: something new, nothing, or something outdated."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stemreview.data import Position
from stemreview.importers.cell_comparison import is_unedited, with_lf_endings
from stemreview.importers.cell_values import VERDICTS
from stemreview.importers.earlier_imports import CLEAR, EarlierRows, Part
from stemreview.review import Ruling
from stemreview.store import SheetRow, Statement, Verdict, combine_verdicts


class Cell(NamedTuple):
    """A verdict's name, `clear` or a note. It `is_old` if an earlier import has read it."""

    text: str = ""
    is_old: bool = False


@dataclass
class OutputCells:
    """The table's rows for one output. `verdicts` and `notes` were typed, by the number of the table's row.

    `shown_verdict` and `shown_notes` are as the export may have written them. `history` is every statement
    on the output, and `own` the importing reviewer's standing ones. `corrected` is the correction that the
    table shows, against which its verdict was given.
    """

    at: Position
    key: str
    exported: str | None
    history: Sequence[Statement]
    own: Sequence[Statement]
    undone: Collection[str]
    readings: EarlierRows
    rows: list[int] = field(default_factory=list)
    verdicts: dict[int, str] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    shown_verdict: str = ""
    shown_notes: set[str] = field(default_factory=set)
    corrected: tuple[str, ...] = ()
    verdict: Cell = Cell()  # noqa: RUF009 (frozen)
    note: Cell = Cell()  # noqa: RUF009 (frozen)

    @property
    def own_verdict(self) -> str:
        return combine_verdicts([statement.verdict for statement in self.own])[0] or CLEAR

    @property
    def own_note(self) -> str:
        return next(filter(None, (statement.note for statement in self.own)), "")

    @property
    def typed_rows(self) -> list[int]:
        """The rows with a typed cell, or all filled rows if a cell was only changed back."""
        return list({*self.verdicts, *self.notes} or self.rows)

    def compare(self, reviewer: str, standing: str | None) -> None:
        """Set `verdict` and `note`. `standing` is the verdict that an export would show now."""
        readings, shown = self.readings, self.shown_verdict
        if typed := next(iter(self.verdicts.values()), ""):
            self.verdict = Cell(typed, readings.has("verdict", typed))
        elif shown and shown != standing and any(row.verdict for row in readings.this_table):
            self.verdict = self._changed_back("verdict", shown)
        if typed := "\n".join(sorted(set(self.notes.values()))):
            self.note = Cell(typed, readings.has("note", typed))
        elif read := sorted(note for note in self.shown_notes if readings.has("note", note)):
            self.note = Cell(read[0], is_old=True)
        elif readings.last("note"):
            former = {statement.note for statement in self.history if statement.reviewer == reviewer}
            if restored := sorted(self.shown_notes & former):
                self.note = self._changed_back("note", restored[0])

    def _changed_back(self, part: Part, shown: str) -> Cell:
        """A cell that shows its exported value again, after an import had changed it.

        It counts as typed only if that import is still the latest action, since after a newer one a fresh
        export could show the same value.
        """
        last = self.readings.last_import
        is_newest = any(statement.event.id == last for statement in self.history) and not any(
            last in statement.subject.replaces for statement in self.history
        )
        return Cell(shown, self.readings.has(part, shown) or not is_newest or last in self.undone)

    def is_in_force(self, part: Part) -> bool:
        """Whether the cell only repeats the reviewer's current verdict or note."""
        if part == "note":
            return is_unedited(self.note.text, with_lf_endings(self.own_note).strip())
        if self.verdict.text == CLEAR:
            return not any(statement.verdict for statement in self.own) and self.is_in_force("note")
        return self.verdict.text == self.own_verdict and self._given_against in (None, self._own_corrected)

    @property
    def _own_corrected(self) -> tuple[str, ...]:
        return next((statement.corrected for statement in self.own), ())

    @property
    def _given_against(self) -> tuple[str, ...] | None:
        """For a verdict on the output that is newly typed, the correction that the table shows."""
        is_new = self.verdict.text not in ("", CLEAR, Verdict.BAD_REFERENCE) and not self.verdict.is_old
        return self.corrected if is_new else None

    def parts(self, *, is_old: bool) -> list[Part]:
        """The filled cells that are old, or else those that are new."""
        cells: dict[Part, Cell] = {"verdict": self.verdict, "note": self.note}
        return [part for part, cell in cells.items() if cell.text and cell.is_old is is_old]

    def outdated(self) -> list[Part]:
        return [part for part in self.parts(is_old=True) if not self.is_in_force(part)]

    def unrecorded_rows(self) -> list[int]:
        """The table's rows that say something new about the output."""
        return self.typed_rows if not all(map(self.is_in_force, self.parts(is_old=False))) else []

    def is_only_undone(self, event_id: str, reviewer: str) -> bool:
        """Whether the undo of this import is all that the reviewer has done to the output since."""
        imported = [statement for statement in self.history if statement.event.id == event_id]
        before = {replaced for statement in imported for replaced in statement.subject.replaces}
        own = {statement.event.id for statement in self.history if statement.reviewer == reviewer}
        return bool(imported) and all(own_id in self.undone for own_id in own - before)

    def ruling(self, left_out: Sequence[Part]) -> Ruling | None:
        """Cells already in force are included, since `--resolve` may replace other reviewers' verdicts."""
        verdict = "" if "verdict" in left_out else self.verdict.text
        note = "" if "note" in left_out else self.note.text
        if note and self.is_in_force("note"):
            note = self.own_note if verdict and (self.notes or self.verdict.is_old) else ""
        if not verdict and not note:
            return None
        given, corrected = VERDICTS[verdict or self.own_verdict], self._given_against
        if corrected is None and given not in (None, Verdict.BAD_REFERENCE):
            corrected = self._own_corrected if given == self.own_verdict else self.corrected
        # `clear` withdraws a correction only if the exported row showed that correction and no other verdict.
        withdraws = verdict == CLEAR and self.exported == Verdict.BAD_REFERENCE and bool(self.corrected)
        return Ruling(self.at, given, note or None, corrected, withdraws)

    def sheet_row(self) -> SheetRow | None:
        """The cells to log, if they differ from what was last read from this table."""
        cells = self.verdict.text, self.note.text
        is_same = cells == (self.readings.last("verdict"), self.readings.last("note"))
        return None if is_same else SheetRow(self.key, self.exported, *cells)


def is_logged(note: str, history: Sequence[Statement]) -> bool:
    """Whether an exported note came from the logs. Several notes are exported as `reviewer: note` lines."""
    if not note or any(is_unedited(note, statement.note) for statement in history):
        return True
    rest = with_lf_endings(note)
    for statement in sorted(history, key=lambda statement: -len(statement.note)):
        if statement.note:
            rest = rest.replace(with_lf_endings(f"{statement.reviewer}: {statement.note}").strip(), "", 1)
    return not rest.strip()
