"""Intervals, tests and agreement, on plain numbers. Every interval is at 95%."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

Z = 1.959963984540054
_MOST_TRIALS_IN_INTEGERS = 1000
_MOST_EXACT_STEPS = 300_000
_CAUTIOUS_ITEMS = 4
_ROUNDING_SLACK = 1e-6  # Keeps floating-point error from rounding a whole number of rows to the next one.


@dataclass(frozen=True, slots=True)
class Stratum:
    """A group of `size` rows, of which `sampled` were drawn at random and `correct` of those were right.

    It may be one of several `parts` of a group. `size_margin` is for a size that is itself estimated.
    """

    size: int
    sampled: int
    correct: int
    parts: int = 1
    size_margin: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.correct <= self.sampled <= self.size:
            raise ValueError(f"expected 0 <= correct <= sampled <= size, got {self}")


@dataclass(frozen=True, slots=True)
class Estimate:
    """The estimated share of correct rows, and its interval."""

    rate: float
    low: float
    high: float


class Samples(NamedTuple):
    """The repeated samples of one item."""

    passed: int
    total: int


def wilson(passed: float, total: float) -> tuple[float, float]:
    """Wilson's score interval for a rate. With no rows, any rate is possible."""
    if not 0 <= passed <= total:
        raise ValueError(f"expected 0 <= passed <= total, got {passed} of {total}")
    return _wilson_low(passed, total, Z), 1 - _wilson_low(total - passed, total, Z)


def _wilson_low(passed: float, total: float, z: float) -> float:
    if passed <= 0:
        return 0.0
    margin = z * math.sqrt(passed * (total - passed) / total + z * z / 4)
    return (passed + z * z / 2 - margin) / (total + z * z)


def interval_by_item(items: Counter[Samples]) -> tuple[float, float]:
    """Wilson's interval for the share of passing samples, at an effective sample size.

    That size is the number of items if each item's samples agree, and at most the number of samples. The
    variance between a few items is unreliable, so it is pooled with `_CAUTIOUS_ITEMS` items of maximal
    variance.
    """
    passed = sum(item.passed * times for item, times in items.items())
    total = sum(item.total * times for item, times in items.items())
    if total == items.total():
        return wilson(passed, total)
    shares = [(item.passed / item.total, times) for item, times in items.items()]
    mean = sum(share * times for share, times in shares) / items.total()
    variation = sum((share - mean) ** 2 * times for share, times in shares)
    spread = variation / (mean * (1 - mean)) if 0 < passed < total else items.total()
    cautious = min(1.0, (spread + _CAUTIOUS_ITEMS) / (items.total() - 1 + _CAUTIOUS_ITEMS))
    # Kish's effective number of items, which is lower where some have more samples than others.
    effective = total**2 / sum(item.total**2 * times for item, times in items.items())
    size = min(total, effective / cautious)
    return wilson(passed / total * size, size)


def pass_at(k: int, items: Counter[Samples]) -> tuple[float, int]:
    """The unbiased estimate of pass@k, and the number of items behind it: those with `k` samples or more."""
    enough = Counter({item: times for item, times in items.items() if item.total >= k})
    misses = sum(
        math.comb(total - passed, k) / math.comb(total, k) * times
        for (passed, total), times in enough.items()
    )
    return 1 - misses / enough.total(), enough.total()


