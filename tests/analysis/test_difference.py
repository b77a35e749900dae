import math
import random
from collections import Counter
from fractions import Fraction

import pytest

from stemreview.analysis.difference import difference_interval, tango
from stemreview.analysis.statistics import mcnemar, paired_test


def interval(fixed, regressed, items):
    differences = Counter(
        {Fraction(1): fixed, Fraction(-1): regressed, Fraction(0): items - fixed - regressed}
    )
    return difference_interval(differences, mcnemar(fixed, regressed))


@pytest.mark.parametrize(
    ("wins", "losses", "items", "expected"),
    [
        (1, 0, 1, (-0.586902, 1.000000)),
        (0, 5, 5, (-1.000000, -0.131035)),
        (1, 7, 21, (-0.517232, -0.026003)),
        (0, 0, 80, (-0.045818, 0.045818)),
        (6, 16, 161, (-0.124023, -0.005433)),
        (300, 40, 1000, (0.227815, 0.292585)),
    ],
)
def test_tangos_interval_equals_that_of_the_r_package_propcis(wins, losses, items, expected):
    assert tango(wins, losses, items) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("items", [0, 1, 2, 6, 25, 60])
def test_the_interval_excludes_0_exactly_when_the_test_is_significant(items):
    for fixed in range(items + 1):
        for regressed in range(items - fixed + 1):
            low, high = interval(fixed, regressed, items)
            assert -1 <= low <= (fixed - regressed) / (items or 1) <= high <= 1
            assert low < high
            assert (low > 0 or high < 0) == (mcnemar(fixed, regressed) < 0.05)
            assert interval(regressed, fixed, items) == (-high, -low)


def coverage(items, fix_rate, regress_rate):
    """Exact, by the chance of every outcome."""
    covered = 0
    for fixed in range(items + 1):
        for regressed in range(items - fixed + 1):
            ways = math.comb(items, fixed) * math.comb(items - fixed, regressed)
            same = (1 - fix_rate - regress_rate) ** (items - fixed - regressed)
            if (chance := ways * fix_rate**fixed * regress_rate**regressed * same) > 1e-7:
                low, high = interval(fixed, regressed, items)
                covered += chance * (low <= fix_rate - regress_rate <= high)
    return covered


@pytest.mark.medium
@pytest.mark.parametrize("items", [10, 30, 100])
def test_the_interval_covers_the_true_difference(items):
    rates = [0, 0.02, 0.05, 0.1, 0.2, 0.3]
    found = [coverage(items, fix, regress) for fix in rates for regress in rates if fix <= regress]
    print(f"{items} items: lowest {min(found):.1%}, mean {sum(found) / len(found):.1%}")
    assert min(found) > 0.91
    assert 0.95 < sum(found) / len(found) < 0.96 + 0.4 / items


@pytest.mark.medium
@pytest.mark.parametrize("items", [10, 30, 100])
def test_with_repeated_samples_the_interval_counts_by_item(items):
    draw, found, contradictions = random.Random(items).random, [], 0
    changes = {
        0: lambda rate: rate,
        -0.1: lambda rate: 0.8 * rate,
        -0.075: lambda rate: rate * (draw() > 0.15),
    }
    for truth, change in changes.items():
        covered = 0
        for _ in range(300):
            differences = Counter()
            for rate in (draw() for _ in range(items)):
                before, after = (sum(draw() < chance for _ in range(8)) for chance in (rate, change(rate)))
                differences[Fraction(after - before, 8)] += 1
            p = paired_test(differences)
            low, high = difference_interval(differences, p)
            covered += low <= truth <= high
            contradictions += (p < 0.05) == (low <= 0 <= high)
        found.append(covered / 300)
    print(
        f"{items} items: lowest {min(found):.1%}, mean {sum(found) / 3:.1%}, {contradictions} contradictions"
    )
    assert min(found) > 0.92
    assert contradictions <= 9
