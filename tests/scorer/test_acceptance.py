import json
from collections import Counter

import pytest

from stemreview import Scorer
from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.scorer import PRESETS, Cause, Pipeline
from tests.support import acceptance

DEFAULT = "nfkc,lower,punct,space"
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
def exam(tmp_path_factory):
    return open_review(Request((acceptance("exam/dataset"),), annotations=tmp_path_factory.mktemp("logs")))


@pytest.mark.parametrize(
    ("stages", "field", "passes"),
    [
        *((stages, "stem", passes) for passes, several in STEM_PASSES.items() for stages in several),
        (DEFAULT, "A", (15, 28, 64, 76, 80)),
        *((DEFAULT, field, (13, 27, 64, 76, 80)) for field in "BCD"),
        (DEFAULT, "all", (5, 19, 10, 75, 79)),
        (f"field-label,{DEFAULT}", "A", (20, 38, 75, 80, 80)),
    ],
)
def test_exam_pass_counts(exam, stages, field, passes):
    exam.set_field(field)
    results = exam.results.under(Pipeline(tuple(filter(None, stages.split(",")))))
    assert tuple(results.tally(number).passed for number in results.numbers) == passes


def test_exam_causes_and_risks(exam):
    exam.set_field("stem")
    counts = [exam.results.cause_counts(number) for number in range(5)]
    assert {cause: [count.get(cause, 0) for count in counts] for cause in Cause} == {
        "recorded": [0, 0, 0, 0, 0],
        "no-answer": [0, 0, 0, 0, 0],
        "missing": [8, 8, 0, 0, 0],
        "extra-after": [1, 3, 56, 0, 0],
        "extra-before": [0, 2, 0, 1, 1],
        "extra-both": [0, 0, 8, 0, 0],
        "truncated": [5, 4, 1, 0, 0],
        "edited": [1, 1, 1, 0, 0],
        "unrelated": [59, 33, 4, 0, 0],
    }
    assert sum(map(exam.results.risky_count, range(5))) == 0


def test_the_exams_extra_text_falls_into_three_groups(exam):
    exam.set_field("stem")
    results = exam.results
    words = Counter(results.extra_text(at) for number in range(5) for at in results.positions(number))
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
    scorer = Scorer(preset="squad", match=rule)
    records = map(json.loads, acceptance("openqa/NQ301_joined.jsonl").read_bytes().splitlines())
    counts = Counter((scorer(row["prediction"], row["references"]).passed, row["human"]) for row in records)
    assert [counts[passed, human] for passed in (True, False) for human in ("Yes", "No")] == table
