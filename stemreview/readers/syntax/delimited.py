"""CSV, TSV and their relatives, as programs and spreadsheets really write them."""

import importlib.util
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from stemreview.figures import listed
from stemreview.readers import limits
from stemreview.readers.syntax.header import (
    ROWS_SEARCHED,
    count_asked,
    count_usual_names,
    find_header,
    read_header,
)
from stemreview.readers.syntax.raw_table import BATCH_ROWS, Batch, CellBatch, RawTable
from stemreview.readers.syntax.sections import Sections, cell_table
from stemreview.readers.syntax.source import Source

_DELIMITERS = ",\t;|"
_HINT = re.compile(r'"?sep=([^\w\s"]|\t)"?[\r\n]')
_STRAY_QUOTE = re.compile(r'(?:^|\t)"(?!(?:[^"\t\n]|"")*+"(?:\t|\r?$))', re.MULTILINE)
_ANY_NEWLINE = ""
_LONGEST_CUT_ROW = 50
_QUOTING_RULE = (
    'Put a cell that holds a delimiter, a quote or a line break in quotes, and double its own (").'
)


def _private_csv() -> Any:
    """A second instance of the module behind `csv`, since `csv.field_size_limit` is shared by the process."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.MAX_TEXT_CHARS)
    return module


_csv = _private_csv()

_Dialect: TypeAlias = dict[str, Any]
"""The formatting parameters of `csv.reader`."""


@dataclass(frozen=True)
class _Start:
    """The first rows as one dialect sees them, and the line on which each ends.

    `at` is the index of the header, and `fit` says how well the rows below fit it.
    """

    dialect: _Dialect
    rows: list[list[str]]
    lines: list[int]
    at: int
    fit: float

    @property
    def cells(self) -> list[str]:
        return self.rows[self.at]


def has_results_header(source: Source) -> bool:
    """Whether text of unknown kind is a table whose header has several usual names, or the user's."""
    start = _best_header(source)
    is_markdown = start is not None and start.dialect["delimiter"] == "|" and not start.cells[0]
    if start is None or is_markdown or start.fit <= 0.5:
        return False
    return count_usual_names(start.cells) > 1 or count_asked(start.cells, source.asked) > 1


def delimited_table(source: Source) -> RawTable:
    start = _best_header(source)
    if start is None:
        raise source.empty_error()
    if len(start.cells) > 1 and all(cell.startswith(" ") for cell in start.cells[1:]):
        start = _header_under(source, start.dialect | {"skipinitialspace": True}) or start
    header, dialect = read_header(source, start.rows, start.at), start.dialect
    top = start.lines[header.rows[-1]] if header.rows else 0
    if dialect["delimiter"] == "\t" and _quotes_are_text(source, top, len(start.cells)):
        dialect = dialect | {"quoting": _csv.QUOTE_NONE}

    def batches(sections: Sections, columns: list[str]) -> Iterator[Batch]:
        return _Rows(source, dialect, top, sections, columns).batches()

    return cell_table(source, header, start.rows, f"line {top}", batches)


def _best_header(source: Source) -> _Start | None:
    hint = _HINT.match(source.head)
    delimiters = hint[1] if hint else "\t" + _DELIMITERS if source.suffix == ".tsv" else _DELIMITERS
    starts = (_header_under(source, {"delimiter": delimiter}) for delimiter in dict.fromkeys(delimiters))

    def likelihood(start: _Start) -> tuple[bool, int, int, float]:
        cells = start.cells
        return len(cells) > 1, count_asked(cells, source.asked), count_usual_names(cells), start.fit

    return max(filter(None, starts), key=likelihood, default=None)


def _header_under(source: Source, dialect: _Dialect) -> _Start | None:
    reader = _csv.reader(io.StringIO(source.head, newline=""), strict=False, **dialect)
    rows: list[list[str]] = []
    lines = []
    with suppress(_csv.Error):
        for row in islice((row for row in reader if "".join(row).strip()), ROWS_SEARCHED):
            if rows or not _HINT.match(dialect["delimiter"].join(row) + "\n"):
                rows.append(row)
                lines.append(reader.line_num)
    at = find_header(rows, source.asked)
    if at is None:
        return None
    widths = Counter(map(len, rows[at:]))
    return _Start(dialect, rows, lines, at, widths[len(rows[at])] / len(rows))


