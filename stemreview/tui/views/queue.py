"""The lines of the queue."""

import re

from stemreview.data import Position
from stemreview.diff import Span, Tone, excerpt, fit, one_line, width
from stemreview.files import MEDIA_TYPES
from stemreview.review import CHANGE_FILTERS, PASSES, RISKY_PASSES, Heading
from stemreview.tui.disagreements import DISAGREES
from stemreview.tui.lines import Line, Piece, cells, clip, joined, spread
from stemreview.tui.session import Session
from stemreview.tui.views.answers import preview
from stemreview.tui.views.word_errors import error_line
from stemreview.tui.views.words import state

_WIDEST_ID = 12
_TIGHT_ID = 5
_ROOMY_CELLS = 32
_FILE_TYPE = re.compile(rf"(?<=\w)\.(?:{MEDIA_TYPES})$", re.IGNORECASE)
_CUT_WORD = re.compile(r"^…[^\W\d_]*[-_/](?=.)")
_OF_PASSES = (PASSES, RISKY_PASSES)


def queue_title(session: Session, room: int) -> Line:
    worklist = session.worklist
    size = f"{worklist.size:,}{'' if worklist.complete else '+'}"
    name = "judge disagrees" if worklist.filter == DISAGREES else worklist.filter.replace("_", " ")
    line = [(name, "bold"), (f" {worklist.place:,}/{size}", "muted")]
    if worklist.changes and worklist.filter in CHANGE_FILTERS:
        since = (f" since {one_line(session.name(worklist.changes.old))}", "")
        line[1:1] = [since] if cells([*line, since]) <= room else []
    return line


def queue_footer(session: Session, room: int) -> Line:
    """What narrows the queue beside its filter. A column's name is cut before its value."""
    worklist = session.worklist
    query = [(f"/{one_line(worklist.query)}", "warn")] if worklist.query else []
    subset = [Span(worklist.subset_name, Tone.EQUAL), Span("", Tone.COUNTED)]
    shown = excerpt(subset, max(room // 2, room - cells(query) - bool(query)))
    return joined([[(text, "warn") for text, _ in shown], query], " ")


def queue_line(session: Session, number: int, room: int) -> Line:
    entry = session.worklist.line(number)
    if isinstance(entry, Heading):
        return spread([(one_line(entry.group), "bold accent")], [(f"{entry.size:,}", "muted")], room)
    results = session.results
    if results.pipeline.compares_answers:
        line = [(row_id(session, entry, room // 5)[0], "faint"), (" ", "")]
    else:
        # In a narrow queue a word error needs the room more than the id does.
        is_tight = room < _ROOMY_CELLS and results.has_sentences(entry.contestant)
        line = [row_id(session, entry, min(room // 3, _TIGHT_ID if is_tight else room)), (" ", "")]
    mark, group = state(results, entry), session.worklist.group_at(number)
    if mark is None and group not in _OF_PASSES and session.results.passes(entry):
        mark = ("✓ passes", "pass")
    if mark:
        line += [mark, (" ", "")]
    if (spare := room - cells(line)) > (5 if mark else 0):
        shown = error_line(results, entry, spare, group) or preview(results, entry, spare, plain=bool(mark))
        line += [(text, "faint" if mark else roles) for text, roles in shown]
    return clip(line, room)


def row_id(session: Session, at: Position, room: int) -> Piece:
    """A row's id, right-aligned to the width of the last id, which is usually the longest."""
    items = session.dataset.contestants[at.contestant].items
    shown = one_line(items.shown_id(at.item)[-4 * _WIDEST_ID :])
    last = one_line(items.shown_id(len(items) - 1)[:_WIDEST_ID])
    size = min(max(width(shown), width(last)), _WIDEST_ID, room)
    if width(shown) > size:
        shown = _FILE_TYPE.sub("", shown)
    while size > 1 and width(shown) > size:
        shown = "…" + shown[2:]
    if session.results.has_sentences(at.contestant):
        shown = _CUT_WORD.sub("…", shown)
    text = fit(shown, size, "right")
    fields = session.results.fields_of(at.contestant)
    if len(fields) > 1:
        text += " " + fit(at.field, min(6, max(map(len, fields))))
    return text, ""
