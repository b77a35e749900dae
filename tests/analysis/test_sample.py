from statistics import fmean

import pytest

from stemreview.analysis.sample import sample_score, waiting_rows
from stemreview.data.dataset import Position
from stemreview.review import sample_order
from stemreview.review.labels import MARKS
from stemreview.store.events import Verdict
from tests.analysis.judging import JOINED, NO, YES, human_verdicts, judged, opened
from tests.support import SAMPLE, acceptance, dataset

TEN = dataset("abcdefghij", model="abcxxxxxxx")


def in_order(*verdicts):
    pairs = zip(sample_order(10, 0), verdicts, strict=False)
    return judged(TEN, {Position(0, item, "text"): pair for item, pair in pairs if pair}).finish()


def test_a_seed_always_gives_the_same_order():
    assert sample_order(10, 0) == [3, 7, 5, 2, 8, 4, 9, 1, 6, 0]
    assert sample_order(10, 1) != sample_order(10, 0)


def test_only_the_unbroken_run_counts():
    results = in_order(YES, NO, None, YES, YES)
    assert sample_score(results, 0, 0) == sample_score(in_order(YES, NO), 0, 0)
    assert sample_score(results, 0, 0).judged == 2
    assert [at.item for at in waiting_rows(results, 0, 0)] == [5, 4, 9, 1, 6, 0]


def test_a_whole_sample_gives_the_exact_score_without_the_bad_references():
    found = sample_score(in_order(*[YES] * 6, NO, NO, *[Verdict.BAD_REFERENCE] * 2), 0, 0).estimate
    assert (found.low, found.rate, found.high) == (0.75, 0.75, 0.75)


def test_an_unsure_item_could_go_either_way():
    score = sample_score(in_order(Verdict.UNSURE, *[YES] * 9), 0, 0)
    assert (score.judged, score.unsure, score.estimate.low, score.estimate.high) == (10, 1, 0.9, 1.0)


def test_an_item_of_several_fields_takes_them_all_unless_one_is_unacceptable():
    data, item = opened(SAMPLE).dataset, sample_order(48, 0)[0]
    accepted, rejected = (
        judged(data, {Position(0, item, "stem"): it}, field="all").finish() for it in (YES, NO)
    )
    assert (sample_score(accepted, 0, 0).judged, next(waiting_rows(accepted, 0, 0))) == (0, (0, item, "A"))
    assert sample_score(rejected, 0, 0).judged == 1
    assert next(waiting_rows(rejected, 0, 0)).item != item


@pytest.mark.medium
def test_a_hundred_verdicts_find_the_human_figure():
    verdicts = human_verdicts()
    truth = verdicts.count(YES) / len(verdicts)
    results = opened(acceptance(JOINED), preset="squad").results.finish()
    marks = results.marks._columns[0]["text"]
    scores = []
    for seed in range(1000):
        marks[:] = bytes(len(marks))
        for item in sample_order(len(marks), seed)[:100]:
            marks[item] = MARKS[verdicts[item]]
        scores.append(sample_score(results, 0, seed))
    assert round(truth, 3) == 0.548
    assert {score.judged for score in scores} == {100}
    assert sum(score.estimate.low <= truth <= score.estimate.high for score in scores) >= 930
    assert fmean(score.estimate.rate - score.estimate.low for score in scores) <= 0.1
    assert fmean(score.estimate.high - score.estimate.rate for score in scores) <= 0.1
