"""From the command's flags to a session: at the start, after choosing columns, and on reloading."""

import re
from functools import reduce

from stemreview.data import ALL_FIELDS, Position, Progress
from stemreview.diff import ELLIPSIS, fit
from stemreview.opening import open_review
from stemreview.review import SAMPLE, Review, Worklist, filter_name
from stemreview.scorer import Pipeline
from stemreview.tui.app import Launch
from stemreview.tui.jumping import go_to_first_waiting
from stemreview.tui.session import Session

_LEADING_FOLDERS = re.compile(r"^\S*/(?=\S)")
_MESSAGE_CELLS = 128


def open_session(launch: Launch, progress: Progress, before: Session | None) -> Session:
    first_filter = filter_name(launch.filter)
    review = open_review(launch.request, progress)
    review.defer_slow_scoring()
    if before:
        session = _carry_over(review, before)
        session.say("Reloaded.", "pass")
    else:
        session = Session(review, Worklist(review, SAMPLE if launch.sample else first_filter, launch.seed))
        if session.worklist.complete:
            # The cursor was placed after the first block, and later blocks may have added groups above it.
            go_to_first_waiting(session.worklist)
    # The first warning is shown, or else the last note, which is about the pipeline if any note is.
    if messages := session.warnings + review.notes[::-1]:
        text = fit(_LEADING_FOLDERS.sub("", messages[0]), _MESSAGE_CELLS).rstrip()
        more = (
            f" (! shows all {len(messages)})"
            if messages[1:]
            else " (! shows it all)" * text.endswith(ELLIPSIS)
        )
        session.say(text + more, "warn" if session.warnings else "")
    return session


def _reloaded_pipeline(saved: Pipeline, before: Session) -> Pipeline:
    """The user's pipeline, with the config's stages as they are now, unless they were edited in the app."""
    old, pipeline = before.review, before.pipeline
    unsaved = pipeline.defined_since(old.saved)
    if pipeline != old.saved and not old.stage_failures:
        return pipeline.with_definitions((*saved.custom, *unsaved))
    # After a stage has failed, the config's pipeline is wanted, since its pattern may have been mended.
    running = (stage for stage in unsaved if stage.name in pipeline.stages)
    return reduce(Pipeline.with_custom, running, saved.with_definitions(unsaved))


def _carry_over(review: Review, before: Session) -> Session:
    """Keep the pipeline, field, filter, row and undo history, where the new data allows."""
    old, at = before.review, before.worklist.current or before.worklist.anchor
    review.set_pipeline(_reloaded_pipeline(review.saved, before))
    if old.results.field in (*review.dataset.fields, ALL_FIELDS):
        review.set_field(old.results.field)
    worklist, anchor = Worklist(review, seed=before.worklist.seed), None
    worklist.take_over(before.worklist)
    for number, contestant in enumerate(review.dataset.contestants):
        if contestant.name == old.results.names[before.worklist.contestant]:
            worklist.contestant = number
            if at and (indexes := contestant.items.find(old.dataset.row(at).item)):
                anchor = Position(number, indexes[0], at.field)
    worklist.rebuild(anchor)
    session = Session(review, worklist)
    session.actions = [action._replace(at=None) for action in before.actions]
    session.normalized, session.expanded = before.normalized, before.expanded
    session.sorted_by, session.asking = before.sorted_by, before.asking
    session.written = before.written
    return session
