"""The verdict keys: save first, then say what was saved, then move."""

from collections import Counter
from collections.abc import Iterator, Sequence

from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.review import (
    MARKS,
    SAMPLE,
    Label,
    Mark,
    NotScoredError,
    Ruling,
    caption,
    describe_action,
    describe_rows,
    describe_shifts,
    label_of,
)
from stemreview.store import Event, Statement, Verdict, Via, combine_verdicts
from stemreview.tui.disagreements import DISAGREES
from stemreview.tui.session import SavedAction, Session

_RESOLVING_FILTERS = (Label.CONFLICT, Label.BAD_REFERENCE)
_UNDO = "u undoes"


def current_row(session: Session) -> Position:
    if (at := session.worklist.current) is None:
        if session.results.pending_count:
            raise NotScoredError
        raise StemreviewError("No row is listed here. Press f for another filter.")
    return at


def judge(session: Session, verdict: Verdict) -> None:
    at = current_row(session)
    before = own_statement(session, at)
    event = _save(session, [Ruling(at, verdict)], "sample" if session.worklist.filter == SAMPLE else "single")
    passed = session.results.passes(at)
    message = f"{session.item(at)} {caption(label_of(passed, MARKS[verdict]))}"
    if event is None:
        message += " was saved already"
    elif before and before.verdict and event.op != "resolve":
        message += f" saved in place of your {caption(label_of(passed, MARKS[before.verdict]))}"
    else:
        message += (" resolved" if event.op == "resolve" else " saved") + _also_covers(session, at, verdict)
    mark = session.review.marks.mark(at)
    if mark is Mark.CONFLICT:
        session.say(f"{message}, in conflict with another reviewer (f c lists conflicts)", "warn")
    elif mark is not MARKS[verdict]:
        remedy = " (under f r, m or a overrules it)" if mark is Mark.BAD_REFERENCE else ""
        session.say(f"{message}, but another reviewer's verdict stands{remedy}", "warn")
    else:
        session.say(f"{message} ({_UNDO})" if event else message, "pass")
    _move_on(session)


def judge_many(session: Session, rulings: Sequence[Ruling]) -> None:
    results = session.results
    before = [results.tally_so_far(number) for number in results.numbers]
    _save(session, rulings, "bulk")
    after = [session.results.tally_so_far(number) for number in results.numbers]
    shifts = describe_shifts(session.results, before, after)
    effect = f": {shifts[0]}" if len(shifts) == 1 else ""
    session.say(f"{counted(len(rulings), 'row')} saved{effect} ({_UNDO})", "pass")
    at = session.worklist.current
    if at is None or not session.worklist.is_waiting(at):
        _move_on(session)


def stale_ruling(session: Session, at: Position) -> Ruling | None:
    """A ruling that repeats the verdict on the row's earlier text: the reviewer's own, if there is one."""
    stale = session.review.marks.standing(at).stale
    own = [statement for statement in stale if statement.reviewer == session.review.reviewer]
    verdict, _ = combine_verdicts([statement.verdict for statement in own or stale])
    note = next((statement.note for statement in own if statement.note), None)
    return Ruling(at, verdict, note) if verdict else None


def reconfirm(session: Session) -> None:
    at = current_row(session)
    if (ruling := stale_ruling(session, at)) is None:
        raise StemreviewError(f"{session.item(at)} has no one stale verdict to reconfirm. Press m or a.")
    _save(session, [ruling], "single")
    session.say(f"{session.item(at)} reconfirmed as {ruling.verdict} ({_UNDO})", "pass")
    _move_on(session)


def clear(session: Session) -> None:
    at = current_row(session)
    if _save(session, [Ruling(at, None)], "single") is None:
        raise StemreviewError(f"{session.item(at)} has no verdict or note of yours to clear.")
    session.say(f"{session.item(at)} cleared ({_UNDO})", "pass")


def own_statement(session: Session, at: Position) -> Statement | None:
    """The reviewer's statement on a row: that its reference is bad, or else their verdict on the output."""
    statements = session.review.marks.standing(at).statements
    own = [statement for statement in statements if statement.reviewer == session.review.reviewer]
    return max(own, key=lambda found: (found.verdict is Verdict.BAD_REFERENCE, found.event.at), default=None)


def note(session: Session, at: Position, text: str) -> None:
    session.review.refresh()
    own = own_statement(session, at)
    if _save(session, [Ruling(at, own and own.verdict, text.strip())], "single", may_resolve=False):
        session.say(f"{session.item(at)} note saved ({_UNDO})", "pass")


