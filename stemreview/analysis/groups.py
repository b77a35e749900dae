"""One contestant's score in each group of a breakdown."""

from collections import Counter, defaultdict
from typing import NamedTuple

from stemreview.analysis.repeats import answers_of
from stemreview.analysis.statistics import Samples, interval_by_item, wilson
from stemreview.data import Breakdown, Value, first_samples, in_order
from stemreview.review import Results, Tally


class GroupScore(NamedTuple):
    value: Value
    tally: Tally
    interval: tuple[float, float]


def group_scores(results: Results, contestant: int, breakdown: Breakdown) -> list[GroupScore]:
    """The groups that have a row in view, in order. Their counts add up to the contestant's."""
    values = breakdown.values[contestant]
    tallies = {value: tally for value, tally in results.tallies_by(contestant, values).items() if tally.total}
    intervals = {value: wilson(tally.passed, tally.total) for value, tally in tallies.items()}
    if firsts := first_samples(results.dataset.contestants[contestant]):
        answers = answers_of(results, contestant)
        totals, passes = (
            Counter((values[index], firsts[index]) for index in rows)
            for rows in (answers.answered, answers.answered - answers.wrong)
        )
        items: defaultdict[Value, Counter[Samples]] = defaultdict(Counter)
        for (value, item), total in totals.items():
            items[value][Samples(passes[value, item], total)] += 1
        intervals = {value: interval_by_item(samples) for value, samples in items.items()}
    return [GroupScore(value, tallies[value], intervals[value]) for value in in_order(tallies)]
