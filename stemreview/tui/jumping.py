"""The keys that jump to the next row worth a verdict, in any contestant."""

from stemreview.errors import StemreviewError
from stemreview.review import Worklist
from stemreview.tui.counts import reopened
from stemreview.tui.disagreements import DISAGREES
from stemreview.tui.session import Session


def next_open(session: Session) -> None:
    """Go to the next open row, in this contestant and then in the others. Unsure rows come last."""
    worklist = session.worklist
    others = session.others_after(worklist.contestant)
    for wanted in (worklist.is_waiting, worklist.is_open):
        if worklist.advance(wanted):
            return
        for number in others:
            if worklist.enter(number, wanted):
                session.say(f"Now in {session.name(number)}")
                return
    if _list_failed_corrections(session):
        return
    if session.results.pending_count:
        session.say("No other open row is scored yet.")
        return
    at = worklist.current
    is_last = at is not None and worklist.is_open(at)
    session.say("This is the last open row." if is_last else "No open row is left. e exports.", "pass")


def _list_failed_corrections(session: Session) -> bool:
    """Go to a pass that fails its corrected references, and return whether there is one.

    Such a row is open, but the filter `fails` does not list it.
    """
    results, worklist = session.results, session.worklist
    rows = (at for number in results.numbers for at in reopened(results, number) if at != worklist.current)
    at = min(filter(results.passes, rows), key=lambda at: (not worklist.is_waiting(at), at), default=None)
    if at is None or worklist.filter != "fails" or worklist.query:
        return False
    worklist.reveal(at)
    session.say(f"{session.item(at)} of {session.name(at.contestant)} passed, but fails its correction.")
    return True


def go_to_first_waiting(worklist: Worklist) -> None:
    worklist.move_to_line(0)
    if (at := worklist.current) and not worklist.is_waiting(at):
        worklist.advance(worklist.is_waiting)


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
    go_to_first_waiting(worklist)
    if session.review.request.blind:
        session.say("Under --blind, only rows that you have judged are listed here.")