def _rows_of(session: Session, event: Event) -> Iterator[Position]:
    return (at for subject in event.subjects for at in session.review.marks.rows(subject.key))


def earlier_action(session: Session) -> Event | None:
    """The reviewer's latest action on the loaded rows that still stands."""
    ledger = session.review.marks.ledger
    for event in reversed(ledger.actions()):
        standing = event.reviewer == session.review.reviewer and event.id not in ledger.undone
        if standing and any(_rows_of(session, event)):
            return event
    return None


def last_action(session: Session) -> SavedAction | None:
    """The latest action since the app opened that can still be undone, and whose rows are still loaded."""
    session.review.refresh()
    session.follow_results()
    ledger = session.review.marks.ledger
    for action in reversed(session.actions):
        event = ledger.events.get(action.event)
        if event and event.id not in ledger.undone and (action.at or any(_rows_of(session, event))):
            return action
    return None


def undo(session: Session, action: SavedAction) -> None:
    review = session.review
    review.undo(action.event)
    session.follow_results()
    if action in session.actions:
        session.actions.remove(action)
    event = review.marks.ledger.events[action.event]
    if at := action.at or next(_rows_of(session, event), None):
        if not session.results.in_view(at):
            session.set_field(at.field)
        if session.results.can_read(at):
            session.worklist.reveal(at)
    session.say(f"Undid {describe_action(event)} on {describe_rows(event)}")


def next_open(session: Session) -> None:
    """Go to the next open row, in this contestant and then in the others. Unsure rows come last."""
    worklist, order = session.worklist, session.order
    place = order.index(worklist.contestant)
    for wanted in (worklist.is_waiting, worklist.is_open):
        if worklist.advance(wanted):
            return
        for number in order[place + 1 :] + order[:place]:
            if worklist.enter(number, wanted):
                session.say(f"Now in {session.name(number)}")
                return
    if session.results.pending_count:
        session.say("No other open row is scored yet.")
        return
    at = worklist.current
    is_last = at is not None and worklist.is_open(at)
    session.say("This is the last open row." if is_last else "No open row is left. e exports.", "pass")


def show_disagreements(session: Session) -> None:
    """Go to the first open row on which the judge disagrees, in this contestant or else in another."""
    worklist, counts = session.worklist, session.scoring.disagreements.open
    if not session.review.opinions:
        raise StemreviewError(
            "No judge has given an opinion yet. i asks about this row, and I about its group."
        )
    worklist.query = ""
    worklist.contestant = next(filter(counts.get, [worklist.contestant, *session.order]), worklist.contestant)
    worklist.filter = DISAGREES
    worklist.rebuild(None)
    worklist.move_to_line(0)
    if (at := worklist.current) and not worklist.is_waiting(at):
        worklist.advance(worklist.is_waiting)
    if session.review.request.blind:
        session.say("Under --blind, only rows that you have judged are listed here.")


def _save(session: Session, rulings: Sequence[Ruling], via: Via, *, may_resolve: bool = True) -> Event | None:
    deciding = all(ruling.verdict in (Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE) for ruling in rulings)
    resolve = may_resolve and deciding and session.worklist.filter in _RESOLVING_FILTERS
    try:
        event = session.review.judge(rulings, via, resolve=resolve, only_changes=True)
    finally:
        session.follow_results()
    if event:
        session.actions.append(SavedAction(event.id, session.worklist.current))
    return event


def _also_covers(session: Session, at: Position, verdict: Verdict) -> str:
    rows = Counter(row.contestant for row in session.review.marks.locator.covered(at, verdict))
    equal_rows = rows.pop(at.contestant, 0)
    here = f" on {equal_rows:,} equal rows" if equal_rows > 1 else ""
    names = list(map(session.name, rows))
    if not names:
        return here
    if verdict is Verdict.BAD_REFERENCE:
        return f"{here} for every contestant"
    return f"{here}, also for the same output of {names[0] if len(names) == 1 else f'{len(names)} others'}"


def _move_on(session: Session) -> None:
    worklist = session.worklist
    if worklist.advance(worklist.is_waiting) or session.status is None:
        return
    if worklist.filter in set(Label) - {Label.UNREVIEWED, Label.CONFLICT}:
        worklist.move(1)
        return
    text, tone = session.status
    where = "so far" if session.results.pending_count else "here"
    session.say(f"{text}. That was the last {where}: Space looks for more.", tone)