def paired_test(differences: Counter[Fraction]) -> float:
    """The two-sided p-value of the items' differences, if each were as likely to have the other sign.

    Where they are all of one size, as with one sample each, this is McNemar's test.
    """
    unit = math.lcm(*(difference.denominator for difference in differences))
    steps = list(Counter({int(size * unit): times for size, times in differences.items() if size}).elements())
    if len(set(map(abs, steps))) <= 1:
        return mcnemar(sum(step > 0 for step in steps), sum(step < 0 for step in steps))
    observed, ways, work = abs(sum(steps)), Counter({0: 1}), 0
    for step in sorted(map(abs, steps)):
        if (work := work + len(ways)) > _MOST_EXACT_STEPS:
            # The normal approximation. Sums lie two common divisors apart, and half of that is taken off.
            deviation = math.hypot(*(step / unit for step in steps))
            return math.erfc(max(0, observed - math.gcd(*steps)) / unit / deviation / math.sqrt(2))
        before, ways = ways, Counter({total + step: times for total, times in ways.items()})
        ways.update({total - step: times for total, times in before.items()})
    return sum(times for total, times in ways.items() if abs(total) >= observed) / ways.total()


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the counts of items that only one of two contestants passes."""
    fewer, trials = min(only_first, only_second), only_first + only_second
    if abs(only_first - only_second) <= 1:
        return 1.0
    if trials <= _MOST_TRIALS_IN_INTEGERS:
        return 2 * sum(math.comb(trials, successes) for successes in range(fewer + 1)) / (1 << trials)
    # The tail is summed in units of its largest term, so that nothing underflows on the way.
    tail = term = 1.0
    for successes in range(fewer, 0, -1):
        term *= successes / (trials - successes + 1)
        if tail + term == tail:
            break
        tail += term
    log_ways = math.lgamma(trials + 1) - math.lgamma(fewer + 1) - math.lgamma(trials - fewer + 1)
    return math.exp(log_ways - trials * math.log(2) + math.log(2 * tail))


def kappa(pairs: Mapping[tuple[Hashable, Hashable], int]) -> float | None:
    """Cohen's kappa, from the count of each (first's category, second's category).

    None where chance alone gives full agreement: there are no rows, or both used the same one category.
    """
    firsts: Counter[Hashable] = Counter()
    seconds: Counter[Hashable] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    total = firsts.total()
    agreed = sum(count for (first, second), count in pairs.items() if first == second)
    chance = sum(count * seconds[category] for category, count in firsts.items())
    if chance == total * total:
        return None
    return (agreed * total - chance) / (total * total - chance)


def best_threshold(scored: Iterable[tuple[float, bool]]) -> tuple[int, float] | None:
    """The fewest errors, and the lowest threshold with that many, from scores and whether they should pass.

    The threshold is one of the scores, or the next float above them all where failing everything is best.
    Scores that are not finite are left out; with none left there is no threshold.
    """
    counts = Counter(pair for pair in scored if math.isfinite(pair[0]))
    if not counts:
        return None
    scores = sorted({score for score, _ in counts})
    errors = sum(count for (_, right), count in counts.items() if not right)
    best = errors, scores[0]
    for score, above in zip(scores, [*scores[1:], math.nextafter(scores[-1], math.inf)], strict=True):
        errors += counts[score, True] - counts[score, False]
        best = min(best, (errors, above))
    return best


def estimate(strata: Sequence[Stratum]) -> Estimate:
    """The share of correct rows in all the strata together, each weighted by its size.

    The strata's lower and upper margins are added in quadrature separately, to keep the skew. A stratum with
    no sample counts as half correct and widens the interval by its whole size. With every row judged, the
    interval is the exact figure.
    """
    total = sum(stratum.size for stratum in strata)
    if not total:
        return Estimate(0.0, 0.0, 1.0)
    unsampled = sum(stratum.size for stratum in strata if not stratum.sampled)
    counts = [_correct_rows(stratum) for stratum in strata if stratum.sampled]
    expected = sum(middle for _, middle, _ in counts)
    rate = (expected + unsampled / 2) / total
    # A wrong size moves the rate only as far as the stratum differs from the whole.
    shifts = [(part.correct / part.sampled - rate) * part.size_margin for part in strata if part.sampled]
    below = math.hypot(*(middle - low for low, middle, _ in counts), *shifts)
    above = math.hypot(*(high - middle for _, middle, high in counts), *shifts)
    # The true count is a whole number. Rounding outward keeps a margin while any row is unjudged.
    return Estimate(
        rate=rate,
        low=max(0, math.floor(expected - below + _ROUNDING_SLACK)) / total,
        high=min(total, math.ceil(expected + above - _ROUNDING_SLACK) + unsampled) / total,
    )


def without_left_out(stratum: Stratum, left_out: int) -> Stratum:
    """Shrink a stratum by `left_out` sampled rows that do not count, and by their share of the rest."""
    drawn = stratum.sampled + left_out
    if not left_out or not stratum.sampled:
        return replace(stratum, size=stratum.size - left_out)
    low, kept, high = _correct_rows(Stratum(stratum.size, drawn, stratum.sampled))
    return replace(stratum, size=round(kept), size_margin=(high - low) / 2)


def _correct_rows(stratum: Stratum) -> tuple[float, float, float]:
    """The lower bound, the estimate and the upper bound of the correct rows in a sampled stratum."""
    size, sampled, correct = stratum.size, stratum.sampled, stratum.correct
    # The finite-population correction: only the rows not yet judged are uncertain.
    z = Z * math.sqrt((size - sampled) / max(size - 1, 1))
    # Without half a row of continuity correction, small and one-sided samples are trusted too much. The parts
    # of a group share one half row, in quadrature like their margins.
    correction = 0.5 / math.sqrt(stratum.parts)

    def lower_bound(seen: int) -> float:
        return max(seen, size * _wilson_low(seen - correction, sampled, z))

    return lower_bound(correct), size * correct / sampled, size - lower_bound(sampled - correct)
