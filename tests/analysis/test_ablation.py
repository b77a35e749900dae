from pathlib import Path

import pytest

from stemreview.analysis import climb, if_toggled
from stemreview.scorer import PRESETS, Pipeline
from tests.store.reviews import opened
from tests.support import write_records


@pytest.fixture
def results():
    references = [{"q": "a", "r": "b"}, {"q": "a", "r": "b"}, {"q": "a"}]
    predictions = [{"q": "a", "r": "b"}, {"q": "A", "r": "b."}, {"q": "a"}]
    write_records(Path("runs/x.jsonl"), zip(references, predictions, strict=True))
    write_records(Path("runs/y.jsonl"), [({"q": "a"}, {"q": text}) for text in "aAa"])
    review = opened("runs")
    review.set_field("all")
    return review.results


def test_the_climb_counts_items_whose_rows_all_pass(results):
    scores = climb(results.under(Pipeline(("lower", "punct"))))
    assert {score.stage: score.passed for score in scores} == {None: (2, 2), "lower": (2, 3), "punct": (3, 3)}


def test_if_toggled_tries_each_stage_alone(results):
    scores = {score.stage: score.passed for score in if_toggled(results.under(Pipeline(("lower",))))}
    assert tuple(scores) == tuple(name for name in Pipeline().usable if name not in PRESETS["speech"])
    assert (scores["lower"], scores["punct"], scores["nfkc"]) == ((2, 2), (3, 3), (2, 3))
