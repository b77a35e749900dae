"""How many rows each of several pipelines would change, from one pass over the data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from operator import add, attrgetter
from typing import NamedTuple

from stemreview.review import Mark, Results, RowSet
from stemreview.scorer import BatchTrials, Memo, Pipeline

_REVIEWED = frozenset(Mark) - {Mark.NONE, Mark.STALE}


class FlipCounts(NamedTuple):
    """The rows in view whose outcome would change, and the unreviewed ones among them."""

    now_passing: int = 0
    now_failing: int = 0
    newly_passing: int = 0
    newly_failing: int = 0


def count_flips(
    results: Results, pipelines: Iterable[Pipeline], tick: Callable[[], None]
) -> Mapping[Pipeline, FlipCounts]:
    current = results.pipeline
    flips = dict.fromkeys((current, *pipelines), FlipCounts())
    if len(flips) == 1:
        return flips
    for (number, field), passed in _outcomes(results, sorted(flips, key=attrgetter("stages")), tick).items():
        reviewed, old = results.marks.rows_marked(number, field, *_REVIEWED), RowSet.of(passed[current])
        for pipeline, so_far in flips.items():
            new = RowSet.of(passed[pipeline])
            flipped = new - old, old - new, new - old - reviewed, old - new - reviewed
            flips[pipeline] = FlipCounts(*map(add, so_far, map(len, flipped)))
    return flips


def _outcomes(
    results: Results, pipelines: list[Pipeline], tick: Callable[[], None]
) -> dict[tuple[int, str], dict[Pipeline, bytearray]]:
    """By contestant and field. Each block goes through every pipeline, so that its answers are found once."""
    outcomes: dict[tuple[int, str], dict[Pipeline, bytearray]] = defaultdict(lambda: defaultdict(bytearray))
    for block in max(map(results.blocks, results.numbers), key=len):
        memo = Memo()
        for number, field in product(results.numbers, results.dataset.fields):
            if field in results.fields_of(number) and block in results.blocks(number):
                trials = BatchTrials(results.outcomes(field).batch(number, block), memo, tick)
                for pipeline in pipelines:
                    outcomes[number, field][pipeline] += trials.passed(pipeline.running, pipeline.rule)
    return outcomes
