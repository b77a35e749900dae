"""The small dialogs: a menu, a line of text, and a page to read."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

from stemreview.diff import fit, one_line, width
from stemreview.errors import StemreviewError
from stemreview.tui.lines import Line, clip
from stemreview.tui.screens.surface import Dialog, ListDialog
from stemreview.tui.widgets.paint import title as border_title
from stemreview.tui.widgets.panels import Pane


class Choice(NamedTuple):
    key: str
    name: str
    about: str
    then: Callable[[], object]


class Menu(ListDialog):
    """Each choice has a key of its own, so that two keys do what a menu is for."""

    def __init__(self, heading: str, choices: Sequence[Choice], current: int = 0, remark: str = "") -> None:
        super().__init__("small")
        self._heading, self._choices, self._remark = heading, choices, remark
        self.cursor = current

    @property
    def count(self) -> int:
        return len(self._choices)

    def press(self, name: str) -> None:
        keys = [choice.key for choice in self._choices]
        if name == "enter" or name in keys:
            self.cursor = keys.index(name) if name in keys else self.cursor
            self.picked()
        else:
            super().press(name)

    def picked(self) -> None:
        self.close()
        self._choices[self.cursor].then()

    def paint(self) -> None:
        widest = max(width(one_line(choice.name)) for choice in self._choices)

        def line(number: int, room: int) -> Line:
            key, name, about, _ = self._choices[number]
            return clip(
                [(f"{key:1} ", "key"), (fit(name, widest), ""), (f"  {one_line(about)}", "muted")], room
            )

        self.hint(("enter", "choose"), above=self.said(self._remark, "muted"))
        self.listing.styles.height = max(3, min(self.count + 2, self.size.height - len(self.foot.lines)))
        self.listing.caption([(one_line(self._heading), "bold")])
        self.listing.show(self.count, line, self.cursor)


class Prompt(Dialog):
    """A text box, edited in step with the keys. `then` may return what to do once the box has closed."""

    AUTO_FOCUS = "Input"

    def __init__(
        self, heading: str, value: str, verb: str, then: Callable[[str], Callable[[], object] | None]
    ) -> None:
        super().__init__("small low")
        self._error = ""
        self._heading, self._verb, self._then = heading, verb, then
        self._original = value
        self.box = Input(one_line(value), select_on_focus=False)

    def body(self) -> list[Widget]:
        return [self.box]

    def on_mount(self) -> None:
        self.box.cursor_position = len(self.box.value)

    async def take(self, name: str, event: events.Key | None) -> None:
        if name in ("enter", "escape"):
            await super().take(name, event)
        elif event and (action := _EDITING.get(event.key)):
            await self.box.run_action(action)
        elif event and event.character and (event.character.isprintable() or event.character == "\u3000"):
            self.paste(event.character)

    def paste(self, text: str) -> None:
        self.box.replace(one_line(" ".join(text.splitlines())), *self.box.selection)

    def press(self, name: str) -> None:
        following = None
        if name == "enter":
            # The box shows controls as marks, which must not replace a text that was left as it was.
            untouched = self.box.value == one_line(self._original)
            following = self._then(self._original if untouched else self.box.value)
        self.close()
        if following:
            following()

    def complain(self, error: StemreviewError) -> None:
        """The box stays open, so that a failed save loses no typing."""
        self._error = str(error)

    def paint(self) -> None:
        self.box.border_title = border_title(self, [(one_line(self._heading), "bold")])
        self.hint(("enter", self._verb), above=self.said(self._error, "fail"))


_EDITING = {
    key: binding.action
    for binding in Input.BINDINGS
    if isinstance(binding, Binding)
    for key in binding.key.split(",")
}


class Page(Dialog):
    def __init__(self, heading: str, lines: Callable[[int], Iterable[Line]], key: str) -> None:
        super().__init__("large")
        self._heading, self._lines, self._key = heading, lines, key
        self.pane = Pane("page")

    def body(self) -> list[Widget]:
        return [self.pane]

    def press(self, name: str) -> None:
        page = self.pane.rows - 1
        moves = {"j": 1, "down": 1, "k": -1, "up": -1, "J": page, "K": -page, "space": page}
        moves |= {"pagedown": page, "pageup": -page, "home": -len(self.pane.lines), "end": 10_000}
        if name in moves:
            self.pane.scroll_lines(moves[name])
        elif name in ("escape", "q", "enter", self._key):
            self.close()

    def paint(self) -> None:
        self.pane.show(self, self._lines(self.pane.room))
        self.pane.caption([(one_line(self._heading), "bold")], [("more ↓", "accent")] * self.pane.has_more)
        self.hint(("j", "down"), ("k", "up"), ("space", "page"))
