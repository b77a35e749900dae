"""The seeded order in which a sample is judged."""

import random
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=4)
def sample_order(count: int, seed: int) -> Sequence[int]:
    """The item indexes in random order. Only `random()` is the same on every Python, so it sorts by that."""
    draw = random.Random(seed).random
    return sorted(range(count), key=lambda _: draw())
