"""Find the columns of verdicts and notes in an imported table, and read them row by row."""

from pathlib import Path

from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_comparison import texts_in_cell, with_lf_endings, without_formula_guard
from stemreview.importers.cell_values import VERDICTS, mostly_verdicts
from stemreview.importers.join_columns import column_named, is_export
from stemreview.readers import Table, canonical_word, names, parse_score
from stemreview.store import Verdict

# In order of preference, after a column named `verdict`.
_VERDICT_NAME_TIERS = (
    (
        *("judgement", "judgment", "human", "human_label", "human_verdict", "human_judgement"),
        *("human_judgment", "acceptable", "is_acceptable", "decision", "annotation", "判定", "判斷", "判断"),
    ),
    ("correct", "is_correct", "label", "ok", "是否正確", "是否正确"),
)
_NOTE_NAMES = ("note", "notes", "comment", "comments", "remark", "remarks", "備註", "备注")
_SCORER_NAMES = ("passed", "pass", "ispass", "match", "exact_match", "em", "score", "stale")
_OTHER_COLUMN = {"verdict": "label", "label": "verdict"}
_SUGGESTED_WORDS = "acceptable, unacceptable, unsure, bad_reference, clear, yes or no"


class VerdictColumns:
    """The verdict and note columns of one table. `verdict_key` and `note_key` are guessed when None."""

    def __init__(self, path: Path, table: Table, verdict_key: str | None, note_key: str | None) -> None:
        self._table, self._is_export = table, is_export(table)
        self.places = table.places
        self._has_formula_guards = self._is_export and table.is_delimited
        if verdict_key:
            self.verdict_key = column_named(path, table, verdict_key, "--verdict-key")
        else:
            self.verdict_key = _guess_verdict_column(path, table)
        if note_key:
            self.note_key: str | None = column_named(path, table, note_key, "--note-key")
        else:
            self.note_key = next(iter(names.among(table.columns, _NOTE_NAMES)), None)
        self._words = set(map(canonical_word, table.columns[self.verdict_key])) - {""}
        self._unknown_words = _unknown_words(self._words)

    def refuse_if_no_verdicts(self, path: Path) -> None:
        if self._words and self._words == self._unknown_words:
            row = next(filter(self.verdict_word, range(len(self.places))))
            problem = f"{self.problem(row)}, nor is anything else in {self.verdict_key!r}"
            remedy = f"Write {_SUGGESTED_WORDS}, or pass another column with --verdict-key."
            raise InputError(path, problem, remedy, self.places[row])

    def describe(self) -> str:
        notes = f", notes from {self.note_key!r}" if self.note_key else ""
        return f"verdicts from {self.verdict_key!r}{notes}"

    def verdict_word(self, row: int) -> str:
        return canonical_word(self._table.cell(self.verdict_key, row))

    def note(self, row: int) -> str:
        note = self._table.cell(self.note_key, row)
        return with_lf_endings(without_formula_guard(note) if self._has_formula_guards else note).strip()

    def reviewers(self, row: int) -> list[str]:
        return texts_in_cell(self._table.cell("reviewers", row))

    def correction_cell(self, row: int) -> str:
        cell = self._table.cell("corrected_references", row) if self._is_export else ""
        return without_formula_guard(cell) if self._has_formula_guards else cell

    def correction(self, row: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(str.strip, texts_in_cell(self.correction_cell(row)))))

    def is_blank(self, row: int) -> bool:
        cells = self.verdict_word(row), self.note(row), self.correction(row)
        return not (any(cells) or self._only_label_is_filled(row))

    def problem(self, row: int) -> str | None:
        """Why the row's verdict cannot be read, or None if it can."""
        if self._only_label_is_filled(row):
            return "its `label` is filled in but not its `verdict`; pass --verdict-key label to use it"
        if self.verdict_word(row) not in self._unknown_words:
            return None
        shown = repr(self._table.cell(self.verdict_key, row).strip()[:40])
        if self.verdict_word(row) in VERDICTS:
            return f"{shown} is not a verdict in a column that holds a scale or a choice"
        return f"{shown} is not a verdict"

    def _only_label_is_filled(self, row: int) -> bool:
        """Whether the user typed a verdict into an export's `label` column instead of `verdict`."""
        if not self._is_export or self.verdict_key != "verdict" or self.verdict_word(row):
            return False
        return canonical_word(self._table.cell("label", row)) in VERDICTS and self._was_unreviewed(row)

    def _was_unreviewed(self, row: int) -> bool:
        return "reviewers" in self._table.columns and not self.reviewers(row)

    def exported_verdict(self, row: int) -> str | None:
        """The verdict that the row was exported with: "" for none, and None if the table does not show it.

        An export's `verdict` and `label` columns agree until one is edited.
        """
        if not self._is_export or self.verdict_key not in _OTHER_COLUMN:
            return None
        if self._was_unreviewed(row):
            return ""
        if (other := _OTHER_COLUMN[self.verdict_key]) not in self._table.columns:
            return None
        verdict = VERDICTS.get(canonical_word(self._table.cell(other, row)))
        return verdict or ("conflict" if self.reviewers(row) else "")

    def is_as_exported(self, row: int, current: Verdict | None) -> bool:
        """If the column that would tell is deleted, the row's `current` verdict stands in for it."""
        verdict, exported = VERDICTS.get(self.verdict_word(row)), self.exported_verdict(row)
        if exported is None and self.verdict_key in _OTHER_COLUMN and self.reviewers(row):
            exported = current
        return verdict is not None and verdict == exported


def _unknown_words(words: set[str]) -> set[str]:
    """Among ratings from 1 to 5, `1` does not mean yes, and beside `B`, `A` does not mean acceptable."""
    unknown = words - VERDICTS.keys()
    if any(parse_score(word) is not None for word in unknown):
        unknown |= words & {"0", "1"}
    if "b" in unknown:
        unknown |= {word for word in words if len(word) == 1 and "a" <= word <= "z"}
    return unknown


def human_verdict_columns(table: Table) -> list[str]:
    """The columns whose names say that they hold a person's verdicts."""
    return names.among(table.columns, ["verdict", *_VERDICT_NAME_TIERS[0]])


def _guess_verdict_column(path: Path, table: Table) -> str:
    """The column `verdict`; else the column of verdict words with the likeliest name, or the only one."""
    if named := names.among(table.columns, ["verdict"]):
        return named[0]
    excluded = {*table.roles.values(), *names.among(table.columns, _SCORER_NAMES)} - {"label"}
    if is_export(table):
        excluded.add("correct")
    candidates = [
        name for name in table.columns if name not in excluded and mostly_verdicts(table.columns[name])
    ]
    best = next(filter(None, (names.among(candidates, tier) for tier in _VERDICT_NAME_TIERS)), candidates)
    if len(best) == 1:
        return best[0]
    problem = (
        f"the verdicts could be in {listed(map(repr, best))}"
        if best
        else f"no column clearly holds verdicts. The columns are: {listed(table.columns)}"
    )
    raise InputError(path, problem, "Pass one with --verdict-key.")
