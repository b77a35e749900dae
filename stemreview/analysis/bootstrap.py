"""The paired bootstrap interval of the difference between two error rates on the same items."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from random import Random
from statistics import quantiles
from typing import TypeAlias

RESAMPLES = 2000
MOST_DRAWS = 1000

Counts: TypeAlias = tuple[int, int, int, int]
"""One item's errors and reference words in the first contestant, and then in the second."""


def paired_bootstrap(items: Sequence[Counts]) -> tuple[float, float] | None:
    """The 95% percentile interval of the second's rate less the first's. None for fewer than two items.

    A rate is all errors over all words. Beyond `MOST_DRAWS`, the items are dealt at random into that many
    bundles, which are drawn whole. Sums then vary as much as before, and the work is bounded.
    """
    if len(items) < 2:
        return None
    if all(item[:2] == item[2:] for item in items):
        return 0.0, 0.0
    dealt, size = list(items), min(len(items), MOST_DRAWS)
    Random(0).shuffle(dealt)
    columns = (list(map(itemgetter(place), dealt)) for place in range(4))
    bundles = [[sum(column[start::size]) for start in range(size)] for column in columns]
    differences = []
    for draw in _draws(size):
        errors, words, other_errors, other_words = (sum(draw(column)) for column in bundles)
        if words and other_words:
            differences.append(other_errors / other_words - errors / words)
    low, *_, high = quantiles(differences, n=40)
    return low, high


@lru_cache(maxsize=1)
def _draws(size: int) -> list[Callable[[list[int]], tuple[int, ...]]]:
    """Drawing takes longer than summing, so the pairs of one benchmark share their resamples."""
    random, places = Random(1), list(range(size))
    return [itemgetter(*random.choices(places, k=size)) for _ in range(RESAMPLES)]
