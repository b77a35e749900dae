"""The verdict keys: save first, then say what was saved, then move."""

from collections.abc import Iterator, Sequence

from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.review import (
    MARKS,
    SAMPLE,
    Label,
    Mark,
    Ruling,
    caption,
    describe_action,
    describe_rows,
    describe_shifts,
    label_of,
)
from stemreview.store import Event, Statement, Verdict, Via, settle
from stemreview.tui.session import Done, Session, Status

_RESOLVING_FILTERS = (Label.CONFLICT, Label.BAD_REFERENCE)
_UNDO = "u undoes"


def current_row(session: Session) -> Position:
    if (at := session.worklist.current) is None:
        raise StemreviewError("No row is listed here. Press f for another filter.")
    return at


def judge(session: Session, verdict: Verdict) -> None:
    at = current_row(session)
    before = own_statement(session, at)
    event = _save(session, [Ruling(at, verdict)], "sample" if session.worklist.filter == SAMPLE else "single")
    said = f"{session.item(at)} {caption(label_of(session.results.passes(at), MARKS[verdict]))}"
    if event is None:
        said += " was saved already"
    elif before and before.verdict and event.op != "resolve":
        said += (
            f" saved in place of your {caption(label_of(session.results.passes(at), MARKS[before.verdict]))}"
        )
    else:
        said += " resolved" if event.op == "resolve" else " saved"
        said += _also_covers(session, at, verdict)
    stands = session.review.marks.mark(at)
    if stands is Mark.CONFLICT:
        session.status = Status(f"{said}, in conflict with another reviewer (f c lists conflicts)", "warn")
    elif stands is not MARKS[verdict]:
        remedy = " (under f r, m or a overrules it)" if stands is Mark.BAD_REFERENCE else ""
        session.status = Status(f"{said}, but another reviewer's verdict stands{remedy}", "warn")
    else:
        session.status = Status(f"{said} ({_UNDO})" if event else said, "pass")
    _move_on(session)


def judge_many(session: Session, rulings: Sequence[Ruling]) -> None:
    results = session.results
    before = [results.tally_so_far(number) for number in results.numbers]
    _save(session, rulings, "bulk")
    after = [session.results.tally_so_far(number) for number in results.numbers]
    shifts = describe_shifts(session.results, before, after)
    effect = f": {shifts[0]}" if len(shifts) == 1 else ""
    session.status = Status(f"{counted(len(rulings), 'row')} saved{effect} ({_UNDO})", "pass")
    at = session.worklist.current
    if at is None or not session.worklist.is_waiting(at):
        _move_on(session)


def stale_ruling(session: Session, at: Position) -> Ruling | None:
    """The verdict on the row's earlier text, with the reviewer's own first, to be given again."""
    stale = session.review.marks.standing(at).stale
    own = [each for each in stale if each.reviewer == session.review.reviewer]
    verdict, _ = settle([each.verdict for each in own or stale])
    note = next((each.note for each in own if each.note), None)
    return Ruling(at, verdict, note) if verdict else None


def reconfirm(session: Session) -> None:
    at = current_row(session)
    if (ruling := stale_ruling(session, at)) is None:
        raise StemreviewError(f"{session.item(at)} has no one stale verdict to reconfirm. Press m or a.")
    _save(session, [ruling], "single")
    session.status = Status(f"{session.item(at)} reconfirmed as {ruling.verdict} ({_UNDO})", "pass")
    _move_on(session)


def clear(session: Session) -> None:
    at = current_row(session)
    if _save(session, [Ruling(at, None)], "single") is None:
        raise StemreviewError(f"{session.item(at)} has no verdict or note of yours to clear.")
    session.status = Status(f"{session.item(at)} cleared ({_UNDO})", "pass")


def own_statement(session: Session, at: Position) -> Statement | None:
    """What a note on this row goes with: the reviewer's bad reference, else their verdict on the output."""
    own = [
        each
        for each in session.review.marks.standing(at).statements
        if each.reviewer == session.review.reviewer
    ]
    return max(own, key=lambda each: (each.verdict is Verdict.BAD_REFERENCE, each.event.at), default=None)


def note(session: Session, at: Position, text: str) -> None:
    session.review.refresh()
    own = own_statement(session, at)
    if _save(session, [Ruling(at, own and own.verdict, text.strip())], "single", may_resolve=False):
        session.status = Status(f"{session.item(at)} note saved ({_UNDO})", "pass")


def rows_of(session: Session, event: Event) -> Iterator[Position]:
    return (at for subject in event.subjects for at in session.review.marks.rows(subject.key))


def earlier_action(session: Session) -> Event | None:
    """The reviewer's latest action on the loaded rows that still stands."""
    ledger = session.review.marks.ledger
    for event in reversed(ledger.actions()):
        standing = event.reviewer == session.review.reviewer and event.id not in ledger.undone
        if standing and any(rows_of(session, event)):
            return event
    return None


def last_action(session: Session) -> Done | None:
    """The latest action of this sitting that can still be undone, and whose rows are still loaded."""
    session.review.refresh()
    session.follow()
    ledger = session.review.marks.ledger
    for done in reversed(session.done):
        event = ledger.events.get(done.event)
        if event and event.id not in ledger.undone and (done.at or any(rows_of(session, event))):
            return done
    return None


def undo(session: Session, done: Done) -> None:
    review = session.review
    review.undo(done.event)
    session.follow()
    if done in session.done:
        session.done.remove(done)
    event = review.marks.ledger.events[done.event]
    if at := done.at or next(rows_of(session, event), None):
        if not session.results.in_view(at):
            session.set_field(at.field)
        session.worklist.reveal(at)
    session.status = Status(f"Undid {describe_action(event)} on {describe_rows(event)}")


def next_open(session: Session) -> None:
    """Rows not yet looked at come first, here and then in the other contestants; the unsure ones after."""
    worklist, order = session.worklist, session.order
    place = order.index(worklist.contestant)
    for wanted in (worklist.is_waiting, worklist.is_open):
        if worklist.advance(wanted):
            return
        for number in order[place + 1 :] + order[:place]:
            if worklist.enter(number, wanted):
                session.status = Status(f"Now in {session.name(number)}")
                return
    at = worklist.current
    last = at is not None and worklist.is_open(at)
    session.status = Status(
        "This is the last open row." if last else "No open row is left. e exports.", "pass"
    )


def _save(session: Session, rulings: Sequence[Ruling], via: Via, *, may_resolve: bool = True) -> Event | None:
    deciding = all(each.verdict in (Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE) for each in rulings)
    resolve = may_resolve and deciding and session.worklist.filter in _RESOLVING_FILTERS
    try:
        event = session.review.judge(rulings, via, resolve=resolve, only_changes=True)
    finally:
        session.follow()
    if event:
        session.done.append(Done(event.id, session.worklist.current))
    return event


def _also_covers(session: Session, at: Position, verdict: Verdict) -> str:
    covered = session.review.marks.locator.covered(at, verdict)
    names = list(
        dict.fromkeys(session.name(each.contestant) for each in covered if each.contestant != at.contestant)
    )
    twins = sum(each.contestant == at.contestant for each in covered)
    here = f" on {twins:,} equal rows" if twins > 1 else ""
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
    session.status = Status(f"{text}. That was the last here: Space looks for more.", tone)
