"""A long response, shown from the place of its answer, or else from its end."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from stemreview.diff import ELLIPSIS, one_line, split_graphemes, visible, width
from stemreview.scorer import Row
from stemreview.tui.lines import Line, Piece, hanging, spread
from stemreview.tui.views.diffs import GUTTER

_ANSWER = "found"
_LONG_RESPONSE = 200
_TIMES_THE_REFERENCE = 8
_MOST_FROM_THE_ANSWER = 8000
_LONGEST_PARAGRAPH = 2000
_BLANK_LINES = re.compile(r"\n(?:[ \t\r]{0,80}\n)+")
# Display maths is closed on a line of its own, which would take the place of the answer before it.
_CLOSING_MARKS = re.compile(r"(?:\s|\\\]|\$\$)+\Z")


def is_long_response(row: Row) -> bool:
    """Whether the prediction is far longer than an answer, so that its start says nothing about it."""
    longest = max(map(len, row.references), default=0)
    return not row.unparsed and len(row.prediction or "") > max(
        _LONG_RESPONSE, _TIMES_THE_REFERENCE * longest
    )


def ending(response: str, room: int) -> str:
    """The last words, on one line of at most `room` cells."""
    text = _CLOSING_MARKS.sub("", response.rstrip()[-_LONG_RESPONSE - 2 * room :])
    graphemes, used = split_graphemes(one_line(" ".join(text.split()))), 1
    kept: list[str] = []
    while graphemes and (used := used + width(graphemes[-1])) <= room:
        kept.append(graphemes.pop())
    return ELLIPSIS + "".join(reversed(kept))


def whole_response(response: str, span: slice | None, room: int) -> Iterator[Line]:
    yield [("response", "bold muted")]
    pieces = ((visible(text), roles) for text, roles in _pieces(response, span, 0, len(response)))
    yield from hanging(GUTTER, pieces, room, GUTTER)


def response_window(response: str, span: slice | None, room: int, rows: int, back: int) -> Iterator[Line]:
    """A heading, then the response with its answer in the first `rows` lines, or from `back` lines earlier.

    Only the text near the answer is wrapped, so that a response of any length is quick to show.
    """
    place = span.start if span else len(response.rstrip())
    start = max(0, place - 2 * room * (rows + back))
    # From the start of a paragraph, lines break in the same places however far back the reader goes.
    if (newline := response.rfind("\n", max(0, start - _LONGEST_PARAGRAPH), start)) >= 0:
        start = newline + 1
    elif start < _LONGEST_PARAGRAPH:
        start = 0
    stop = place + _MOST_FROM_THE_ANSWER
    pieces = [
        (visible(_BLANK_LINES.sub("\n", text)), roles) for text, roles in _pieces(response, span, start, stop)
    ]
    if len(response) > stop:
        pieces.append((f" ‹{len(response) - stop:,} more› c shows all", "faint"))
    lines = (line for line in hanging(GUTTER, pieces, room, GUTTER) if line != GUTTER)
    before, after = _split_at_answer(lines, rows)
    marked = sum(map(_has_answer, after))
    below = min(len(after), max(marked + 1, rows // 3), rows)
    first = max(0, len(before) - (rows - below) - back)
    heading = [("response", "bold muted")]
    yield spread(heading, [("K", "key @K"), (" earlier", "faint @K")], room) if start or first else heading
    yield from chain(before[first:], after, lines)


def _pieces(response: str, span: slice | None, start: int, stop: int) -> list[Piece]:
    if span is None:
        return [(response[start:stop], "muted")]
    edge = min(span.stop, stop)
    return [
        (response[start : span.start], "muted"),
        (response[span.start : edge], _ANSWER),
        (response[edge:stop], "muted"),
    ]


def _has_answer(line: Line) -> bool:
    return any(roles == _ANSWER for _, roles in line)


def _split_at_answer(lines: Iterator[Line], rows: int) -> tuple[list[Line], list[Line]]:
    """The lines before the answer, and up to `rows` lines from there on."""
    before: list[Line] = []
    for line in lines:
        if _has_answer(line):
            return before, [line, *islice(lines, rows)]
        before.append(line)
    return before, []
