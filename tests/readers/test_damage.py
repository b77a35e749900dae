"""Whatever is done to a file, it loads soundly or gets a message."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.errors import StemreviewError
from stemreview.readers import read_table
from stemreview.scorer.row import as_tuple
from tests.readers.support import exam_record, read, record, write

RECORDS = [record(n, ["天氣", "a"], '很"好"', question="問") for n in range(1, 4)]
CSV = 'Title\nid,reference,prediction\n1,天氣很好,"天氣,\n不好"\n2,"[\'a\']",b\n'


def _workbook():
    book, packed, stored = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for line in (["id", "reference", "prediction"], [1, "天氣", 4.5]):
        book.active.append(line)
    book.save(packed)
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(stored, "w") as new:
        for name in old.namelist():
            if "docProps" not in name and "theme" not in name:
                new.writestr(zipfile.ZipInfo(name), old.read(name))
    return stored.getvalue()


def _json(value):
    return json.dumps(value, ensure_ascii=False).encode()


FILES = {
    "plain.jsonl": b"\n".join(map(_json, RECORDS)),
    "packed.jsonl.gz": gzip.compress(b"\n".join(map(_json, RECORDS)), mtime=0),
    "exam.json": _json([exam_record("1", {"stem": "問"}), exam_record("2", '```{"A": 1}```')]),
    "wrapped.json": _json({"results": RECORDS}),
    "columns.json": _json({"references": ["a", "b"], "predictions": ["x", "y"]}),
    "responses.json": _json({"1": {"response": "x"}, "2": {"response": "y"}}),
    "raw.json": _json([2, {"qid_source": 1, "response": "x"}]),
    "table.csv": CSV.encode(),
    "big5.csv": CSV.encode("cp950"),
    "wide.tsv": CSV.replace(",", "\t").encode("utf-16"),
    "book.xlsx": _workbook(),
}
SCRAPS = st.sampled_from(
    [b"", b'"', b",", b"\n", b"\r", b"[", b"]", b"{", b"}", b"\\", b"\x00", b"null"]
) | st.binary(max_size=3)
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 1, 7, 10**6]), SCRAPS), min_size=1, max_size=3
)
KEYS = st.sampled_from(
    [
        "id",
        "qid",
        "1",
        "2",
        "reference",
        "reference_answer",
        "answers",
        "text",
        "prediction",
        "response",
        "question",
        "data",
        "columns",
        "stem",
        "a.b",
        "",
        "\ud83d",
    ]
)
SHAPES = st.recursive(
    st.sampled_from([None, 1, 2.5, True, "", "1", "a", "['a']"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=20,
)


def check(path, **options):
    write("gold.jsonl", [{"id": 1, "answer": "a"}, {"id": 2, "answer": "b"}])
    with suppress(StemreviewError):
        table = read_table(path)
        assert all(len(column) == len(table.places) for column in table.columns.values())
    try:
        dataset = read(path, **options)
    except StemreviewError as error:
        message = str(error)
    else:
        message = None
        for contestant in dataset.contestants:
            check_sound(contestant)
    assert message is None or path.name in message


def check_sound(contestant):
    items = contestant.items
    assert items.fields
    assert tuple(contestant.predictions) == items.fields
    assert all(isinstance(item, str) and item for item in items.ids)
    for column in (items.contexts, *items.references.values(), *contestant.predictions.values()):
        assert len(column) == len(items) > 0
        assert all(isinstance(text, str) for texts in filter(None, column) for text in as_tuple(texts))


@pytest.mark.parametrize("name", FILES)
def test_the_undamaged_files_load(name):
    write("gold.jsonl", [{"id": 1, "answer": "a"}, {"id": 2, "answer": "b"}])
    assert read(write(name, FILES[name])).warnings == ()


@pytest.mark.medium
@pytest.mark.parametrize("name", FILES)
@given(edits=EDITS)
def test_damaged_bytes(name, edits):
    data = FILES[name]
    for thousandths, length, scrap in edits:
        at = len(data) * thousandths // 1000
        data = data[:at] + scrap + data[at + length :]
    check(write(name, data))


@given(document=SHAPES | st.lists(st.dictionaries(KEYS, SHAPES, min_size=2, max_size=5), max_size=3))
def test_any_shape_of_json(document):
    check(write("r.json", json.dumps(document)))
