"""Ids, fields and contexts feed the verdict keys. A change here orphans users' verdicts."""

import pytest

from tests.readers.support import exam_record, read, record, write

CONTEXT = "7.哪個是紅色？ A.蘋果"
REFERENCES = {"examples": [{"query": "extract", **exam_record("7")}]}
del REFERENCES["examples"][0]["response"]
ALL_CONTEXTS = {"context": "e", "query": "d", "input": "c", "question": "b", "reference_context": ["a", "z"]}


@pytest.mark.parametrize(
    ("files", "item", "fields", "context"),
    [
        ({"r.json": [{"query": "extract", **exam_record("7", {"qid": 9})}]}, "7", ("stem", "A"), CONTEXT),
        (
            {"r.json": {"7": {"qset_text": "x", "response": {"qid": 9}}}, "g.json": REFERENCES},
            "7",
            ("stem", "A"),
            CONTEXT,
        ),
        (
            {"r.json": [{"qid_source": 7, "qid": 9, "response": ""}], "g.json": REFERENCES},
            "7",
            ("stem", "A"),
            CONTEXT,
        ),
        (
            {
                "r.json": [
                    {"qid": "7", "ispass": True, "label": "a", "pred": "a", "nlabel": "a", "npred": "a"}
                ]
            },
            "7",
            ("stem",),
            (),
        ),
        (
            {"r.jsonl": [record(7, prompt="p", **ALL_CONTEXTS)]},
            "7",
            ("text",),
            ("a", "z", "b", "c", "d", "e"),
        ),
        (
            {"r.jsonl": [record(7, question=None, input={"k": 1.50, "l": "甲"})]},
            "7",
            ("text",),
            '{"k": 1.5, "l": "甲"}',
        ),
        ({"r.jsonl": [record(7, {"id": "x", "a": {"b": "c"}}, {})]}, "7", ("id", "a.b"), ()),
        (
            {"r.jsonl": [{"question": "q", "answer": ["b", "a"], "prediction": "a"}]},
            "476b0818a14e",
            ("text",),
            "q",
        ),
        ({"r.json": {"7": {"gold": "a", "output": "a", "Query": "q"}}}, "7", ("text",), "q"),
        ({"r.csv": "Input,Question,Question ID,gold,output\n,q,007,a,a\n"}, "007", ("text",), "q"),
        ({"r.jsonl": [{"audio_filepath": "a.wav", "text": "a", "pred_text": "b"}]}, "a.wav", ("text",), ()),
    ],
    ids=[
        "dataset",
        "responses",
        "raw",
        "published",
        "plain",
        "object context",
        "object reference",
        "no id",
        "keyed",
        "csv",
        "speech",
    ],
)
def test_id_field_and_context(files, item, fields, context):
    for name, content in files.items():
        write(name, content)
    (contestant,) = read(".").contestants
    assert (list(contestant.items.ids), contestant.items.fields, list(contestant.items.contexts)) == (
        [item],
        fields,
        [context],
    )
