"""Headers that repeat, span two rows or resemble data, and workbooks of several sheets."""

import csv
import io
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.readers.support import names, outcomes, read, refusal, rows, write
from tests.support import FILES

TABLES = FILES / "tables"


def workbook(sheets, hidden=(), merged=()):
    book = Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in csv.reader(io.StringIO(text)):
            sheet.append([cell or None for cell in row])
        for area in merged:
            sheet.merge_cells(area)
    book.save("r.xlsx")
    return Path("r.xlsx")


@pytest.fixture(params=["csv", "xlsx"])
def table(request):
    return lambda text: write("r.csv", text) if request.param == "csv" else workbook({"one": text})


def scores(dataset):
    return {one.name: (sum(outcomes(one)), len(one.items)) for one in dataset.contestants}


@pytest.mark.parametrize(
    "second",
    [
        "id,prediction,reference\n2,x,b",
        "Prediction,Reference,ID\nx,b,2",
        "\ufeffprediction,id,reference\nx,2,b",
        "reference,seconds,prediction,id\nb,0.5,x,2",
        "qid,output,gold\n2,x,b",
        "id,reference,prediction\n2,b,x",
    ],
)
def test_a_second_header_gives_the_order_of_its_rows(table, second):
    dataset = read(table(f"id,reference,prediction\n1,a,a\n{second}\nid,reference,prediction\n3,c,c\n"))
    assert (rows(dataset), dataset.warnings) == ([("1", "a", "a"), ("2", "b", "x"), ("3", "c", "c")], ())


def test_a_second_header_far_down_may_lack_a_column(table):
    text = "id,topic,gold,output\n" + "".join(f"{n},t,a,a\n" for n in range(400)) + "output,gold,id\nx,b,q\n"
    assert rows(read(table(text)))[399:] == [("399", "a", "a"), ("q", "b", "x")]


def test_a_second_header_with_another_model_is_named(table):
    first = "id,reference,pred_a\n1,a,a\n"
    assert " 3: this second header has no column 'pred_a'" in refusal(
        table(f"{first}id,reference,pred_b\n2,b,b\n")
    )
    [warning] = read(table(f"{first}id,reference,pred_a,pred_b\n2,b,b,b\n")).warnings
    assert "no column 'pred_b', so it is left out" in warning


def test_data_that_holds_usual_names_is_data(table):
    text = "id,reference,prediction\n1,prediction,reference\n2,answer,output\n3,id,id\n"
    assert [row[0] for row in rows(read(table(text)))] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "text",
    [
        ",reference,reference,prediction,prediction\nmodel,bad,good,bad,good\nid,,,,\n1,a,a,x,a\n2,b,b,x,b",
        ",reference,,prediction,\nsystem,bad,good,bad,good\n1,a,a,x,a\n2,b,b,x,b",
        "reference,reference,prediction,prediction\nbad,good,bad,good\na,a,x,a\nb,b,x,b",
        "model,bad,bad,good,good\n,reference,prediction,reference,prediction\nid,,,,\n1,a,x,a,a\n2,b,x,b,b",
        "Results,,,\nid,reference,prediction,prediction\n  \n,,bad,good\n1,a,x,a\n2,b,x,b",
        "id,reference,prediction,\nid,reference,bad,good\n1,a,x,a\n2,b,x,b",
        ",,prediction,prediction\nmodel,,bad,good\nid,reference,,\n1,a,x,a\n2,b,x,b",
        ",id,reference,prediction,prediction\nmodel,,,bad,good\n0,1,a,x,a\n1,2,b,x,b",
        ",,prediction,\nid,reference,bad,good\n1,a,x,a\n2,b,x,b",
        ",,bad,,good,\nid,reference,output,seconds,output,seconds\n1,a,x,3,a,3\n2,b,x,3,b,3",
    ],
)
def test_two_header_rows_give_a_contestant_for_each_model(table, text):
    dataset = read(table(text + "\n"))
    assert (scores(dataset), dataset.warnings) == ({"r:bad": (0, 2), "r:good": (2, 2)}, ())


def test_a_pivot_of_one_model_or_with_gaps(table):
    assert rows(read(table(",reference,prediction\nmodel,m,m\nid,,\nq,a,b\n"))) == [("q", "a", "b")]
    text = ",gold,gold,output,output\nmodel,m,n,m,n\nid,,,,\n1,a,a,a,\n2,b,b,b,b\n3,c,,c,\n"
    assert scores(read(table(text))) == {"r:m": (3, 3), "r:n": (1, 2)}


def test_flags_name_the_levels_of_a_pivot(table):
    path = table("no,said,heard,heard\n,,m,n\n1,a,a,x\n2,b,b,x\n")
    assert scores(read(path, reference_key="said", prediction_keys=("heard",))) == {
        "r:m": (2, 2),
        "r:n": (0, 2),
    }


