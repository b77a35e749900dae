"""Two contestants' word error rates on the items that they share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

from stemreview.analysis.bootstrap import Counts, paired_bootstrap
from stemreview.analysis.compare import points
from stemreview.analysis.repeats import item_indexes
from stemreview.data import Items
from stemreview.figures import counted, word_percent
from stemreview.review import Results

WER_RULE = "WER differences are in points: below 0 favours the second. The interval is a paired bootstrap."
_ENOUGH_DIFFERING = 30


@dataclass(frozen=True, slots=True)
class WordComparison:
    """`differing` counts the items on which the two have unequal error rates."""

    rates: tuple[float, float]
    interval: tuple[float, float] | None
    differing: int

    @property
    def difference(self) -> float:
        """The second's rate less the first's, so that above 0 is worse."""
        return self.rates[1] - self.rates[0]

    @property
    def is_rough(self) -> bool:
        """A bootstrap knows only the differences that it has seen, so a few make its interval too narrow."""
        return self.differing < _ENOUGH_DIFFERING

    @property
    def direction(self) -> int:
        """1 if the second is clearly worse, -1 if it is clearly better, and else 0."""
        low, high = self.interval if self.interval and not self.is_rough else (0, 0)
        return (low > 0) - (high < 0)

    @property
    def _interval_text(self) -> str:
        return " to ".join(points(end, word_percent) for end in self.interval or ())

    @property
    def cells(self) -> list[str]:
        """The two rates, their difference and its interval."""
        interval = self._interval_text + " (rough)" * self.is_rough if self.interval else ""
        return [*map(word_percent, self.rates), points(self.difference, word_percent), interval]

    @property
    def sentence(self) -> str:
        first, second, difference, _ = self.cells
        text = f"WER {first} to {second}: {difference} points"
        if not self.differing and not self.difference:
            return f"{text}, with as many errors on every item"
        if not self.interval:
            return f"{text}, on one item"
        caveat = f"; rough, since they differ on only {counted(self.differing, 'item')}" * self.is_rough
        return f"{text} (95% interval {self._interval_text}{caveat})"


class _ItemErrors(NamedTuple):
    """One contestant's word errors and reference words, added up under the index of each item's first sample.

    `counts` is None at the other indexes, and for an item that is not counted.
    """

    items: Items
    firsts: Sequence[int]
    counts: Sequence[tuple[int, int] | None]


def compare_words(
    results: Results, pairs: Iterable[tuple[int, int]], *, adjudicated: bool
) -> list[WordComparison | None]:
    """A pair has None unless its references are sentences, and its shared items have some words."""
    errors_of = cache(partial(_item_errors, results, adjudicated=adjudicated))
    return [
        _compare(*map(errors_of, pair)) if all(map(results.has_sentences, pair)) else None for pair in pairs
    ]


def _item_errors(results: Results, number: int, *, adjudicated: bool) -> _ItemErrors:
    contestant = results.dataset.contestants[number]
    firsts = item_indexes(contestant)
    counts: list[tuple[int, int] | None] = [None] * len(firsts)
    for item, sample in zip(firsts, results.item_word_edits(number, adjudicated=adjudicated), strict=True):
        if sample is not None:
            errors, words = counts[item] or (0, 0)
            counts[item] = errors + sample.errors, words + sample.reference_words
    return _ItemErrors(contestant.items, firsts, counts)


def _compare(first: _ItemErrors, second: _ItemErrors) -> WordComparison | None:
    items = list(_shared_items(first, second))
    errors, words, other_errors, other_words = (sum(map(itemgetter(place), items)) for place in range(4))
    if not (words and other_words):
        return None
    differing = sum(item[0] / (item[1] or 1) != item[2] / (item[3] or 1) for item in items)
    return WordComparison((errors / words, other_errors / other_words), paired_bootstrap(items), differing)


def _shared_items(first: _ItemErrors, second: _ItemErrors) -> Iterator[Counts]:
    """Items pair as in `compare_pair`, and only once, so the bootstrap draws an item's samples together."""
    unpaired, other_unpaired = list(first.counts), list(second.counts)
    for index, item in enumerate(first.firsts):
        if (counts := unpaired[item]) and (partner := first.items.partner(index, second.items)) is not None:
            other_item = second.firsts[partner]
            if other_counts := other_unpaired[other_item]:
                unpaired[item] = other_unpaired[other_item] = None
                yield (*counts, *other_counts)
