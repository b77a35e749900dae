"""Widgets that draw styled lines, and know nothing of the review."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from stemreview.tui.lines import Line, clip
from stemreview.tui.themes import style

_CURSOR_MARGIN = 2
_PAGES_AHEAD = 3
_MOST_LINES_SEARCHED = 300


class Changed(Message):
    """Something other than a key, such as a resize or the mouse wheel, calls for painting again."""


class Clicked(Message):
    """A click, which the screen gets as the key named `target`."""

    def __init__(self, widget: Widget, target: str) -> None:
        super().__init__()
        self.screen, self.target = widget.screen, target


def border_title(widget: Widget, line: Line) -> Content:
    pieces = ((text, style(widget.app.theme, f"text {roles}")) for text, roles in line)
    return Content.from_rich_text(Text.assemble(*pieces))


def _strip(widget: Widget, lines: list[Line], number: int, base_roles: str = "") -> Strip:
    theme, line = widget.app.theme, lines[number] if 0 <= number < len(lines) else []
    base = widget.rich_style + style(theme, base_roles)
    segments = [Segment(text, base + style(theme, roles)) for text, roles in line if text]
    return Strip(segments).adjust_cell_length(widget.size.width, base)


class Band(Widget):
    """A few lines that do not scroll, such as the scoreboard or the key hints."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.lines: list[Line] = []

    def show(self, lines: list[Line]) -> None:
        if lines != self.lines:
            self.lines, self.styles.height = lines, len(lines)
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return _strip(self, self.lines, y)

    def on_click(self, event: events.Click) -> None:
        if target := event.style.meta.get("press"):
            self.post_message(Clicked(self, target))


class Panel(ScrollView, can_focus=False, inherit_bindings=False):
    """A framed, scrolling region. It fetches lines only in calls from its screen, which handles any error."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.lines: list[Line] = []
        self._top = 0
        self._captions: object = None
        self._extent = (0, 0)

    @property
    def room(self) -> int:
        return max(1, self.scrollable_content_region.width)

    @property
    def rows(self) -> int:
        return max(1, self.scrollable_content_region.height)

    @property
    def caption_room(self) -> int:
        return max(1, self.outer_size.width - 6)

    def caption(self, top: Line, bottom: Line | None = None) -> None:
        room = self.caption_room
        captions = (top, bottom, room, self.app.theme)
        if captions != self._captions:
            self._captions = captions
            self.border_title = border_title(self, clip(top, room))
            self.border_subtitle = border_title(self, clip(bottom or [], room))

    def on_resize(self) -> None:
        if self._extent != (self.room, self.rows):
            self._extent = (self.room, self.rows)
            self.post_message(Changed())

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if round(new_value) != self._top:
            self.post_message(Changed())

    def _set_view(self, top: int, line_count: int) -> None:
        self.virtual_size = Size(1, line_count)
        self._top = max(0, min(top, line_count - self.rows))
        if self._top != self.scroll_offset.y:
            self.scroll_target_y = self.scroll_y = self._top


class Listing(Panel):
    """Any number of lines, of which it holds those in view, with a cursor that its screen moves."""

    _cursor: int | None = None
    _rows_before = 0

    def show(self, count: int, line_at: Callable[[int, int], Line], cursor: int | None) -> None:
        """The view follows the cursor only when that moves, so that the mouse wheel can look elsewhere."""
        top, rows, room = self.scroll_offset.y, self.rows, self.room
        if cursor is not None and (cursor, rows) != (self._cursor, self._rows_before):
            margin = min(_CURSOR_MARGIN, (rows - 1) // 2)
            top = min(max(top, cursor + margin + 1 - rows), cursor - margin)
        self._cursor, self._rows_before = cursor, rows
        self._set_view(top, count)
        self.lines = [
            [("▌" if number == cursor else " ", "accent"), *line_at(number, room - 1)]
            for number in range(self._top, min(count, self._top + rows))
        ]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        is_selected = self._top + y == self._cursor and y < len(self.lines)
        return _strip(self, self.lines, y, "selected" if is_selected else "")

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self.lines):
            self.post_message(Clicked(self, f"line:{self._top + at.y}"))


class Pane(Panel):
    """Wrapped text, taken from its source only as far as the reader scrolls."""

    _source: Iterator[Line] = iter(())
    _subject: object = None

    def show(self, subject: object, lines: Iterable[Line]) -> None:
        """The scroll position is kept while the subject stays the same."""
        top = self.scroll_offset.y if subject == self._subject else 0
        before = self.lines
        self._subject, self._source, self.lines = subject, iter(lines), []
        self.scroll_lines(top - self.scroll_offset.y)
        if self.lines != before:
            self.refresh()

    @property
    def has_more(self) -> bool:
        return len(self.lines) > self._top + self.rows

    def scroll_to_first(self, roles: Container[str]) -> None:
        """Bring the first line with one of these roles into view, if it is near enough to find at once."""
        for number in range(_MOST_LINES_SEARCHED):
            self.lines += islice(self._source, max(0, number + 1 - len(self.lines)))
            if number == len(self.lines):
                return
            if any(role in roles for _, role in self.lines[number]):
                self.scroll_lines(0 if number < self.rows else number - self.rows // 2 - self.scroll_offset.y)
                return

    def scroll_lines(self, lines: int) -> None:
        top = self.scroll_offset.y + lines
        self.lines += islice(self._source, max(0, top + self.rows * _PAGES_AHEAD - len(self.lines)))
        self._set_view(top, len(self.lines))

    def render_line(self, y: int) -> Strip:
        return _strip(self, self.lines, y + self.scroll_offset.y)