def test_a_repeated_name_above_data_is_no_pivot(table):
    assert "two columns are named" in refusal(table("id,reference,prediction,prediction\n1,a,a,b\n"))


def test_a_merged_title_that_is_not_understood_is_named():
    path = workbook({"one": "id,reference,prediction,\n1,a,a,b\n"}, merged=["C1:D1"])
    assert "'prediction' is merged across" in read(path).warnings[0]


@pytest.mark.parametrize("title", ["", "Run,7\n", "prediction column,heard\n"])
def test_flags_decide_which_row_is_the_header(table, title):
    path = table(f"{title}said,heard\nhello,hello\nanswer,output\nheard,said it\n")
    found = rows(read(path, reference_key="said", prediction_keys=("heard",)))
    assert [row[1:] for row in found] == [("hello", "hello"), ("answer", "output"), ("heard", "said it")]


@pytest.mark.parametrize("text", ["answer,answers\nhello,hello\n", "hello,hello\nanswer,output\n"])
def test_numbered_columns_mean_that_there_is_no_header(table, text):
    found = rows(read(table(text), reference_key="column 1", prediction_keys=("column 2",)))
    assert "".join(f"{reference},{prediction}\n" for _, reference, prediction in found) == text


def test_flags_find_the_header_of_a_reference_file(table):
    gold = table("utt,said\nu1,hello\nquestion,answer\n")
    dataset = read(write("out.json", {"u1": "hello"}), references=gold, id_key="utt", reference_key="said")
    assert rows(dataset) == [("u1", "hello", "hello"), ("question", "answer", None)]


def test_a_header_below_rows_that_could_be_data_is_stated(table):
    [note, *_] = read(table("said,heard\na,a\nanswer,output\nb,b\n")).notes
    assert "its header is the row answer, output" in note


RESULTS = "id,reference,prediction\n1,a,a\n"


def test_no_sheet_of_results_is_dropped_in_silence():
    sheets = {"one": RESULTS, "old": RESULTS, "two": "id,reference,small,large\n1,a,x,y\n"}
    dataset = read(workbook(sheets, hidden=["old"]))
    assert (names(dataset), len(dataset.warnings)) == (["r"], 2)
    assert "hidden sheets look like results: 'old'" in dataset.warnings[0]
    assert "'two' was left out" in dataset.warnings[1]
    assert "Unhide" in refusal(workbook({"cover": "Results\n", "old": RESULTS}, hidden=["old"]))


@pytest.mark.parametrize("top", [",reference,,prediction,", ",reference,reference,prediction,prediction"])
def test_three_header_rows_are_refused(top):
    text = f"{top}\nmodel,m,,m,\nshots,zero,few,zero,few\nid,,,,\n1,a,a,a,b\n"
    for path in (workbook({"one": text}), write("r.csv", text)):
        assert "its header has three rows or more" in refusal(path)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("said,heard,n\nanswer,output,label", {"reference_key": "said", "prediction_keys": ("heard",)}),
        ("question,answer,prediction\nquery,gold,output", {"reference_key": "answer"}),
        ("gold,pred_a,pred_b\nlabel,labels,answer", {}),
    ],
)
def test_a_row_of_usual_names_is_data_against_a_flag_or_with_no_prediction(text, options):
    dataset = read(write("r.csv", f"{text}\nx,y,z\n"), **options)
    assert len(dataset.contestants[0].items) == 2


def test_a_sheet_with_other_names_for_both_sides_is_named():
    (warning,) = read(workbook({"one": RESULTS, "two": "id,wanted,guess\n1,a,x\n"})).warnings
    assert "'two' was left out" in warning
    assert "If 'guess' is" in warning


def test_sheets_that_are_not_results_give_no_warning():
    items = "id,question,reference\n1,q,a\n"
    sheets = {
        "one": RESULTS,
        "totals": "model,accuracy\nm,1\n",
        "items": items,
        "key": items,
        "topics": "id,reference,topic\n1,a,rivers\n",
        "lists": "yes\nno\n",
    }
    assert read(workbook(sheets, hidden=["key", "lists"])).warnings == ()


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("concatenated.csv", {}, {"concatenated": (2, 3)}),
        ("pivot.xlsx", {}, {"pivot:bad": (0, 4), "pivot:good": (4, 4)}),
        ("second_sheet.xlsx", {}, {"second_sheet:Sheet": (1, 1), "second_sheet:m2": (0, 1)}),
        (
            "header_words.csv",
            {"reference_key": "truth_word", "prediction_keys": ("asr_word",)},
            {"header_words": (1, 2)},
        ),
        ("pandas_columns_str_index.json", {}, {"pandas_columns_str_index": (2, 4)}),
        ("blank_both.csv", {}, {"blank_both": (1, 4)}),
    ],
)
def test_files_as_people_save_them(name, options, expected):
    assert scores(read(TABLES / name, **options)) == expected
