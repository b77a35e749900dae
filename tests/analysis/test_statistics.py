import json
import math
import random
import re
import string
import unicodedata
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.analysis.statistics import Estimate, Stratum, best_threshold, estimate, kappa, mcnemar, wilson
from tests.support import acceptance


@pytest.fixture
def judged_answers():
    lines = acceptance("openqa/NQ301_joined.jsonl").read_bytes().split(b"\n")
    return [json.loads(line) for line in lines if line]


@pytest.mark.parametrize(
    ("passed", "interval"), [(6, (0.0348, 0.1541)), (29, (0.2657, 0.4719)), (79, (0.9325, 0.9978))]
)
def test_wilson_gives_the_known_intervals(passed, interval):
    assert wilson(passed, 80) == pytest.approx(interval, abs=5e-5)


def test_wilson_reaches_the_ends_exactly():
    assert wilson(0, 0) == (0.0, 1.0)
    assert wilson(0, 7)[0] == 0.0
    assert wilson(7, 7)[1] == 1.0


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="3 of 2"):
        wilson(3, 2)
    with pytest.raises(ValueError, match="sampled <= size"):
        Stratum(size=2, sampled=3, correct=1)


def test_mcnemar_gives_the_known_p_values():
    assert mcnemar(23, 4) == pytest.approx(0.00031, abs=5e-6)
    assert mcnemar(4, 8) == pytest.approx(0.388, abs=5e-4)
    assert mcnemar(0, 4) == mcnemar(4, 0) == 0.125


@pytest.mark.parametrize("counts", [(0, 0), (1, 0), (5, 5), (300_000, 300_001)])
def test_an_even_split_is_no_evidence(counts):
    assert mcnemar(*counts) == 1.0


@pytest.mark.parametrize(("fewer", "more"), [(500, 502), (450, 551), (0, 1001), (100, 1100), (900, 1000)])
def test_mcnemar_on_large_counts_equals_the_sum_in_integers(fewer, more):
    tosses = fewer + more
    exact = 2 * sum(math.comb(tosses, heads) for heads in range(fewer + 1)) / 2**tosses
    assert mcnemar(fewer, more) == pytest.approx(exact, rel=1e-9, abs=0)


def test_mcnemar_on_huge_counts_meets_the_normal_limit():
    assert mcnemar(400_000, 402_000) == pytest.approx(math.erfc(1999 / math.sqrt(2 * 802_000)), rel=1e-4)
    assert mcnemar(100_000, 900_000) == 0.0


def test_kappa_takes_any_categories():
    assert kappa({("a", "a"): 3, (None, None): 2, (7, 7): 1}) == 1.0
    assert kappa({(True, False): 5, (False, True): 5}) == -1.0
    assert kappa({("a", "b"): 4}) == 0.0
    assert kappa({("a", "a"): 4, ("b", "b"): 2, ("b", "c"): 2, ("c", "a"): 2}) == 0.375


@pytest.mark.parametrize("pairs", [{}, {("a", "b"): 0}, {("a", "a"): 9}])
def test_kappa_is_undefined_without_variety(pairs):
    assert kappa(pairs) is None


def test_kappa_of_the_two_annotators(judged_answers):
    pairs = Counter((row["annotator1"], row["annotator2"]) for row in judged_answers)
    both = {pair: count for pair, count in pairs.items() if set(pair) <= {"Yes", "No"}}
    assert sum(both.values()) == 1483
    assert kappa(both) == pytest.approx(0.7347, abs=5e-5)


def test_the_best_threshold_is_the_lowest_score_that_should_pass():
    assert best_threshold(iter([(0.9, True), (0.2, False), (0.7, True)])) == (0, 0.7)


def test_scores_that_are_not_finite_are_left_out():
    assert best_threshold([]) is None
    assert best_threshold([(math.nan, True), (math.inf, False)]) is None
    assert best_threshold([(math.nan, False), (0.5, True)]) == (0, 0.5)


@given(st.lists(st.tuples(st.integers(-4, 4).map(float), st.booleans()), min_size=1))
def test_no_threshold_makes_fewer_errors(scored):
    def errors(value):
        return sum((score >= value) != right for score, right in scored)

    fewest, threshold = best_threshold(scored)
    assert fewest == errors(threshold) == min(errors(value) for value in range(-4, 6))


