"""CSV that a spreadsheet opens as UTF-8, and in which it runs nothing."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from stemreview.export.job import Job
from stemreview.export.rows import batches, cells, columns

_STARTS = frozenset("'=+-@\t\r")
# Apostrophes before a formula get one more, so that taking one away again is never ambiguous.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write(job: Job, stream: BinaryIO) -> int:
    stream.write(codecs.BOM_UTF8 + _lines([columns(job)]))
    count = 0
    for rows in batches(job):
        stream.write(_lines(_defused(cells(row)) for row in rows))
        count += len(rows)
    return count


def _defused(row: list[str]) -> list[str]:
    return ["'" + cell if cell[:1] in _STARTS and _FORMULA.match(cell) else cell for cell in row]


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="backslashreplace")
