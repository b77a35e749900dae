"""The queue of one contestant: its filter, search and grouping, and the cursor.

The cursor moves synchronously, so each key of a burst lands on its own row. Rows that are listed later
join the queue without the cursor leaving its row. A row is listed only once its outcome is known.
"""

from collections.abc import Iterator, Sequence
from functools import reduce

from stemreview.data import Position, Value, samples_of, value_name
from stemreview.review.changes import CHANGE_FILTERS, Changes, change_selector
from stemreview.review.confusions import CommonConfusions
from stemreview.review.deferred import NotScoredError
from stemreview.review.filters import Selector, named_row, searcher
from stemreview.review.groups import Grouping, group_of
from stemreview.review.labels import Mark
from stemreview.review.listing import Entry, Heading, Listing
from stemreview.review.review import Review
from stemreview.review.sampling import sample_order

SAMPLE = "sample"
"""The filter that lists every row in a seeded random order."""

_BLOCKS_BUILT_AT_ONCE = 4


def _both(first: Selector, second: Selector) -> Selector:
    return lambda at: first(at) and second(at)


class Worklist:
    def __init__(self, review: Review, name: str = "fails", seed: int = 0) -> None:
        self.review = review
        self.contestant = 0
        self.filter = name
        self.grouping = Grouping.CAUSE
        self.query = ""
        self.changes: Changes | None = None
        self.subset: tuple[Value] | None = None
        """The one value of the breakdown's column to which the queue is narrowed."""
        self.seed = seed
        self._cursor: Entry | None = None
        self._common = CommonConfusions(review.results, 0)
        self.rebuild(None)
        self._go_to_first(self.is_waiting)

    # Building

    def rebuild(self, anchor: Position | None, *, pin: bool = False) -> None:
        """List the rows anew, with the cursor on the anchor or the nearest. `pin` lists the anchor anyway."""
        results = self.review.results
        count = len(results.dataset.contestants[self.contestant].items)
        order = sample_order(count, self.seed) if self.filter == SAMPLE else range(count)
        self.anchor = anchor
        if (self._common.results, self._common.contestant) != (results, self.contestant):
            self._common = CommonConfusions(results, self.contestant)
        pinned_group = self.group if pin and self._is_anchor_scored else None
        self._listing = Listing(
            results, self.contestant, order, self._selector(), self._group_of, anchor, pinned_group
        )
        self._cursor = None
        blocks = len(self._listing.blocks)
        self._build(blocks if blocks <= _BLOCKS_BUILT_AT_ONCE else 1)

    def _selector(self) -> Selector:
        review, results = self.review, self.review.results
        read = [results, results.under(review.baseline)] if self.filter == "newly-passing" else [results]
        tests: list[Selector] = [outcomes.can_read for outcomes in read if outcomes.is_deferred]
        if self.subset:
            tests.append(self.in_subset)
        tests.append(self.selector(self.filter))
        if self.query:
            tests.append(searcher(self.query, results))
        return reduce(_both, tests)

    def selector(self, name: str) -> Selector:
        """One filter alone, without the subset and the search."""
        if self.changes and name in CHANGE_FILTERS:
            return change_selector(name, self.changes, self.review.results)
        return self.review.selector("all" if name == SAMPLE else name)

    def in_subset(self, at: Position) -> bool:
        breakdown = self.review.dataset.breakdown
        return not (breakdown and self.subset) or breakdown.values[at.contestant][at.item] == self.subset[0]

    @property
    def subset_name(self) -> str:
        breakdown = self.review.dataset.breakdown
        return f"{breakdown.column}: {value_name(self.subset[0])}" if breakdown and self.subset else ""

    @property
    def _is_anchor_scored(self) -> bool:
        results = self.review.results
        if self.anchor is None or self.anchor.item >= len(results.dataset.contestants[self.contestant].items):
            return True
        return all(map(results.can_read, results.item_rows(self.contestant, self.anchor.item)))

    def _group_of(self, at: Position) -> str:
        if self.filter == SAMPLE:
            return "in random order"
        return group_of(self.review.results, self.grouping, at, self._common)

    @property
    def complete(self) -> bool:
        return self._listing.blocks_built == len(self._listing.blocks)

    def build_block(self) -> None:
        """List one more block of an incomplete queue, which takes a few milliseconds."""
        self._build(1)

    def _build(self, blocks: int) -> None:
        self._listing.build(blocks)
        if self._cursor is None and self._is_anchor_scored:
            self._cursor = self._listing.nearest(self._listing.start_rank)

    def admit(self, rows: Sequence[Position]) -> None:
        """Take in rows that a thread has scored. A cursor that has a row stays on it."""
        if self.changes and self.filter in CHANGE_FILTERS:
            # Whether a row has changed is known only once its rival's, and all their samples, are scored.
            dataset = self.review.dataset
            own = filter(None, (dataset.counterpart(at, self.contestant) for at in rows))
            samples = {
                index for at in own for index in samples_of(dataset.contestants[at.contestant], at.item)
            }
            rows = [at for index in samples for at in self.review.results.item_rows(self.contestant, index)]
        self._listing.admit(rows)
        if self._cursor is None and self.anchor is None and self.size:
            self._go_to_first(self.is_waiting)
        else:
            self._build(0)

    # Changing what is listed

    def show(self, name: str) -> None:
        """Change the filter. A sample starts at its first unjudged row, as only a whole prefix counts."""
        anchor = None if name == SAMPLE else self.current
        self.filter = name
        self.subset = None if name == SAMPLE else self.subset
        self.rebuild(anchor)
        if name == SAMPLE:
            self._go_to_first(self.is_waiting)

    def show_changes(self, name: str, changes: Changes) -> None:
        """List the new contestant's regressed or fixed rows."""
        self.filter, self.changes, self.contestant = name, changes, changes.new
        self._start_over()

    def _start_over(self) -> None:
        """A long queue is not searched for its first open row, which could take all its blocks."""
        self.rebuild(None)
        if self.complete:
            self._go_to_first(self.is_waiting)

    def narrow(self, subset: tuple[Value] | None) -> None:
        """Keep to one value of the breakdown's column. A sample is of all items, so this ends it."""
        self.subset = subset
        self.filter = "fails" if self.filter == SAMPLE and subset else self.filter
        if subset:
            self._start_over()
        else:
            self.rebuild(self.current)

    def back(self) -> None:
        """Undo the search, or else the subset, or else the filter."""
        if self.query:
            self.search("")
        elif self.subset:
            self.narrow(None)
        elif self.filter != "fails":
            self.show("fails")

    def take_over(self, before: "Worklist") -> None:
        """Take the settings of a queue from before the data was read again. `rebuild` then lists the rows."""
        self.grouping, self.query, self.subset = before.grouping, before.query, before.subset
        names, earlier = self.review.results.names, before.review.results.names
        if before.changes and {earlier[number] for number in before.changes[:2]} <= set(names):
            old, new = (names.index(earlier[number]) for number in before.changes[:2])
            self.changes = before.changes._replace(old=old, new=new)
        if self.changes or before.filter not in CHANGE_FILTERS:
            self.filter = before.filter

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

    def enter(self, contestant: int, wanted: Selector) -> bool:
        """Go to another contestant's first wanted row. Returns whether there is one."""
        rows = self.review.results.positions(contestant)
        if not any(self._listing.selects(at) and wanted(at) for at in rows):
            return False
        self.contestant = contestant
        self.rebuild(None)
        self._go_to_first(wanted)
        return True

    def reveal(self, at: Position) -> None:
        """Put the cursor on a row in view, listing it even if the filter would not."""
        if at.contestant == self.contestant:
            rank = self._listing.rank_of(at)
            if (entry := self._listing.nearest(rank)) and entry.rank == rank:
                self._cursor = entry
                return
        if not self.review.results.can_read(at):
            raise NotScoredError
        self.contestant = at.contestant
        self._cursor = Entry(self._group_of(at), 0)
        self.rebuild(at, pin=True)

    # Reading

    @property
    def current(self) -> Position | None:
        return self._cursor and self._listing.position(self._cursor)

    @property
    def group(self) -> str | None:
        return self._cursor and self._cursor.group

    @property
    def line_count(self) -> int:
        return self._listing.line_count

    @property
    def size(self) -> int:
        return self._listing.size

    @property
    def cursor_line(self) -> int | None:
        return self._cursor and self._listing.line_of(self._cursor)

    @property
    def place(self) -> int:
        """The cursor's row, counting from 1, or 0 in an empty queue."""
        return self._listing.place_of(self._cursor) if self._cursor else 0

    def line(self, number: int) -> Heading | Position:
        return self._listing.line(number)

    def group_at(self, line: int) -> str:
        return self._listing.entry_at(line).group

    def is_open(self, at: Position) -> bool:
        """Whether a listed row has no deciding verdict. Among all rows, only the failing ones are open."""
        results = self.review.results
        if results.is_decided(at):
            return False
        if self.changes and self.filter in CHANGE_FILTERS:
            return at.contestant == self.changes.new
        return self.filter not in ("all", "fails", "open") or not results.passes_corrected(at)

    def is_waiting(self, at: Position) -> bool:
        """Open, and not put off with `unsure`."""
        return self.review.results.mark(at) is not Mark.UNSURE and self.is_open(at)

    def open_rows(self, contestant: int, group: str) -> Iterator[list[Position]]:
        """Any contestant's open rows that this queue would list in a group, a block at a time."""
        results, selects = self.review.results, self._listing.selects
        for block in results.blocks(contestant):
            rows = results.positions(contestant, block)
            yield [at for at in rows if selects(at) and self.is_open(at) and self._group_of(at) == group]

    # Moving

    def move_to_line(self, line: int) -> None:
        if self.size:
            self._cursor = self._listing.entry_at(max(0, min(line, self.line_count - 1)))

    def move(self, lines: int) -> None:
        if (line := self.cursor_line) is not None:
            target = max(1, min(line + lines, self.line_count - 1))
            self.move_to_line(target - 1 if lines < 0 and isinstance(self.line(target), Heading) else target)
        else:
            self.move_to_line(0)

    def advance(self, wanted: Selector) -> bool:
        """Go to the next wanted row, wrapping round. Returns whether there is one besides this row."""
        start, listing = self._cursor, self._listing
        while True:
            for entry in listing.entries_after(start):
                if wanted(listing.position(entry)):
                    self._cursor = entry
                    return True
            if self.complete:
                return False
            # Doubling what is built keeps the search linear when all that is listed has been judged.
            self._build(listing.blocks_built)

    def _go_to_first(self, wanted: Selector) -> None:
        self._cursor = None
        if not self.advance(wanted):
            self.move_to_line(0)