def _quotes_are_text(source: Source, top: int, width: int) -> bool:
    """Much TSV is written with no quoting: every line is a full row, and some quote encloses no cell."""
    if not any('"' in line and _STRAY_QUOTE.search(line) for line in source.lines(_ANY_NEWLINE)):
        return False
    tabs = [line.count("\t") for line in islice(source.lines(_ANY_NEWLINE), top, None) if line.strip()]
    return set(tabs[:-1] or tabs) == {width - 1} and tabs[-1] < width


class _Rows:
    """One pass over the rows below the header, which ends on the line `top`."""

    def __init__(
        self, source: Source, dialect: _Dialect, top: int, sections: Sections, header: list[str]
    ) -> None:
        self._source, self._dialect, self._top = source, dialect, top
        self._sections, self._header = sections, header
        self._line_is_ended = True
        self._short: list[int] = []
        self._long: list[int] = []
        self._single: list[int] = []

    def batches(self) -> Iterator[Batch]:
        rows = self._rows()
        while batch := list(islice(rows, BATCH_ROWS)):
            lines, cells = zip(*batch, strict=True)
            self._source.advance()
            if not self._long:
                yield CellBatch(cells, map("line {}".format, lines), self._header)
        self._report()

    def _lines(self) -> Iterator[str]:
        for line in self._source.lines(_ANY_NEWLINE):
            self._line_is_ended = line.endswith(("\n", "\r"))
            yield line

    def _rows(self) -> Iterator[tuple[int, list[str] | list[str | None]]]:
        top, sections, words = self._top, self._sections, self._sections.words
        reader = _csv.reader(islice(self._lines(), top, None), strict=True, **self._dialect)
        line = top + 1
        try:
            for row in reader:
                is_whole = len(row) == sections.width and self._line_is_ended and row[0].strip()
                if is_whole and row[0] not in words and row[-1] not in words:
                    yield line, sections.aligned(row, None) if sections.order else row
                elif self._is_data(row, line):
                    yield line, sections.aligned(row, None)
                line = top + reader.line_num + 1
        except _csv.Error as error:
            self._broken_quote(str(error), line, top + reader.line_num)

    def _is_data(self, row: list[str], line: int) -> bool:
        """Whether to keep a row that may be blank, a header, cut off or of the wrong width."""
        width = self._sections.width
        if not "".join(row).strip() or self._sections.take_header(row, f"line {line}"):
            return False
        if not self._line_is_ended and (len(row) < width or self._source.ends_inside_character):
            self._source.warn("the last row is cut off and was left out.", f"line {line}")
            return False
        if "".join(row[width:]).strip():
            self._long.append(line)
            return False
        if len(row) == 1 and width > 2:
            self._single.append(line)
            return False
        if len(row) < width and not all(name.startswith("column ") for name in self._header[len(row) :]):
            self._short.append(line)
        return True

    def _broken_quote(self, fault: str, first: int, last: int) -> None:
        if "field limit" in fault:
            problem = f"a cell is longer than the limit of {limits.MAX_TEXT_CHARS:,} characters"
            raise self._source.error(problem, "Look for a quote that is never closed.", f"line {first}")
        if "end of data" not in fault:
            raise self._source.error("text follows a closing quote", _QUOTING_RULE, f"line {first}")
        if self._line_is_ended or last - first > _LONGEST_CUT_ROW or first == self._top + 1:
            raise self._source.error("a quote is never closed", _QUOTING_RULE, f"line {first}")
        place = f"line {first}" if first == last else f"lines {first} to {last}"
        self._source.warn("the last row is cut off inside a quoted cell and was left out.", place)

    def _report(self) -> None:
        width = len(self._header)
        if self._long:
            short = sorted(self._short + self._single)
            also = f", and too few on {_line_list(short)}" if short else ""
            problem = f"there are more cells than the header's {width}{also}"
            raise self._source.error(problem, _QUOTING_RULE, _line_list(self._long))
        if self._short:
            message = f"fewer cells than the header's {width}; the rest count as missing."
            self._source.warn(message, _line_list(self._short))
        if self._single:
            self._source.warn(f"one cell where the header has {width}; left out.", _line_list(self._single))


def _line_list(lines: list[int]) -> str:
    return listed((f"line {line}" for line in lines), most=5)
