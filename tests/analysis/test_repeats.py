"""Repeated samples of one item."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import pytest

from stemreview.analysis import compare_pair, failed_by_all, repeat_score, score_interval, statistics
from stemreview.analysis.evidence import Evidence
from stemreview.analysis.statistics import Samples, interval_by_item, mcnemar, paired_test, pass_at, wilson
from stemreview.data import Dataset, Position, Recorded
from stemreview.store import Verdict
from tests.analysis.judging import NO, YES, judged
from tests.support import dataset


def sampled(**runs):
    """Each run is a list of items, and each item a list of answers, of which `a` is right."""
    contestants = []
    for name, items in runs.items():
        rows = [
            (str(item), f"{item}#{n}", text)
            for item, texts in enumerate(items)
            for n, text in enumerate(texts)
        ]
        sample_of, ids, answers = zip(*rows, strict=True)
        [one] = dataset("a" * len(rows), **{name: answers}).contestants
        contestants.append(replace(one, items=replace(one.items, ids=ids), sample_of=sample_of))
    return Dataset(tuple(contestants))


def test_equal_samples_count_as_their_item():
    results = judged(sampled(run=["a" * 8, "x" * 8] * 15))
    assert score_interval(results, 0) == pytest.approx(wilson(15, 30))
    assert interval_by_item(Counter({Samples(8, 8): 30})) == pytest.approx(wilson(30, 30))


def test_samples_that_vary_narrow_the_interval_but_a_few_items_never_do_much():
    low, high = interval_by_item(Counter({Samples(3, 8): 15, Samples(5, 8): 15}))
    assert wilson(15, 30)[0] < low <= wilson(120, 240)[0] < high
    assert interval_by_item(Counter({Samples(50, 100): 2}))[0] < wilson(1.5, 3)[0]


def simulated(draw, count, sizes, rate, likeness):
    """Items whose samples have the correlation `likeness`."""
    strength = 1 / likeness - 1
    for _ in range(count):
        chance, size = draw.betavariate(rate * strength, (1 - rate) * strength), draw.choice(sizes)
        yield Samples(sum(draw.random() < chance for _ in range(size)), size)


@pytest.mark.medium
@pytest.mark.parametrize("sizes", [(8,), (1, 2, 16)])
@pytest.mark.parametrize(
    ("count", "rate", "likeness"), [(5, 0.5, 0.5), (30, 0.5, 0.3), (30, 0.9, 0.7), (30, 0.5, 0.95)]
)
def test_the_interval_covers_the_true_score(sizes, count, rate, likeness):
    draw = random.Random(0)
    intervals = (interval_by_item(Counter(simulated(draw, count, sizes, rate, likeness))) for _ in range(500))
    assert sum(low <= rate <= high for low, high in intervals) >= 0.92 * 500  # Three standard errors.


def test_equally_good_contestants_are_seldom_told_apart():
    draw = random.Random(0)

    def p():
        pairs = zip(*(simulated(draw, 20, (size,), 0.6, 0.6) for size in (8, 4)), strict=True)
        return paired_test(Counter(Fraction(*one) - Fraction(*two) for one, two in pairs))

    assert sum(p() < 0.05 for _ in range(300)) <= 0.07 * 300


def test_the_paired_test_counts_every_change_of_signs():
    differences = [Fraction(*pair) for pair in [(1, 2), (1, 2), (-1, 3), (1, 1), (0, 1), (3, 4), (1, 4)]]
    sums = [sum(map(Fraction.__mul__, differences, signs)) for signs in product((1, -1), repeat=7)]
    assert paired_test(Counter(differences)) == sum(abs(total) >= sum(differences) for total in sums) / 128
    assert paired_test(Counter({Fraction(1): 22, Fraction(-1): 6, Fraction(0): 9})) == mcnemar(22, 6)
    assert paired_test(Counter()) == 1


def test_the_approximation_for_many_items_is_close(monkeypatch):
    differences = Counter({Fraction(1, 4): 40, Fraction(-1, 4): 35, Fraction(1): 25, Fraction(-1): 13})
    exact = paired_test(differences)
    monkeypatch.setattr(statistics, "_MOST_EXACT_STEPS", 0)
    assert exact != paired_test(differences) == pytest.approx(exact, abs=0.003)


def test_pass_at_k_is_the_share_of_subsets_with_a_pass_in_the_items_that_have_enough():
    subsets = list(combinations([True] * 2 + [False] * 5, 3))
    items = Counter([Samples(2, 7), Samples(0, 3), Samples(2, 2)])
    assert pass_at(3, items) == (pytest.approx(sum(map(any, subsets)) / len(subsets) / 2), 2)


@pytest.mark.parametrize(
    ("answers", "passed"),
    [
        (["a", "A.", "x", "y", "z"], 1),
        (["a", "x", "X!"], 0),
        (["a", "a", "x", "x"], 0.5),
        (["a", "x", "y", "z"], 0.25),
        (["a", "", "", None], 1),
        (["", ""], 0),
    ],
)
def test_the_vote_is_over_normalized_answers(answers, passed):
    majority = repeat_score(judged(sampled(run=[answers])), 0).majority
    assert (majority.passed, majority.by) == (passed, "answer")


def test_whole_responses_vote_with_their_outcomes():
    results = judged(sampled(run=[["so a", "thus a", "no"], ["it is a", "no", "not so"]]))
    majority = repeat_score(results.under(results.pipeline.with_match("suffix")), 0).majority
    assert (majority.passed, majority.by) == (1, "outcome")


def test_recorded_outcomes_decide_the_vote_and_left_out_samples_have_none():
    [run] = sampled(run=["ppqrs", "uuvvv"]).contestants
    outcomes = Recorded("tool", "judge", [True, True, False, False, False, True, True, None, None, None])
    results = judged(Dataset((replace(run, recorded=(outcomes,), left_out=frozenset({7, 8, 9})),)))
    found = repeat_score(results.under(results.pipeline.with_match("recorded")), 0)
    assert (found.samples, found.majority.passed, found.majority.by) == (2, 2, "answer")


def test_a_stray_duplicate_gets_no_pass_at_k():
    found = repeat_score(judged(sampled(run=["aa", "x", "a"])), 0)
    assert (found.items, found.pass_at, found.majority) == (3, [], None)


def test_a_pair_is_compared_by_item():
    found = compare_pair(judged(sampled(one=["a" * 8] * 3 + ["x" * 8], two=["x" * 8] * 4)), 0, 1)
    assert (found.shared, found.neither, found.only_first, found.p) == (4, 1, [0, 8, 16], mcnemar(3, 0))


def test_the_two_may_have_different_numbers_of_samples():
    found = compare_pair(judged(sampled(one=["axax", "aaax", "xxxa", "a"], two=["xa", "ax", "xa"])), 0, 1)
    assert (found.shared, found.both, found.only_first, found.only_second) == (3, 1, [5], [9])
    assert [score[:2] for score in found.scores] == [(6, 12), (3, 6)]
    assert found.sentence.endswith("left out: 1 item that only one answered")


def test_verdicts_move_the_adjudicated_figures():
    results = judged(
        sampled(one=["xy", "zw", "vu"], two=["aa"] * 3), [YES, YES, NO, NO, *[Verdict.BAD_REFERENCE] * 2]
    )
    assert score_interval(results, 0, adjudicated=True) == pytest.approx(wilson(1, 2))
    found = compare_pair(results, 0, 1, adjudicated=True)
    assert (found.shared, found.both, found.only_second) == (2, 1, [2])
    assert found.sentence.endswith("1 item with a bad reference")


def test_a_reference_is_suspect_only_if_every_sample_fails():
    results = judged(sampled(one=["xx", "xa", "xx"], two=["xx", "xx", "ax"]))
    assert failed_by_all(results, 0) == [Position(0, 0, "text")]


def test_cross_validation_keeps_an_items_samples_in_one_fold():
    evidence = Evidence(judged(sampled(run=["xy", "zw"]), [NO] * 4), Fraction(2), lambda: None)
    assert sorted(map(list, evidence.folds())) == [[0, 1], [2, 3]]
