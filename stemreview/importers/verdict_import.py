"""Plan an import: the verdicts that a table adds, and a reason for each row that is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from stemreview.data import Position, ReadOptions, output_key, reference_key
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_comparison import is_unedited, with_lf_endings
from stemreview.importers.cell_values import VERDICTS
from stemreview.importers.join_columns import guess_join_columns
from stemreview.importers.table_join import JoinFailure, JoinScope, TableJoin
from stemreview.importers.verdict_columns import VerdictColumns
from stemreview.readers import read_table
from stemreview.review import Results, Ruling
from stemreview.store import Statement, Verdict, combine_verdicts


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """The table and its columns, which are guessed if None. `contestant` says whose outputs were judged."""

    path: Path
    verdict_key: str | None = None
    note_key: str | None = None
    contestant: str | None = None


class SkippedRow(NamedTuple):
    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """Each of the table's `rows` is `blank`, `joined` or `skipped`. Joined rows may be `unchanged`."""

    rulings: tuple[Ruling, ...]
    rows: int
    joined: int
    blank: int
    unchanged: int
    skipped: tuple[SkippedRow, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass
class _OutputEdits:
    """The verdicts and notes that the table gives one output, by the number of the table's row."""

    at: Position
    verdicts: dict[int, Verdict | None] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)


def plan_import(results: Results, reviewer: str, request: ImportRequest, reading: ReadOptions) -> ImportPlan:
    """Read and join the table, writing nothing. Raises InputError if the table cannot be used at all."""
    path, dataset = request.path, results.dataset
    table = read_table(path, reading.encoding)
    verdicts = VerdictColumns(path, table, request.verdict_key, request.note_key)
    columns = guess_join_columns(dataset, path, table, (verdicts.verdict_key, verdicts.note_key), reading)
    numbers = results.numbers_of([request.contestant]) if request.contestant else results.numbers
    fields = list(dict.fromkeys(name for number in numbers for name in results.fields_of(number)))
    join = TableJoin(dataset, path, table, columns, JoinScope(numbers, fields))
    _require_contestant_and_field(request, join)
    importer = _Importer(results, reviewer, verdicts, join)
    filled = [row for row in range(len(table.places)) if not verdicts.is_blank(row)]
    for row in filled:
        importer.add_row(row)
    rulings = tuple(importer.rulings(table.places))
    skipped = tuple(SkippedRow(table.places[row], reason) for row, reason in sorted(importer.skipped.items()))
    if skipped and len(skipped) == len(filled):
        _refuse_if_nothing_joins(path, join, skipped)
    return ImportPlan(
        rulings=rulings,
        rows=len(table.places),
        joined=len(filled) - len(skipped),
        blank=len(table.places) - len(filled),
        unchanged=importer.unchanged,
        skipped=skipped,
        notes=(f"{path.name}: {verdicts.describe()}; joined on {join.columns.describe()}",),
        warnings=table.warnings,
    )


def _require_contestant_and_field(request: ImportRequest, join: TableJoin) -> None:
    """A table that does not show the prediction must identify it by contestant and field."""
    columns, scope = join.columns, join.scope
    if columns.prediction or columns.key:
        return
    if len(scope.contestants) > 1 and not columns.contestant and not request.contestant:
        problem = "no column shows the prediction or names the contestant"
        raise InputError(request.path, problem, "Say whose outputs were judged with --contestant.")
    if len(scope.fields) > 1 and not columns.field:
        problem = "no column shows the prediction or names the field"
        raise InputError(request.path, problem, "Say which field was judged with --field.")


def _refuse_if_nothing_joins(path: Path, join: TableJoin, skipped: Sequence[SkippedRow]) -> None:
    """Skipped rows are only warnings, unless even the blank rows fail to join: then the data is wrong."""
    if all(reason in list(JoinFailure) for _, reason in skipped) and all(
        isinstance(join.positions(row), JoinFailure) for row in join.sample
    ):
        place, reason = skipped[0]
        problem = f"{reason}, and no other row joins on {join.columns.describe()}"
        remedy = "Check that the table is about these results and this --field."
        raise InputError(path, problem, remedy, place)


