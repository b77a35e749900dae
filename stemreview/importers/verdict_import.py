"""Plan an import: the verdicts that a table adds, and a reason for each row that is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from stemreview.data import Position, output_key, reference_key
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_values import VERDICTS
from stemreview.importers.correction_cells import CorrectionCells
from stemreview.importers.earlier_imports import CLEAR, EarlierImports
from stemreview.importers.join_columns import guess_join_columns, without_opinions
from stemreview.importers.join_guess import checked_join
from stemreview.importers.output_cells import OutputCells, is_logged
from stemreview.importers.table_join import JoinFailure, JoinScope, TableJoin
from stemreview.importers.verdict_columns import VerdictColumns
from stemreview.readers import Table, read_table
from stemreview.review import Review, Ruling
from stemreview.store import Event, Sheet, new_event


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """The table and its columns, which are guessed if None. `contestant` says whose outputs were judged.

    With `force`, cells that were imported before are recorded again, over anything newer.
    """

    path: Path
    verdict_key: str | None = None
    note_key: str | None = None
    contestant: str | None = None
    force: bool = False


class SkippedRow(NamedTuple):
    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class ImportPlan:
    """Each of the table's `rows` is `blank`, `joined` or `skipped`. Joined rows may be `unchanged`.

    `kept` lists the joined rows whose cell is ignored in favour of a newer verdict or note. `sheet` holds the
    cells to log. With `has_new_cells`, it must be logged even if no verdict changes.
    """

    rulings: tuple[Ruling, ...]
    rows: int
    joined: int
    blank: int
    unchanged: int
    skipped: tuple[SkippedRow, ...]
    kept: tuple[SkippedRow, ...]
    sheet: Sheet
    has_new_cells: bool
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def plan_import(review: Review, request: ImportRequest) -> ImportPlan:
    """Read and join the table, writing nothing. Raises InputError if the table cannot be used at all."""
    path = request.path
    whole = read_table(path, review.workspace.reading.encoding)
    table = without_opinions(whole)
    if request.verdict_key in whole.columns.keys() - table.columns.keys():
        problem = f"{request.verdict_key!r} holds a model's opinions, which are never verdicts"
        raise InputError(path, problem, "Pass a column that a person filled in with --verdict-key.")
    verdicts = VerdictColumns(path, table, request.verdict_key, request.note_key)
    verdicts.refuse_if_no_verdicts(path)
    join = join_for(review, request, table, verdicts)
    _require_contestant_and_field(request, join)
    reading = TableReading(review, review.reviewer, path, verdicts, join)
    skipped = tuple(SkippedRow(table.places[row], reason) for row, reason in sorted(reading.skipped.items()))
    if skipped and len(skipped) == len(reading.filled):
        _refuse_if_nothing_joins(path, join, skipped)
    corrections = reading.corrections.rulings()
    rulings, kept, changed = list(corrections.values()), dict[int, str](), set(corrections)
    for output in reading.outputs:
        outdated = [] if request.force or reading.redoes(output) else output.outdated()
        if outdated:
            reason = f"your {' and '.join(outdated)} changed after an earlier import of this row"
            kept |= dict.fromkeys(output.typed_rows, reason)
        if ruling := output.ruling(outdated):
            rulings.append(ruling)
            changed.update(output.typed_rows)
    new = [(output, row) for output in reading.outputs if (row := output.sheet_row())]
    return ImportPlan(
        rulings=tuple(rulings),
        rows=len(table.places),
        joined=len(reading.filled) - len(skipped),
        blank=len(table.places) - len(reading.filled),
        unchanged=len(set(reading.filled) - changed - reading.skipped.keys()),
        skipped=skipped,
        kept=tuple(SkippedRow(table.places[row], reason) for row, reason in sorted(kept.items())),
        sheet=reading.earlier.next_sheet([row for _, row in new]),
        has_new_cells=any(output.readings.this_table or output.parts(is_old=False) for output, _ in new),
        notes=(f"{path.name}: {verdicts.describe()}; joined on {join.columns.describe()}",),
        warnings=table.warnings,
    )


def save_import(review: Review, plan: ImportPlan, event: Event | None) -> None:
    """Log the event with the cells that were read, so that importing them again reverts no later verdict."""
    if event or plan.has_new_cells:
        event = event or new_event(review.reviewer, "judge", via="import")
        review.log.append(replace(event, sheet=plan.sheet))
        review.refresh()


def join_for(review: Review, request: ImportRequest, table: Table, verdicts: VerdictColumns) -> TableJoin:
    results, taken = review.results, (verdicts.verdict_key, verdicts.note_key)
    columns = guess_join_columns(review.dataset, request.path, table, taken, review.workspace.reading)
    numbers = results.numbers_of([request.contestant]) if request.contestant else results.numbers
    fields = list(dict.fromkeys(name for number in numbers for name in results.fields_of(number)))
    scope = JoinScope(numbers, fields, is_chosen=bool(request.contestant))
    return checked_join(review.dataset, request.path, table, columns, scope)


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


class TableReading:
    """A table's cells by output, as one reviewer's. `skipped` says why each row was left out."""

    def __init__(
        self, review: Review, reviewer: str, path: Path, verdicts: VerdictColumns, join: TableJoin
    ) -> None:
        self._dataset, self._results = review.dataset, review.results
        self.corrections = CorrectionCells(review, reviewer, verdicts)
        self._reviewer, self._verdicts, self._join = reviewer, verdicts, join
        self.earlier = EarlierImports(review, reviewer, path, verdicts.verdict_key)
        self._by_key: dict[str, OutputCells] = {}
        self.skipped: dict[int, str] = {}
        self.filled: list[int] = []
        for row in range(len(verdicts.places)):
            is_filled = not verdicts.is_blank(row)
            self.filled += [row] * is_filled
            # A cell that was emptied and is filled in again has changed, so blank rows count too.
            if is_filled or self.earlier.has_table:
                positions = verdicts.problem(row) or join.outputs(row)
                if not isinstance(positions, str):
                    for at in positions:
                        self._add(row, self._output(row, at))
                elif is_filled:
                    self.skipped[row] = str(positions)
        self.skipped |= self.corrections.problems()
        self.outputs = list(filter(self._is_consistent, self._by_key.values()))
        for output in self.outputs:
            output.compare(reviewer, self._results.standing(output.at).verdict)
        self._has_new_cells = any(output.parts(is_old=False) for output in self.outputs)

    def _output(self, row: int, at: Position) -> OutputCells:
        data_row, attached = self._dataset.row(at), self._results.marks.attached
        if (key := output_key(data_row)) not in self._by_key:
            keys, exported = (key, reference_key(data_row)), self._verdicts.exported_verdict(row)
            history = [statement for known in keys for statement in attached.history(known)]
            standing = (statement for known in keys for statement in attached.standing(known))
            own = [statement for statement in standing if statement.reviewer == self._reviewer]
            # A correction stands beside a verdict on the output, where a plain bad reference wins over it.
            own = [statement for statement in own if not statement.is_correction] or own
            readings = self.earlier.readings(key, exported, history)
            self._by_key[key] = OutputCells(at, key, exported, history, own, attached.undone, readings)
        return self._by_key[key]

    def _add(self, row: int, output: OutputCells) -> None:
        """Tell the cells that the user typed from those that an export wrote.

        So an old export reverts nothing, and nobody is credited with another reviewer's verdict. An exported
        verdict that is missing from the logs is restored only for its author.
        """
        word, note = self._verdicts.verdict_word(row), self._verdicts.note(row)
        verdict = (VERDICTS[word] or CLEAR) if word else ""
        is_export = self._join.columns.is_export
        output.corrected = self.corrections.read(row, output.at, output.history) or output.corrected
        if (
            is_export
            and word
            and self._verdicts.is_as_exported(row, self._results.standing(output.at).verdict)
        ):
            authors = self._verdicts.reviewers(row)
            if any(statement.verdict == verdict for statement in output.history):
                output.shown_verdict, verdict = verdict, ""
            elif authors and self._reviewer not in authors:
                self.skipped[row] = (
                    f"the verdict is by {listed(authors)} and is not in these logs; "
                    "pass --reviewer to restore it"
                )
                return
        output.rows += [row] * bool(word or note)
        if verdict:
            output.verdicts[row] = verdict
        if note and is_export and is_logged(note, output.history):
            output.shown_notes.add(note)
        elif note:
            output.notes[row] = note

    def _is_consistent(self, output: OutputCells) -> bool:
        """Rows that contradict each other are all skipped, so that their order does not matter."""
        if len(set(output.verdicts.values())) < 2:
            return True
        where = listed((self._verdicts.places[row] for row in output.verdicts), most=5)
        reason = f"the same output has different verdicts at {where}"
        self.skipped |= dict.fromkeys({*output.verdicts, *output.notes}, reason)
        return False

    def redoes(self, output: OutputCells) -> bool:
        """Importing a table with nothing new, straight after undoing its import, can only mean to redo it."""
        undone = self.earlier.undone
        if undone is None or self._has_new_cells:
            return False
        return output.is_only_undone(undone, self._reviewer)
