"""A sample that an opinion parts: what it gains, and that no opinion can bias it."""

import random
from pathlib import Path
from statistics import fmean

import pytest

from stemreview.analysis.sample import sample_score
from stemreview.analysis.strata import SplitObstacle, choose_strata
from stemreview.data import Position
from stemreview.project import OpinionRequest
from stemreview.review import ImportedOpinion, ItemOpinion, Opinions, sample_order
from stemreview.review.labels import MARKS
from stemreview.review.opinion import JudgeOpinion
from stemreview.store import OpinionLog, Verdict
from tests.analysis.judging import JOINED, NO, YES, human_verdicts, judged, opened
from tests.support import SAMPLE, acceptance, dataset

SIZE = 1500
OPINIONS = {
    "perfect": lambda right, _: right,
    "good": lambda right, draw: right == (draw < 0.85),
    "useless": lambda _, draw: draw < 0.5,
    "inverted": lambda right, _: not right,
    "nearly constant": lambda _, draw: draw < 0.005,
    "a small stratum": lambda right, draw: right and draw < 0.08,
}
# The share that passes, and the share that is right of the passes and of the fails.
SCORES = {"middling": (0.25, 0.95, 0.45), "high": (0.85, 0.99, 0.7), "low": (0.03, 0.9, 0.04)}


class Population:
    """Seeded items, each with an outcome, the verdict that it would get, and what an opinion says."""

    def __init__(self, opinion="perfect", score="middling", size=SIZE):
        passing, of_passes, of_fails = SCORES[score]
        draw = random.Random("population").random
        self.passes = [draw() < passing for _ in range(size)]
        right = [draw() < (of_passes if passed else of_fails) for passed in self.passes]
        self.verdicts = [YES if is_right else NO for is_right in right]
        self.said = [OPINIONS[opinion](is_right, draw()) for is_right in right]
        self.fails = [item for item in range(size) if not self.passes[item]]
        self.results = judged(dataset("a" * size, model=["ba"[passed] for passed in self.passes])).finish()

    def opinions(self, asked=range(SIZE)):
        remarks = [None] * len(self.said)
        for item in asked:
            remarks[item] = ItemOpinion(self.said[item])
        return imported(self.results, remarks)

    def score(self, count, opinions, seed=0):
        return score_after(self.results, self.verdicts, count, seed, opinions)

    def measure(self, count, opinions_for, seeds=300):
        scores = [self.score(count, opinions_for(seed), seed) for seed in range(seeds)]
        return coverage_and_margin(scores, self.verdicts)

    def store(self, model, items):
        log = OpinionLog(Path("annotations"))
        judge = log.identify(model, "prompt", is_built_in=True)
        for item in items:
            log.append(judge, self.results.dataset.row(Position(0, item, "text")), self.said[item], "")
        log.refresh()
        return Opinions(self.results.dataset, log)


def imported(results, remarks, field=None):
    opinion = ImportedOpinion("other", {0: remarks}, field)
    return Opinions(results.dataset, OpinionLog(Path("annotations")), opinion)


def score_after(results, verdicts, count, seed, opinions):
    """The marks are set in memory, since thousands of logs would take minutes."""
    marks = results.marks._columns[0]["text"]
    marks[:] = bytes(len(marks))
    for item in sample_order(len(marks), seed)[:count]:
        marks[item] = MARKS[verdicts[item]]
    return sample_score(results, 0, seed, opinions)


def coverage_and_margin(scores, verdicts):
    truth = verdicts.count(YES) / (verdicts.count(YES) + verdicts.count(NO))
    found = [score.estimate for score in scores]
    coverage = fmean(interval.low <= truth <= interval.high for interval in found)
    return coverage, fmean(interval.high - interval.low for interval in found) / 2


@pytest.mark.medium
def test_bem_narrows_a_hundred_verdicts_around_the_human_figure():
    verdicts = human_verdicts()
    review = opened(acceptance(JOINED), preset="squad", opinion=OpinionRequest("bem"))
    results = review.results.finish()

    def measure(opinions):
        scores = [score_after(results, verdicts, 100, seed, opinions) for seed in range(1000)]
        assert {score.judged for score in scores} == {100}
        return coverage_and_margin(scores, verdicts)

    coverage, margin = measure(review.opinions)
    assert coverage >= 0.93
    assert margin <= 0.085
    assert round(measure(None)[1], 3) == 0.092


@pytest.mark.slow
@pytest.mark.parametrize("count", [10, 30, 100, 300])
@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("opinion", OPINIONS)
def test_any_opinion_keeps_the_coverage_and_costs_little(opinion, score, count):
    items = Population(opinion, score)
    opinions = items.opinions()
    coverage, margin = items.measure(count, lambda _: opinions)
    assert coverage >= 0.93
    assert margin <= 1.15 * items.measure(count, lambda _: None)[1]


@pytest.mark.parametrize("opinion", OPINIONS)
def test_a_whole_sample_is_exact_under_any_opinion(opinion):
    items = Population(opinion)
    items.verdicts[::7] = [Verdict.BAD_REFERENCE] * len(items.verdicts[::7])
    assert coverage_and_margin([items.score(SIZE, items.opinions())], items.verdicts) == (1, 0)


def test_an_inverted_opinion_is_as_good_as_a_perfect_one():
    perfect, inverted = (Population(name) for name in ("perfect", "inverted"))
    assert perfect.score(100, perfect.opinions()) == inverted.score(100, inverted.opinions())


def test_a_part_with_hardly_any_sample_changes_nothing():
    items = Population("nearly constant")
    score = items.score(100, items.opinions())
    assert score.obstacles[False] is SplitObstacle.ONE_SIDED
    assert score.estimate == items.score(100, None).estimate


