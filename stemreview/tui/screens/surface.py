"""What all screens share.

The app hands each key to the top screen's `press`, which acts before the next key is looked at. Keys that
travel as widget messages would overtake one another in a burst.
"""

import asyncio
from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen
from textual.widget import Widget

from stemreview.errors import StemreviewError
from stemreview.tui.lines import Line, hints, paragraph
from stemreview.tui.widgets.band import Band
from stemreview.tui.widgets.panels import Listing, Panel


class Surface(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    EXCLUSIVE: ClassVar[bool] = False
    """Whether a thread is using the review, so that nothing else may."""

    def __init__(self, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.ready = asyncio.Event()
        self._paint_due = False

    def on_mount(self) -> None:
        self.ready.set()

    def press(self, name: str) -> None:
        """Act on a key, by its name in the key table."""
        raise NotImplementedError

    async def take(self, name: str, event: events.Key | None) -> None:
        self.attempt(lambda: self.press(name))

    def paste(self, text: str) -> None:
        """Outside a text box, pasted text is no command."""

    def paint(self) -> None:
        raise NotImplementedError

    def complain(self, error: StemreviewError) -> None:
        raise NotImplementedError

    def step(self) -> bool:
        """Do a millisecond or two of background work. Returns whether there was any."""
        return False

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except StemreviewError as error:
            self.complain(error)

    def repaint(self) -> None:
        """Paint soon, once for any number of calls."""
        if not self._paint_due:
            self._paint_due = True
            self.call_later(self._paint_now)

    def _paint_now(self) -> None:
        self._paint_due = False
        stack = self.app.screen_stack
        blocked = any(isinstance(each, Surface) and each.EXCLUSIVE and each is not self for each in stack)
        if self in stack and self.size.width and not blocked:
            self.paint()

    def on_resize(self) -> None:
        self.repaint()

    def on_screen_resume(self) -> None:
        self.repaint()

    def on_panel_resized(self, _: Panel.Resized) -> None:
        self.repaint()


class Dialog(Surface, ModalScreen[None], inherit_bindings=False):
    """A box over the main screen, with key hints at its foot. Escape closes it."""

    def __init__(self, size: str) -> None:
        super().__init__(classes=size)
        self.foot = Band("foot")

    def body(self) -> list[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield Vertical(*self.body(), self.foot, id="box")

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def complain(self, error: StemreviewError) -> None:
        """Errors are read on the main screen, where they have room."""
        self.close()
        if isinstance(self.app.screen, Surface):
            self.app.screen.complain(error)

    def said(self, text: str, roles: str) -> list[Line]:
        """Lines for above the hints."""
        lines = paragraph(text, self.foot.size.width - 2, roles) if text else ()
        return [[(" ", ""), *line] for line in lines]

    def hint(self, *pairs: tuple[str, str], above: list[Line] | None = None) -> None:
        self.foot.show(
            [*(above or ()), [(" ", ""), *hints([*pairs, ("esc", "back")], self.foot.size.width - 1)]]
        )


class ListDialog(Dialog):
    """A dialog around one list, with the usual keys for its cursor."""

    def __init__(self, size: str) -> None:
        super().__init__(size)
        self.listing = Listing("list")
        self.cursor = 0

    @property
    def count(self) -> int:
        raise NotImplementedError

    def body(self) -> list[Widget]:
        return [self.listing]

    def press(self, name: str) -> None:
        page = self.listing.rows
        moves = {"j": 1, "down": 1, "k": -1, "up": -1, "pagedown": page, "pageup": -page}
        moves |= {"home": -self.count, "end": self.count}
        if name in moves:
            self.cursor = max(0, min(self.cursor + moves[name], self.count - 1))
        elif name in ("escape", "q"):
            self.close()

    def picked(self) -> None:
        """A click has moved the cursor."""

    def on_listing_picked(self, message: Listing.Picked) -> None:
        if self.app.screen is self and message.line < self.count:
            self.cursor = message.line
            self.attempt(self.picked)
            self.repaint()
