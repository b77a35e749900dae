"""The worksheets of an Excel workbook, with each cell as the text that it shows."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import islice
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.read_only import ReadOnlyCell

from stemreview.errors import InputError
from stemreview.readers import limits
from stemreview.readers.syntax.header import ROWS_SEARCHED, column_names, find_header
from stemreview.readers.syntax.raw_table import BATCH_ROWS, Batch, CellBatch, RawTable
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
    for worksheet in values.worksheets:
        if worksheet.sheet_state == "visible":
            yield from _Worksheet(
                source, worksheet, full[worksheet.title] if full else Workbook().active
            ).tables()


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
        # Some writers state a size smaller than the sheet's.
        values.reset_dimensions()
        self._merged_down: dict[int, list[tuple[int, int]]] = {}
        for area in full.merged_cells.ranges:
            self._merged_down.setdefault(area.min_row, []).append((area.min_col - 1, area.max_row))

    def tables(self) -> Iterator[RawTable]:
        top = list(islice(self._rows(), ROWS_SEARCHED))
        at = find_header([row for _, row in top])
        if at is not None:
            number, titles = top[at]
            width = max(len(row) for _, row in top[at:])
            header = column_names(self._source, titles + [""] * (width - len(titles)), f"row {number}")
            yield RawTable(
                self._source, lambda: self._batches(number, titles, header), self._values.title, header
            )

    def _batches(self, top: int, titles: list[str], header: list[str]) -> Iterator[Batch]:
        rows = ((number, row) for number, row in self._rows() if number > top and row != titles)
        blanks, last_row = [""] * len(header), self._full.max_row
        while batch := list(islice(rows, BATCH_ROWS)):
            self._source.advance(batch[0][0] / last_row)
            cells = [(row + blanks)[: len(header)] for _, row in batch]
            yield CellBatch(cells, [f"row {number}" for number, _ in batch], header)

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
    number = number.scaleb(2) if percent else number
    whole, _, fraction = f"{number.copy_abs():{',' if thousands else ''}f}".partition(".")
    fraction = fraction.ljust(len(decimals), "0")
    return f"{'-' if number < 0 else ''}{whole.zfill(len(zeros))}{'.' if fraction else ''}{fraction}{percent}"