def test_an_unsure_item_widens_a_parted_interval():
    items = Population()
    opinions = items.opinions()
    before = items.score(100, opinions).estimate
    sampled_fails = [item for item in sample_order(SIZE, 0)[:100] if not items.passes[item]]
    for verdict in (YES, NO):
        items.verdicts[next(item for item in sampled_fails if items.verdicts[item] is verdict)] = (
            Verdict.UNSURE
        )
    after = items.score(100, opinions)
    assert (after.judged, after.unsure, after.obstacles[False]) == (100, 2, None)
    assert after.estimate.low < before.low < before.high < after.estimate.high


def test_bad_references_among_the_disputed_fails_do_not_raise_the_estimate():
    items = Population()
    for item in [item for item in items.fails if items.said[item]][::3]:
        items.verdicts[item] = Verdict.BAD_REFERENCE
    opinions = items.opinions()
    assert items.score(300, opinions).obstacles[False] is None
    assert items.measure(300, lambda _: opinions, seeds=100)[0] >= 0.93


def asked_about(items, how, seed):
    """The fails that a judge is asked about, in ways that depend on the sample or on its verdicts."""
    fails = [item for item in sample_order(SIZE, seed) if not items.passes[item]]
    right = [item for item in fails[:70] if items.verdicts[item] is YES]
    return {
        "open after 15 verdicts": fails[15:],
        "algorithm errors": right,
        "all but some algorithm errors": set(fails) - set(right[:15]),
        "all but two algorithm errors": set(fails) - set(right[:2]),
        "the sample": fails[:70],
        "all but the end of the order": fails[:-20],
        "a limit": items.fails[:500],
        "all but a few": items.fails[5:],
    }[how]


GAPS = {
    "open after 15 verdicts": SplitObstacle.UNEVEN,
    "algorithm errors": SplitObstacle.UNCOVERED,
    "all but some algorithm errors": SplitObstacle.UNEVEN,
    "all but two algorithm errors": None,
    "the sample": SplitObstacle.UNCOVERED,
    "all but the end of the order": None,
    "a limit": SplitObstacle.UNCOVERED,
    "all but a few": None,
}


@pytest.mark.parametrize(("how", "obstacle"), GAPS.items())
def test_an_opinion_is_used_only_if_its_gaps_are_few_and_even(how, obstacle):
    items = Population()
    score = items.score(100, items.opinions(asked_about(items, how, 0)))
    assert score.obstacles == {False: obstacle, True: SplitObstacle.UNCOVERED}
    assert (score.estimate == items.score(100, None).estimate) == bool(obstacle)


@pytest.mark.slow
@pytest.mark.parametrize("count", [100, 300])
@pytest.mark.parametrize("how", GAPS)
def test_gaps_in_an_opinion_do_not_bias_the_estimate(how, count):
    items = Population()
    coverage, _ = items.measure(count, lambda seed: items.opinions(asked_about(items, how, seed)))
    assert coverage >= 0.93


def test_a_reply_without_an_opinion_is_no_gap():
    items = Population()
    items.said[::4] = [None] * len(items.said[::4])
    assert items.score(100, items.opinions()).obstacles[False] is None


def test_the_imported_opinion_comes_first_then_the_widest_judge_then_the_name():
    items = Population(size=40)
    items.store("a", [item for item in range(40) if item not in items.fails[:2]])
    items.store("c", items.fails)
    assert items.score(0, items.store("b", items.fails)).opinion == "b"
    assert items.score(0, items.store("d", range(40))).opinion == "d"
    assert items.score(0, items.opinions(items.fails)).opinion == "other"


def test_a_judge_is_read_again_only_when_its_log_changes(monkeypatch):
    items = Population(size=40)
    opinions = items.store("judge", items.fails[1:])
    assert items.score(30, opinions).obstacles[False] is SplitObstacle.UNCOVERED
    items.store("judge", items.fails[:1])
    opinions.log.refresh()
    assert items.score(30, opinions).obstacles[False] is None
    monkeypatch.delattr(JudgeOpinion, "on")
    assert items.score(31, opinions).obstacles[False] is None


def test_under_all_fields_a_fail_is_disputed_when_all_its_failing_rows_are():
    review = opened(SAMPLE, field="all")
    results, log = review.results, review.opinions.log
    number = results.names.index("4_sloppy")
    failing = [at for at in results.positions(number) if not results.passes(at)]
    judge = log.identify("judge", "prompt", is_built_in=True)
    for at in failing:
        log.append(judge, review.dataset.row(at), at.field == "stem", "")
    review.refresh()
    splits = choose_strata(results, number, review.opinions).splits
    only_stem = {at.item for at in failing} - {at.item for at in failing if at.field != "stem"}
    assert only_stem
    assert (list(splits), splits[False].disputed, splits[False].gaps) == ([False], only_stem, set())

    def disputed(said, field):
        opinion = ImportedOpinion("other", {number: [ItemOpinion(said)] * 48}, field)
        found = choose_strata(results, number, Opinions(review.dataset, log, opinion)).splits
        return found[False].disputed | found[True].disputed

    assert disputed(True, "stem") == only_stem
    assert disputed(True, None) == {at.item for at in failing}
    assert disputed(False, None) == set(range(48)) - {at.item for at in failing}


def test_an_opinion_on_a_field_out_of_view_covers_nothing():
    results = opened(SAMPLE).results
    opinions = imported(results, [ItemOpinion(True)] * 48, field="A")
    assert set(sample_score(results, 0, 0, opinions).obstacles.values()) == {SplitObstacle.UNCOVERED}
