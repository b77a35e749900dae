"""The worksheets of an Excel workbook, with each cell as the text that it shows."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import MAX_PREC, Context, Decimal
from functools import partial
from itertools import islice
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.read_only import ReadOnlyCell

from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.readers import limits, names
from stemreview.readers.syntax.header import ROWS_SEARCHED, find_header, read_header
from stemreview.readers.syntax.levels import is_role
from stemreview.readers.syntax.raw_table import BATCH_ROWS, Batch, CellBatch, RawTable
from stemreview.readers.syntax.sections import Sections, cell_table
from stemreview.readers.syntax.source import Source

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLAIN_FORMAT = re.compile(r"(#,##)?(0+)(?:\.(0+))?(%?)(?:_.)?")
_MOST_ROWS = 2**20


def worksheet_tables(source: Source) -> Iterator[RawTable]:
    """The workbook is opened twice, since only a full load shows merged cells and formulas.

    Values come from a read-only load, which does not fill the gaps of a sparse sheet with cells.
    """
    data = source.read_bytes()
    with _parsing(source):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_size(sum(member.file_size for member in archive.infolist()), source.size)
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    full = _full_workbook(source, data)
    sheets = [
        _Worksheet(source, sheet, full[sheet.title] if full else Workbook().active)
        for sheet in values.worksheets
    ]
    visible = [sheet for sheet in sheets if sheet.is_visible]
    if hidden := [sheet.title for sheet in sheets if not sheet.is_visible and sheet.may_hold_results()]:
        problem, remedy = (
            f"hidden sheets look like results: {listed(map(repr, hidden))}",
            "Unhide those to read.",
        )
        if not any(sheet.may_hold_results() for sheet in visible):
            raise source.error(problem, remedy)
        source.warn(f"{problem}. {remedy}")
    for sheet in visible:
        yield from sheet.tables()


def _full_workbook(source: Source, data: bytes) -> Workbook | None:
    """A full load also parses charts and pivot tables, and openpyxl fails on some valid ones."""
    try:
        with _parsing(source):
            return load_workbook(_ReportingFile(data, source), keep_links=False)
    except InputError:
        source.warn("its merged cells and formulas cannot be seen, so only the saved values were read.")
        return None


class _ReportingFile(io.BytesIO):
    """Reports progress while openpyxl loads a workbook in one call."""

    def __init__(self, data: bytes, source: Source) -> None:
        super().__init__(data)
        self._source = source

    def read(self, size: int | None = -1) -> bytes:
        self._source.advance()
        return super().read(size)


@contextmanager
def _parsing(source: Source) -> Iterator[None]:
    """openpyxl raises any kind of exception for a damaged file, and warns of features that it lacks."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (limits.LimitError, MemoryError):
        raise
    except Exception:
        # If the exception came from a cancelled load, this raises it again.
        source.advance()
        problem = "this is not an Excel workbook, or it is damaged"
        raise source.error(problem, "Open it and save it again as .xlsx or CSV.") from None


