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
_SUGGESTED_WORDS = "acceptable, unacceptable, unsure, bad_reference, clear, yes or no"


class VerdictColumns:
    """The verdict and note columns of one table. `verdict_key` and `note_key` are guessed when None."""

    def __init__(self, path: Path, table: Table, verdict_key: str | None, note_key: str | None) -> None:
        self._table, self._is_export = table, is_export(table)
        is_delimited = ".json" not in path.name.lower() and path.suffix.lower() != ".xlsx"
        self._has_formula_guards = self._is_export and is_delimited
        if verdict_key:
            self.verdict_key = column_named(path, table, verdict_key, "--verdict-key")
        else:
            self.verdict_key = _guess_verdict_column(path, table)
        if note_key:
            self.note_key: str | None = column_named(path, table, note_key, "--note-key")
        else:
            self.note_key = next(iter(names.among(table.columns, _NOTE_NAMES)), None)
        column = table.columns[self.verdict_key]
        words = set(map(canonical_word, column)) - {""}
        self._unknown_words = _unknown_words(words)
        if words and words == self._unknown_words:
            row = next(row for row, cell in enumerate(column) if canonical_word(cell))
            problem = f"{self.problem(row)}, nor is anything else in {self.verdict_key!r}"
            remedy = f"Write {_SUGGESTED_WORDS}, or pass another column with --verdict-key."
            raise InputError(path, problem, remedy, table.places[row])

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

    def is_blank(self, row: int) -> bool:
        return not (self.verdict_word(row) or self.note(row) or self._only_label_is_filled(row))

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

    def is_as_exported(self, row: int, current: Verdict | None) -> bool:
        """Whether the row's verdict was there already when the table was exported.

        An export's `verdict` and `label` columns agree until one is edited. If the user has deleted one of
        the two, the other is compared with the row's `current` verdict instead.
        """
        other_column = {"verdict": "label", "label": "verdict"}.get(self.verdict_key)
        verdict = VERDICTS[self.verdict_word(row)]
        if other_column is None or verdict is None or self._was_unreviewed(row):
            return False
        if other_column in self._table.columns:
            return VERDICTS.get(canonical_word(self._table.cell(other_column, row))) is verdict
        return "reviewers" in self._table.columns and verdict is current


def _unknown_words(words: set[str]) -> set[str]:
    """Among ratings from 1 to 5, `1` does not mean yes, and beside `B`, `A` does not mean acceptable."""
    unknown = words - VERDICTS.keys()
    if any(parse_score(word) is not None for word in unknown):
        unknown |= words & {"0", "1"}
    if "b" in unknown:
        unknown |= {word for word in words if len(word) == 1 and "a" <= word <= "z"}
    return unknown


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
