"""The same item and field in the other contestants."""

from collections.abc import Iterator

from stemreview.data import Position
from stemreview.tui.lines import Line, clip, joined
from stemreview.tui.session import Session
from stemreview.tui.views.diffs import diff_of, inline, side_lines
from stemreview.tui.views.names import short_name
from stemreview.tui.views.words import state, tick

_NAME = 13


def others(session: Session, at: Position, room: int, *, full: bool) -> Iterator[Line]:
    """Whole diffs, or a line each."""
    dataset = session.review.dataset
    own = dataset.row(at).prediction
    for number in session.order:
        there = dataset.counterpart(at, number)
        if number == at.contestant or there is None:
            continue
        row = dataset.row(there)
        same = bool(own) and row.prediction == own
        if full:
            yield from prediction_of(session, there, room, same=same)
        else:
            lead = [tick(session.results.passes(there)), (f" {short_name(session, number, _NAME)} ", "muted")]
            text = (
                [("(the same output)", "faint")]
                if same
                else inline(session.review.pipeline, row, room - _NAME - 3)
            )
            yield lead + text


def prediction_of(session: Session, at: Position, room: int, *, same: bool = False) -> Iterator[Line]:
    results, row = session.results, session.review.dataset.row(at)
    heading = [
        tick(results.passes(at)),
        (f" {short_name(session, at.contestant, room - 2).rstrip()}", "bold muted"),
    ]
    yield clip(joined([heading, [mark] if (mark := state(results, at)) else []]), room)
    spans = () if same else diff_of(results.pipeline, row, session.normalized).prediction
    nothing = "the same output" if same else "no output" if row.prediction is None else "empty"
    yield from side_lines(spans, "prediction", room, 3, nothing)
    yield []
