"""A workbook in which every cell is text, so that it can be edited and imported again.

openpyxl makes the workbook with its header. The rows are streamed into that sheet as XML, because openpyxl
builds an object for each cell and takes many minutes over a million rows.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from stemreview.diff import ELLIPSIS
from stemreview.errors import StemreviewError
from stemreview.export.cells import cells
from stemreview.export.job import Job
from stemreview.export.rows import COLUMNS, batches
from stemreview.store import Verdict

MOST_ROWS = 1_048_575
"""A sheet's limit, less the header."""

_LONGEST_CELL = 32_767
# A larger member needs ZIP64, which some spreadsheets take for damage.
_LARGEST_SHEET = 2_000_000_000
_REMEDY = "Narrow the export with --only or --field, or use --format csv."

_SHEET = "xl/worksheets/sheet1.xml"
_ROWS_END = b"</sheetData>"
_LETTERS = [chr(ord("A") + number) for number in range(len(COLUMNS))]
_WIDTHS = {
    "contestant": 18, "references": 48, "prediction": 48, "cause": 13, "risk": 16, "verdict": 15, "label": 16,
    "label_source": 15, "note": 28, "reviewers": 14, "stages": 24, "context": 48, "key": 34,
}  # fmt: skip
_NARROW = 10

# What XML cannot hold, or would change, is written `_xHHHH_`. So is the first mark of text that looks so.
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4})")


def write(job: Job, stream: BinaryIO) -> int:
    _refuse_too_many(job)
    template, styles = _empty_workbook()
    sheet = _Rows(job, styles)
    with template, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in template.namelist():
            with book.open(name, "w") as member:
                before, end, after = template.read(name).partition(_ROWS_END)
                member.write(before)
                if name == _SHEET:
                    member.writelines(sheet)
                member.write(end + after)
    if sheet.cut:
        job.warn(
            f"Cells cut to the {_LONGEST_CELL:,} characters that a spreadsheet holds: {len(sheet.cut):,}, "
            f"the first at {sheet.cut[0]}. JSONL and CSV keep the whole text."
        )
    return sheet.count


def _refuse_too_many(job: Job) -> None:
    results = job.review.results
    contestants = enumerate(results.dataset.contestants)
    at_most = sum(len(each.items) * len(results.fields_of(number)) for number, each in contestants)
    if at_most > MOST_ROWS and (count := sum(map(len, job.blocks()))) > MOST_ROWS:
        raise StemreviewError(f"A sheet holds {MOST_ROWS:,} rows, and this export has {count:,}. {_REMEDY}")


def _empty_workbook() -> tuple[zipfile.ZipFile, list[int]]:
    """A workbook with only the header, and the number of each column's style."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    book.properties.creator = "stemreview"
    sheet = book.create_sheet("rows")
    header = []
    for letter, name in zip(_LETTERS, COLUMNS, strict=True):
        column, cell = sheet.column_dimensions[letter], WriteOnlyCell(sheet, name)
        column.width = _WIDTHS.get(name, _NARROW)
        column.number_format = cell.number_format = "@"
        column.alignment = Alignment(vertical="top", wrap_text=name in ("references", "prediction", "note"))
        cell.font = Font(name="Calibri", size=11, bold=True)
        cell.fill = PatternFill("solid", fgColor="FFE699" if name in ("verdict", "note") else "E7E6E6")
        header.append(cell)
    sheet.freeze_panes = "A2"
    verdicts = DataValidation(type="list", formula1=f'"{",".join(Verdict)}"', allow_blank=True)
    verdicts.add("{0}2:{0}{1}".format(_LETTERS[COLUMNS.index("verdict")], MOST_ROWS + 1))
    sheet.data_validations.append(verdicts)
    sheet.append(header)
    styles = [sheet.column_dimensions[letter].style_id for letter in _LETTERS]
    saved = io.BytesIO()
    book.save(saved)
    return zipfile.ZipFile(saved), styles


class _Rows:
    """The XML of the rows. `cut` names the cells that were too long."""

    def __init__(self, job: Job, styles: list[int]) -> None:
        self._job = job
        self._columns = [
            (f'<c r="{letter}', f'" s="{style}"') for letter, style in zip(_LETTERS, styles, strict=True)
        ]
        self.count = 0
        self.cut: list[str] = []

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for rows in batches(self._job):
            xml = "".join([self._row(cells(row)) for row in rows]).encode()
            if (size := size + len(xml)) > _LARGEST_SHEET:
                raise StemreviewError(f"This export is over 2 GB of text, too much for a sheet. {_REMEDY}")
            yield xml

    def _row(self, texts: list[str]) -> str:
        self.count += 1
        number = self.count + 1
        whole = "".join(texts)
        if 2 * len(whole) > _LONGEST_CELL:
            texts = [self._held(text, f"{at}{number}") for text, at in zip(texts, _LETTERS, strict=True)]
        if "&" in whole or "<" in whole or ">" in whole or "_x" in whole or _NOT_XML.search(whole):
            texts = list(map(_escaped, texts))
        xml = [
            f'{start}{number}{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
            if text
            else f"{start}{number}{style}/>"
            for (start, style), text in zip(self._columns, texts, strict=True)
        ]
        return f'<row r="{number}">{"".join(xml)}</row>'

    def _held(self, text: str, cell: str) -> str:
        """A spreadsheet counts UTF-16 units, so a character beyond the first plane takes two."""
        units = text.encode("utf-16-le", "surrogatepass")
        if len(units) <= 2 * _LONGEST_CELL:
            return text
        self.cut.append(cell)
        return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + ELLIPSIS


def _escaped(text: str) -> str:
    text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", _LOOKS_ESCAPED.sub("_x005F_", text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
