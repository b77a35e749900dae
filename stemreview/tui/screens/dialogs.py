"""The small dialogs: a menu, a line of text, and a page to read."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from stemreview.diff import fit, one_line, width
from stemreview.errors import StemreviewError
from stemreview.scorer import StageError
from stemreview.tui.lines import Line, clip
from stemreview.tui.screens.surface import Dialog, ListDialog
from stemreview.tui.widgets import Listing, Pane, border_title

_EDITING_ACTIONS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class Choice(NamedTuple):
    key: str
    name: str
    about: str
    action: Callable[[], object]


class Menu(ListDialog[Choice]):
    """A list of choices, each with a key of its own."""

    def __init__(self, heading: str, choices: Sequence[Choice], cursor: int = 0, remark: str = "") -> None:
        self.listing = Listing("list")
        super().__init__("small", self.listing)
        self.entries, self.cursor, self._heading, self._remark = choices, cursor, heading, remark
        self._widest = max(width(one_line(choice.name)) for choice in choices)

    def press(self, name: str) -> None:
        keys = [choice.key for choice in self.entries]
        if name == "enter" or name in keys:
            self.cursor = keys.index(name) if name in keys else self.cursor
            self.pick()
        else:
            super().press(name)

    def pick(self) -> None:
        self.close()
        self.entries[self.cursor].action()

    def line(self, entry: Choice, room: int) -> Line:
        name = fit(entry.name, self._widest)
        return clip([(f"{entry.key:1} ", "key"), (name, ""), (f"  {one_line(entry.about)}", "muted")], room)

    def paint(self) -> None:
        self.show_hints({"enter": "choose"}, self.remark(self._remark, "muted"))
        spare_rows = self.size.height - len(self.foot.lines)
        self.listing.styles.height = max(3, min(len(self.entries) + 2, spare_rows))
        self.show_entries([(one_line(self._heading), "bold")])


class Prompt(Dialog):
    """A text box, edited in step with the keys. `submit` may return what to do once the box has closed."""

    AUTO_FOCUS = "Input"

    def __init__(
        self, heading: str, value: str, verb: str, submit: Callable[[str], Callable[[], object] | None]
    ) -> None:
        self.box = Input(one_line(value), select_on_focus=False)
        super().__init__("small low", self.box)
        self._heading, self._original, self._verb, self._submit = heading, value, verb, submit
        self._error = ""

    async def receive(self, name: str, event: events.Key | None) -> None:
        if name in ("enter", "escape"):
            await super().receive(name, event)
        elif event and (action := _EDITING_ACTIONS.get(event.key)):
            await self.box.run_action(action)
        elif event and event.character and (event.character.isprintable() or event.character == "\u3000"):
            self.paste(event.character)

    def paste(self, text: str) -> None:
        self.box.replace(one_line(" ".join(text.splitlines())), *self.box.selection)

    def press(self, name: str) -> None:
        # The box shows controls as marks, which must not replace a text that was left as it was.
        text = self._original if self.box.value == one_line(self._original) else self.box.value
        next_action = self._submit(text) if name == "enter" else None
        self.close()
        if next_action:
            next_action()

    def show_error(self, error: StemreviewError) -> None:
        """The box stays open, so that a failed save loses no typing."""
        self._error = str(error)
        if isinstance(error, StageError):
            super().show_error(error)

    def paint(self) -> None:
        self.box.border_title = border_title(self, [(one_line(self._heading), "bold")])
        self.show_hints({"enter": self._verb}, self.remark(self._error, "fail"))


class Page(Dialog):
    """Text to read. `key` is the one that opened the page, and closes it too."""

    def __init__(self, heading: str, lines: Callable[[int], Iterable[Line]], key: str) -> None:
        self.pane = Pane("page")
        super().__init__("large", self.pane)
        self._heading, self._lines, self._key = heading, lines, key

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
        self.show_hints({"j": "down", "k": "up", "space": "page"})
