"""The key that forgives a word confusion everywhere, and taking that back."""

from functools import partial
from typing import Any, NamedTuple

from textual.app import App

from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.review import confusions_in, forgiving_stage
from stemreview.scorer import Pipeline, WordConfusion
from stemreview.tui.judging import current_row
from stemreview.tui.keys import with_digits
from stemreview.tui.screens.dialogs import Choice, Menu
from stemreview.tui.session import Session


class _Forgiven(NamedTuple):
    """`verdicts` counts the actions saved before this one, so that `u` undoes both kinds in order."""

    confusion: WordConfusion
    stage: str
    before: Pipeline
    after: Pipeline
    at: Position
    session: Session
    verdicts: int


class Forgiving:
    def __init__(self) -> None:
        self._done: list[_Forgiven] = []

    def start(self, app: App[Any], session: Session) -> None:
        """Forgive the group's confusion, or the row's only one, or else ask which."""
        at, results = current_row(session), session.results
        if not results.has_sentences(at.contestant):
            raise StemreviewError(
                "M forgives words where sentences are compared as text. N writes a mapping."
            )
        confusions = list(dict.fromkeys(confusions_in(results.pipeline, results.corrected_row(at))))
        if not confusions:
            raise StemreviewError(f"{session.item(at)} has no confusion of words to forgive.")
        in_group = [confusion for confusion in confusions if str(confusion) == session.worklist.group]
        short = [confusion for confusion in confusions if not confusion.is_passage]
        candidates = in_group or short or confusions[:1]
        if len(candidates) == 1:
            self._forgive(session, at, candidates[0])
            return
        choices = [
            Choice(key, str(confusion), "", partial(self._forgive, session, at, confusion))
            for key, confusion in with_digits(candidates)
        ]
        app.push_screen(Menu("Forgive which confusion, everywhere?", choices))

    def _forgive(self, session: Session, at: Position, confusion: WordConfusion) -> None:
        worklist, before = session.worklist, session.pipeline
        stage, joined_words = forgiving_stage(session.results.under(before), confusion)
        after = before.with_custom(stage)
        self._done.append(_Forgiven(confusion, stage.name, before, after, at, session, len(session.actions)))
        if worklist.group == str(confusion):
            # Forgiving dissolves this group, so the cursor moves on to the next one.
            below = range(worklist.cursor_line or 0, worklist.line_count)
            worklist.move_to_line(
                next((line for line in below if worklist.group_at(line) != worklist.group), 0)
            )
        change = (
            f"{confusion} forgiven" if all(confusion) else f"“{''.join(confusion)}” dropped on both sides"
        )
        if joined_words:
            joins = listed((f"“{max(join, key=len)}”" for join in joined_words), most=2)
            change += f", and {joins} joined so as to keep passing"
        session.written.add(stage.name)
        session.set_pipeline(after, f"{change} (u undoes)")

    def undo(self, session: Session) -> bool:
        """Take back the last confusion, unless a verdict or an edit of its stage has come since."""
        if not self._done:
            return False
        last, pipeline = self._done[-1], session.pipeline
        is_edited = pipeline.definition(last.stage) != last.after.definition(last.stage)
        if is_edited or len(session.actions) > last.verdicts:
            return False
        self._done.pop()
        if pipeline == last.after:
            pipeline = last.before
        elif earlier := last.before.definition(last.stage):
            pipeline = pipeline.with_definitions([earlier])
        else:
            pipeline = pipeline.without_definition(last.stage)
        session.set_pipeline(pipeline, f"{last.confusion} counts again")
        # Reloading makes a new session, in which the row may be elsewhere.
        if session is last.session and session.results.in_view(last.at) and session.results.can_read(last.at):
            session.worklist.reveal(last.at)
        return True
