"""Find the verdicts and notes in a sheet that would be lost with it, because no log has them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from stemreview.errors import InputError
from stemreview.importers.cell_comparison import shows_all_references
from stemreview.importers.cell_values import VERDICTS, mostly_verdicts
from stemreview.importers.earlier_imports import CLEAR
from stemreview.importers.join_columns import EXPORT_COLUMNS, ROW_NUMBERS, is_export, without_opinions
from stemreview.importers.output_cells import is_logged
from stemreview.importers.verdict_columns import VerdictColumns, human_verdict_columns
from stemreview.importers.verdict_import import ImportRequest, TableReading, join_for
from stemreview.readers import Table, read_every_table
from stemreview.review import Review
from stemreview.store import Ledger, Statement, Verdict

_HEAD_BYTES = 65_536
# The starts of XLSX, of an XLS or encrypted workbook, of Parquet and of Arrow.
_BINARY_SHEETS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"PAR1", b"ARROW1")
_NO_RECORDS = "there are no records"
_EXPORTED = frozenset(EXPORT_COLUMNS)


def unimported_places(review: Review, path: Path) -> list[str]:
    """The places of such rows, if the file is a sheet. Raises InputError for a sheet that cannot be read."""
    places = []
    for table in map(without_opinions, _read_sheets(path, review.workspace.reading.encoding)):
        columns = _verdict_columns(table)
        rows = {row for column in columns for row in _unimported_rows(review, path, table, column)}
        places += [table.places[row] for row in sorted(rows)]
    return places


def _verdict_columns(table: Table) -> list[str]:
    """In an export, a reviewer may have added a column of any name, or renamed `verdict`."""
    columns = human_verdict_columns(table)
    if not is_export(table):
        return columns
    if "verdict" not in columns and "label" in table.columns:
        columns.append("label")
    added = (name for name in table.columns if _is_added(name) and name not in columns)
    return columns + [name for name in added if mostly_verdicts(table.columns[name])]


def _is_added(name: str) -> bool:
    return name not in _EXPORTED and name.partition(".")[0] != "extra" and not ROW_NUMBERS.fullmatch(name)


def _read_sheets(path: Path, encoding: str | None) -> list[Table]:
    try:
        return read_every_table(path, encoding, _may_be_filled)
    except InputError as error:
        head = b""
        with suppress(OSError), path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        # Without its NULs, UTF-16 reads as ASCII.
        is_sheet = head.startswith(_BINARY_SHEETS) or b"label_source" in head.replace(b"\0", b"")
        if is_sheet and _NO_RECORDS not in str(error):
            raise
        return []


def _may_be_filled(record: Mapping[str, object]) -> bool:
    """Most rows of a large export are unreviewed, and need not be held in memory."""
    if record.get("label") != "unreviewed" or any(
        record.get(name) not in (None, "") for name in ("verdict", "note", "corrected_references")
    ):
        return True
    return any(_is_added(name) and record[name] != "" for name in record.keys() - _EXPORTED)


def _unimported_rows(review: Review, path: Path, table: Table, column: str) -> set[int]:
    """A row counts as imported whoever imported it."""
    verdicts = VerdictColumns(path, table, column, None)
    rows = {row for row in range(len(table.places)) if not _is_untouched(verdicts, row)}
    if not rows and not is_export(table):
        return rows
    ledger, unjoined = review.marks.ledger, set(rows)
    importers = {event.reviewer for event in ledger.events.values() if event.via == "import"}
    pending: list[set[int]] = []
    with suppress(InputError):
        join = join_for(review, ImportRequest(path), table, verdicts)
        for reviewer in (review.reviewer, *sorted(importers - {review.reviewer})):
            reading = TableReading(review, reviewer, path, verdicts, join)
            unjoined = rows & reading.skipped.keys()
            unrecorded = {row for output in reading.outputs for row in output.unrecorded_rows()}
            pending.append(unrecorded | reading.corrections.rulings().keys())
            if not set.intersection(*pending):
                break
    joined = set.intersection(*pending) if pending else set()
    return joined | set(_absent_from_logs(ledger, table, verdicts, unjoined))


def _is_untouched(verdicts: VerdictColumns, row: int) -> bool:
    has_text = verdicts.note(row) or verdicts.correction(row)
    return verdicts.is_blank(row) or (not has_text and verdicts.is_as_exported(row, None))


def _absent_from_logs(
    ledger: Ledger, table: Table, verdicts: VerdictColumns, rows: set[int]
) -> Iterator[int]:
    """Rows that do not join, as when the data has changed, can still be looked up by their keys."""
    on_references: dict[str, list[Statement]] = {}
    for key in ledger.keys if rows else ():
        for statement in ledger.history(key):
            if statement.verdict is Verdict.BAD_REFERENCE:
                on_references.setdefault(statement.subject.item, []).append(statement)
    for row in rows:
        history = [*ledger.history(table.cell("key", row)), *on_references.get(table.cell("item", row), ())]
        word = verdicts.verdict_word(row)
        has_verdict = not verdicts.problem(row) and (
            word in ("", CLEAR)
            or verdicts.is_as_exported(row, None)
            or any(statement.verdict is VERDICTS[word] for statement in history)
        )
        has_correction = not verdicts.correction(row) or any(
            shows_all_references(verdicts.correction_cell(row), statement.corrected) for statement in history
        )
        if not has_verdict or not has_correction or not is_logged(verdicts.note(row), history):
            yield row
