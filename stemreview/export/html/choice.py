"""Which rows the report holds, where there are more than its limit."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from stemreview.data import Position
from stemreview.export.html.labels import label_of
from stemreview.export.job import EVERY_ROW, Job
from stemreview.review import Grouping, Results, group_of


class Kind(NamedTuple):
    """What the page's menus filter by. A pass that nobody judged or doubted is not listed, only looked up."""

    contestant: int
    group: str
    label: str
    is_listed: bool


@dataclass(frozen=True, slots=True)
class Choice:
    """`rows` come in the order of their claim to a place. The counters take in the rows left out too."""

    rows: dict[Position, Kind]
    kind_totals: Counter[Kind]
    item_totals: Counter[str]


def choose(job: Job) -> Choice:
    """Up to the limit of listed rows, judged ones first, and as many unlisted passes again."""
    results = job.review.results
    judged: dict[Kind, list[Position]] = {}
    unjudged: dict[Kind, list[Position]] = {}
    passes: dict[Position, Kind] = {}
    kinds: dict[Kind, Kind] = {}
    kind_totals, item_totals = Counter[Kind](), Counter[str]()
    for at in chain.from_iterable(job.blocks()):
        standing = results.standing(at)
        is_judged = bool(standing.statements or standing.stale)
        is_listed = is_judged or job.only != EVERY_ROW or _in_doubt(job, at)
        kind = Kind(
            at.contestant, str(group_of(results, Grouping.CAUSE, at)), label_of(results, at), is_listed
        )
        kind = kinds.setdefault(kind, kind)
        kind_totals[kind] += 1
        item_totals[item_id(results, at)] += 1
        if not is_listed:
            passes[at] = kind
        elif len(queue := (judged if is_judged else unjudged).setdefault(kind, [])) < job.row_limit:
            queue.append(at)
    rows = dict(islice(chain(_fairly(judged), _fairly(unjudged)), job.row_limit))
    # Passes go item by item, and first to the items that are listed, so that a look-up finds all answers.
    listed_items = {item_id(results, at) for at in rows}
    order = sorted(passes, key=lambda at: (item_id(results, at) not in listed_items, at.item))
    rows.update((at, passes[at]) for at in order[: job.row_limit])
    return Choice(rows, kind_totals, item_totals)


def item_id(results: Results, at: Position) -> str:
    return results.dataset.contestants[at.contestant].items.shown_id(at.item)


def _in_doubt(job: Job, at: Position) -> bool:
    results = job.review.results
    return (
        not results.passes(at)
        or results.is_risky(at)
        or any(remark.passed is False for _, remark in job.review.opinions_on(at))
    )


def _fairly(queues: dict[Kind, list[Position]]) -> Iterator[tuple[Position, Kind]]:
    """From each contestant in turn, and from each of its kinds in turn, so that none is crowded out."""
    by_contestant: dict[int, list[list[tuple[Position, Kind]]]] = {}
    for kind, rows in queues.items():
        by_contestant.setdefault(kind.contestant, []).append([(at, kind) for at in rows])
    return _in_turns(map(_in_turns, by_contestant.values()))


def _in_turns(queues: Iterable[Iterable[tuple[Position, Kind]]]) -> Iterator[tuple[Position, Kind]]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))
