"""CSV, TSV and their relatives, as programs and spreadsheets really write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from stemreview.readers import limits
from stemreview.readers.header import ROWS_SEARCHED, column_names, find_header, usual_names
from stemreview.readers.sheet import SLICE_ROWS, CellSlice, Sheet, Slice
from stemreview.readers.source import Source

_DELIMITERS = ",\t;|"
_HINT = re.compile(r'"?sep=([^\w\s"]|\t)"?[\r\n]')
_STRAY_QUOTE = re.compile(r'(?:^|\t)"(?!(?:[^"\t\n]|"")*+"(?:\t|\r?$))', re.MULTILINE)
_LONGEST_CUT_ROW = 50
_QUOTING_RULE = (
    'Put a cell that holds a delimiter, a quote or a line break in quotes, and double its own (").'
)


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True
    padded: bool = False

    def reader(self, lines: Iterator[str], *, strict: bool) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARS))
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )


@dataclass(frozen=True)
class _Start:
    """The header as one dialect sees it, the line on which it ends, and how well the rows below it fit."""

    dialect: _Dialect
    header: list[str]
    line: int
    fit: float


def has_results_header(source: Source) -> bool:
    """Whether text of unknown kind is a table whose header has several of the usual names."""
    start = _best_start(source)
    is_markdown = start is not None and start.dialect.delimiter == "|" and not start.header[0]
    return start is not None and not is_markdown and usual_names(start.header) > 1 and start.fit > 0.5


def delimited_sheets(source: Source, asked: Sequence[str]) -> Iterator[Sheet]:
    """Asking for `column 1` or the like, where the first line has other text, says that it is no header."""
    start = _best_start(source)
    if start is None:
        raise source.error("there are no records", "Check that the run wrote its results.")
    if len(start.header) > 1 and all(cell.startswith(" ") for cell in start.header[1:]):
        start = _start(source, replace(start.dialect, padded=True)) or start
    numbered = [f"column {number}" for number in range(1, len(start.header) + 1)]
    cells = zip(numbered, start.header, strict=True)
    by_number = any(name in asked and cell.strip() not in ("", name) for name, cell in cells)
    if by_number and not usual_names(start.header):
        start = replace(start, header=numbered, line=0)
    if start.dialect.delimiter == "\t" and _quotes_are_text(source, start):
        start = replace(start, dialect=replace(start.dialect, quoted=False))
    header = column_names(source, start.header, f"line {start.line}")
    yield Sheet(source, lambda: _Rows(source, start, header).slices(), header=header)


def _best_start(source: Source) -> _Start | None:
    hint = _HINT.match(source.head)
    delimiters = hint[1] if hint else "\t" + _DELIMITERS if source.suffix == ".tsv" else _DELIMITERS
    starts = filter(None, (_start(source, _Dialect(each)) for each in dict.fromkeys(delimiters)))
    return max(starts, key=lambda s: (len(s.header) > 1, usual_names(s.header), s.fit), default=None)


def _start(source: Source, dialect: _Dialect) -> _Start | None:
    reader = dialect.reader(io.StringIO(source.head, newline=""), strict=False)
    rows: list[list[str]] = []
    lines = []
    with suppress(csv.Error):
        for row in islice(filter(any, reader), ROWS_SEARCHED):
            if rows or not _HINT.match(dialect.delimiter.join(row) + "\n"):
                rows.append(row)
                lines.append(reader.line_num)
    at = find_header(rows)
    if at is None:
        return None
    widths = Counter(map(len, rows[at:]))
    return _Start(dialect, rows[at], lines[at], widths[len(rows[at])] / len(rows))


def _quotes_are_text(source: Source, start: _Start) -> bool:
    """Much TSV is written with no quoting: every line is a full row, and some quote encloses no cell."""
    if not any('"' in text and _STRAY_QUOTE.search(text) for text in source.paragraphs("\r\n")):
        return False
    tabs = [line.count("\t") for line in islice(_lines(source), start.line, None) if line.strip()]
    return set(tabs[:-1] or tabs) == {len(start.header) - 1} and tabs[-1] < len(start.header)


def _lines(source: Source) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(text, newline="") for text in source.paragraphs("\r\n"))


class _Rows:
    """One pass over the rows below the header."""

    def __init__(self, source: Source, start: _Start, header: list[str]) -> None:
        self._source, self._start, self._header = source, start, header
        self._ends_in_newline = True
        self._short: list[int] = []
        self._long: list[int] = []
        self._notes: list[int] = []

    def slices(self) -> Iterator[Slice]:
        rows = self._rows()
        while batch := list(islice(rows, SLICE_ROWS)):
            if not self._long:
                lines, cells = zip(*batch, strict=True)
                yield CellSlice(cells, map("line {}".format, lines), self._header)
        self._report()

    def _paragraphs(self) -> Iterator[io.StringIO]:
        for text in self._source.paragraphs("\r\n"):
            self._ends_in_newline = text.endswith(("\n", "\r"))
            yield io.StringIO(text, newline="")

    def _rows(self) -> Iterator[tuple[int, list[str] | list[str | None]]]:
        top, width, titles = self._start.line, len(self._header), self._start.header
        lines = islice(chain.from_iterable(self._paragraphs()), top, None)
        reader = self._start.dialect.reader(lines, strict=True)
        line = top + 1
        try:
            for row in reader:
                if len(row) == width and self._ends_in_newline and row[0].strip() and row[-1] != titles[-1]:
                    yield line, row
                elif mended := self._mend(row, line):
                    yield line, mended
                line = top + reader.line_num + 1
        except csv.Error as error:
            self._broken_quote(str(error), line, top + reader.line_num)

    def _mend(self, row: list[str], line: int) -> list[str | None] | None:
        """A row that may be blank, a repeated header, cut off or of the wrong width. None leaves it out."""
        width = len(self._header)
        if not "".join(row).strip() or [cell.lstrip("\ufeff") for cell in row] == self._start.header:
            return None
        if not self._ends_in_newline and (len(row) < width or self._source.ends_inside_character):
            self._source.warn("the last row is cut off and was left out.", f"line {line}")
            return None
        if "".join(row[width:]).strip():
            self._long.append(line)
            return None
        if len(row) == 1 and width > 2:
            self._notes.append(line)
            return None
        if len(row) < width and not all(name.startswith("column ") for name in self._header[len(row) :]):
            self._short.append(line)
        return [*row[:width], *[None] * (width - len(row))]

    def _broken_quote(self, fault: str, first: int, last: int) -> None:
        if "field limit" in fault:
            problem = f"a cell is longer than the limit of {limits.MAX_TEXT_CHARS:,} characters"
            raise self._source.error(problem, "Look for a quote that is never closed.", f"line {first}")
        if "end of data" not in fault:
            raise self._source.error("text follows a closing quote", _QUOTING_RULE, f"line {first}")
        if self._ends_in_newline or last - first > _LONGEST_CUT_ROW or first == self._start.line + 1:
            raise self._source.error("a quote is never closed", _QUOTING_RULE, f"line {first}")
        place = f"line {first}" if first == last else f"lines {first} to {last}"
        self._source.warn("the last row is cut off inside a quoted cell and was left out.", place)

    def _report(self) -> None:
        width = len(self._header)
        if self._long:
            short = sorted(self._short + self._notes)
            also = f", and too few on {_listed(short)}" if short else ""
            problem = f"there are more cells than the header's {width}{also}"
            raise self._source.error(problem, _QUOTING_RULE, _listed(self._long))
        if self._short:
            message = f"fewer cells than the header's {width}; the rest count as missing."
            self._source.warn(message, _listed(self._short))
        if self._notes:
            self._source.warn(f"one cell where the header has {width}; left out.", _listed(self._notes))


def _listed(lines: list[int]) -> str:
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return ", ".join(f"line {line}" for line in lines[:5]) + more
