"""What all screens share.

The app hands each key to the top screen's `press`, which acts before the next key is looked at. Keys that
travel as widget messages would overtake one another in a burst.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from textual import events, on
from textual.app import App, ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen
from textual.widget import Widget

from stemreview.errors import StemreviewError
from stemreview.tui.lines import Line, hints, paragraph
from stemreview.tui.widgets import Band, Changed, Listing

T = TypeVar("T")


class Surface(Screen[None], inherit_bindings=False):
    """A screen that takes its keys from the app, in order, and paints itself whole."""

    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    EXCLUSIVE: ClassVar[bool] = False
    """Whether a thread is using the review, so that no other screen may."""

    def __init__(self, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.ready = asyncio.Event()
        self._paint_due = False

    def on_mount(self) -> None:
        self.ready.set()

    def press(self, name: str) -> None:
        """Act on a key, by its name in the key table, or on a click such as `line:3`."""
        raise NotImplementedError

    def paint(self) -> None:
        raise NotImplementedError

    def show_error(self, error: StemreviewError) -> None:
        raise NotImplementedError

    async def receive(self, name: str, event: events.Key | None) -> None:
        self.attempt(lambda: self.press(name))

    def paste(self, text: str) -> None:
        """Pasted text is ignored outside a text box."""

    def step(self) -> bool:
        """Do a millisecond or two of background work. Returns whether there was any."""
        return False

    def poll(self) -> bool:
        """Look for changes on disk. Returns whether there were any."""
        return False

    @property
    def is_awaiting(self) -> bool:
        """Whether changes on disk are expected, so that `poll` is called more often."""
        return False

    def attempt(self, action: Callable[[], object]) -> bool:
        """Call an action and show any error. Returns whether it succeeded and returned a true value."""
        try:
            return bool(action())
        except StemreviewError as error:
            self.show_error(error)
            self.app.post_message(Changed())
            return False

    @on(events.Resize)
    @on(events.ScreenResume)
    def repaint(self) -> None:
        """Paint soon, once for any number of calls."""
        if not self._paint_due:
            self._paint_due = True
            self.call_later(self._paint_now)

    def _paint_now(self) -> None:
        self._paint_due = False
        if self in active_screens(self.app) and self.size.width:
            self.attempt(self.paint)


def active_screens(app: App[Any]) -> list[Surface]:
    """The screens that may use the review now, the top one first."""
    screens = [screen for screen in reversed(app.screen_stack) if isinstance(screen, Surface)]
    return [screen for screen in screens if screen.EXCLUSIVE] or screens


class Dialog(Surface, ModalScreen[None], inherit_bindings=False):
    """A box over the main screen, with key hints at its foot. Escape closes it."""

    def __init__(self, classes: str, *body: Widget) -> None:
        super().__init__(classes)
        self.foot = Band("foot")
        self._body = body

    def compose(self) -> ComposeResult:
        yield Vertical(*self._body, self.foot, id="box")

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def show_error(self, error: StemreviewError) -> None:
        """Errors are shown on the main screen, where they have room."""
        self.close()
        active_screens(self.app)[-1].show_error(error)

    def remark(self, text: str, roles: str) -> list[Line]:
        """Wrap a text to the dialog's width."""
        lines = paragraph(text, self.foot.size.width - 2, roles) if text else ()
        return [[(" ", ""), *line] for line in lines]

    def show_hints(self, captions: dict[str, str], above: Sequence[Line] = ()) -> None:
        self.foot.show([*above, hints({**captions, "esc": "back"}, self.foot.size.width)])


class ListDialog(Dialog, Generic[T]):
    """A dialog around a list of entries, with the usual keys for its cursor."""

    listing: Listing
    entries: Sequence[T] = ()
    cursor = 0

    def line(self, entry: T, room: int) -> Line:
        raise NotImplementedError

    def pick(self) -> None:
        """Act on the entry under the cursor, which has been clicked."""

    def show_entries(self, title: Line, subtitle: Line | None = None) -> None:
        entries = self.entries
        self.listing.caption(title, subtitle)
        self.listing.show(len(entries), lambda number, room: self.line(entries[number], room), self.cursor)

    def press(self, name: str) -> None:
        page, count = self.listing.rows, len(self.entries)
        moves = {"j": 1, "down": 1, "k": -1, "up": -1, "pagedown": page, "pageup": -page}
        moves |= {"home": -count, "end": count}
        if name in moves:
            self.cursor = max(0, min(self.cursor + moves[name], count - 1))
        elif name.startswith("line:") and (clicked := int(name.removeprefix("line:"))) < count:
            self.cursor = clicked
            self.pick()
        elif name in ("escape", "q"):
            self.close()