class _Worksheet:
    def __init__(self, source: Source, values: Any, full: Any) -> None:
        self._source, self._values, self._full = source, values, full
        self.title, self.is_visible = values.title, values.sheet_state == "visible"
        # Some writers state a size smaller than the sheet's.
        values.reset_dimensions()
        self._merged_down: dict[int, list[tuple[int, int]]] = {}
        for area in full.merged_cells.ranges:
            self._merged_down.setdefault(area.min_row, []).append((area.min_col - 1, area.max_row))

    def may_hold_results(self) -> bool:
        """Whether the header has a prediction, or a reference beside a column that is not about the item."""
        rows, asked = [row for _, row in islice(self._rows(), ROWS_SEARCHED)], self._source.asked
        at = find_header(rows, asked)
        titles = [] if at is None or at == len(rows) - 1 else list(filter(None, rows[at]))
        return any(is_role(title, asked) for title in titles) and not all(map(names.is_about_item, titles))

    def tables(self) -> Iterator[RawTable]:
        top = dict(islice(self._rows(), ROWS_SEARCHED))
        numbers, rows = list(top), list(top.values())
        at = find_header(rows, self._source.asked)
        if at is None:
            return
        width = max(map(len, rows[at:]))
        rows[at] = rows[at] + [""] * (width - len(rows[at]))
        header = read_header(self._source, rows, at)
        if len(header.rows) == 1:
            self._check_merged_titles(numbers[at], rows[at], rows[at + 1 :])
        last = numbers[header.rows[-1]] if header.rows else 0
        table = cell_table(self._source, header, rows, f"row {last}", partial(self._batches, last))
        yield replace(table, part=self.title)

    def _check_merged_titles(self, number: int, titles: list[str], below: list[list[str]]) -> None:
        for area in self._full.merged_cells.ranges:
            title = "".join(titles[area.min_col - 1 : area.min_col])
            covers_cells = any(any(row[area.min_col : area.max_col]) for row in below)
            if area.min_row == number and covers_cells and is_role(title, self._source.asked):
                message = f"{title!r} is merged across several columns, and only the first is read."
                self._source.warn(f"{message} Give the sheet one header row.", f"row {number}")

    def _batches(self, top: int, sections: Sections, header: list[str]) -> Iterator[Batch]:
        rows = (
            (number, sections.aligned(row, ""))
            for number, row in self._rows()
            if number > top and not sections.take_header(row, f"row {number}")
        )
        last_row = self._full.max_row
        while batch := list(islice(rows, BATCH_ROWS)):
            self._source.advance(batch[0][0] / last_row)
            yield CellBatch([row for _, row in batch], [f"row {number}" for number, _ in batch], header)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not blank, without the blank cells at their end."""
        rows = enumerate(islice(self._values.iter_rows(), _MOST_ROWS), 1)
        merged: dict[int, tuple[int, str]] = {}
        while batch := self._next_rows(rows):
            for number, row in batch:
                for column, last in self._merged_down.get(number, ()):
                    merged[column] = last, "".join(row[column : column + 1])
                if "".join(row).strip():
                    covering = {column: text for column, (last, text) in merged.items() if number <= last}
                    yield number, _filled(row, covering)

    def _next_rows(self, rows: Iterator[tuple[int, Any]]) -> list[tuple[int, list[str]]]:
        with _parsing(self._source):
            return [(number, list(map(self._text, cells))) for number, cells in islice(rows, ROWS_SEARCHED)]

    def _text(self, cell: Any) -> str:
        if cell.value is None and cell.data_type == "n" and isinstance(cell, ReadOnlyCell):
            written = self._full.cell(cell.row, cell.column)
            if written.data_type == "f":
                self._source.warn("some formulas have no saved result, so they are read as their own text.")
                return str(getattr(written.value, "text", written.value))
        text = _shown(cell)
        limits.check_text(len(text))
        return text


def _filled(row: list[str], merged: dict[int, str]) -> list[str]:
    for column, text in merged.items():
        row += [""] * (column + 1 - len(row))
        row[column] = text
    while row and not row[-1]:
        row.pop()
    return row


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return _unescaped(text) if "_x" in text else text
        case bool(truth):
            return "true" if truth else "false"
        case int(number) | float(number):
            return _number(
                Decimal(f"{number:.15g}" if isinstance(number, float) else number), cell.number_format
            )
        case datetime.datetime() as moment:
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        case other:
            return str(other)


def _unescaped(text: str) -> str:
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _number(number: Decimal, pattern: str) -> str:
    """The number with its zero padding, fixed decimals, thousands and percent sign, and any hidden digits."""
    plain = _PLAIN_FORMAT.fullmatch(pattern.split(";")[0])
    if not plain or not number.is_finite():
        return f"{number:f}"
    thousands, zeros, decimals, percent = plain.groups("")
    number = number.scaleb(2, Context(MAX_PREC)) if percent else number
    whole, _, fraction = f"{number.copy_abs():{',' if thousands else ''}f}".partition(".")
    fraction = fraction.ljust(len(decimals), "0")
    return f"{'-' if number < 0 else ''}{whole.zfill(len(zeros))}{'.' if fraction else ''}{fraction}{percent}"
