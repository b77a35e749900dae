"""The verdict keys: save first, then say what was saved, then move."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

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
    correction,
    describe_action,
    describe_rows,
    describe_shifts,
    label_of,
)
from stemreview.store import Event, Statement, Verdict, Via, combine_verdicts
from stemreview.tui.session import SavedAction, Session

_RESOLVING_FILTERS = (Label.CONFLICT, Label.BAD_REFERENCE)
_UNDO = "u undoes"
_MOST_ROWS_NAMED = 500
"""The outcomes of more rows may not be known yet, and scoring them would keep the key waiting."""
_RIVAL_CORRECTIONS = "reviewers have corrected it differently (E settles it)"


def current_row(session: Session) -> Position:
    if (at := session.worklist.current) is None:
        if session.results.pending_count:
            raise NotScoredError
        raise StemreviewError("No row is listed here. Press f for another filter.")
    return at


def judge(session: Session, verdict: Verdict) -> None:
    at = current_row(session)
    is_bad, before = verdict is Verdict.BAD_REFERENCE, _replaced_by(session, at, verdict)
    # The verdict is against the references on screen, even if a correction has reached the disk since.
    shown = session.results.corrected_references(at) or ()
    ruling = Ruling(at, verdict, corrected=() if is_bad else shown)
    event = _save(session, [ruling], "sample" if session.worklist.filter == SAMPLE else "single")
    message = f"{session.item(at)} {_label(session, at, verdict)}"
    if event is None:
        message += " was saved already"
    elif before and event.op != "resolve":
        old = "correction" if before.is_correction else _label(session, at, before.verdict)
        message += f" saved in place of your {old}"
    else:
        message += (" resolved" if event.op == "resolve" else " saved") + _also_covers(session, at, verdict)
    standing = session.results.standing(at)
    mark = standing.mark
    if standing.has_rival_corrections:
        session.say(f"{message}, but {_RIVAL_CORRECTIONS}", "warn")
    elif is_bad and standing.correction:
        session.say(f"{message}, but another reviewer's correction stands (E edits it)", "warn")
    elif any(statement.event == event for statement in standing.set_aside):
        session.say(f"{message}, but another reviewer has changed the references: look again", "warn")
        return
    elif mark is Mark.CONFLICT:
        session.say(f"{message}, in conflict with another reviewer (f c lists conflicts)", "warn")
    elif mark is not MARKS[verdict]:
        remedy = " (under f r, m or a overrules it)" if mark is Mark.BAD_REFERENCE else ""
        session.say(f"{message}, but another reviewer's verdict stands{remedy}", "warn")
    else:
        keys = f"{_UNDO}, then E corrects it" if is_bad and not before else _UNDO
        session.say(f"{message} ({keys})" if event else message, "pass")
    _move_on(session)


def _label(session: Session, at: Position, verdict: Verdict | None) -> str:
    """What the screen calls this verdict on this row, such as `model error`."""
    return caption(label_of(session.results.passes_corrected(at), MARKS[verdict]))


def _replaced_by(session: Session, at: Position, verdict: Verdict) -> Statement | None:
    """The reviewer's own statement that this verdict replaces, if any.

    `bad_reference` never replaces a verdict on the output, and a verdict on the output never replaces a
    correction.
    """
    own = _latest_own_statement(session, at, on_reference=True)
    if verdict is Verdict.BAD_REFERENCE or (own and not own.is_correction):
        return own
    own = _latest_own_statement(session, at, on_reference=False)
    return own if own and own.verdict and own in session.results.standing(at).statements else None


def correct(session: Session, at: Position, references: Sequence[str], *, resolve: bool) -> None:
    """The cursor stays on a row that still needs a verdict."""
    ruling, item = correction(session.results, at, references), session.item(at)
    before = [session.results.tally_so_far(number).correct for number in session.results.numbers]
    if _save(session, [ruling], "single", resolve=resolve) is None:
        session.say(f"The references of {item} are unchanged.")
        return
    results = session.results
    changes = [results.tally_so_far(number).correct - was for number, was in enumerate(before)]
    gains = [f"{session.name(number)} {change:+,}" for number, change in enumerate(changes) if change]
    effect = ", ".join(gains) if len(gains) < 3 else f"{len(gains):,} scores change"
    if ruling.verdict is None:
        session.say(f"{item} is back to the references in the file ({_UNDO})", "pass")
    elif results.standing(at).has_rival_corrections:
        session.say(f"{item} corrected, but {_RIVAL_CORRECTIONS}", "warn")
    elif results.pending_corrections:
        session.say(f"{item} corrected; the scores follow in a moment ({_UNDO})", "pass")
    elif results.is_open(at):
        session.say(f"{item} corrected{effect and ': '}{effect}. This row fails it: m or a ({_UNDO})", "pass")
    else:
        session.say(f"{item} corrected{effect and ': '}{effect} ({_UNDO})", "pass")
        if session.worklist.current == at and results.is_decided(at):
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
    corrections = {statement.corrected for statement in own or stale if statement.is_correction}
    if verdict is None or len(corrections) > 1:
        return None
    return Ruling(at, verdict, note, min(corrections, default=None))


def reconfirm(session: Session) -> None:
    at = current_row(session)
    if (ruling := stale_ruling(session, at)) is None:
        raise StemreviewError(f"{session.item(at)} has no one stale verdict to reconfirm. Press m or a.")
    _save(session, [ruling], "single")
    name = "corrected" if ruling.corrected else _label(session, at, ruling.verdict)
    session.say(f"{session.item(at)} reconfirmed as {name} ({_UNDO})", "pass")
    _move_on(session)


def clear(session: Session) -> None:
    at = current_row(session)
    was_corrected = session.results.corrected_references(at)
    if _save(session, [Ruling(at, None)], "single") is None:
        raise StemreviewError(f"{session.item(at)} has no verdict or note of yours to clear.")
    done = "cleared"
    if was_corrected:
        is_kept = session.results.corrected_references(at)
        done = "cleared, and its correction stays" if is_kept else "correction withdrawn for every contestant"
    session.say(f"{session.item(at)} {done} ({_UNDO})", "pass")


def own_statement(session: Session, at: Position) -> Statement | None:
    """The reviewer's statement that decides a row, which is the one to which a note belongs."""
    objection, on_output = (_latest_own_statement(session, at, on_reference=side) for side in (True, False))
    counts = on_output in session.results.standing(at).statements
    return on_output if not objection or (objection.is_correction and counts) else objection


