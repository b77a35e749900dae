"""A line of styled text, which is all that passes from a view to a widget.

Text never goes through a markup parser, and users' text enters only by `one_line`, `fit` or `visible`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from stemreview.diff import fit, visible, width, wrap

Piece: TypeAlias = tuple[str, str]
"""Text, and its roles parted by spaces. A role such as `@m` makes a click on the text press that key."""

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


def pad(line: Iterable[Piece], room: int, *, right: bool = False) -> Line:
    clipped = clip(line, room)
    blank = (" " * (room - cells(clipped)), "")
    return [blank, *clipped] if right else [*clipped, blank]


def spread(left: Line, right: Line, room: int) -> Line:
    """Both ends of one line. The right end gives way first, but keeps up to half."""
    right = clip(right, max(room // 2, room - cells(left) - 1))
    return [*pad(left, room - cells(right) - 1), (" ", ""), *right]


def adding(roles: str, line: Iterable[Piece]) -> Line:
    """The line with these roles beneath its own."""
    return [(text, f"{roles} {own}") for text, own in line]


def joined(parts: Iterable[Line], gap: str = "  ") -> Line:
    line: Line = []
    for part in filter(None, parts):
        line += [(gap, "faint"), *part] if line else part
    return line


def hung(lead: Line, body: Iterable[Piece], room: int, follow: Line | None = None) -> Iterator[Line]:
    """Wrap visible text beside a lead, with later lines indented to match or begun by `follow`."""
    indent = max(cells(lead), cells(follow or ()))
    for number, line in enumerate(wrap(body, max(2, room - indent))):
        yield [*((follow or [(" " * indent, "")]) if number else lead), *line]


def paragraph(text: str, room: int, roles: str = "") -> Iterator[Line]:
    return wrap([(visible(text), roles)], max(2, room))


def hints(pairs: Sequence[tuple[str, str]], room: int) -> Line:
    """Keys with their captions, each clickable. The last always stays; those before it go when short."""
    parts = [[(key, f"key @{key}"), (f" {caption}", f"muted @{key}")] for key, caption in pairs]
    while len(parts) > 1 and cells(joined(parts)) > room:
        del parts[-2]
    return joined(parts)


def bar(share: float, room: int, roles: str, further: float = 0.0) -> Line:
    """A bar whose filled part differs in weight as well as colour. `further` is a second, lighter part."""
    filled = round(share * room)
    more = round((share + further) * room) - filled
    return [
        ("━" * filled, roles),
        ("╍" * max(0, more), "algorithm"),
        ("─" * (room - filled - max(0, more)), "line"),
    ]
