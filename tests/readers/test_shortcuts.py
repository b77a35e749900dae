"""Decoding by column, and sharing the items of an earlier file, change nothing but the speed."""

import json
from unittest.mock import patch

from hypothesis import assume, given
from hypothesis import strategies as st

from stemreview.errors import StemreviewError
from stemreview.readers.syntax import json_records, raw_table, undecoded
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


def dumps(value, **style):
    return json.dumps(value, **style).replace('"NEGATIVE ZERO"', "-0").replace("\ud83d", "\\ud83d")


def outcome(path, **options):
    try:
        dataset = read(path, **options)
    except StemreviewError as error:
        return str(error)
    return contents(dataset), dataset.warnings, dataset.notes


@given(
    records=TABLES,
    stray=st.sampled_from([[], [], [], [7], [{"total": 1}]]),
    lines=st.booleans(),
    indent=st.sampled_from([None, None, 0, 2]),
    escaped=st.booleans(),
    batch=st.sampled_from([1, 3, 250]),
    sample=st.sampled_from([1, 250]),
    cut=st.sampled_from([None, None, None, -5]),
    options=st.sampled_from([{}, {"extra_keys": ("note",)}, {"split_references": "\n"}]),
)
def test_msgspec_reads_what_the_standard_decoder_does(
    records, stray, lines, indent, escaped, batch, sample, cut, options
):
    style, records = {"indent": indent, "ensure_ascii": escaped}, records + stray
    text = "".join(dumps(row, **style) + "\n" for row in records) if lines else dumps(records, **style)
    path = write("r.jsonl" if lines else "r.json", text[:cut])
    with patch.object(raw_table, "SAMPLE_ROWS", sample):
        with patch.object(undecoded, "split", lambda *_: None):
            standard = outcome(path, **options)
        with patch.object(json_records, "BATCH_ROWS", batch):
            assert outcome(path, **options) == standard


@given(records=TABLES, others=TABLES, shared=st.integers(0, 12), batch=st.sampled_from([1, 3]))
def test_a_file_reads_the_same_after_another(records, others, shared, batch):
    first, second = (
        write(name, "".join(dumps(row) + "\n" for row in rows))
        for name, rows in (("a.jsonl", records), ("b.jsonl", records[:shared] + others[1:] + records[:1]))
    )
    with patch.object(json_records, "BATCH_ROWS", batch):
        alone = outcome(second)
        assume(not isinstance(alone, str))
        assert contents(read(first, second))[-1] == alone[0][0]


def test_a_record_with_no_reference_is_an_item_only_where_it_has_a_prediction():
    start = [record(number) for number in range(300)]
    write("a.jsonl", [*start, {"total": 1}])
    write("b.jsonl", [*start, {"prediction": "x"}])
    write("c.jsonl", [*start, {"total": 1}])
    assert [len(contestant.items) for contestant in read(".").contestants] == [300, 301, 300]
