import datetime
import zipfile
from decimal import localcontext

import openpyxl
import pytest
from openpyxl.comments import Comment

from stemreview.readers import read_table
from tests.readers.support import names, read, rows

HEADER = ["id", "reference", "prediction"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    return book


def saved(book, tmp_path):
    book.save(tmp_path / "r.xlsx")
    return tmp_path / "r.xlsx"


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (42, "0000", "0042"),
        (42.0, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (1e20, "General", "100000000000000000000"),
        (4.1, "0.00", "4.10"),
        (-4.125, "0.00", "-4.125"),
        (12000, "#,##0", "12,000"),
        (0.5, "0%", "50%"),
        (0.1234, "0.00%", "12.34%"),
        (True, "General", "true"),
        (datetime.datetime(2024, 3, 5), "yyyy-mm-dd", "2024-03-05"),
        ("a_x000D_\nb_x005F_x000D__xD83D__xDE00_", "@", "a\r\nb_x000D_😀"),
        (None, "General", ""),
    ],
)
def test_a_cell_is_read_as_shown(value, pattern, shown, tmp_path):
    book = workbook(data=[HEADER, [1, "a", value]])
    book["data"]["C2"].number_format = pattern
    with localcontext(prec=2):
        assert rows(read(saved(book, tmp_path))) == [("1", "a", shown)]


def test_titles_blank_rows_merged_cells_and_other_sheets(tmp_path):
    lines = [["Results"], [], [None, *HEADER], [None, 1, "a", "x"], [], [None, 2, None, "y"]]
    book = workbook(about=[["Made on Monday"]], data=lines, empty=[])
    book["data"].merge_cells("C4:C6")
    path = saved(book, tmp_path)
    dataset = read(path)
    assert (names(dataset), rows(dataset), dataset.warnings) == (
        ["r"],
        [("1", "a", "x"), ("2", "a", "y")],
        (),
    )
    assert read_table(path).places == ["row 4", "row 6"]


def test_each_sheet_of_results_is_a_contestant(tmp_path):
    book = workbook(one=[HEADER, [1, "a", "x"]], two=[HEADER, [1, "a", "y"]])
    assert names(read(saved(book, tmp_path))) == ["r:one", "r:two"]


def test_a_formula_with_no_saved_result_is_not_read_as_blank(tmp_path):
    dataset = read(saved(workbook(data=[HEADER, [1, "a", "=1+1"]]), tmp_path))
    assert rows(dataset) == [("1", "a", "=1+1")]
    assert "formulas" in dataset.warnings[0]


def test_a_saved_result_is_read_and_a_wrong_size_is_ignored(tmp_path):
    path = saved(workbook(data=[HEADER, [1, "a", "=1+1"]]), tmp_path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            text = (
                text.replace("<v />", "<v>2</v>").replace("<v></v>", "<v>2</v>").replace("<v/>", "<v>2</v>")
            )
            archive.writestr(name, text.replace('"A1:C2"', '"A1"'))
    assert rows(read(path)) == [("1", "a", "2")]


def test_values_are_read_where_only_the_full_load_fails(tmp_path):
    book = workbook(data=[HEADER, [1, "a", "x"]])
    book["data"]["B2"].comment = Comment("Checked", "me")
    path = saved(book, tmp_path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, b"<" if "comments/" in name else data)
    dataset = read(path)
    assert rows(dataset) == [("1", "a", "x")]
    assert "only the saved values were read" in dataset.warnings[0]
