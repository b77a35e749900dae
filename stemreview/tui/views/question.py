"""What an item asks: its question and its lettered choices, whole or folded to a few rows."""

from collections.abc import Iterator, Sequence
from itertools import islice

from stemreview.diff import one_line, visible, width
from stemreview.scorer import Question, option_letter
from stemreview.tui.lines import Line, Piece, cells, clip, hanging, joined, pad

_LEAST_ROWS_FOR_BOTH_ENDS = 3


def question_lines(question: Question, room: int, rows: int | None) -> list[Line]:
    """The text and the choices share the rows. The text gets one at least, and so do the choices."""
    text_rows = rows and len(_text_lines(question.text, room, max(1, rows // 2)))
    choices = choice_lines(question.choices, room, rows and max(1, rows - (text_rows or 0)))
    return [*_text_lines(question.text, room, rows and max(1, rows - len(choices))), *choices]


def _text_lines(text: str, room: int, rows: int | None) -> list[Line]:
    """A long question shows both its ends, since what is asked often follows a passage."""
    if not text.strip():
        return []
    if rows is None:
        return list(_wrapped([(visible(text.strip()), "")], room))
    area = room * (rows + 1)
    start, end = (one_line(" ".join(part.split())) for part in (text[: 2 * area], text[-2 * room :]))
    lines = list(islice(_wrapped([(start, "")], room), rows + 1))
    if len(lines) <= rows and len(text) <= 2 * area:
        return lines
    if rows < _LEAST_ROWS_FOR_BOTH_ENDS or len(lines) <= rows:
        return _cut(lines, room, rows)
    words = end.split(" ")
    while len(words) > 1 and width(" ".join(words)) >= room:
        del words[0]
    while width(end := " ".join(words)) >= room and end:
        words = [end[1:]]
    return [*_cut(lines, room, rows - 1), [("…", "faint"), (end, "")]]


def _wrapped(pieces: list[Piece], room: int) -> Iterator[Line]:
    return hanging([], [("question ", "bold muted"), *pieces], room)


def _cut(lines: list[Line], room: int, rows: int) -> list[Line]:
    *whole, last = lines[:rows]
    return [*whole, [*clip([*last, ("…", "")], room - 6), (" c", "key @c"), (" all", "faint @c")]]


def choice_lines(choices: Sequence[str], room: int, rows: int | None) -> list[Line]:
    """Short choices share a line. If they overrun `rows`, each is cut to keep all letters in sight."""
    if not choices:
        return []
    leads = [[(f"{option_letter(index)} ", "bold accent")] for index in range(len(choices))]
    entries = [[*lead, (one_line(text[: 8 * room]), "")] for lead, text in zip(leads, choices, strict=True)]
    if cells(joined(entries)) <= room:
        return [joined(entries)]
    wrapped = (
        line
        for lead, text in zip(leads, choices, strict=True)
        for line in hanging(lead, [(visible(text), "")], room)
    )
    lines = list(islice(wrapped, rows and rows + 1))
    if rows is None or len(lines) <= rows:
        return lines
    across = -(-len(entries) // rows)
    share = max(4, (room + 2) // across - 2)
    groups = (entries[start : start + across] for start in range(0, len(entries), across))
    return [clip(joined(pad(entry, share) for entry in group), room) for group in groups]
