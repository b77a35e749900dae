"""How often a pipeline passes a prediction against the references of another item."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from stemreview.data import Position
from stemreview.review import Results
from stemreview.scorer import Pipeline, Row, Trials

_PAIRS = 300
_DRAWS = 10 * _PAIRS
_TOLERATED_PAIRS = 2
_TOLERATED_SHARE = 0.05


class Chance(NamedTuple):
    """`share` is the pass rate against other items' references.

    Where there are few possible answers, a wrong answer is often another item's right one, so a sound
    pipeline has a high share too. But it never passes one prediction against two different references.
    `is_high` says that this pipeline often does.
    """

    share: float
    is_high: bool


class ChanceTest:
    """A seeded sample of the rows in view, judged or not, each paired with another item's references."""

    def __init__(self, results: Results, tick: Callable[[], None]) -> None:
        pairs = list(islice(_pairs(results), _PAIRS))
        self._own = Trials([row for row, _ in pairs], tick)
        self._other = Trials([row for _, row in pairs], tick)
        self.measure = cache(self._measure)

    def _measure(self, pipeline: Pipeline) -> Chance:
        return self._chance(lambda trials: trials.passed(pipeline.running, pipeline.rule))

    def seems_high(self, pipeline: Pipeline) -> bool:
        """A quick estimate, for the search."""
        rule = pipeline.rule.quickest
        return self._chance(lambda trials: trials.estimate(pipeline.running, rule)).is_high

    def _chance(self, outcomes: Callable[[Trials], bytes]) -> Chance:
        other = outcomes(self._other)
        share = sum(other) / len(other) if other else 0.0
        if sum(other) <= _TOLERATED_PAIRS:
            return Chance(share, False)
        own = outcomes(self._own)
        return Chance(share, sum(map(min, own, other)) > _TOLERATED_PAIRS + _TOLERATED_SHARE * sum(own))


def _pairs(results: Results) -> Iterator[tuple[Row, Row]]:
    """Distinct pairs of a row and its copy with other references. The copy keeps its question and choices."""
    dataset = results.dataset
    columns = [(number, field) for number in results.numbers for field in results.fields_of(number)]
    # Only `random()` is the same on every Python.
    draw = random.Random(0).random
    seen = set()
    for _ in range(_DRAWS if columns else 0):
        number, field = columns[int(draw() * len(columns))]
        size = len(dataset.contestants[number].items)
        places = tuple(Position(number, int(draw() * size), field) for _ in range(2))
        if size and places not in seen and all(map(dataset.has_row, places)):
            seen.add(places)
            row, other = map(dataset.row, places)
            if row.item != other.item and other.references and _folded(row).isdisjoint(_folded(other)):
                question = row.question._replace(meanings=other.question.meanings)
                yield row, row._replace(references=other.references, question=question, recorded=None)


def _folded(row: Row) -> set[str]:
    """`Yes.` and `yes` are one reference."""
    return {"".join(reference.split()).casefold().rstrip(".。") for reference in row.references}
