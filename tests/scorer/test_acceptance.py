import json
from collections import Counter

import pytest

from stemreview.analysis.ablation import passed_items
from stemreview.data.dataset import Position
from stemreview.readers import load
from stemreview.review.outcomes import CAUSE_CODES, RISKY, Scorer
from stemreview.scorer.causes import describe
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.stages import PRESETS
from tests.support import acceptance

DEFAULT = "nfkc,lower,punct,space"
FIELDS = ("stem", "A", "B", "C", "D")
STEM_PASSES = {
    (0, 1, 0, 0, 0): ["", "lower", "space", "lower,space"],
    (2, 20, 0, 60, 60): [",".join(PRESETS["naive"])],
    (2, 20, 0, 59, 59): ["punct", "lower,punct"],
    (2, 20, 0, 64, 63): ["nfkc", "nfkc,lower", "nfkc,punct", "nfkc,lower,punct"],
    (3, 26, 10, 79, 79): ["nfkc,space", "nfkc,lower,space"],
    (4, 22, 1, 66, 66): ["punct,space", "lower,punct,space"],
    (6, 29, 10, 79, 79): [DEFAULT, "nfkc,punct,space"],
    (6, 31, 10, 80, 80): [f"item-number,{DEFAULT}"],
}


@pytest.fixture(scope="module")
def exam():
    return Scorer(load([acceptance("exam/dataset")]))


@pytest.mark.parametrize(
    ("stages", "fields", "passes"),
    [
        *((stages, ("stem",), passes) for passes, several in STEM_PASSES.items() for stages in several),
        (DEFAULT, ("A",), (15, 28, 64, 76, 80)),
        *((DEFAULT, (field,), (13, 27, 64, 76, 80)) for field in "BCD"),
        (DEFAULT, FIELDS, (5, 19, 10, 75, 79)),
        (f"field-label,{DEFAULT}", ("A",), (20, 38, 75, 80, 80)),
    ],
)
def test_exam_pass_counts(exam, stages, fields, passes):
    pipeline = Pipeline(tuple(filter(None, stages.split(","))))
    assert passed_items(exam, pipeline, lambda _: fields) == passes


def test_exam_causes_and_risks(exam):
    sheet = exam.sheet(Pipeline(), "stem")
    sheet.complete(explain=True)
    assert {cause: [each.count(code) for each in sheet.findings] for cause, code in CAUSE_CODES.items()} == {
        "missing": [8, 8, 0, 0, 0],
        "extra-after": [1, 3, 56, 0, 0],
        "extra-before": [0, 2, 0, 1, 1],
        "extra-both": [0, 0, 8, 0, 0],
        "truncated": [5, 4, 1, 0, 0],
        "edited": [1, 1, 1, 0, 0],
        "unrelated": [59, 33, 4, 0, 0],
    }
    assert sum(each.count(RISKY) for each in sheet.findings) <= 5


def test_the_exams_extra_text_falls_into_three_groups(exam):
    words = Counter()
    for contestant in range(5):
        for item in range(80):
            stem, *options = (exam.dataset.row(Position(contestant, item, field)) for field in FIELDS)
            words[describe(Pipeline(), stem, {each.field: each.references for each in options})] += 1
    del words[None]
    assert words == {
        "its other fields A to D": 59,
        "the item number and its other fields A to D": 8,
        "the item number": 4,
    }


@pytest.mark.parametrize(
    ("rule", "table"),
    [
        ("exact", [321, 20, 495, 654]),
        ("contains", [475, 32, 341, 642]),
        ("contains-words", [466, 30, 350, 644]),
        ("f1:0.5", [463, 66, 353, 608]),
    ],
)
def test_match_rules_against_peoples_judgements(rule, table):
    pipeline = Pipeline(PRESETS["squad"], rule)
    records = map(json.loads, acceptance("openqa/NQ301_joined.jsonl").read_bytes().splitlines())
    counts = Counter(
        (pipeline.passes(Row(tuple(each["references"]), each["prediction"])), each["human"])
        for each in records
    )
    assert [counts[passed, human] for passed in (True, False) for human in ("Yes", "No")] == table
