"""The worksheets of an Excel workbook, with each cell as the text that it shows."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import islice, repeat
from typing import Any

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse  # type: ignore[attr-defined,unused-ignore]

from stemreview.readers import limits
from stemreview.readers.decode import CHUNK
from stemreview.readers.header import ROWS_SEARCHED, column_names, find_header
from stemreview.readers.sheet import SLICE_ROWS, CellSlice, Sheet, Slice
from stemreview.readers.source import Source

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLAIN_FORMAT = re.compile(r"(#,##)?(0+)(?:\.(0+))?(%?)(?:_.)?")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_MOST_ROWS = 2**20


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """Keep the escapes, which openpyxl half undoes, so that a literal `_x000D_` stays what it is."""
        strings = []
        if (part := self.package.find(SHARED_STRINGS)) is not None:  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as xml:
                for _, node in iterparse(xml):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        strings.append(Text.from_tree(node).content)  # type: ignore[union-attr,unused-ignore]
                        node.clear()
        self.shared_strings = strings


def xlsx_sheets(source: Source) -> Iterator[Sheet]:
    data = b"".join(source.raw_chunks())
    for worksheet in _open(source, data, data_only=True).worksheets:
        if worksheet.sheet_state == "visible":
            yield from _Worksheet(source, data, worksheet).sheets()


@contextmanager
def _parsing(source: Source) -> Iterator[None]:
    """openpyxl meets damage with any kind of exception, and features that it lacks with warnings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except limits.LimitError:
        raise
    except Exception:
        problem = "this is not an Excel workbook, or it is damaged"
        raise source.error(problem, "Open it and save it again as .xlsx or CSV.") from None


def _open(source: Source, data: bytes, *, data_only: bool) -> Any:
    with _parsing(source):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_size(sum(member.file_size for member in archive.infolist()), source.size)
        reader = _Reader(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
        reader.read()
        return reader.wb


class _Worksheet:
    def __init__(self, source: Source, data: bytes, worksheet: Any) -> None:
        self._source, self._values = source, worksheet
        self._formulas = None
        self._merged_down: dict[int, list[tuple[int, int]]] = {}
        with _parsing(source):
            has_formulas = self._scan()
        if has_formulas:
            self._formulas = _open(source, data, data_only=False)[worksheet.title]

    def _scan(self) -> bool:
        """Find the merged cells, and whether there are formulas. Reading by row shows neither."""
        has_formulas, tail = False, b""
        with self._values._get_source() as xml:
            while chunk := xml.read(CHUNK):
                text, tail = tail + chunk, chunk[-50:]
                has_formulas = has_formulas or bool(_FORMULA.search(text))
                for area in _MERGED.findall(text):
                    column, first, _, last = (each or 0 for each in range_boundaries(area.decode()))
                    self._merged_down.setdefault(first, []).append((column - 1, last))
        return has_formulas

    def sheets(self) -> Iterator[Sheet]:
        top = list(islice(self._rows(), ROWS_SEARCHED))
        at = find_header([row for _, row in top])
        if at is not None:
            number, titles = top[at]
            width = max(len(row) for _, row in top[at:])
            header = column_names(self._source, titles + [""] * (width - len(titles)), f"row {number}")
            yield Sheet(
                self._source, lambda: self._slices(number, titles, header), self._values.title, header
            )

    def _slices(self, top: int, titles: list[str], header: list[str]) -> Iterator[Slice]:
        rows = ((number, row) for number, row in self._rows() if number > top and row != titles)
        blanks = [""] * len(header)
        while batch := list(islice(rows, SLICE_ROWS)):
            cells = [(row + blanks)[: len(header)] for _, row in batch]
            yield CellSlice(cells, [f"row {number}" for number, _ in batch], header)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not blank, without the blank cells at their end."""
        rows = enumerate(zip(_cells(self._values), _cells(self._formulas), strict=False), 1)
        merged: dict[int, tuple[int, str]] = {}
        for _ in range(0, _MOST_ROWS, 64):
            with _parsing(self._source):
                batch = [(number, self._texts(*cells)) for number, cells in islice(rows, 64)]
            if not batch:
                return
            self._source.advance(self._source.size)
            for number, row in batch:
                for column, last in self._merged_down.get(number, ()):
                    merged[column] = last, "".join(row[column : column + 1])
                if "".join(row).strip():
                    yield (
                        number,
                        _filled(row, {at: text for at, (last, text) in merged.items() if number <= last}),
                    )

    def _texts(self, values: Any, formulas: Any) -> list[str]:
        row = [_shown(cell) for cell in values]
        for index, (formula, cell) in enumerate(zip(formulas, values, strict=False)):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                row[index] = str(getattr(formula.value, "text", formula.value))
                self._source.warn("some formulas have no saved result, so they are read as their own text.")
        limits.check_text(max(map(len, row), default=0))
        return row


def _cells(worksheet: Any) -> Iterator[Any]:
    if worksheet is None:
        return repeat(())
    # Some writers state a size smaller than the sheet's.
    worksheet.reset_dimensions()
    rows: Iterator[Any] = iter(worksheet.iter_rows())
    return rows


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
    """Zero padding, fixed decimals, thousands and percent are kept. Digits that the format hides are too."""
    plain = _PLAIN_FORMAT.fullmatch(pattern.split(";")[0])
    if not plain or not number.is_finite():
        return f"{number:f}"
    thousands, zeros, decimals, percent = plain.groups("")
    number = number.scaleb(2) if percent else number
    whole, _, fraction = f"{number.copy_abs():{',' if thousands else ''}f}".partition(".")
    fraction = fraction.ljust(len(decimals), "0")
    return f"{'-' if number < 0 else ''}{whole.zfill(len(zeros))}{'.' if fraction else ''}{fraction}{percent}"
