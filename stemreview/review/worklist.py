"""The queue of one contestant: filter, search, grouping and cursor.

The cursor lives here and moves synchronously, so each key of a burst lands on its own row. A long queue is
built a block at a time, the cursor's block first; rows join it without the cursor leaving its row.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from stemreview.data import Position
from stemreview.review.filters import Selector, named_row, searcher
from stemreview.review.groups import GROUP_ORDER, Grouping, group_of
from stemreview.review.labels import DECIDING, Mark
from stemreview.review.order import sample_order
from stemreview.review.outcomes import BLOCK
from stemreview.review.review import Review

SAMPLE = "sample"
"""The filter that lists every row in a seeded random order."""

_BLOCKS_BUILT_AT_ONCE = 4


class Heading(NamedTuple):
    group: str
    size: int


class _Spot(NamedTuple):
    """A listed row. `entry` is the item's place in the order, times the number of fields, plus its field."""

    group: str
    entry: int


class Worklist:
    def __init__(self, review: Review, name: str = "fails", seed: int = 0) -> None:
        self.review = review
        self.contestant = 0
        self.filter = name
        self.grouping = Grouping.CAUSE
        self.query = ""
        self.seed = seed
        self._cursor: _Spot | None = None
        self.rebuild(None)
        self._go_to_first(self.is_waiting)

    # Building

    def rebuild(self, anchor: Position | None, *, pin: bool = False) -> None:
        """List the rows anew, with the cursor on the anchor or the nearest. `pin` lists the anchor anyway."""
        results = self.review.results
        count = len(results.dataset.contestants[self.contestant].items)
        self._fields = results.fields_of(self.contestant)
        self._order: Sequence[int] = sample_order(count, self.seed) if self.filter == SAMPLE else range(count)
        self._selects = self._selector()
        self._groups: dict[str, list[int]] = {}
        self._layout: tuple[list[str], list[int]] | None = None
        self._wanted = self._entry(anchor) if anchor else 0
        self._pinned = self._cursor.group if pin and self._cursor else None
        self._cursor = None
        blocks = results.blocks(self.contestant)
        first = self._wanted // (BLOCK * len(self._fields) or 1)
        self._unbuilt = [*reversed(blocks[:first]), *reversed(blocks[first:])]
        self._building, self._last_listed = self._build_rest(), True
        for _ in range(len(blocks) if len(blocks) <= _BLOCKS_BUILT_AT_ONCE else 1):
            self._build_block()
        self._settle()

    def _selector(self) -> Selector:
        selects = self.review.selector("all" if self.filter == SAMPLE else self.filter)
        if not self.query:
            return selects
        found = searcher(self.query, self.review.results)
        return lambda at: selects(at) and found(at)

    @property
    def complete(self) -> bool:
        return not self._unbuilt

    def work(self) -> Iterator[None]:
        """Build the rest in short steps. Each call goes on from where the last one stopped."""
        return self._building

    def _build_rest(self) -> Iterator[None]:
        while self._unbuilt:
            yield from self._scoring_next()
            if self._unbuilt:
                self._build_block()
                self._settle()
            yield

    def _scoring_next(self, *, alone: bool = False) -> Iterator[None]:
        """While blocks list rows, the next will need its causes too, which are best found in one pass."""
        explain = self._last_listed and self.grouping is not Grouping.NONE
        if self.filter != SAMPLE:
            block = self._unbuilt[-1]
            yield from self.review.results.prepare(self.contestant, block, explain=explain, alone=alone)

    def _build_block(self) -> None:
        # Any scoring that is still to do keeps a key waiting.
        for _ in self._scoring_next(alone=True):
            pass
        start, width = self._unbuilt.pop() * BLOCK, len(self._fields)
        has_row = self.review.dataset.has_row
        found: dict[str, list[int]] = {}
        for rank, item in enumerate(self._order[start : start + BLOCK], start):
            for entry, field in enumerate(self._fields, rank * width):
                at = Position(self.contestant, item, field)
                if has_row(at) and self._selects(at):
                    found.setdefault(self._group_of(at), []).append(entry)
                elif self._pinned is not None and entry == self._wanted:
                    found.setdefault(self._pinned, []).append(entry)
        for group, entries in found.items():
            listed = self._groups.setdefault(group, [])
            place = bisect_left(listed, entries[0])
            listed[place:place] = entries
        self._layout, self._last_listed = None, bool(found)

    def _group_of(self, at: Position) -> str:
        if self.filter == SAMPLE:
            return "in random order"
        return group_of(self.review.results, self.grouping, at)

    def _settle(self) -> None:
        if self._cursor is None:
            self._cursor = self._nearest(self._wanted)

    def _nearest(self, entry: int) -> _Spot | None:
        near = (
            _Spot(group, each)
            for group, listed in self._groups.items()
            for place in [bisect_left(listed, entry)]
            for each in listed[max(0, place - 1) : place + 1]
        )
        return min(near, key=lambda spot: (abs(spot.entry - entry), -spot.entry), default=None)

    def _entry(self, at: Position) -> int:
        field = self._fields.index(at.field) if at.field in self._fields else 0
        return self._order.index(min(at.item, len(self._order) - 1)) * len(self._fields) + field

    def _position(self, entry: int) -> Position:
        rank, field = divmod(entry, len(self._fields))
        return Position(self.contestant, self._order[rank], self._fields[field])

    # Changing what is listed

    def show(self, name: str) -> None:
        """Change the filter. A sample starts at its first unjudged row, as only a whole prefix counts."""
        self.filter = name
        self.rebuild(None if name == SAMPLE else self.current)
        if name == SAMPLE:
            self._go_to_first(self.is_waiting)

    def search(self, query: str) -> None:
        """Narrow the queue to a text or, for `#28`, go to that item whether it is listed or not."""
        if at := named_row(query.strip(), self.review.results, self.contestant):
            self.reveal(at)
        else:
            self.query = query.strip()
            self.rebuild(self.current)

    def switch(self, contestant: int) -> None:
        at = self.current
        self.contestant = contestant
        if self.filter == SAMPLE:
            self.show(SAMPLE)
        else:
            self.rebuild(at and (self.review.dataset.counterpart(at, contestant) or at))

    def enter(self, contestant: int, wanted: Callable[[Position], bool]) -> bool:
        """Go to another contestant's first such row, if it has one."""
        if not any(wanted(at) and self._selects(at) for at in self.review.results.positions(contestant)):
            return False
        self.contestant = contestant
        self.rebuild(None)
        self._go_to_first(wanted)
        return True

    def reveal(self, at: Position) -> None:
        """Put the cursor on a row in view, listing it even if the filter would not."""
        if at.contestant == self.contestant:
            entry = self._entry(at)
            if (spot := self._nearest(entry)) and spot.entry == entry:
                self._cursor = spot
                return
        self.contestant = at.contestant
        self._cursor = _Spot(self._group_of(at), 0)
        self.rebuild(at, pin=True)

    # Reading

    @property
    def current(self) -> Position | None:
        return self._cursor and self._position(self._cursor.entry)

    @property
    def group(self) -> str | None:
        return self._cursor and self._cursor.group

    def _lay_out(self) -> tuple[list[str], list[int]]:
        """The groups in order, and the line of each one's heading, with the number of lines last."""
        if self._layout is None:
            rank = {group: place for place, group in enumerate(GROUP_ORDER)}
            groups = self._groups
            names = sorted(groups, key=lambda name: (rank.get(name, -1), -len(groups[name]), groups[name][0]))
            self._layout = names, [0, *accumulate(len(self._groups[name]) + 1 for name in names)]
        return self._layout

    @property
    def line_count(self) -> int:
        return self._lay_out()[1][-1]

    @property
    def size(self) -> int:
        return self.line_count - len(self._groups)

    @property
    def cursor_line(self) -> int | None:
        if self._cursor is None:
            return None
        names, starts = self._lay_out()
        group, entry = self._cursor
        return starts[names.index(group)] + 1 + bisect_left(self._groups[group], entry)

    @property
    def place(self) -> int:
        """The cursor's row, counting from 1, or 0 in an empty queue."""
        line = self.cursor_line
        return 0 if line is None else line + 1 - bisect_right(self._lay_out()[1], line)

    def line(self, number: int) -> Heading | Position:
        group, index = self._locate(number)
        listed = self._groups[group]
        return Heading(group, len(listed)) if index < 0 else self._position(listed[index])

    def group_at(self, line: int) -> str:
        return self._locate(line)[0]

    def _locate(self, line: int) -> tuple[str, int]:
        names, starts = self._lay_out()
        number = bisect_right(starts, line) - 1
        return names[number], line - starts[number] - 1

    def is_open(self, at: Position) -> bool:
        """Whether a listed row has no deciding verdict. Among all rows, only the failing ones are open."""
        if self.review.marks.mark(at) in DECIDING:
            return False
        return self.filter not in ("all", "fails", "open") or not self.review.results.passes(at)

    def is_waiting(self, at: Position) -> bool:
        """Open, and not put off with `unsure`."""
        return self.review.marks.mark(at) is not Mark.UNSURE and self.is_open(at)

    def open_rows(self, contestant: int, group: str) -> Iterator[list[Position]]:
        """Any contestant's open rows that this queue would list in a group, a block at a time."""
        results = self.review.results
        for block in results.blocks(contestant):
            rows = results.positions(contestant, block)
            yield [
                at for at in rows if self._selects(at) and self.is_open(at) and self._group_of(at) == group
            ]

    # Moving

    def move_to_line(self, line: int) -> None:
        """A heading stands for its group's first row."""
        if self._groups:
            group, index = self._locate(max(0, min(line, self.line_count - 1)))
            self._cursor = _Spot(group, self._groups[group][max(0, index)])

    def move(self, lines: int) -> None:
        if (line := self.cursor_line) is not None:
            target = max(1, min(line + lines, self.line_count - 1))
            self.move_to_line(target - 1 if lines < 0 and self._locate(target)[1] < 0 else target)

    def advance(self, wanted: Callable[[Position], bool]) -> bool:
        """Go to the next such row, wrapping round. Returns whether there is one, this row apart."""
        start = self._cursor
        while True:
            for spot in self._spots_after(start):
                if wanted(self._position(spot.entry)):
                    self._cursor = spot
                    return True
            if self.complete:
                return False
            # Doubling what is built keeps the search linear when all that is listed has been judged.
            built = len(self.review.results.blocks(self.contestant)) - len(self._unbuilt)
            for _ in range(min(built, len(self._unbuilt))):
                self._build_block()
            self._settle()

    def _spots_after(self, start: _Spot | None) -> Iterator[_Spot]:
        names = self._lay_out()[0]
        if start is None:
            return (_Spot(name, entry) for name in names for entry in self._groups[name])
        number, own = names.index(start.group), self._groups[start.group]
        index = bisect_left(own, start.entry)
        return chain(
            (_Spot(start.group, own[each]) for each in range(index + 1, len(own))),
            (
                _Spot(name, entry)
                for name in names[number + 1 :] + names[:number]
                for entry in self._groups[name]
            ),
            (_Spot(start.group, own[each]) for each in range(index)),
        )

    def _go_to_first(self, wanted: Callable[[Position], bool]) -> None:
        self._cursor = None
        if not self.advance(wanted):
            self.move_to_line(0)
