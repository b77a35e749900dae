import csv
import zipfile
from pathlib import Path

import openpyxl
import pytest

from stemreview.errors import StemreviewError
from stemreview.export import xlsx
from tests.export.reviews import exported, judged, of_pairs


def sheet_of(review, **options):
    return openpyxl.load_workbook(exported(review, "xlsx", **options)).active


def test_the_cells_are_those_of_the_golden_csv_without_its_apostrophe():
    with (Path(__file__).parent / "golden/out.csv").open(encoding="utf-8-sig", newline="") as stream:
        wanted = [[cell.removeprefix("'") or None for cell in row] for row in csv.reader(stream)]
    assert [list(row) for row in sheet_of(judged()).values] == wanted


def test_every_cell_is_text():
    texts = ["=3+4", "0042", "3-4", "TRUE", "#N/A", "1e5", "  spaced  "]
    sheet = sheet_of(of_pairs(*(("x", text) for text in texts)))
    cells = [cell for row in sheet for cell in row]
    assert [cell.value for cell in sheet["E"][1:]] == texts
    assert {cell.number_format for cell in cells} == {"@"}
    assert {cell.data_type for cell in cells if cell.value is not None} == {"s"}


def test_the_sheet_is_ready_to_edit():
    sheet = sheet_of(judged())
    [dropdown] = sheet.data_validations.dataValidation
    assert sheet.freeze_panes == "A2"
    assert (sheet["I1"].value, "I13" in dropdown, "I1" in dropdown) == ("verdict", True, False)
    assert dropdown.formula1 == '"acceptable,unacceptable,unsure,bad_reference"'
    assert sheet.column_dimensions["E"].width > 3 * sheet.column_dimensions["B"].width


def test_controls_and_text_that_looks_escaped_are_escaped():
    with zipfile.ZipFile(exported(of_pairs(("x", "a\r\nb\0\x1b_x000D_\ud800<")), "xlsx")) as book:
        xml = book.read("xl/worksheets/sheet1.xml").decode()
    assert ">a_x000D_\nb_x0000__x001B__x005F_x000D__xD800_&lt;<" in xml


def test_a_cell_too_long_is_cut_with_a_warning():
    told = []
    sheet = sheet_of(
        of_pairs(("x", "a" * 32_767), ("x", "b" * 32_768), ("x", "c" + "😀" * 20_000)), warn=told.append
    )
    assert [cell.value for cell in sheet["E"][1:]] == [
        "a" * 32_767,
        "b" * 32_766 + "…",
        "c" + "😀" * 16_382 + "…",
    ]
    [warning] = told
    assert "2, the first at E3" in warning


def test_too_many_rows_are_refused_unless_a_filter_leaves_few_enough(monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 7)
    review = judged()
    with pytest.raises(StemreviewError, match=r"holds 7 rows.*has 12.*--only.*--format csv"):
        exported(review, "xlsx")
    assert not Path("out.xlsx").exists()
    assert sheet_of(review, only="fails").max_row == 1 + 7


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(xlsx, "_LARGEST_SHEET", 1000)
    with pytest.raises(StemreviewError, match="too much for a sheet"):
        exported(judged(), "xlsx")
    assert not Path("out.xlsx").exists()
