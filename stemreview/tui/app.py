"""The app, which loads the data and hands keys to the top screen in order."""

import gc
import os
import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Offset
from textual.screen import Screen

from stemreview.data import ReadOptions
from stemreview.errors import ColumnsError, StemreviewError
from stemreview.project import Request
from stemreview.tui.background import Scheduler, is_small, run_long_task
from stemreview.tui.keys import key_name
from stemreview.tui.screens.columns import ColumnPicker
from stemreview.tui.screens.surface import Surface
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.themes import THEMES, terminal_theme
from stemreview.tui.widgets import Clicked

# The readers and the review are imported after the first frame.
if TYPE_CHECKING:
    from stemreview.tui.screens.main import MainScreen
    from stemreview.tui.session import Session

_STOPPING_SECONDS = 0.2
_DOUBLE_SECONDS = 0.4


class _Click(NamedTuple):
    place: Offset
    time: float
    screen: Screen[Any]


@dataclass(frozen=True, slots=True)
class Launch:
    """The command's flags."""

    request: Request
    filter: str = "fails"
    sample: bool = False
    seed: int = 0
    theme: str | None = None


class StemreviewApp(App[StemreviewError], inherit_bindings=False):
    """If the data cannot be opened, the app exits with the error as its result."""

    CSS_PATH = "app.tcss"
    TITLE = "stemreview"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, launch: Launch, driver_class: type[Driver] | None = None) -> None:
        plain = "NO_COLOR" in os.environ
        super().__init__(driver_class, ansi_color=plain or None)
        self.launch = launch
        self.main: MainScreen | None = None
        self.scheduler = Scheduler(self)
        self._last_click: _Click | None = None
        self._stderr, self._has_said_farewell = sys.stderr, False
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = "plain" if plain else launch.theme or terminal_theme()

    def on_mount(self) -> None:
        self.load()
        self.scheduler.start()

    def on_unmount(self) -> None:
        if self.main:
            self.main.session.asking.stop()

    # Loading

    def load(self, *, save_columns: bool = False) -> None:
        waiting = Waiting("Reading", with_bar=True)

        def read() -> "Session":
            from stemreview.tui.opening import open_session

            if not self.main:
                # Walking the imported modules would delay keys. No data is loaded yet, so none is frozen.
                gc.freeze()
            return open_session(self.launch, waiting.progress, self.main.session if self.main else None)

        def show(session: "Session") -> None:
            from stemreview.tui.screens.main import MainScreen

            if self.main:
                self.main.session = session
                # The old session is in reference cycles, and may hold most of the process's memory.
                self.call_after_refresh(gc.collect)
            else:
                self.main = MainScreen(session, self.load)
                self.push_screen(self.main)
            if save_columns:
                self.main.attempt(session.save_columns)

        at_once = self.main is not None and is_small(self.main.session.results)
        run_long_task(self, waiting, read, show, self._not_loaded, at_once=at_once)

    def _not_loaded(self, error: StemreviewError | None) -> None:
        if self.main:
            self.main.session.say(f"Not reloaded. {error or ''}", "fail")
        elif isinstance(error, ColumnsError) and error.columns:
            self.push_screen(ColumnPicker(error, self.launch.request.reading, self._load_columns))
        else:
            self.exit(error)

    def _load_columns(self, reading: ReadOptions, save: bool) -> None:
        self.launch = replace(self.launch, request=replace(self.launch.request, reading=reading))
        self.load(save_columns=save)

    # Keys

    async def on_event(self, event: events.Event) -> None:
        screen = self.screen if self.screen_stack and not event.is_forwarded else None
        if isinstance(event, events.Key) and event.key in ("ctrl+c", "ctrl+q"):
            self.exit()
        elif isinstance(event, events.Key) and isinstance(screen, Surface):
            await self.deliver(key_name(event.key, event.character), event)
        elif isinstance(event, events.Paste) and isinstance(screen, Surface):
            await screen.ready.wait()
            screen.paste(event.text)
            self.scheduler.wake(after_key=True)
        elif not (isinstance(event, events.MouseDown) and screen and self._is_stray(event)):
            await super().on_event(event)

    def _is_stray(self, event: events.MouseDown) -> bool:
        """Whether this is the rest of a double click whose first half opened or closed a dialog.

        It would hit whatever is there now, which may be a verdict's key.
        """
        last = self._last_click
        is_repeat = last and last.place == event.screen_offset and event.time - last.time <= _DOUBLE_SECONDS
        screen = last.screen if last and is_repeat else self.screen
        self._last_click = _Click(event.screen_offset, event.time, screen)
        return screen is not self.screen

    async def deliver(self, name: str, event: events.Key | None = None) -> None:
        screen = self.screen
        if isinstance(screen, Surface) and not self._exit:
            await screen.ready.wait()
            await screen.receive(name, event)
            self.scheduler.wake(after_key=True)

    async def on_clicked(self, message: Clicked) -> None:
        if message.screen is self.screen:
            await self.deliver("escape" if message.target == "esc" else message.target)

    def on_changed(self) -> None:
        self.scheduler.wake()

    def say_farewell(self) -> None:
        """Print what the user must still know once the screen has gone."""
        if self.main and not self._has_said_farewell:
            from stemreview.tui.farewell import farewell

            self._has_said_farewell = True
            # Textual still captures sys.stderr if an alarm ends the app.
            print(farewell(self.main.session), end="", file=self._stderr, flush=True)


def run(launch: Launch) -> int:
    """Run the app to its end, and return the exit code."""
    # The threads that read keys and write frames must not wait long for the interpreter.
    sys.setswitchinterval(0.001)
    if sys.platform == "win32":
        app = StemreviewApp(launch)
    else:
        from stemreview.tui.interrupt import InterruptibleDriver

        app = StemreviewApp(launch, InterruptibleDriver)
    if error := app.run():
        raise error
    app.say_farewell()
    if app.main and not app.main.session.asking.stop(_STOPPING_SECONDS):
        # Python would wait for the look-up of a host's name, which nothing can cancel.
        os._exit(app.return_code or 0)
    return app.return_code or 0
