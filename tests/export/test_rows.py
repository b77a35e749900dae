import codecs
import csv
import json
import os
import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.data.options import ReadOptions
from stemreview.export.formats import FORMATS, export
from stemreview.readers import read_table
from stemreview.version import __version__
from tests.export.reviews import exported, judge, judged, of_pairs, opened
from tests.support import ROOT, SAMPLE, case, write_records

GOLDEN = Path(__file__).parent / "golden"


def jsonl_rows(review, **options):
    return [json.loads(line) for line in exported(review, "jsonl", **options).read_bytes().splitlines()]


def csv_rows(review):
    with exported(review, "csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, strict=True))


def of_case(name):
    found = case(name)
    return of_pairs((found["reference"], found["prediction"]), stages=tuple(found["stages"]))


@pytest.mark.parametrize(
    "name",
    [
        "out.jsonl",
        "out.csv",
        "out.md",
        "out/large_evaluation_result.json",
        "out/small_evaluation_result.json",
    ],
)
def test_each_format_equals_its_golden_file(name):
    """STEMREVIEW_UPDATE_GOLDEN=1 writes the files anew."""
    review = judged()
    for format in ("jsonl", "csv", "markdown", "result"):
        exported(review, format)
    written = Path(name).read_bytes()
    if name == "out.md":
        written = written.replace(
            f"{__version__}, Unicode {unicodedata.unidata_version}".encode(), b"V, Unicode U"
        )
    golden = GOLDEN / Path(name).name
    if os.environ.get("STEMREVIEW_UPDATE_GOLDEN"):
        golden.write_bytes(written)
    assert written == golden.read_bytes()


def test_verdicts_decide_correct_and_its_source():
    told = [
        (row["label"], row["correct"], row["label_source"], row["reviewers"]) for row in jsonl_rows(judged())
    ]
    assert told[:7] == [
        ("unreviewed", True, "scorer", []),
        ("algorithm_error", True, "human", ["first"]),
        ("false_pass", False, "human", ["first"]),
        ("unreviewed", True, "scorer", []),
        ("bad_reference", None, "human", ["first"]),
        ("conflict", False, "scorer", ["first", "second"]),
        ("model_error", False, "human", ["first"]),
    ]
    assert told[-1] == ("unsure", False, "scorer", ["first"])


def test_a_stale_verdict_is_flagged_and_does_not_count():
    judge(of_pairs(("cat", "cap")), 0, 1, "acceptable")
    [row] = jsonl_rows(of_pairs(("cat", "cab")))
    assert (row["stale"], row["verdict"], row["correct"], row["label_source"]) == (
        True,
        None,
        False,
        "scorer",
    )


@pytest.mark.parametrize(
    ("only", "items"), [("open", "6 4 6"), ("risky", "3"), ("algorithm-error", "2"), ("stale", "")]
)
def test_a_filter_narrows_the_rows(only, items):
    assert [row["item"] for row in jsonl_rows(judged(), only=only)] == items.split()


def test_all_fields_give_a_row_each():
    rows = jsonl_rows(opened(SAMPLE, field="all"))
    assert len(rows) == 5 * 48 * 5
    assert [(row["item"], row["field"]) for row in rows[:6]] == [
        *(("1", name) for name in ("stem", "A", "B", "C", "D")),
        ("2", "stem"),
    ]


def test_only_csv_starts_with_a_bom():
    review = of_case("export-excel-cjk")
    assert exported(review, "csv").read_bytes().startswith(codecs.BOM_UTF8 + b"contestant,")
    assert exported(review, "jsonl").read_bytes().startswith(b'{"contestant"')
    assert csv_rows(review)[0]["prediction"] == case("export-excel-cjk")["prediction"]


def test_a_formula_is_text_in_csv_and_unchanged_in_jsonl():
    review = of_case("export-formula")
    [cells], [row] = csv_rows(review), jsonl_rows(review)
    assert (cells["references"], cells["prediction"]) == ('["=3+4"]', "'- 第一點")
    assert (row["references"], row["prediction"]) == (["=3+4"], "- 第一點")


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "\ta", "\ra", "'=1", "''-1"])
def test_csv_puts_one_apostrophe_before_a_formula_in_any_column(text):
    review = of_pairs({"id": "-7", "reference": "x", "prediction": text})
    judge(review, 0, 1, "unsure", "=note")
    [cells] = csv_rows(review)
    assert (cells["item"], cells["prediction"], cells["note"]) == ("'-7", "'" + text, "'=note")


def test_csv_leaves_other_apostrophes_alone():
    assert [cells["prediction"] for cells in csv_rows(of_pairs(("x", "'tis"), ("x", "a=1")))] == [
        "'tis",
        "a=1",
    ]


def test_texts_that_excel_retypes_are_written_exactly_and_the_manual_warns():
    [cells] = csv_rows(of_case("export-retyped"))
    assert (cells["references"], cells["prediction"]) == ('["0042"]', "3-4")
    assert re.search(r"Excel retypes.*`0042`", (ROOT / "docs/exports.md").read_text(encoding="utf-8"), re.S)


def test_csv_and_jsonl_read_back_the_same():
    given, review = case("export-round-trip"), of_case("export-round-trip")
    [cells] = csv_rows(review)
    [line] = exported(review, "jsonl").read_text(encoding="utf-8").splitlines()
    wanted = [given["reference"]], given["prediction"]
    assert (json.loads(cells["references"]), cells["prediction"]) == wanted
    assert (json.loads(line)["references"], json.loads(line)["prediction"]) == wanted


_AWKWARD = st.lists(
    st.sampled_from([*"'=-\",\r\n\t \0\x1b\x85\u2028\uffff<&_貓😀", "_x000D_", "_x0041", "]]>"]),
    min_size=1,
    max_size=6,
).map("".join)


@pytest.mark.medium
@given(st.lists(_AWKWARD, min_size=10, max_size=30))
def test_any_prediction_survives_each_row_format(texts):
    texts = [text + "." for text in texts]
    review = of_pairs(*(("x", text) for text in texts))
    assert [row["prediction"] for row in jsonl_rows(review)] == texts
    assert [re.sub(r"^'(?='*[=+\-@\t\r])", "", cells["prediction"]) for cells in csv_rows(review)] == texts
    assert list(read_table(exported(review, "xlsx"), None).columns["prediction"]) == texts


@pytest.mark.parametrize("format", FORMATS)
def test_lone_surrogates_never_crash(format):
    record = {"id": "\ud801", "question": "\ud802", "reference": "a\ud803", "p\ud804": "a\udc05", "q": "b"}
    path = write_records(Path("data/odd.jsonl"), [record])
    review = opened(path, reading=ReadOptions(prediction_keys=("p\ud804", "q")), reviewer="r\udc80")
    judge(review, 0, 1, "unsure", "\ud806")
    assert export(review, format, Path("out")) == 2
    if format == "jsonl":
        assert json.loads(Path("out").read_bytes().splitlines()[0])["prediction"] == "a\udc05"
