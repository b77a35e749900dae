"""The stage editor: the form, above a preview that a thread works out anew after each change."""

import asyncio
import time
from collections.abc import Iterable
from concurrent.futures import Future, wait
from typing import NamedTuple

from textual import events

from stemreview.analysis import Example, StagePreview
from stemreview.diff import one_line
from stemreview.errors import StemreviewError
from stemreview.review import Results
from stemreview.tui.background import is_small, start_thread
from stemreview.tui.lines import Line, paragraph
from stemreview.tui.screens.stage_form import StageForm
from stemreview.tui.session import Session
from stemreview.tui.views.preview import effect_lines, example_lines
from stemreview.tui.views.words import outcome
from stemreview.tui.widgets import Pane, border_title

_HEIGHT_FOR_EXAMPLE = 20
_REST_SECONDS = 0.002
_STALE_SECONDS = 0.25
"""The old preview stays this long while a new one runs, so that typing does not make the screen flicker."""
_HOLD_SECONDS = {True: 5.0, False: 0.3}
"""How long Enter blocks later keys while the stage is checked, by whether the data is small."""
_ADVICE = {
    "regex": "Type a pattern. Each match is replaced, before the built-in stages run.",
    "mapping": "Type a text and its replacement. Tab then starts another pair.",
    "words": "Type whole words and their replacement. The pairs run in order, on the normalized words.",
}


class _Run(NamedTuple):
    preview: StagePreview
    future: Future[None]
    since: float


class StageEditor(StageForm):
    """Edits the stage with this `name`, or writes a new one.

    A stage is turned on only after it has run on every text without a timeout, so that it cannot freeze the
    app.
    """

    def __init__(self, session: Session, name: str | None = None) -> None:
        self._row_pane, self._effect_pane = Pane("example"), Pane("effect")
        stage = session.pipeline.definition(name) if name else None
        default_name = name or session.pipeline.unused_name("my-stage")
        super().__init__(stage, default_name, self._row_pane, self._effect_pane)
        self._session, self._edited, self._at = session, name, session.worklist.current
        self._run: _Run | None = None
        self._shown: StagePreview | None = None
        self._problem = ""
        self._is_submitted = False

    def on_unmount(self) -> None:
        self._cancel_preview()

    # The preview

    def _cancel_preview(self) -> None:
        if self._run:
            self._run.preview.cancel()
        self._run = None

    def _sync_preview(self, *, start: bool) -> None:
        """Cancel the preview if the draft has changed. With `start`, begin a preview of the new draft."""
        session, run = self._session, self._run
        results: Results = session.change.results if session.change else session.results
        try:
            stage = self.draft()
            if stage and stage.name != self._edited and stage.name in results.pipeline.available:
                raise StemreviewError(f"There is a stage {stage.name!r} already. Give this one another name.")
        except StemreviewError as error:
            self._cancel_preview()
            self._shown, self._problem = None, str(error)
            return
        if run and (run.preview.stage, run.preview.results) == (stage, results):
            return
        self._cancel_preview()
        if stage is None:
            self._shown, self._problem = None, ""
        elif start:
            preview = StagePreview(results, stage, self._edited, self._at)
            self._run = _Run(preview, start_thread(preview.run), time.monotonic())

    def _collect(self) -> None:
        """Show what the thread has found, and turn the stage on if Enter is waiting for that."""
        run, problem = self._run, ""
        if run is None:
            self._is_submitted = False
            return
        try:
            if is_done := run.future.done():
                run.future.result()
        except StemreviewError as error:
            problem, self._is_submitted = str(error), False
        shown = None if problem else run.preview
        is_due = is_done or time.monotonic() - run.since > _STALE_SECONDS
        if is_due and (shown, problem) != (self._shown, self._problem):
            self._shown, self._problem = shown, problem
            self.repaint()
        if self._is_submitted and run.preview.pipeline:
            self._cancel_preview()
            self.close()
            self._session.put_stage(run.preview.stage, self._edited)

    def step(self) -> bool:
        """The scheduler calls this only between keys, so a burst of them starts one preview."""
        if self.app.screen is not self:
            return False
        self._sync_preview(start=True)
        is_working = self._run is not None and not wait([self._run.future], _REST_SECONDS).done
        self._collect()
        return is_working or self.app.screen is not self

    # Keys

    async def receive(self, name: str, event: events.Key | None) -> None:
        if self._is_submitted:
            self._is_submitted = name != "escape"
        elif name == "enter":
            self._sync_preview(start=True)
            self._is_submitted = True
            end = time.monotonic() + _HOLD_SECONDS[is_small(self._session.results)]
            while self._is_submitted and self.app.screen is self and time.monotonic() < end:
                self.attempt(self._collect)
                await asyncio.sleep(_REST_SECONDS)
        else:
            await super().receive(name, event)
            self._sync_preview(start=False)

    def paste(self, text: str) -> None:
        if not self._is_submitted:
            super().paste(text)
            self._sync_preview(start=False)

    def press(self, name: str) -> None:
        if name in ("pagedown", "pageup"):
            self._effect_pane.scroll_lines((self._effect_pane.rows - 1) * (-1 if name == "pageup" else 1))
        else:
            super().press(name)

    # Painting

    def paint(self) -> None:
        super().paint()
        heading = f"edit {one_line(self._edited)}" if self._edited else "new stage"
        self.frame.border_title = border_title(self, [(heading, "bold")])
        self._paint_example()
        pane = self._effect_pane
        pane.show(self._shown, self._effect(pane.room))
        title = ("cannot be used", "bold fail") if self._problem else ("what it would do", "bold")
        pane.caption([title], self._progress() or [("PgDn more", "accent")] * pane.has_more)
        if self._is_submitted:
            self.show_hints(
                {}, self.remark("It goes on once it has run on every row. Keys do nothing.", "warn")
            )
        else:
            tab = "next field or pair" if self.is_mapping else "next field"
            captions = {"enter": "turn on", "tab": tab, "up": "previous field"}
            self.show_hints(captions, self.remark(self.error, "fail"))

    def _paint_example(self) -> None:
        session, pane, at, preview = self._session, self._row_pane, self._at, self._shown
        pane.display = at is not None and self.size.height >= _HEIGHT_FOR_EXAMPLE
        if at is None or not session.results.can_read(at):
            return
        raw = session.results.comparison(at).reference, session.dataset.row(at).prediction or ""
        example = (preview and preview.example) or Example(raw, raw)
        rows = max(1, (self.size.height - 12) // 8)
        pane.show(example, example_lines(example, pane.room, rows))
        pane.styles.height = 4 * rows + 2
        passes = session.results.passes(at)
        title = [(f"{one_line(session.item(at))} ", "bold"), outcome(passes)]
        if preview and any(flip.at == at for flip in preview.flips):
            title += [(" → ", "muted"), outcome(not passes)]
        pane.caption(title)

    def _effect(self, room: int) -> Iterable[Line]:
        if self._problem:
            return paragraph(self._problem, room, "fail")
        if self._shown:
            return effect_lines(self._session, self._shown, room)
        return paragraph(_ADVICE[self.kind], room, "muted")

    def _progress(self) -> Line:
        if self._run is None:
            return [("working…", "warn")] * (self._shown is not None)
        return [(f"working, {self._run.preview.progress:.0%}", "warn")] * (not self._run.future.done())
