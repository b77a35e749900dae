"""A workbook in which every cell is text, so that it can be edited and imported again."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from stemreview.diff import ELLIPSIS, one_line
from stemreview.errors import StemreviewError
from stemreview.export.agreement import opinions_note
from stemreview.export.job import Job
from stemreview.export.rows import batches, cells, columns
from stemreview.store import Verdict

MOST_ROWS = 1_048_575
"""A sheet's limit, less the header."""

_LONGEST_CELL = 32_767
# A larger sheet needs ZIP64, which some spreadsheets report as a damaged file.
_LARGEST_SHEET = 2_000_000_000
_MARKUP_BYTES_PER_CELL = 80
_REMEDY = "Narrow the export with --only or --field, or use --format csv."

_WIDTHS = {
    "contestant": 18, "references": 48, "prediction": 48, "answer": 48, "cause": 13, "risk": 16,
    "verdict": 15, "label": 16, "label_source": 15, "note": 28, "reviewers": 14, "stages": 24, "context": 48,
    "key": 34, "response": 48, "opinions": 48, "corrected_references": 48,
}  # fmt: skip
_DEFAULT_WIDTH = 10
_WRAPPED = ("references", "prediction", "answer", "note", "corrected_references")
_EDITABLE = ("verdict", "note", "corrected_references")

# XLSX writes `_xHHHH_` for a character that XML cannot hold or would change, and for the underscore of any
# text that already looks like such an escape.
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(job: Job, stream: BinaryIO) -> int:
    _refuse_too_many_rows(job)
    book = Workbook(write_only=True)
    book.properties.creator = "stemreview"
    note = opinions_note(job.review.opinions, one_line) if job.review.opinions else None
    book.properties.description = note
    sheet = book.create_sheet("rows")
    try:
        count, cut = _append_rows(job, sheet, _append_header(sheet, columns(job), note))
    except BaseException:
        # A sheet that is left open prints errors when it is garbage-collected.
        with suppress(Exception):
            sheet.close()
        raise
    # Saving to memory first keeps a full disk or a closed pipe from leaving openpyxl's zip file open.
    saved = io.BytesIO()
    book.save(saved)
    job.tick()
    stream.write(saved.getbuffer())
    if cut:
        job.warn(
            f"Cells cut to the {_LONGEST_CELL:,} characters that a spreadsheet holds: {len(cut):,}, "
            f"the first at {cut[0]}. JSONL and CSV keep the whole text."
        )
    return count


def _refuse_too_many_rows(job: Job) -> None:
    results = job.review.results
    at_most = sum(
        len(contestant.items) * len(results.fields_of(number))
        for number, contestant in enumerate(results.dataset.contestants)
    )
    if at_most > MOST_ROWS and (count := sum(map(len, job.blocks()))) > MOST_ROWS:
        raise StemreviewError(f"A sheet holds {MOST_ROWS:,} rows, and this export has {count:,}. {_REMEDY}")


def _append_header(sheet: Any, names: Sequence[str], about_opinions: str | None) -> list[Cell]:
    """Lay out the sheet. Returns a styled cell for each column, to reuse, because styling a cell is slow."""
    header, body = [], []
    for number, name in enumerate(names, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        heading, cell = WriteOnlyCell(sheet), WriteOnlyCell(sheet)
        column.width = _WIDTHS.get(name, _DEFAULT_WIDTH)
        column.number_format = heading.number_format = cell.number_format = "@"
        column.alignment = cell.alignment = Alignment(vertical="top", wrap_text=name in _WRAPPED)
        heading.font = Font(name="Calibri", size=11, bold=True)
        heading.fill = PatternFill("solid", fgColor="FFE699" if name in _EDITABLE else "E7E6E6")
        if name == "opinions" and about_opinions:
            heading.comment = Comment(about_opinions, "stemreview", height=160, width=320)
        _set_text(heading, name)
        header.append(heading)
        body.append(cell)
    sheet.freeze_panes = "A2"
    dropdown = DataValidation(type="list", formula1=f'"{",".join(Verdict)}"', allow_blank=True)
    letter = get_column_letter(names.index("verdict") + 1)
    dropdown.add(f"{letter}2:{letter}{MOST_ROWS + 1}")
    sheet.data_validations.append(dropdown)
    sheet.append(header)
    return body


def _append_rows(job: Job, sheet: Any, body: list[Cell]) -> tuple[int, list[str]]:
    """Returns the number of rows, and the addresses of the cells that were cut."""
    count, size, cut = 0, 0, []
    for rows in batches(job):
        for texts in map(cells, rows):
            count += 1
            size += len("".join(texts).encode(errors="replace")) + _MARKUP_BYTES_PER_CELL * len(texts)
            if size > _LARGEST_SHEET:
                raise StemreviewError(f"This export is over 2 GB of text, too much for a sheet. {_REMEDY}")
            for number, (cell, text) in enumerate(zip(body, texts, strict=True), 1):
                if (shortened := _cut_to_fit(text)) != text:
                    cut.append(f"{get_column_letter(number)}{count + 1}")
                _set_text(cell, shortened)
            sheet.append(body)
    return count, cut


def _cut_to_fit(text: str) -> str:
    """A spreadsheet counts UTF-16 units, so a character beyond the first plane takes two."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + ELLIPSIS


def _set_text(cell: Cell, text: str) -> None:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    # openpyxl silently cuts a long string, counting each escape as 7 characters, but leaves rich text whole.
    cell.value = CellRichText(escaped) if len(escaped) > _LONGEST_CELL else escaped or None
    if text:
        # Otherwise openpyxl takes `=1+1` for a formula and `#N/A` for an error.
        cell.data_type = "s"
