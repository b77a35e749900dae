"""A line of styled text, which is all that passes from a view to a widget.

Text never goes through a markup parser, and users' text enters only by `one_line`, `fit` or `visible`.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from stemreview.diff import fit, visible, width, wrap

Piece: TypeAlias = tuple[str, str]
"""Text, and its roles separated by spaces. A role such as `@m` makes a click on the text press that key."""

Line: TypeAlias = list[Piece]


def cells(line: Iterable[Piece]) -> int:
    return sum(width(text) for text, _ in line)


def clip(line: Iterable[Piece], room: int) -> Line:
    """Cut with an ellipsis where the line is too long."""
    pieces = list(line)
    if cells(pieces) <= room:
        return pieces
    kept: Line = []
    for text, roles in pieces:
        if width(text) >= room:
            return [*kept, (fit(text + "  ", room), roles)]
        kept.append((text, roles))
        room -= width(text)
    return kept


def first_fitting(lines: Iterable[Line], room: int) -> Line:
    """The first of several wordings that fits, or an empty line."""
    return next((line for line in lines if cells(line) <= room), [])


def pad(line: Iterable[Piece], room: int, *, right: bool = False) -> Line:
    clipped = clip(line, room)
    blank = (" " * (room - cells(clipped)), "")
    return [blank, *clipped] if right else [*clipped, blank]


def spread(left: Line, right: Line, room: int) -> Line:
    """Align two lines left and right in one. The right one is cut first, but keeps up to half the room."""
    right = clip(right, max(room // 2, room - cells(left) - 1))
    return [*pad(left, room - cells(right) - 1), (" ", ""), *right]


def joined(parts: Iterable[Line], gap: str = "  ") -> Line:
    line: Line = []
    for part in filter(None, parts):
        line += [(gap, "faint"), *part] if line else part
    return line


def indented(lead: Line, lines: Iterable[Line], later_lead: Line | None = None) -> Iterator[Line]:
    """Put `lead` before the first line, and `later_lead` or as many spaces before the others."""
    for line in lines:
        yield [*lead, *line]
        lead = later_lead or [(" " * cells(lead), "")]


def hanging(lead: Line, body: Iterable[Piece], room: int, later_lead: Line | None = None) -> Iterator[Line]:
    """Wrap visible text with a hanging indent."""
    indent = max(cells(lead), cells(later_lead or ()))
    return indented(lead, wrap(body, max(2, room - indent)), later_lead)


def paragraph(text: str, room: int, roles: str = "") -> Iterator[Line]:
    return wrap([(visible(text), roles)], max(2, room))


def hints(captions: dict[str, str], room: int) -> Line:
    """Clickable keys with their captions. Where room is short, those before the last one are dropped."""
    parts = [[(key, f"key @{key}"), (f" {caption}", f"muted @{key}")] for key, caption in captions.items()]
    while len(parts) > 1 and cells(joined(parts)) >= room:
        del parts[-2]
    return [(" ", ""), *joined(parts)]


def bar(share: float, room: int, roles: str, further: float = 0.0) -> Line:
    """A bar whose filled part differs in weight as well as colour. `further` is a second, lighter part."""
    filled = round(share * room)
    more = max(0, round((share + further) * room) - filled)
    return [("━" * filled, roles), ("╍" * more, "algorithm"), ("─" * (room - filled - more), "line")]
