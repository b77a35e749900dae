"""The 95% interval of the difference between two scores on the same items."""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache

from stemreview.analysis.statistics import Z

SIGNIFICANT = 0.05
_HALVINGS = 40


def difference_interval(differences: Counter[Fraction], p: float) -> tuple[float, float]:
    """Tango's interval for the mean of the items' differences, made to agree with their exact `p`.

    Repeated samples give differences between -1 and 1. They count as wins and losses of one typical size,
    which keeps their mean and spread. A few items may hide larger differences, so the size is taken as if
    one more item differed wholly, unless that alone would contradict `p`.
    """
    gained = float(sum(size * times for size, times in differences.items() if size > 0))
    lost = -float(sum(size * times for size, times in differences.items() if size < 0))
    squares = float(sum(size * size * times for size, times in differences.items()))

    def in_steps_of(step: float) -> tuple[float, float]:
        low, high = tango(gained / step, lost / step, differences.total())
        return low * step, high * step

    low, high = in_steps_of((squares + 1) / (gained + lost + 1))
    if p >= SIGNIFICANT:
        return min(low, 0.0), max(high, 0.0)
    if low <= 0 <= high:
        plain_low, plain_high = in_steps_of(squares / (gained + lost))
        return (plain_low, high) if gained > lost else (low, plain_high)
    return low, high


@lru_cache(maxsize=4096)
def tango(wins: float, losses: float, items: int) -> tuple[float, float]:
    """Tango's score interval for `(wins - losses) / items`. With no items, any difference is possible."""
    if not items:
        return -1.0, 1.0
    return _lower_limit(wins, losses, items), -_lower_limit(losses, wins, items)


def _lower_limit(wins: float, losses: float, items: int) -> float:
    """The lowest difference that the score test does not reject, found by bisection."""
    rejected, kept = -1.0, (wins - losses) / items
    for _ in range(_HALVINGS):
        tried = (rejected + kept) / 2
        # The likeliest share of losses, given this difference, is a root of a quadratic.
        linear = (2 * items - wins + losses) * tried - wins - losses
        root = math.sqrt(max(0.0, linear**2 + 8 * items * losses * tried * (1 - tried)))
        variance = (root - linear) / 2 + items * tried * (1 - tried)
        if (wins - losses - items * tried) ** 2 > Z * Z * variance:
            rejected = tried
        else:
            kept = tried
    return kept
