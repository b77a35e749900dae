"""Two contestants' word error rates on the items that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

from stemreview.analysis.bootstrap import Counts, paired_bootstrap
from stemreview.data import first_samples
from stemreview.figures import counted, word_percent
from stemreview.review import Results
from stemreview.scorer import WordEdits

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
        return " to ".join(map(_points, self.interval or ()))

    @property
    def cells(self) -> list[str]:
        """The two rates, their difference and its interval."""
        interval = self._interval_text + " (rough)" * self.is_rough if self.interval else ""
        return [*map(word_percent, self.rates), _points(self.difference), interval]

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


def _points(difference: float) -> str:
    return ("+" if difference > 0 else "-" if difference else "") + word_percent(abs(difference))[:-1]


def compare_words(
    results: Results, first: int, second: int, *, adjudicated: bool = False
) -> WordComparison | None:
    """None unless the references are sentences, and the shared items have some of their words."""
    if not (results.has_sentences(first) and results.has_sentences(second)):
        return None
    items = list(_shared_items(results, (first, second), adjudicated))
    errors, words, other_errors, other_words = (sum(map(itemgetter(place), items)) for place in range(4))
    if not (words and other_words):
        return None
    differing = sum(item[0] / (item[1] or 1) != item[2] / (item[3] or 1) for item in items)
    return WordComparison((errors / words, other_errors / other_words), paired_bootstrap(items), differing)


def _shared_items(results: Results, numbers: tuple[int, int], adjudicated: bool) -> Iterator[Counts]:
    """Items pair as in `compare_pair`. The samples of an item are added up, and so are drawn together."""
    owners = [results.dataset.contestants[number] for number in numbers]
    firsts = [first_samples(owner) or range(len(owner.items)) for owner in owners]
    edits = (results.item_word_edits(number, adjudicated=adjudicated) for number in numbers)
    one, two = map(_by_item, firsts, edits)
    for index, item in enumerate(firsts[0]):
        partner = owners[0].items.partner(index, owners[1].items) if item in one else None
        if partner is not None and firsts[1][partner] in two:
            yield (*one.pop(item), *two.pop(firsts[1][partner]))


def _by_item(firsts: Sequence[int], edits: Sequence[WordEdits | None]) -> dict[int, tuple[int, int]]:
    found: dict[int, tuple[int, int]] = {}
    for item, sample in zip(firsts, edits, strict=True):
        if sample is not None:
            errors, words = found.get(item, (0, 0))
            found[item] = errors + sample.errors, words + sample.reference_words
    return found
