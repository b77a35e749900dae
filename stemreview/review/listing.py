"""The rows that a queue lists, in groups under headings. A long listing is built a block at a time."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from stemreview.data import Position
from stemreview.review.filters import Selector
from stemreview.review.groups import GROUP_ORDER
from stemreview.review.outcomes import block_of, items_of
from stemreview.review.results import Results


class Heading(NamedTuple):
    group: str
    size: int


class Entry(NamedTuple):
    """A listed row. `rank` is the item's place in the order, times the number of fields, plus its field."""

    group: str
    rank: int


class Listing:
    """One contestant's rows that `selects` accepts. `order` holds the item indexes in the order to list.

    The block of the row `start` is built first. With `pinned_group`, that row is listed under it even if
    `selects` refuses it.
    """

    def __init__(
        self,
        results: Results,
        contestant: int,
        order: Sequence[int],
        selects: Selector,
        group_of: Callable[[Position], str],
        start: Position | None,
        pinned_group: str | None,
    ) -> None:
        self.selects = selects
        self._results, self._contestant, self._order, self._group_of = results, contestant, order, group_of
        self._fields = results.fields_of(contestant)
        self.start_rank = self.rank_of(start) if start else 0
        self._pinned_group = pinned_group
        self._groups: dict[str, list[int]] = {}
        self._layout: tuple[list[str], list[int]] | None = None
        blocks, first = results.blocks(contestant), block_of(self.start_rank // (len(self._fields) or 1))
        self.blocks = [*blocks[first:], *blocks[:first]]
        self.blocks_built = 0

    # Building

    def build(self, count: int) -> None:
        """List the rows of the next blocks, which scores them if that is still to do."""
        for block in self.blocks[self.blocks_built : self.blocks_built + count]:
            self._list_block(block)
            self.blocks_built += 1

    def _list_block(self, block: int) -> None:
        span, has_row = items_of(block), self._results.dataset.has_row
        found: dict[str, list[int]] = {}
        for place, item in enumerate(self._order[span], span.start):
            for rank, field in enumerate(self._fields, place * len(self._fields)):
                at = Position(self._contestant, item, field)
                if has_row(at) and self.selects(at):
                    found.setdefault(self._group_of(at), []).append(rank)
                elif self._pinned_group is not None and rank == self.start_rank:
                    found.setdefault(self._pinned_group, []).append(rank)
        for group, ranks in found.items():
            listed = self._groups.setdefault(group, [])
            place = bisect_left(listed, ranks[0])
            listed[place:place] = ranks
        self._layout = None

    def admit(self, rows: Iterable[Position]) -> None:
        """List the rows that `selects` has come to accept since their blocks were built."""
        built = set(self.blocks[: self.blocks_built])
        for at in rows:
            if at.contestant != self._contestant or block_of(place := self._places[at.item]) not in built:
                continue
            rank = place * len(self._fields) + self._fields.index(at.field)
            if self.selects(at) and not ((listed := self.nearest(rank)) and listed.rank == rank):
                insort(self._groups.setdefault(self._group_of(at), []), rank)
                self._layout = None

    @cached_property
    def _places(self) -> Sequence[int]:
        """Each item's place in the order."""
        order = self._order
        return order if isinstance(order, range) else sorted(range(len(order)), key=order.__getitem__)

    # Rows

    def rank_of(self, at: Position) -> int:
        field = self._fields.index(at.field) if at.field in self._fields else 0
        return self._order.index(min(at.item, len(self._order) - 1)) * len(self._fields) + field

    def position(self, entry: Entry) -> Position:
        place, field = divmod(entry.rank, len(self._fields))
        return Position(self._contestant, self._order[place], self._fields[field])

    def nearest(self, rank: int) -> Entry | None:
        neighbours = (
            Entry(group, neighbour)
            for group, listed in self._groups.items()
            for place in [bisect_left(listed, rank)]
            for neighbour in listed[max(0, place - 1) : place + 1]
        )
        return min(neighbours, key=lambda entry: (abs(entry.rank - rank), -entry.rank), default=None)

    def entries_after(self, start: Entry | None) -> Iterator[Entry]:
        """Every other entry, from the next one to the end and then from the top."""
        names = self._lay_out()[0]
        if start is None:
            return self._entries_of(names)
        number, ranks = names.index(start.group), self._groups[start.group]
        index = bisect_left(ranks, start.rank)
        return chain(
            (Entry(start.group, ranks[later]) for later in range(index + 1, len(ranks))),
            self._entries_of(names[number + 1 :] + names[:number]),
            (Entry(start.group, ranks[earlier]) for earlier in range(index)),
        )

    def _entries_of(self, groups: list[str]) -> Iterator[Entry]:
        return (Entry(group, rank) for group in groups for rank in self._groups[group])

    # Lines, which count the headings too

    def _lay_out(self) -> tuple[list[str], list[int]]:
        """The groups in order, and the line of each one's heading, with the number of lines last."""
        if self._layout is None:
            order, groups = {group: place for place, group in enumerate(GROUP_ORDER)}, self._groups
            names = sorted(
                groups, key=lambda name: (order.get(name, -1), -len(groups[name]), groups[name][0])
            )
            self._layout = names, [0, *accumulate(len(groups[name]) + 1 for name in names)]
        return self._layout

    @property
    def line_count(self) -> int:
        return self._lay_out()[1][-1]

    @property
    def size(self) -> int:
        return self.line_count - len(self._groups)

    def line_of(self, entry: Entry) -> int:
        names, starts = self._lay_out()
        return starts[names.index(entry.group)] + 1 + bisect_left(self._groups[entry.group], entry.rank)

    def place_of(self, entry: Entry) -> int:
        """The entry's place among the rows, counting from 1."""
        return self.line_of(entry) - self._lay_out()[0].index(entry.group)

    def line(self, number: int) -> Heading | Position:
        entry = self.entry_at(number)
        starts = self._lay_out()[1]
        if starts[bisect_left(starts, number)] == number:
            return Heading(entry.group, len(self._groups[entry.group]))
        return self.position(entry)

    def entry_at(self, line: int) -> Entry:
        """A heading stands for its group's first row."""
        names, starts = self._lay_out()
        number = bisect_right(starts, line) - 1
        return Entry(names[number], self._groups[names[number]][max(0, line - starts[number] - 1)])
