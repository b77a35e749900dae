"""The app: it loads the data, hands keys to the top screen in order, and works in the gaps between them."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen

from stemreview.data import Progress, ReadOptions
from stemreview.errors import ColumnsError, StemreviewError
from stemreview.files import short
from stemreview.project import save_columns
from stemreview.tui.keys import SECTIONS, key_name
from stemreview.tui.launch import Launch
from stemreview.tui.screens.columns import ColumnPicker
from stemreview.tui.screens.surface import Surface
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.themes import THEMES, terminal_look
from stemreview.tui.widgets.band import Band

# The core is imported behind the first frame, and not before it.
if TYPE_CHECKING:
    from stemreview.tui.screens.main import MainScreen
    from stemreview.tui.session import Session

_SLICE_SECONDS = 0.003
_GAP_SECONDS = 0.001
_QUIET_AFTER_KEY_SECONDS = 0.04
_REPAINT_SECONDS = 0.5
_POLL_SECONDS = 1.0
_KEYS_THAT_CRASH_THE_PALETTE = ("pageup", "pagedown")
"""Textual raises KeyError on these until the palette's list is laid out."""


class StemreviewApp(App[StemreviewError], inherit_bindings=False):
    """Exits with the error, if the data cannot be opened."""

    CSS_PATH = "app.tcss"
    TITLE = "stemreview"

    def __init__(self, launch: Launch) -> None:
        plain = "NO_COLOR" in os.environ
        super().__init__(ansi_color=plain or None)
        self.launch = launch
        self.main: MainScreen | None = None
        self.working = False
        self._wake = asyncio.Event()
        self._quiet_until = self._painted = 0.0
        self._save_columns = False
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "plain" if plain else launch.theme or terminal_look()

    def on_mount(self) -> None:
        self.load()
        self.run_worker(self._work_between_keys())
        self.set_interval(_POLL_SECONDS, self.poll)

    # Loading

    def load(self) -> None:
        before = self.main.session if self.main else None
        if before and before.small:
            # Reloaded at once, so that the keys after R keep their meaning.
            try:
                self._loaded(self._open(None, before))
            except StemreviewError as error:
                self._loaded(error)
            return
        waiting = Waiting("Reading", lambda waiting: self._open(waiting.progress, before), self._loaded)
        # The first frame has the bar too, though no file is open yet.
        waiting.progress(Path(), 0, 1)
        self.push_screen(waiting)

    def _open(self, progress: Progress | None, before: "Session | None") -> "Session":
        from stemreview.tui.opening import open_session

        return open_session(self.launch, progress, before)

    def _loaded(self, result: "Session | StemreviewError | None") -> None:
        from stemreview.tui.screens.main import MainScreen
        from stemreview.tui.session import Session, Status

        if isinstance(result, Session):
            if self.main:
                self.main.session = result
            else:
                self.main = MainScreen(result, self.load)
                self.push_screen(self.main)
            if self._save_columns:
                self.main.attempt(partial(self._remember_columns, result))
        elif self.main:
            self.main.session.status = Status(f"Not reloaded. {result or ''}", "fail")
        elif isinstance(result, ColumnsError) and result.columns:
            self.push_screen(ColumnPicker(result, self.launch.request.reading, partial(self._chosen, result)))
        else:
            self.exit(result)
        self._stir()

    def _chosen(self, error: ColumnsError, reading: ReadOptions | None, save: bool) -> None:
        if reading is None:
            self.exit(error)
            return
        self.launch = replace(self.launch, request=replace(self.launch.request, reading=reading))
        self._save_columns = save
        self.load()

    def _remember_columns(self, session: "Session") -> None:
        from stemreview.tui.session import Status

        self._save_columns = False
        workspace = session.review.workspace
        save_columns(workspace.config_path, workspace.reading)
        session.status = Status(f"Columns saved in {short(workspace.config_path)}", "pass")

    # Keys

    async def on_event(self, event: events.Event) -> None:
        ours = bool(self.screen_stack) and isinstance(self.screen, Surface)
        if isinstance(event, events.Key) and event.key in ("ctrl+c", "ctrl+q"):
            self.exit()
        elif ours and isinstance(event, events.Key) and not event.is_forwarded:
            await self.deliver(key_name(event.key, event.character), event)
        elif isinstance(event, events.Paste) and not event.is_forwarded and isinstance(self.screen, Surface):
            self.screen.paste(event.text)
        elif not (isinstance(event, events.Key) and event.key in _KEYS_THAT_CRASH_THE_PALETTE):
            await super().on_event(event)

    async def deliver(self, name: str, event: events.Key | None = None) -> None:
        screen = self.screen
        if isinstance(screen, Surface) and not self._exit:
            await screen.ready.wait()
            await screen.take(name, event)
            self._quiet_until = time.monotonic() + _QUIET_AFTER_KEY_SECONDS
            self._stir()

    async def on_band_clicked(self, message: Band.Clicked) -> None:
        await self.deliver("escape" if message.target == "esc" else message.target)

    def on_listing_picked(self) -> None:
        self._stir()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for section, keys in SECTIONS.items():
            for key in keys:
                if len(key.keys) == 1 and key.action != "palette":
                    [name] = key.keys
                    yield SystemCommand(key.does, f"{section}: {key.shown}", partial(self.deliver, name))
        if self.main:
            session = self.main.session
            pipeline = session.review.pipeline
            for stage in pipeline.usable:
                if stage.replace("-", "").replace("_", "").isalnum():
                    toggle = partial(self._toggle, session, stage)
                    yield SystemCommand(f"Toggle stage {stage}", "Score", toggle)

    def _toggle(self, session: "Session", stage: str) -> None:
        session.toggle(stage)
        self._stir()

    # Work between keys

    @property
    def _surfaces(self) -> list[Surface]:
        """The screens that may use the review now, the top one first."""
        surfaces = [each for each in reversed(self.screen_stack) if isinstance(each, Surface)]
        return [each for each in surfaces if each.EXCLUSIVE] or surfaces

    def _stir(self) -> None:
        self.working = True
        self._wake.set()
        self._repaint()

    def _repaint(self) -> None:
        self._painted = time.monotonic()
        for surface in self._surfaces:
            surface.repaint()

    def poll(self) -> None:
        if self.main in self._surfaces and self.main and self.main.session.poll():
            self._stir()

    async def _work_between_keys(self) -> None:
        """Short slices with a real pause between: `sleep(0)` would starve the screen."""
        while True:
            await self._wake.wait()
            worked = False
            while await self._work_a_slice():
                worked = True
                if time.monotonic() - self._painted > _REPAINT_SECONDS:
                    self._repaint()
            self.working = False
            if worked:
                self._repaint()

    async def _work_a_slice(self) -> bool:
        """Returns whether there was any work. A key, and then its frame, come first."""
        await asyncio.sleep(_GAP_SECONDS)
        while (quiet := self._quiet_until - time.monotonic()) > 0:
            await asyncio.sleep(quiet)
        self._wake.clear()
        end, worked = time.monotonic() + _SLICE_SECONDS, False
        while (not worked or time.monotonic() < end) and any(each.step() for each in self._surfaces):
            worked = True
        return worked


def run(launch: Launch) -> int:
    # The threads that read keys and write frames must not wait long for the interpreter.
    sys.setswitchinterval(0.001)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    app = StemreviewApp(launch)
    if error := app.run():
        raise error
    return app.return_code or 0
