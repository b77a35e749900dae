"""From a request to a session: at the start, after choosing columns, and on reloading."""

import re

from stemreview.data import ALL_FIELDS, Position, Progress
from stemreview.diff import ELLIPSIS, fit
from stemreview.opening import open_review
from stemreview.review import SAMPLE, Review, Worklist
from stemreview.tui.launch import Launch
from stemreview.tui.session import Session, Status

_LEADING_FOLDERS = re.compile(r"^\S*/(?=\S)")
_MESSAGE_CELLS = 128


def open_session(launch: Launch, progress: Progress | None = None, before: Session | None = None) -> Session:
    """With `before`, the pipeline, field, filter, row and undo history carry over where they still can."""
    review = open_review(launch.request, progress)
    if before is None:
        session = Session(review, Worklist(review, SAMPLE if launch.sample else launch.filter, launch.seed))
    else:
        session = _carry_over(review, before)
    if session.warnings or review.notes:
        session.status = _first_message(session)
    elif before:
        session.status = Status("Reloaded.", "pass")
    return session


def _first_message(session: Session) -> Status:
    """A warning, else the last note, which is on the pipeline if any is. It takes about two lines at most."""
    notes = session.review.notes
    whole = session.warnings[0] if session.warnings else notes[-1]
    text = fit(_LEADING_FOLDERS.sub("", whole), _MESSAGE_CELLS).rstrip()
    count = len(session.warnings) + len(notes)
    more = f" (! shows all {count})" if count > 1 else " (! shows it all)" * text.endswith(ELLIPSIS)
    return Status(text + more, "warn" if session.warnings else "")


def _carry_over(review: Review, before: Session) -> Session:
    old = before.review
    if old.pipeline != old.saved:
        review.set_pipeline(old.pipeline)
    if old.results.field in (*review.dataset.fields, ALL_FIELDS):
        review.set_field(old.results.field)
    worklist = Worklist(review, before.worklist.filter, before.worklist.seed)
    worklist.grouping, worklist.query = before.worklist.grouping, before.worklist.query
    names = [each.name for each in review.dataset.contestants]
    name, at, anchor = before.name(before.worklist.contestant), before.worklist.current, None
    if name in names:
        worklist.contestant = number = names.index(name)
        if at and (found := review.dataset.contestants[number].items.find(old.dataset.row(at).item)):
            anchor = Position(number, found[0], at.field)
    worklist.rebuild(anchor)
    session = Session(review, worklist)
    session.done = [done._replace(at=None) for done in before.done]
    session.normalized, session.expanded, session.by_score = (
        before.normalized,
        before.expanded,
        before.by_score,
    )
    return session