def test_nothing_judged_leaves_every_rate_possible():
    assert estimate([Stratum(30, 0, 0), Stratum(70, 0, 0)]) == Estimate(0.5, 0.0, 1.0)
    assert estimate([]) == estimate([Stratum(0, 0, 0)]) == Estimate(0.0, 0.0, 1.0)


def test_everything_judged_gives_the_exact_rate():
    assert estimate([Stratum(29, 29, 28), Stratum(70, 70, 9), Stratum(1, 1, 0)]) == Estimate(0.37, 0.37, 0.37)


def test_a_stratum_with_no_sample_may_hold_anything():
    assert estimate([Stratum(80, 80, 40), Stratum(20, 0, 0)]) == Estimate(0.5, 0.4, 0.6)


def test_the_last_unjudged_rows_stay_in_doubt():
    assert estimate([Stratum(80, 70, 0), Stratum(20, 20, 20)]) == Estimate(0.2, 0.2, 0.22)


def test_strata_weigh_by_size_and_not_by_sample():
    assert estimate([Stratum(900, 10, 10), Stratum(100, 50, 0)]).rate == 0.9


def test_a_sample_that_all_agrees_leaves_doubt_that_shrinks():
    lows = [estimate([Stratum(1000, sampled, sampled)]).low for sampled in (1, 10, 100, 900, 1000)]
    assert lows == sorted(set(lows))
    assert lows[1] < 0.75


@given(st.lists(st.lists(st.integers(0, 60), min_size=3, max_size=3).map(sorted), min_size=1, max_size=3))
def test_the_interval_holds_the_rate_and_only_what_is_possible(counts):
    strata = [Stratum(1, 1, 1), *(Stratum(size, sampled, correct) for correct, sampled, size in counts)]
    total = sum(stratum.size for stratum in strata)
    fewest = sum(stratum.correct for stratum in strata) / total
    most = 1 - sum(stratum.sampled - stratum.correct for stratum in strata) / total
    found = estimate(strata)
    assert fewest - 1e-12 <= found.low <= found.rate <= found.high <= most + 1e-12


def simulate(rows, verdicts, seeds):
    """How often the interval holds the true rate, and its mean half width, on (passes, correct) rows."""
    truth = fmean(correct for _, correct in rows)
    sizes = Counter(passes for passes, _ in rows)
    found = []
    for seed in range(seeds):
        seen = Counter(random.Random(seed).sample(rows, verdicts))
        strata = [
            Stratum(size, seen[passes, True] + seen[passes, False], seen[passes, True])
            for passes, size in sizes.items()
        ]
        found.append(estimate(strata))
    held = fmean(interval.low - 1e-12 <= truth <= interval.high + 1e-12 for interval in found)
    return held, fmean(interval.high - interval.low for interval in found) / 2


@pytest.mark.parametrize("verdicts", [1, 5, 30, 180])
@pytest.mark.parametrize("counts", [(190, 2, 1, 7), (3, 0, 4, 193), (100, 0, 0, 100), (50, 50, 50, 50)])
def test_the_interval_holds_on_lopsided_data_and_few_verdicts(counts, verdicts):
    kinds = [(True, True), (True, False), (False, True), (False, False)]
    rows = [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]
    held, _ = simulate(rows, verdicts, seeds=200)
    assert held >= 0.93


def squad(text):
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", bare).split()


def default(text):
    folded = unicodedata.normalize("NFKC", text).lower()
    return [char for char in folded if not char.isspace() and unicodedata.category(char)[0] != "P"]


@pytest.mark.parametrize("normalize", [squad, default, str], ids=["squad", "default", "strict"])
def test_a_hundred_verdicts_find_the_human_figure(judged_answers, normalize):
    rows = [
        (normalize(row["prediction"]) in map(normalize, row["references"]), row["human"] == "Yes")
        for row in judged_answers
    ]
    held, half_width = simulate(rows, verdicts=100, seeds=1000)
    assert held >= 0.95
    assert half_width <= 0.10
