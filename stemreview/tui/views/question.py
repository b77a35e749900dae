"""What an item asks: its question and its lettered choices, whole or folded to a few rows."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz.fuzz import ratio
from rapidfuzz.utils import default_process

from stemreview.data import Dataset, Position
from stemreview.diff import one_line, visible, width
from stemreview.scorer import Question, option_letter
from stemreview.tui.lines import Line, Piece, cells, clip, hanging, joined, pad

_LEAST_ROWS_FOR_BOTH_ENDS = 2
_SHORTEST_COPY_CELLS = 14
"""A shorter reference that opens a question is more likely one of the answers that it offers."""
_COMPARED_CHARACTERS = 200
_LEAST_SIMILARITY = 80


def likeliest_question(dataset: Dataset, at: Position) -> str:
    """The item's named question, or else its first context or input that ends in `?`, or else the first.

    A text without `?` that is the same for all items is skipped, since it is a setting of the run.
    """
    contestant, item = dataset.contestants[at.contestant], at.item

    def texts(item: int) -> list[str]:
        own = [contestant.questions.texts[item]] if contestant.questions.texts else []
        return [*own, *dataset.row(at._replace(item=item)).context, *contestant.inputs_of(item).values()]

    size = len(contestant.items)
    elsewhere = [texts(other) for other in {0, size // 2, size - 1} - {item}]
    candidates = [
        text
        for text in texts(item)
        if text and (_asks(text) or len(elsewhere) < 2 or not all(text in others for others in elsewhere))
    ]
    has_own = contestant.questions.texts and contestant.questions.texts[item] in candidates
    return candidates[0] if has_own else next(filter(_asks, candidates), candidates[0] if candidates else "")


def _asks(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


def is_copied_by_references(question: str, references: Sequence[str]) -> bool:
    """Whether the references copy the question or its opening, as in a task of extraction."""

    def opens(reference: str) -> bool:
        start = reference[:_COMPARED_CHARACTERS]
        is_long = width(start) >= _SHORTEST_COPY_CELLS or 2 * len(reference) > len(question)
        if not is_long or (_asks(question) and not _asks(reference)):
            return False
        texts = start, question[: len(start) + 4]
        copy, opening = (default_process(unicodedata.normalize("NFKC", text)) for text in texts)
        return ratio(copy, opening) >= _LEAST_SIMILARITY

    return bool(references) and all(map(opens, references))


def question_lines(question: Question, room: int, rows: int | None, label: str = "question") -> list[Line]:
    """The text and the choices share the rows. The text gets one at least, and so do the choices."""
    text_rows = rows and len(_text_lines(label, question.text, room, max(1, rows // 2)))
    choices = choice_lines(question.choices, room, rows and max(1, rows - (text_rows or 0)))
    return [*_text_lines(label, question.text, room, rows and max(1, rows - len(choices))), *choices]


def _text_lines(label: str, text: str, room: int, rows: int | None) -> list[Line]:
    """A long question shows both its ends, since what is asked often follows a passage."""
    if not text.strip():
        return []
    if rows is None:
        return list(_wrapped(label, [(visible(text.strip()), "")], room))
    area = room * (rows + 1)
    start, end = (one_line(" ".join(part.split())) for part in (text[: 2 * area], text[-2 * room :]))
    lines = list(islice(_wrapped(label, [(start, "")], room), rows + 1))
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


def _wrapped(label: str, pieces: list[Piece], room: int) -> Iterator[Line]:
    return hanging([], [(f"{label} ", "bold muted"), *pieces], room)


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
