"""How many unreviewed rows each of several pipelines would change, from one pass over the data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from operator import attrgetter

from stemreview.review import Flips, Mark, Results, RowSet
from stemreview.scorer import BatchTrials, Memo, Pipeline

_REVIEWED = frozenset(Mark) - {Mark.NONE, Mark.STALE}


def count_flips(
    results: Results, pipelines: Iterable[Pipeline], tick: Callable[[], None]
) -> Mapping[Pipeline, Flips]:
    current = results.pipeline
    flips = dict.fromkeys((current, *pipelines), Flips(0, 0))
    if len(flips) == 1:
        return flips
    for (number, field), passed in _outcomes(results, sorted(flips, key=attrgetter("stages")), tick).items():
        reviewed, old = results.marks.rows_marked(number, field, *_REVIEWED), RowSet.of(passed[current])
        for pipeline, (now_pass, now_fail) in flips.items():
            new = RowSet.of(passed[pipeline])
            flips[pipeline] = Flips(
                now_pass + len(new - old - reviewed), now_fail + len(old - new - reviewed)
            )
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