def _latest_own_statement(session: Session, at: Position, *, on_reference: bool) -> Statement | None:
    own = [
        statement
        for statement in session.review.marks.standing(at).all_statements
        if statement.reviewer == session.review.reviewer
        and (statement.verdict is Verdict.BAD_REFERENCE) == on_reference
    ]
    return max(own, key=lambda statement: statement.event.at, default=None)


def note(session: Session, at: Position, text: str) -> None:
    session.review.refresh()
    own = own_statement(session, at)
    ruling = Ruling(at, own and own.verdict, text.strip(), own and own.corrected, withdraws=False)
    if _save(session, [ruling], "single", resolve=False):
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
    session.say(f"Undid {described(session, event)}")


def described(session: Session, event: Event) -> str:
    """Such as `model error on 3 rows: #1 #2 #4`. A verdict keeps its own name where its labels differ."""
    action, rows = describe_action(event), describe_rows(event)
    sample = list(islice(_rows_of(session, event), _MOST_ROWS_NAMED + 1))
    if action == "correction" and event.via == "single" and sample:
        rows = session.item(sample[0])
    elif action == event.verdict and len(sample) <= _MOST_ROWS_NAMED:
        results = session.results
        labels = {_label(session, at, event.verdict) for at in sample if results.can_read(at)}
        action = labels.pop() if len(labels) == 1 else action
    return f"{action} on {rows}"


def _save(
    session: Session, rulings: Sequence[Ruling], via: Via, *, resolve: bool | None = None
) -> Event | None:
    deciding = all(ruling.verdict in (Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE) for ruling in rulings)
    if resolve is None:
        resolve = deciding and session.worklist.filter in _RESOLVING_FILTERS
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
    if session.results.pending_count:
        ending = "so far: Space looks for more"
    else:
        is_guided = worklist.filter in ("fails", "open") and not worklist.query
        ending = "here" if is_guided else "here: Space looks for more"
    session.say(f"{text}. That was the last {ending}.", tone)
