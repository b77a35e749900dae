"""From styled lines to what Textual draws."""

from rich.segment import Segment
from rich.text import Text
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from stemreview.tui.lines import Line
from stemreview.tui.themes import Look, style


def _look(widget: Widget) -> Look:
    if widget.app.no_color:
        return "plain"
    return "dark" if widget.app.current_theme.dark else "light"


def strip(widget: Widget, line: Line, room: int, beneath: str = "") -> Strip:
    look = _look(widget)
    base = widget.rich_style + style(look, beneath)
    segments = [Segment(text, base + style(look, roles)) for text, roles in line if text]
    return Strip(segments).adjust_cell_length(room, base)


def title(widget: Widget, line: Line) -> Content:
    look = _look(widget)
    return Content.from_rich_text(
        Text.assemble(*((text, style(look, f"text {roles}")) for text, roles in line))
    )
