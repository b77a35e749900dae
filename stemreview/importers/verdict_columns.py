"""The verdicts and notes in a table: which columns hold them, and what each row says."""

from pathlib import Path

from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers import cell_comparison, cell_values
from stemreview.importers.join_columns import column_named, is_export
from stemreview.readers import Table, names
from stemreview.store import Verdict

_VERDICT_NAMES = (
    ("verdict",),
    (
        *("judgement", "judgment", "human", "human_label", "human_verdict", "human_judgement"),
        *("human_judgment", "acceptable", "is_acceptable", "decision", "annotation", "判定", "判斷", "判断"),
    ),
    ("correct", "is_correct", "label", "ok", "是否正確", "是否正确"),
)
_NOTE_NAMES = ("note", "notes", "comment", "comments", "remark", "remarks", "備註", "备注")
_MACHINE_NAMES = ("passed", "pass", "ispass", "match", "exact_match", "em", "score", "stale")
_WORDS = "acceptable, unacceptable, unsure, bad_reference, clear, yes or no"


class Judgements:
    def __init__(self, path: Path, table: Table, verdict_key: str | None, note_key: str | None) -> None:
        self._columns, self._ours = table.columns, is_export(table)
        self._guarded = self._ours and ".json" not in path.name.lower() and path.suffix.lower() != ".xlsx"
        if verdict_key:
            self.verdict_key = column_named(path, table, verdict_key, "--verdict-key")
        else:
            self.verdict_key = _verdict_column(path, table)
        if note_key:
            self.note_key: str | None = column_named(path, table, note_key, "--note-key")
        else:
            self.note_key = next(iter(names.among(table.columns, _NOTE_NAMES)), None)
        column = table.columns[self.verdict_key]
        spoken = set(map(cell_values.word, column)) - {""}
        self._unknown = _unknown_words(spoken)
        if spoken and spoken == self._unknown:
            row = next(row for row, cell in enumerate(column) if cell_values.word(cell))
            problem = f"{self.fault(row)}, nor is anything else in {self.verdict_key!r}"
            remedy = f"Write {_WORDS}, or pass another column with --verdict-key."
            raise InputError(path, problem, remedy, table.places[row])

    @property
    def chosen(self) -> str:
        return f"verdicts from {self.verdict_key!r}" + f", notes from {self.note_key!r}" * bool(self.note_key)

    def _cell(self, column: str | None, row: int) -> str:
        return (self._columns[column][row] or "") if column in self._columns else ""

    def word(self, row: int) -> str:
        return cell_values.word(self._cell(self.verdict_key, row))

    def note(self, row: int) -> str:
        note = self._cell(self.note_key, row)
        return cell_comparison.plain_lines(cell_comparison.unguarded(note) if self._guarded else note).strip()

    def says_anything(self, row: int) -> bool:
        return bool(self.word(row) or self.note(row) or self._label_is_edited(row))

    def fault(self, row: int) -> str | None:
        """Why the row cannot be read, if it cannot."""
        if self._label_is_edited(row):
            return "its `label` is filled in but not its `verdict`; pass --verdict-key label to use it"
        if self.word(row) not in self._unknown:
            return None
        shown = repr(self._cell(self.verdict_key, row).strip()[:40])
        if self.word(row) in cell_values.VERDICTS:
            return f"{shown} is not a verdict in a column that holds a scale or a choice"
        return f"{shown} is not a verdict"

    def _label_is_edited(self, row: int) -> bool:
        if not self._ours or self.verdict_key != "verdict" or self.word(row):
            return False
        filled = cell_values.word(self._cell("label", row)) in cell_values.VERDICTS
        return filled and "reviewers" in self._columns and not self.reviewers(row)

    def reviewers(self, row: int) -> list[str]:
        return cell_comparison.members(self._cell("reviewers", row))

    def is_as_exported(self, row: int, standing: Verdict | None) -> bool:
        """Whether the row had this verdict when it was exported, for then `verdict` and `label` say the same.

        Where the other column has been deleted, the verdict that stands now has to serve.
        """
        twin = {"verdict": "label", "label": "verdict"}.get(self.verdict_key)
        verdict = cell_values.VERDICTS[self.word(row)]
        if twin is None or verdict is None or ("reviewers" in self._columns and not self.reviewers(row)):
            return False
        if twin in self._columns:
            return cell_values.VERDICTS.get(cell_values.word(self._cell(twin, row))) is verdict
        return "reviewers" in self._columns and verdict is standing


def _unknown_words(spoken: set[str]) -> set[str]:
    """Among ratings from 1 to 5, `1` does not mean yes, and beside `B`, `A` does not mean acceptable."""
    unknown = spoken - cell_values.VERDICTS.keys()
    if any(cell_values.score(each) is not None for each in unknown):
        unknown |= spoken & {"0", "1"}
    if "b" in unknown:
        unknown |= {each for each in spoken if len(each) == 1 and "a" <= each <= "z"}
    return unknown


def _verdict_column(path: Path, table: Table) -> str:
    """The column `verdict`, or else the column of such words that stands out by name or stands alone."""
    for name in names.among(table.columns, _VERDICT_NAMES[0]):
        return name
    about_items = {*table.roles.values(), *names.among(table.columns, _MACHINE_NAMES)} - {"label"}
    worded = [
        name
        for name, column in table.columns.items()
        if name not in about_items
        and cell_values.mostly(column, lambda cell: cell_values.word(cell) in cell_values.VERDICTS)
    ]
    if is_export(table):
        worded = [name for name in worded if name != "correct"]
    found = next(filter(None, (names.among(worded, tier) for tier in _VERDICT_NAMES)), worded)
    if len(found) == 1:
        return found[0]
    problem = (
        f"the verdicts could be in {listed(map(repr, found))}"
        if found
        else f"no column clearly holds verdicts. The columns are: {listed(table.columns)}"
    )
    raise InputError(path, problem, "Pass one with --verdict-key.")
