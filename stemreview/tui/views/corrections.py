"""The lines that show a row's corrected references, and the verdicts that a correction has set aside."""

from collections.abc import Iterator

from stemreview.data import Position
from stemreview.diff import one_line, visible
from stemreview.review import Results
from stemreview.store import Statement
from stemreview.tui.lines import Line, clip, hanging
from stemreview.tui.views.entries import INDENT

_MOST_FOLDED = 3


def correction_lines(results: Results, at: Position, room: int, *, expanded: bool) -> Iterator[Line]:
    if not results.marks.is_rescored(at):
        return
    standing, passed = results.rescore(at)
    for statement in standing.statements:
        if statement.is_correction:
            yield from hanging([], _heading(statement, passed), room, INDENT)
            yield from _references(statement, room, expanded)
    for statement in standing.set_aside:
        why = f"{statement.verdict} by {one_line(statement.reviewer)} was against other references"
        note = f"  “{visible(statement.note)}”" if statement.note else ""
        yield from hanging([], [("↻ set aside: ", "warn"), (why, "muted"), (note, "")], room, INDENT)


def _heading(statement: Statement, passed: bool | None) -> Line:
    line = [("✎ reference corrected", "bold accent"), (f" by {one_line(statement.reviewer)}", "muted")]
    if passed is not None:
        line += [(": ", "muted"), ("passes", "pass") if passed else ("fails", "fail")]
    return [*line, (f"  “{visible(statement.note)}”", "")] if statement.note else line


def _references(statement: Statement, room: int, expanded: bool) -> Iterator[Line]:
    """What the correction adds to the file's references, and what it removes."""
    original, corrected = statement.subject.references, statement.corrected
    changes = [("+", text, "") for text in corrected if text not in original]
    changes += [("-", text, "muted") for text in original if text not in corrected]
    for sign, text, roles in changes[: None if expanded else _MOST_FOLDED]:
        lead: Line = [(f"  {sign} ", "accent")]
        if expanded:
            yield from hanging(lead, [(visible(text), roles)], room)
        else:
            yield clip([*lead, (one_line(text[: 4 * room]), roles)], room)
    if not expanded and len(changes) > _MOST_FOLDED:
        yield [(f"  and {len(changes) - _MOST_FOLDED:,} more", "faint")]
