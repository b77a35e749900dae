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
    """`rows` are in order of priority. The totals include the rows that were left out."""

    rows: dict[Position, Kind]
    kind_totals: Counter[Kind]
    item_totals: Counter[str]


def choose(job: Job) -> Choice:
    """Judged rows, failures and doubted passes, up to the limit. Other passes get the same limit again."""
    results = job.review.results
    judged: dict[Kind, list[Position]] = {}
    failing: dict[Kind, list[Position]] = {}
    doubted: dict[Kind, list[Position]] = {}
    passes: dict[Position, Kind] = {}
    kinds: dict[Kind, Kind] = {}
    kind_totals, item_totals = Counter[Kind](), Counter[str]()
    for at in chain.from_iterable(job.blocks()):
        standing = results.standing(at)
        is_judged = bool(standing.all_statements or standing.stale)
        queues = judged if is_judged else doubted if results.passes(at) else failing
        is_listed = queues is not doubted or job.only != EVERY_ROW or _is_doubted(job, at)
        kind = Kind(
            at.contestant, str(group_of(results, Grouping.CAUSE, at)), label_of(results, at), is_listed
        )
        kind = kinds.setdefault(kind, kind)
        kind_totals[kind] += 1
        item_totals[item_id(results, at)] += 1
        if not is_listed:
            passes[at] = kind
        elif len(queue := queues.setdefault(kind, [])) < job.row_limit:
            queue.append(at)
    by_priority = chain.from_iterable(map(_interleave_by_contestant, (judged, failing, doubted)))
    rows = dict(islice(by_priority, job.row_limit))
    # Passes go item by item, and first to the items that are listed, so that a look-up finds all answers.
    listed_items = {item_id(results, at) for at in rows}
    order = sorted(passes, key=lambda at: (item_id(results, at) not in listed_items, at.item))
    rows.update((at, passes[at]) for at in order[: job.row_limit])
    return Choice(rows, kind_totals, item_totals)


def item_id(results: Results, at: Position) -> str:
    return results.dataset.contestants[at.contestant].items.shown_id(at.item)


def _is_doubted(job: Job, at: Position) -> bool:
    review = job.review
    return review.results.is_risky(at) or any(remark.passed is False for _, remark in review.opinions_on(at))


def _interleave_by_contestant(queues: dict[Kind, list[Position]]) -> Iterator[tuple[Position, Kind]]:
    """From each contestant in turn, and from each of its kinds in turn, so that none is crowded out."""
    by_contestant: dict[int, list[list[tuple[Position, Kind]]]] = {}
    for kind, rows in queues.items():
        by_contestant.setdefault(kind.contestant, []).append([(at, kind) for at in rows])
    return _interleave(map(_interleave, by_contestant.values()))


def _interleave(queues: Iterable[Iterable[tuple[Position, Kind]]]) -> Iterator[tuple[Position, Kind]]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))
