"""What reviewers have said about a row."""

from collections.abc import Iterator

from stemreview.data import Position, row_versions
from stemreview.diff import one_line, visible
from stemreview.review import MARKS, Mark, label_of
from stemreview.store import Statement, Verdict, what_changed
from stemreview.tui.lines import Line, hanging
from stemreview.tui.session import Session
from stemreview.tui.views.corrections import correction_lines
from stemreview.tui.views.diffs import compared_lines
from stemreview.tui.views.entries import INDENT, entry
from stemreview.tui.views.words import labelled


def verdict_lines(session: Session, at: Position, room: int) -> Iterator[Line]:
    results, row = session.results, session.dataset.row(at)
    standing, passed = results.standing(at), results.passes_corrected(at)
    if standing.mark is Mark.CONFLICT:
        yield [labelled(label_of(passed, Mark.CONFLICT))]
    yield from correction_lines(results, at, room, expanded=session.expanded)
    for statement in standing.statements:
        if statement.is_correction:
            continue
        source = statement.subject.contestant
        about = ""
        if source and source != row.contestant and statement.verdict is not Verdict.BAD_REFERENCE:
            about = f" on the same output of {one_line(results.shown_name(source))}"
        yield from _statement(statement, passed, about, room)
    for statement in standing.stale:
        yield from _stale(session, at, statement, room)


def _stale(session: Session, at: Position, statement: Statement, room: int) -> Iterator[Line]:
    (part, row), old = what_changed(statement, row_versions(session.dataset, at)), statement.subject
    why, about = f"the {part} changed after this verdict", ""
    if part == "response" and old.predates_responses:
        why = "this verdict may be on another response"
        about = f" on {one_line(session.results.shown_name(old.contestant))}" if old.contestant else ""
    yield [(f"↻ stale: {why}", "bold warn")]
    yield from _statement(statement, session.results.passes(at), about, room)
    if statement.is_correction:
        yield from entry("corrected to:", [(one_line(" | ".join(statement.corrected)), "")], room)
    if part in ("prediction", "references"):
        was = old.prediction if part == "prediction" else " | ".join(old.references)
        now = row.prediction if part == "prediction" else " | ".join(row.references)
        was_lines, now_lines = compared_lines(was or "", now or "", room)
        yield from [[("was", "faint")], *was_lines, [("now", "faint")], *now_lines]
    elif part == "id":
        yield from entry("was", [(one_line(old.item), "")], room)
    elif part == "response":
        # Reconfirming judges this response, whose answer is usually at its end.
        response = session.dataset.row(at).response or row.prediction or ""
        ending = "…" * (len(response) > room) + one_line(response[-room:])
        yield from entry("response now:", [(ending, "")], room)
    else:
        yield [("The log keeps only a hash of the earlier context.", "faint")]


def _statement(statement: Statement, passed: bool, about: str, room: int) -> Iterator[Line]:
    verdict = statement.verdict
    text, roles = labelled(label_of(passed, MARKS[verdict])) if verdict else ("note", "muted")
    line = [(text, f"bold {roles}"), (f" by {one_line(statement.reviewer)}{about}", "muted")]
    if statement.note:
        line.append((f"  “{visible(statement.note)}”", ""))
    return hanging([], line, room, INDENT)
