"""Two contestants side by side, over a grid of items by contestants and fields."""

from collections.abc import Sequence

from textual.widget import Widget

from stemreview.analysis import duel, failed_by_all, grid_row, wilson
from stemreview.data import Position
from stemreview.diff import fit, width
from stemreview.figures import percent, percent_range
from stemreview.tui.lines import Line, bar, clip, joined
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session
from stemreview.tui.views.names import short_name
from stemreview.tui.views.words import tick
from stemreview.tui.widgets.band import Band

_SCOPES = ("items where they differ", "failed by all: possible bad references", "every item")
_NAME = 14


class CompareScreen(ListDialog):
    def __init__(self, session: Session) -> None:
        super().__init__("full")
        self._session = session
        self._head = Band("head")
        self._first = self._second = session.worklist.contestant
        self._scope = 0
        self._adjudicated = False
        self._step_second(1)

    @property
    def count(self) -> int:
        return len(self._items)

    def body(self) -> list[Widget]:
        return [self._head, self.listing]

    def _step_second(self, step: int) -> None:
        order = self._session.order
        place = order.index(self._second) + step
        if order[place % len(order)] == self._first:
            place += step
        self._second = order[place % len(order)]
        self._update()

    def _update(self) -> None:
        results = self._session.results
        self.duel = duel(results, self._first, self._second, adjudicated=self._adjudicated)
        self._suspects = list(dict.fromkeys(at.item for at in failed_by_all(results, self._first)))
        everything = range(len(results.dataset.contestants[self._first].items))
        scopes: tuple[Sequence[int], ...] = (
            [*self.duel.only_first, *self.duel.only_second],
            self._suspects,
            everything,
        )
        self._items = scopes[self._scope]
        self.cursor = 0

    def press(self, name: str) -> None:
        if name in ("h", "left", "l", "right"):
            self._step_second(1 if name in ("l", "right") else -1)
        elif name in ("tab", "d", "s"):
            self._scope = (self._scope + (name == "tab")) % len(_SCOPES)
            self._adjudicated ^= name == "d"
            if name == "s":
                self._first, self._second = self._second, self._first
            self._update()
        elif name == "enter":
            self.picked()
        else:
            super().press("escape" if name == "v" else name)

    def picked(self) -> None:
        """Go to the item's failing row, in whichever of the two fails it."""
        if not self._items:
            return
        results = self._session.results
        grid = grid_row(results, self._anchor(self.cursor))
        rows = [
            at for number in (self._first, self._second) for at in grid[number] if at and results.in_view(at)
        ]
        if rows:
            self._session.worklist.reveal(min(rows, key=results.passes))
            self.close()

    def _anchor(self, number: int) -> Position:
        results = self._session.results
        own = results.fields_of(self._first) or results.dataset.contestants[self._first].items.fields
        return Position(self._first, self._items[number], own[0])

    def _columns(self) -> list[int]:
        return [
            self._first,
            self._second,
            *(n for n in self._session.order if n not in (self._first, self._second)),
        ]

    def _column_width(self) -> int:
        dataset = self._session.review.dataset
        return max(
            len(dataset.fields), min(_NAME, (self.listing.room * 3 // 4 - 8) // len(dataset.contestants) - 2)
        )

    def _line(self, number: int, room: int) -> Line:
        if number >= self.count:
            return []
        session, at, size = self._session, self._anchor(number), self._column_width()
        grid = grid_row(session.results, at)
        item = session.review.dataset.contestants[at.contestant].items.shown_id(at.item)
        line = [(fit(item, 6, "right"), ""), ("  ", "")]
        for contestant in self._columns():
            for there in grid[contestant]:
                sign, roles = tick(session.results.passes(there)) if there else ("·", "faint")
                line.append((sign, roles if there and session.results.in_view(there) else "faint"))
            line.append((" " * (size - len(grid[contestant]) + 2), ""))
        references = session.review.dataset.row(at).references
        spare = room - sum(width(text) for text, _ in line)
        return clip([*line, (fit(" | ".join(references), spare), "muted")], room)

    def paint(self) -> None:
        session, found = self._session, self.duel
        room, size = self._head.size.width, self._column_width()
        fields = session.review.dataset.fields
        after = " after review" if self._adjudicated else ""
        self._head.show([
            self._side(self._first, len(found.only_first), room),
            self._side(self._second, len(found.only_second), room),
            [(f" both right {found.both:,} · both wrong {found.neither:,}{after}", "muted")],
            *self.said(found.sentence, "bold"),
        ])  # fmt: skip
        names = joined(
            (
                [(short_name(session, n, size), "bold" if place < 2 else "muted")]
                for place, n in enumerate(self._columns())
            )
        )
        self.listing.caption(
            [("item   ", "faint"), *names], [(f"{_SCOPES[self._scope]}: {self.count:,}", "accent")]
        )
        self.listing.show(self.count, self._line, self.cursor if self.count else None)
        advice = [f"Each cell has the fields {' '.join(fields)}."] if len(fields) > 1 else []
        if self._suspects and self._scope != 1:
            advice.append(f"Failed by all, so maybe bad references: {len(self._suspects):,} (Tab).")
        self.hint(
            *[
                ("l", "next rival"),
                ("tab", "other items"),
                ("enter", "go to"),
                ("d", "after review"),
                ("s", "swap"),
            ],
            above=self.said(" ".join(advice), "muted"),
        )

    def _side(self, number: int, alone: int, room: int) -> Line:
        right, shared = self.duel.both + alone, self.duel.shared
        name = (f" {short_name(self._session, number, _NAME + 4)} ", "bold")
        if not shared:
            return [name]
        share = right / shared
        return clip([
            name,
            *bar(share, max(4, min(30, room - 66)), "pass"),
            (f" {percent(share):>6}", ""),
            (f"  {percent_range(*wilson(right, shared)):>11}", "muted"),
            (f"  alone right on {alone:,}", ""),
        ], room)  # fmt: skip
