"""`--opinion` with one of our own exports, to which a judge's column may have been added."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from stemreview.export import ExportedRow
from stemreview.importers.join_columns import EXPORT_COLUMNS
from tests.cli.running import exported, mark, run, write_csv
from tests.cli.sheets import FORMATS, edit, setting
from tests.support import write_records

pytestmark = [pytest.mark.medium, pytest.mark.usefixtures("data")]
formats = pytest.mark.parametrize("suffix", FORMATS)


@pytest.fixture
def data():
    rows = [{"id": n, "reference": "1", "prediction": text, "level": n} for n, text in enumerate("1023", 1)]
    mark(write_records(Path("one.jsonl"), rows), 4, "acceptable")


def export_with(suffix, **added):
    path = Path(f"judged.{suffix}")
    run("export", "one.jsonl", "--keep", "level", "-o", path)
    columns = [[name, *cells] for name, cells in added.items()]
    if suffix in ("jsonl", "parquet"):
        edit(path, setting(**{name: dict(enumerate(cells)) for name, cells in added.items()}))
    elif suffix == "csv":
        rows = enumerate(csv.reader(path.read_text("utf-8-sig").splitlines()))
        write_csv(path, *([column[n] for column in columns] + row for n, row in rows))
    else:
        book = openpyxl.load_workbook(path)
        for number, column in enumerate(columns, book.active.max_column + 1):
            for row, cell in enumerate(column, 1):
                book.active.cell(row, number, cell)
        book.save(path)
    return path


def disagreeing(path, *flags):
    return [row["item"] for row in exported("one.jsonl", "--opinion", path, "--only", "disagrees", *flags)]


def test_every_exported_column_is_known():
    assert ExportedRow.__annotations__.keys() - {"extra"} <= set(EXPORT_COLUMNS)


@formats
@pytest.mark.parametrize(
    "added",
    [
        {"judge": [True, True, False, False]},
        {"judge_passed": ["yes", "yes", "no", "no"], "judge_reason": "abcd"},
        {"llm": [1, 1, 0, 0]},
        {"score": [0.9, 0.8, 0.1, 0.2]},
        {"judge": [5, 4, 2, 1], "Unnamed: 0": range(4)},
    ],
)
def test_the_added_column_is_the_opinion(suffix, added):
    assert disagreeing(export_with(suffix, **added)) == ["2"]


@formats
@pytest.mark.parametrize("added", [{}, {"": range(4)}, {"Unnamed: 0": range(4)}, {"judge": [None] * 4}])
def test_an_export_alone_is_no_opinion_unless_a_flag_says_so(suffix, added):
    path = export_with(suffix, **added)
    assert "no judge's column was added" in run("agreement", "one.jsonl", "--opinion", path, code=2).stderr
    assert disagreeing(path, "--opinion-key", "passed", "--match", "contains") == []
    assert disagreeing(path, "--opinion-key", "correct") == ["4"]


def test_of_two_added_columns_the_user_chooses():
    path = export_with("csv", first="yynn", second="nnnn")
    assert "first, second. Pass one" in run("agreement", "one.jsonl", "--opinion", path, code=2).stderr


def test_a_cut_down_export_and_a_result_file_yield_to_the_added_column():
    kept = ("contestant", "item", "passed")
    run("export", "one.jsonl", "--format", "result", "-o", "out")
    results = json.loads(Path("out/one_evaluation_result.json").read_text())
    for rows in ([{name: row[name] for name in kept} for row in exported("one.jsonl")], results):
        judged = [row | {"judge": number < 2} for number, row in enumerate(rows)]
        assert disagreeing(write_records(Path("judged.jsonl"), judged)) == ["2"]
        assert disagreeing(write_records(Path("judged.jsonl"), rows)) == []


@pytest.mark.parametrize(
    ("kept", "cells"),
    [
        ("item prediction passed", ["yes", "yes", "no", "no"]),
        ("item references passed correct", [True, True, False, False]),
        ("contestant item field prediction passed", [0.9, 0.8, 0.1, 0.2]),
    ],
)
def test_passed_is_not_the_judge_whichever_columns_of_an_export_are_kept(kept, cells):
    rows = [{name: row[name] for name in kept.split()} for row in exported("one.jsonl")]
    judged = [row | {"gpt": cell} for row, cell in zip(rows, cells, strict=True)]
    assert disagreeing(write_records(Path("judged.jsonl"), judged)) == ["2"]


def test_a_judge_s_own_column_may_be_called_passed():
    rows = [{"contestant": "one", "item": n, "passed": n < 3, "seconds": 9 * n} for n in range(1, 5)]
    assert disagreeing(write_records(Path("judged.jsonl"), rows)) == ["2"]
