"""Tables in memory give the rows and the verdict keys that the same records give from JSONL."""

import datetime
from decimal import Decimal
from pathlib import Path

import pytest

from stemreview import StemreviewError, load
from tests.support import write_records

RECORDS = [
    {"id": 1, "question": "首都？", "reference": ["Paris", "巴黎"], "prediction": "巴黎。", "level": 3},
    {"id": 2, "question": "2/8?", "reference": ["0.25"], "prediction": None, "level": None},
    {"id": 3, "question": "A\nB", "reference": [], "prediction": '"x"', "level": 1},
]
FIELDS = [{"reference": {"city": "Oslo", "year": 1952}, "prediction": {"city": "oslo", "year": 1953}}]
LIBRARIES = {
    "pandas": lambda pandas, records: pandas.DataFrame(records),
    "polars": lambda polars, records: polars.DataFrame(records),
    "pyarrow": lambda pyarrow, records: pyarrow.Table.from_pylist(records),
    "datasets": lambda datasets, records: datasets.Dataset.from_list(records),
}


def rows(data, **options):
    return list(load(data, field="all", **options).rows())


def from_jsonl(records, **options):
    return rows(write_records(Path("run.jsonl"), records), **options)


def only_row(reference, prediction):
    [row] = rows({"run": [{"reference": reference, "prediction": prediction}]})
    return row["references"], row["prediction"]


@pytest.mark.parametrize("records", [RECORDS, FIELDS, [{"gold": 1e-07, "output": "\ud800"}]])
@pytest.mark.parametrize("kind", [list, tuple, iter])
def test_any_iterable_of_dicts(kind, records):
    assert rows({"run": kind(records)}) == from_jsonl(records)


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARIES)
def test_the_tables_of_other_libraries(name):
    library = pytest.importorskip(name)
    assert rows({"run": LIBRARIES[name](library, RECORDS)}, keep="level") == from_jsonl(RECORDS, keep="level")
    assert rows({"run": LIBRARIES[name](library, FIELDS)}) == from_jsonl(FIELDS)


@pytest.mark.slow
def test_what_pandas_does_to_values_is_undone():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": ["a", "b"], "reference": [0.1, 2.5], "prediction": [7, None]})
    found = rows({"run": frame.astype({"reference": "float32"}).set_index("id")})
    assert [(row["item"], row["references"], row["prediction"]) for row in found] == [
        ("a", ["0.1"], "7"),
        ("b", ["2.5"], None),
    ]


@pytest.mark.slow
def test_numpy_values():
    numpy = pytest.importorskip("numpy")
    assert only_row(numpy.array([1, 2]), numpy.float32(0.1)) == (["1", "2"], "0.1")
    assert only_row(numpy.datetime64("2030-01-02"), numpy.bool_(True)) == (["2030-01-02"], "true")


@pytest.mark.parametrize(
    ("value", "text"),
    [(float("nan"), None), (Decimal("4.10"), "4.10"), (datetime.date(2030, 1, 2), "2030-01-02"), (b"a", "a")],
)
def test_values_that_json_lacks(value, text):
    assert only_row("x", value) == (["x"], text)


def test_each_table_is_a_contestant_under_its_own_name():
    board = load({"b_response": RECORDS, "a/1": RECORDS[:1]}).score()
    assert [(score["name"], score["total"]) for score in board["contestants"]] == [
        ("a/1", 1),
        ("b_response", 3),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([], "table 'run': there are no records"),
        ("run.jsonl", "type str is not a table"),
        ({"reference": ["a"]}, "type dict is not a table"),
        ([*RECORDS, ("a", "b")], "record 4: a record must be a dict, not tuple"),
        ([{"reference": "a", "prediction": object()}], "record 1: the value of 'prediction' cannot be read"),
        ([{"left": "a", "right": "b"}], "The columns are: left, right"),
        ((1 / 0 for _ in "a"), "its rows cannot be read .*ZeroDivisionError"),
    ],
)
def test_anything_else_is_refused(table, message):
    with pytest.raises(StemreviewError, match=message):
        load({"good": RECORDS, "run": table})
