import csv
import gc
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from stemreview.errors import StemreviewError
from stemreview.export import xlsx
from tests.cli.running import run_json
from tests.export.reviews import exported, judge, judged, of_pairs


def sheet_of(review, **options):
    return openpyxl.load_workbook(exported(review, "xlsx", **options)).active


def letter_of(sheet, name):
    return next(cell.column_letter for cell in sheet[1] if cell.value == name)


def predictions(sheet):
    return [cell.value for cell in sheet[letter_of(sheet, "prediction")][1:]]


def test_the_cells_are_those_of_the_golden_csv_without_its_apostrophe():
    with (Path(__file__).parent / "golden/out.csv").open(encoding="utf-8-sig", newline="") as stream:
        wanted = [[cell.removeprefix("'") or None for cell in row] for row in csv.reader(stream)]
    assert [list(row) for row in sheet_of(judged()).values] == wanted


def test_every_cell_is_text():
    texts = ["=3+4", "0042", "3-4", "TRUE", "#N/A", "1e5", "  spaced  "]
    sheet = sheet_of(of_pairs(*(("x", text) for text in texts)))
    cells = [cell for row in sheet for cell in row]
    assert predictions(sheet) == texts
    assert {cell.number_format for cell in cells} == {"@"}
    assert {cell.data_type for cell in cells if cell.value is not None} == {"s"}


def test_the_sheet_is_ready_to_edit():
    sheet = sheet_of(judged())
    [dropdown] = sheet.data_validations.dataValidation
    assert sheet.freeze_panes == "A2"
    verdict, prediction, item = (letter_of(sheet, name) for name in ("verdict", "prediction", "item"))
    assert (f"{verdict}13" in dropdown, f"{verdict}1" in dropdown) == (True, False)
    assert dropdown.formula1 == '"acceptable,unacceptable,unsure,bad_reference"'
    assert sheet.column_dimensions[prediction].width > 3 * sheet.column_dimensions[item].width


def test_controls_and_text_that_looks_escaped_are_escaped():
    with zipfile.ZipFile(exported(of_pairs(("x", "a\r\nb\0\x1b_x000D_\ud800<")), "xlsx")) as book:
        xml = book.read("xl/worksheets/sheet1.xml").decode()
    assert ">a_x000D_\nb_x0000__x001B__x005F_x000D__xD800_&lt;<" in xml


def test_a_cell_too_long_is_cut_with_a_warning():
    warnings = []
    sheet = sheet_of(
        of_pairs(("x", "a" * 32_767), ("x", "b" * 32_768), ("x", "c" + "😀" * 20_000)), warn=warnings.append
    )
    assert predictions(sheet) == [
        "a" * 32_767,
        "b" * 32_766 + "…",
        "c" + "😀" * 16_382 + "…",
    ]
    [warning] = warnings
    assert f"holds: {sum(str(cell.value).endswith('…') for row in sheet for cell in row)}, " in warning
    assert f"the first at {letter_of(sheet, 'prediction')}3" in warning


def test_a_cell_that_only_its_escapes_make_too_long_is_kept_whole():
    warnings = []
    sheet = sheet_of(of_pairs(("x", "=a\r\n" * 8_000)), warn=warnings.append)
    assert predictions(sheet) == ["=a_x000D_\n" * 8_000]
    assert warnings == []


def test_awkward_text_joins_again_on_import():
    texts = ["=1+1", "0042", " a ", "a\r\nb\0\x1b\ud800<&", "_x000D_", "a\r\n" * 8_000, "b" * 40_000, None]
    review = of_pairs(*(("x", text) for text in texts))
    for item in range(1, len(texts) + 1):
        judge(review, 0, item, "acceptable")
    path = exported(review, "xlsx", warn=lambda message: None)
    report = run_json("import", path, "data", "--annotations", "empty", "--reviewer", "first")
    assert (report["changes"], report["skipped"]) == ({"acceptable": len(texts)}, [])


def test_a_cancelled_export_leaves_the_older_file_and_prints_nothing(monkeypatch):
    def cancel():
        raise KeyboardInterrupt

    unraisable = []
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    Path("out.xlsx").write_text("older")
    with pytest.raises(KeyboardInterrupt):
        exported(judged(), "xlsx", tick=cancel)
    gc.collect()
    assert (Path("out.xlsx").read_text(), unraisable) == ("older", [])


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
