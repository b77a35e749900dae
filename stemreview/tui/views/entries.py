"""Short labelled paragraphs, whole or folded to a few rows."""

from collections.abc import Iterable, Iterator
from itertools import islice

from stemreview.diff import one_line, visible
from stemreview.tui.lines import Line, Piece, clip, hanging

INDENT: Line = [("  ", "")]


def caution(text: str, room: int) -> Iterator[Line]:
    return hanging([("! ", "bold warn")], [(visible(text), "warn")], room)


def entry(name: str, body: Iterable[Piece], room: int) -> Iterator[Line]:
    return hanging([], [(f"{name} ", "faint"), *body], room, INDENT)


def folded_entry(lead: Line, text: str, room: int, rows: int | None) -> Iterable[Line]:
    """If the text overruns its rows, its line breaks become marks. If it still does, it is cut."""
    if rows is None:
        return hanging([], [*lead, (visible(text), "muted")], room, INDENT)
    for shown in (visible, one_line):
        body = [*lead, (shown(text[: room * (rows + 1)]), "muted")]
        lines = list(islice(hanging([], body, room, INDENT), rows + 1))
        if len(lines) <= rows:
            break
    return cut(lines, room, rows)


def cut(lines: Iterable[Line], room: int, rows: int) -> list[Line]:
    if len(first := list(islice(lines, rows + 1))) <= rows:
        return first
    *whole, last, overflow = first
    return [*whole, [*clip(last + overflow[1:], room - 6), (" c", "key"), (" all", "faint")]]


def entries(parts: dict[str, str], room: int, rows: int | None) -> Iterator[Line]:
    present = {name: text for name, text in parts.items() if text}
    for name, text in present.items():
        share = None if rows is None else max(1, rows // len(present))
        yield from folded_entry([(f"{name} ", "faint")], text, room, share)
