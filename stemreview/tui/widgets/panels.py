"""Framed, scrolling regions that draw only the lines in sight."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from stemreview.tui.lines import Line, clip
from stemreview.tui.widgets.paint import strip, title

_MARGIN = 2
_LINES_AHEAD = 3


class Panel(ScrollView, can_focus=False, inherit_bindings=False):
    ALLOW_SELECT = False

    class Resized(Message):
        """The room has changed, so whoever fills the panel should do so again."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._captions: object = None
        self._room = (0, 0)

    @property
    def room(self) -> int:
        return max(1, self.scrollable_content_region.width)

    @property
    def rows(self) -> int:
        return max(1, self.scrollable_content_region.height)

    def caption(self, top: Line, bottom: Line | None = None) -> None:
        room = max(1, self.outer_size.width - 6)
        captions = (top, bottom, room, self.app.theme)
        if captions != self._captions:
            self._captions = captions
            self.border_title = title(self, clip(top, room))
            self.border_subtitle = title(self, clip(bottom or [], room))

    def on_resize(self) -> None:
        if self._room != (self.room, self.rows):
            self._room = (self.room, self.rows)
            self.post_message(self.Resized())

    def _hold(self, count: int) -> None:
        self.virtual_size = Size(1, count)

    def _go(self, top: int) -> None:
        self.scroll_target_y = self.scroll_y = max(0, min(top, self.virtual_size.height - self.rows))


class Listing(Panel):
    """Any number of lines, fetched by number as they are drawn, with a cursor that its owner moves."""

    class Picked(Message):
        def __init__(self, line: int) -> None:
            super().__init__()
            self.line = line

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._line_at: Callable[[int, int], Line] = lambda _number, _room: []
        self._cursor: int | None = None
        self._followed: tuple[int | None, int] = (None, 0)

    def show(self, count: int, line_at: Callable[[int, int], Line], cursor: int | None) -> None:
        """The view follows the cursor only when that moves, so that the mouse wheel can look elsewhere."""
        self._line_at, self._cursor = line_at, cursor
        self._hold(count)
        top = self.scroll_offset.y
        if cursor is not None and (cursor, self.rows) != self._followed:
            margin = min(_MARGIN, (self.rows - 1) // 2)
            top = min(max(top, cursor + margin + 1 - self.rows), cursor - margin)
        self._followed = (cursor, self.rows)
        self._go(top)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        number = y + self.scroll_offset.y
        if number >= self.virtual_size.height:
            return strip(self, [], self.size.width)
        chosen = number == self._cursor
        line = [("▌" if chosen else " ", "accent"), *self._line_at(number, self.room - 1)]
        return strip(self, line, self.size.width, "selected" if chosen else "")

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y + self.scroll_offset.y < self.virtual_size.height:
            self.post_message(self.Picked(at.y + self.scroll_offset.y))


class Pane(Panel):
    """Wrapped text, taken from its source only as far as the reader scrolls."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.lines: list[Line] = []
        self._source: Iterator[Line] = iter(())
        self._subject: object = None

    def show(self, subject: object, lines: Iterable[Line]) -> None:
        """The place scrolled to is kept while the subject stays the same."""
        top = self.scroll_offset.y if subject == self._subject else 0
        before = self.lines
        self._subject, self._source, self.lines = subject, iter(lines), []
        self.scroll_lines(top - self.scroll_offset.y)
        if self.lines != before:
            self.refresh()

    @property
    def has_more(self) -> bool:
        return len(self.lines) > self.scroll_offset.y + self.rows

    def scroll_lines(self, lines: int) -> None:
        top = self.scroll_offset.y + lines
        self._take(top)
        self._go(top)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self._take(round(new_value))
        super().watch_scroll_y(old_value, new_value)

    def _take(self, top: int) -> None:
        self.lines += islice(self._source, max(0, top + self.rows * _LINES_AHEAD - len(self.lines)))
        self._hold(len(self.lines))

    def render_line(self, y: int) -> Strip:
        number = y + self.scroll_offset.y
        return strip(self, self.lines[number] if number < len(self.lines) else [], self.size.width)