class _Importer:
    """Collects the table's rows by output key. `skipped` holds the reason for each row that is left out."""

    def __init__(self, results: Results, reviewer: str, verdicts: VerdictColumns, join: TableJoin) -> None:
        self._dataset, self._marks, self._ledger = results.dataset, results.marks, results.marks.ledger
        self._reviewer, self._verdicts, self._join = reviewer, verdicts, join
        self._edits: dict[str, _OutputEdits] = {}
        self.skipped: dict[int, str] = {}
        self.unchanged = 0

    def add_row(self, row: int) -> None:
        positions = self._verdicts.problem(row) or self._join.positions(row)
        if isinstance(positions, str):
            self.skipped[row] = str(positions)
            return
        changed = False
        for at in positions:
            word, note = self._verdicts.verdict_word(row), self._verdicts.note(row)
            if self._join.columns.is_export:
                word, note = self._changed_since_export(row, at, word, note)
            if word or note:
                changed = True
                edits = self._edits.setdefault(output_key(self._dataset.row(at)), _OutputEdits(at))
                edits.verdicts |= {row: VERDICTS[word]} if word else {}
                edits.notes |= {row: note} if note else {}
        self.unchanged += not changed and row not in self.skipped

    def _changed_since_export(self, row: int, at: Position, word: str, note: str) -> tuple[str, str]:
        """The verdict word and the note of an exported row, each replaced by "" unless the user changed it.

        Ignoring what is already in the logs means that importing an old export reverts nothing, and that
        nobody is credited with another reviewer's verdict. An exported verdict that is missing from the logs
        is restored only for its author.
        """
        history = [statement for key in self._keys(at) for statement in self._ledger.history(key)]
        if _is_logged(note, history):
            note = ""
        if not word or not self._verdicts.is_as_exported(row, self._marks.standing(at).verdict):
            return word, note
        if any(statement.verdict is VERDICTS[word] for statement in history):
            return "", note
        authors = self._verdicts.reviewers(row)
        if authors and self._reviewer not in authors:
            self.skipped[row] = (
                f"the verdict is by {listed(authors)} and is not in these logs; pass --reviewer to restore it"
            )
            return "", ""
        return word, note

    def rulings(self, places: Sequence[str]) -> Iterator[Ruling]:
        """Rows that contradict each other are all skipped, so that their order does not matter."""
        for edits in self._edits.values():
            verdicts = set(edits.verdicts.values())
            if len(verdicts) > 1:
                where = listed((places[row] for row in edits.verdicts), most=5)
                reason = f"the same output has different verdicts at {where}"
                self.skipped |= dict.fromkeys({*edits.verdicts, *edits.notes}, reason)
                continue
            # A note with no verdict keeps the reviewer's current verdict.
            verdict = verdicts.pop() if verdicts else self._current_verdict(edits.at)
            yield Ruling(edits.at, verdict, "\n".join(sorted(set(edits.notes.values()))) or None)

    def _current_verdict(self, at: Position) -> Verdict | None:
        standing = (statement for key in self._keys(at) for statement in self._ledger.standing(key))
        own = [statement.verdict for statement in standing if statement.reviewer == self._reviewer]
        return combine_verdicts(own)[0]

    def _keys(self, at: Position) -> tuple[str, str]:
        row = self._dataset.row(at)
        return output_key(row), reference_key(row)


def _is_logged(note: str, history: Sequence[Statement]) -> bool:
    """Whether an exported note came from the logs. Several notes are exported as `reviewer: note` lines."""
    if not note or any(is_unedited(note, statement.note) for statement in history):
        return True
    rest = with_lf_endings(note)
    for statement in sorted(history, key=lambda statement: -len(statement.note)):
        if statement.note:
            rest = rest.replace(with_lf_endings(f"{statement.reviewer}: {statement.note}").strip(), "", 1)
    return not rest.strip()
