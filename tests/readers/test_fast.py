"""The typed decoder, the slicing and the windowed parser change nothing but the speed."""

import json
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stemreview.data.options import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.readers import cursor, decode, fast, gather, load, sheet
from stemreview.readers.values import as_text, parse_json
from tests.readers.support import contents, exam_record, read, record, write

TEXTS = st.sampled_from(["", " ", "a", "甲乙", "😀", '"},{"id"', "a\nb\\", "['a', 'b']", 'so {"stem": "甲"}'])
ODD = st.sampled_from(
    [
        None,
        True,
        0,
        10**30,
        "NEGATIVE ZERO",
        4.5,
        float("nan"),
        "\ud83d",
        [],
        ["a"],
        ["a", 1],
        {"id": 1},
        [{"id": 1}, {"id": 2}],
    ]
)
VALUES = st.one_of(TEXTS, TEXTS, TEXTS, TEXTS.map(str), TEXTS.map("{}".format), ODD)
FIELDS = st.fixed_dictionaries({}, optional={"qid": VALUES, "stem": VALUES, "A": TEXTS, "E": TEXTS})
PLAIN = st.fixed_dictionaries(
    {"reference": VALUES}, optional=dict.fromkeys(["id", "prediction", "question", "input", "note"], VALUES)
)
EXAM = st.fixed_dictionaries(
    {"reference_answer": FIELDS | st.fixed_dictionaries({"qid": st.just("5"), "stem": TEXTS, "A": TEXTS})},
    optional={
        "response": FIELDS | VALUES,
        "reference_context": st.lists(TEXTS, max_size=2) | VALUES,
        "note": VALUES,
    },
)
TABLES = st.one_of(
    st.lists(PLAIN | st.just(record()), max_size=12).map(lambda more: [record(note=1), *more]),
    st.lists(EXAM | st.just(exam_record()), max_size=12).map(
        lambda more: [exam_record() | {"note": 1}, *more]
    ),
)
DOCUMENTS = st.recursive(
    VALUES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=4)
)


def dumps(value, **style):
    return json.dumps(value, **style).replace('"NEGATIVE ZERO"', "-0").replace("\ud83d", "\\ud83d")


def outcome(path, **options):
    try:
        dataset = read(path, **options)
    except StemreviewError as error:
        return str(error)
    return contents(dataset), dataset.warnings, dataset.notes


@settings(max_examples=150)
@given(
    records=TABLES,
    stray=st.sampled_from([[], [], [], [7], [{"total": 1}]]),
    lines=st.booleans(),
    indent=st.sampled_from([None, None, 0, 2]),
    chunk=st.sampled_from([40, 200, 5000]),
    sample=st.sampled_from([1, 250]),
    cut=st.sampled_from([None, None, None, -5]),
    options=st.sampled_from(
        [
            {},
            {"skip_contexts": True},
            {"only_field": "stem"},
            {"extra_keys": ("note",)},
            {"split_references": "\n"},
        ]
    ),
)
def test_the_fast_path_equals_the_careful_one(records, stray, lines, indent, chunk, sample, cut, options):
    style, records = {"indent": indent, "ensure_ascii": chunk == 200}, records + stray
    text = "".join(dumps(each, **style) + "\n" for each in records) if lines else dumps(records, **style)
    path = write("r.jsonl" if lines else "r.json", text[:cut])
    with patch.object(sheet, "SAMPLE_ROWS", sample):
        careful = outcome(path, **options)
        with patch.object(gather, "SMALL_FILE", 0), patch.object(decode, "CHUNK", chunk):
            assert outcome(path, **options) == careful


@pytest.mark.parametrize("style", [{}, {"indent": 1}, {"indent": "\t"}, {"separators": (",", ":")}, None])
def test_ordinary_big_files_take_the_fast_path_in_small_slices(style):
    records = [exam_record(str(n), {"qid": n, "stem": "問"} if n % 9 else "") for n in range(3000)]
    path = write("r.jsonl", records) if style is None else write("r.json", json.dumps(records, **style))
    sizes, typed = [], fast.TypedReader.read

    def spy(reader, data):
        block = typed(reader, data)
        sizes.append(len(block.ids) if block else 0)
        return block

    with patch.object(fast.TypedReader, "read", spy):
        read(path)
    assert sum(sizes) == 3000
    assert max(sizes) < 1000


@given(
    document=DOCUMENTS, window=st.integers(1, 40), step=st.integers(1, 9), indent=st.sampled_from([None, 1])
)
def test_the_window_never_changes_a_document(document, window, step, indent):
    text = dumps(document, indent=indent)
    with patch.object(cursor, "WINDOW", window):
        found = cursor.Cursor(text[at : at + step] for at in range(0, len(text), step)).value()
    assert as_text([found]) == as_text([parse_json(text)])


@pytest.mark.parametrize("without_id", [None, 0, 2999])
def test_contexts_are_skipped_on_request_unless_an_id_is_derived_from_them(without_id):
    records = [{"id": n, "question": f"q{n}", "reference": "a", "prediction": "b"} for n in range(3000)]
    if without_id is not None:
        del records[without_id]["id"]
    path = write("r.jsonl", records)
    whole, lean = (
        load([path], ReadOptions(skip_contexts=skip)).contestants[0].items for skip in (False, True)
    )
    assert lean.ids == whole.ids
    assert lean.contexts == ([()] * 3000 if without_id is None else whole.contexts)
