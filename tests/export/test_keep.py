"""`answer`, and the columns that `--keep` carries into exported rows."""

import csv
from pathlib import Path

import pytest

import stemreview
from tests.cli.running import exported, invoke_json, run
from tests.support import write_records

RECORDS = [
    {"id": 1, "reference": "7", "prediction": r"So \boxed{7}", "topic": "=sums", "meta": {"level": 3}},
    {"id": 2, "reference": "8", "prediction": None, "verdict": "no"},
]


@pytest.fixture(autouse=True)
def _data():
    write_records(Path("data/a.jsonl"), RECORDS)
    write_records(Path("data/b.jsonl"), [("7", "7"), ("8", "9")])


def test_the_answer_is_what_the_stages_compared():
    assert [row["answer"] for row in exported("data")] == [r"So \boxed{7}", None, "7", "9"]
    assert [row["answer"] for row in exported("data", "--stages", "boxed")] == ["7", None, "7", "9"]


def test_kept_columns_go_under_extra_and_change_nothing_else():
    rows = exported("data", "--keep", "topic", "--keep", "meta.level")
    assert rows == list(stemreview.load("data", keep=["topic", "meta.level"]).rows())
    empty = {"topic": None, "meta.level": None}
    assert [row.pop("extra") for row in rows] == [{"topic": "=sums", "meta.level": "3"}, empty, empty, empty]
    assert rows == exported("data")


def test_a_table_has_a_column_for_each_kept_one():
    run("export", "data", "--keep", "topic", "--keep", "topic", "-o", "out.csv")
    header, first, *_ = csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (header[-3:], first[-1]) == (["opinions", "corrected_references", "extra.topic"], "'=sums")


def test_a_column_that_no_file_has_is_refused():
    assert "no column 'topics'" in run("export", "data", "--keep", "topics", code=2).stderr


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_an_export_with_the_new_columns_imports(name):
    run("mark", "data", "--contestant", "a", "--item", "1", "--verdict", "acceptable")
    run("export", "data", "--stages", "last-number", "--keep", "topic", "--keep", "verdict", "-o", name)
    imported = invoke_json("import", name, "data", "--reviewer", "second")
    assert (imported["joined"], imported["blank"], imported["skipped"]) == (1, 3, [])
