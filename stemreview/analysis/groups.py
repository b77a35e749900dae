"""One contestant's score in each group of a breakdown."""

from collections import Counter, defaultdict
from typing import NamedTuple

from stemreview.analysis.repeats import answers_of
from stemreview.analysis.statistics import Samples, interval_by_item, wilson
from stemreview.data import Breakdown, Value, first_samples, in_order
from stemreview.review import Results, Tally
from stemreview.scorer import WordEdits


class GroupScore(NamedTuple):
    value: Value
    tally: Tally
    interval: tuple[float, float]
    words: list[WordEdits]
    """The word errors as scored and then after review, if they were asked for."""


def group_scores(
    results: Results, contestant: int, breakdown: Breakdown, *, words: bool = False
) -> list[GroupScore]:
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
    edits = _word_edits(results, contestant, breakdown) if words else {}
    return [
        GroupScore(value, tallies[value], intervals[value], edits.get(value, []))
        for value in in_order(tallies)
    ]


def _word_edits(results: Results, contestant: int, breakdown: Breakdown) -> dict[Value, list[WordEdits]]:
    totals: defaultdict[Value, list[WordEdits]] = defaultdict(list)
    for adjudicated in (False, True):
        parts: defaultdict[Value, list[WordEdits | None]] = defaultdict(list)
        counts = results.item_word_edits(contestant, adjudicated=adjudicated)
        for value, edits in zip(breakdown.values[contestant], counts, strict=True):
            parts[value].append(edits)
        for value, group_edits in parts.items():
            totals[value].append(WordEdits.total(filter(None, group_edits)))
    return totals
