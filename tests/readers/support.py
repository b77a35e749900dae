"""Writing small files, and looking at what was read from them."""

import json
from pathlib import Path

import pytest

from stemreview.data.options import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.readers import load
from stemreview.scorer.catalogue import PRESETS
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row, as_tuple


def write(name, content):
    """Write in the test's folder: bytes or text as they are, all else as JSON, or JSONL by the name."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        values = content if path.suffix == ".jsonl" else [content]
        content = "".join(json.dumps(value) + "\n" for value in values)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(*paths, **options):
    return load([Path(path) for path in paths], ReadOptions(**options))


def refusal(*paths, **options):
    with pytest.raises(StemreviewError) as caught:
        read(*paths, **options)
    return str(caught.value)


def names(dataset):
    return [contestant.name for contestant in dataset.contestants]


def rows(dataset, field="text", contestant=0):
    """The id, references and prediction of each item."""
    one = dataset.contestants[contestant]
    return list(zip(one.items.ids, one.items.references[field], one.predictions[field], strict=True))


def contents(dataset):
    """Everything but the names, in a form that compares by value."""
    return [
        (
            list(contestant.items.ids),
            dict(contestant.items.references),
            list(contestant.items.contexts),
            set(contestant.items.derived),
            dict(contestant.predictions),
            contestant.unparsed,
            dict(contestant.extras),
        )
        for contestant in dataset.contestants
    ]


def outcomes(contestant, preset="default", field="text"):
    pipeline = Pipeline(stages=PRESETS[preset])
    pairs = zip(contestant.items.references[field], contestant.predictions[field], strict=True)
    return [
        pipeline.passes(Row(as_tuple(references), prediction, unparsed=index in contestant.unparsed))
        for index, (references, prediction) in enumerate(pairs)
        if references is not None
    ]


def record(item="1", reference="a", prediction="a", **more):
    return {"id": item, "reference": reference, "prediction": prediction, **more}


def exam_record(qid="1", response="", **fields):
    return {
        "reference_answer": {"qid": qid, **(fields or {"stem": "哪個是紅色？", "A": "蘋果"})},
        "reference_context": [f"{qid}.哪個是紅色？ A.蘋果"],
        "response": response,
    }
