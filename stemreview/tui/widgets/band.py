"""A few lines that do not scroll: the title, the scoreboard, the stages, the status and the key hints."""

from collections.abc import Iterable

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from stemreview.diff import width
from stemreview.tui.lines import Line
from stemreview.tui.widgets.paint import strip


class Band(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        """A click on text with a role such as `@m`."""

        def __init__(self, target: str) -> None:
            super().__init__()
            self.target = target

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.lines: list[Line] = []

    def show(self, lines: Iterable[Line]) -> None:
        lines = list(lines)
        if len(lines) != len(self.lines):
            self.styles.height = len(lines)
        if lines != self.lines:
            self.lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip(self, self.lines[y] if y < len(self.lines) else [], self.size.width)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y >= len(self.lines):
            return
        x = at.x
        for text, roles in self.lines[at.y]:
            x -= width(text)
            if x < 0:
                if target := next((role[1:] for role in roles.split() if role.startswith("@")), None):
                    self.post_message(self.Clicked(target))
                return
