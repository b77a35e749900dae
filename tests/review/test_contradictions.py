from stemreview.data.dataset import Position
from stemreview.store.events import Verdict
from tests.analysis.judging import NO, YES, judged
from tests.support import dataset


def test_false_passes_come_before_false_fails_and_only_deciding_verdicts_count():
    data = dataset(["a", "2.5", "c", "d", "e", "f"], model=["x", "25", "c", "x", "e", "x"])
    results = judged(data, [YES, NO, YES, NO, Verdict.UNSURE, Verdict.BAD_REFERENCE]).finish()
    assert [at.item for at in results.contradictions()] == [1, 0]
    assert results.confusion().errors == 2


def test_an_output_that_two_contestants_gave_counts_once():
    results = judged(dataset(["a"], first=["x"], second=["x"]), {Position(1, 0, "text"): YES})
    assert len(results.contradictions()) == 1
