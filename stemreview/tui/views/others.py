"""The same item and field in the other contestants."""

from collections.abc import Iterator

from stemreview.data import Position
from stemreview.diff import Span, Tone
from stemreview.tui.lines import Line, clip, joined, paragraph
from stemreview.tui.session import Session
from stemreview.tui.views.answers import reading_of, summary
from stemreview.tui.views.diffs import row_diff, side_lines
from stemreview.tui.views.names import short_name
from stemreview.tui.views.words import outcome_sign, state

_NAME_CELLS = 13


def others(session: Session, at: Position, room: int, *, full: bool) -> Iterator[Line]:
    """Each other contestant's prediction: its whole diff if `full`, or else one line."""
    results, prediction = session.results, session.dataset.row(at).prediction
    for number in session.order:
        other = session.dataset.counterpart(at, number)
        if number == at.contestant or other is None:
            continue
        same = bool(prediction) and session.dataset.row(other).prediction == prediction
        name = (f" {short_name(session, number, _NAME_CELLS)} ", "muted")
        if not results.can_read(other):
            yield [("◐", "warn"), name, ("scoring…", "faint")]
        elif full:
            yield from prediction_of(session, other, room, same=same)
        else:
            spare = room - _NAME_CELLS - 3
            text = [("(the same output)", "faint")] if same else summary(results, other, spare)
            yield [outcome_sign(results.passes_corrected(other)), name, *text]


def prediction_of(session: Session, at: Position, room: int, *, same: bool = False) -> Iterator[Line]:
    results, row = session.results, session.results.corrected_row(at)
    name = short_name(session, at.contestant, room - 2).rstrip()
    heading = [outcome_sign(results.passes_corrected(at)), (f" {name}", "bold muted")]
    yield clip(joined([heading, [mark] if (mark := state(results, at)) else []]), room)
    empty = "the same output" if same else "no output" if row.prediction is None else "empty"
    if results.pipeline.compares_answers and not same:
        reading = reading_of(results, at)
        yield from side_lines([Span(reading.answer or "", Tone.EQUAL)], "prediction", room, 3, "no answer")
        yield from paragraph(reading.reason, room, "faint")
    else:
        spans = () if same else row_diff(results, at, session.normalized).side("prediction")
        yield from side_lines(spans, "prediction", room, 3, empty)
    yield []
