"""The small dialogs: a menu, text boxes, and a page to read."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Input

from stemreview.diff import fit, one_line, width
from stemreview.errors import StemreviewError
from stemreview.scorer import StageError
from stemreview.tui.lines import Line, clip
from stemreview.tui.screens.surface import Dialog, ListDialog
from stemreview.tui.widgets import Listing, Pane, border_title

_EDITING_ACTIONS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}
_FIELD_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}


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


class TextBox(Input):
    """One line to edit. It shows newlines and hidden characters as marks, and `text` has them as they are."""

    def __init__(self, text: str = "", placeholder: str = "", *, compact: bool = False) -> None:
        self._given = text
        self._marked: dict[str, str] = {}
        super().__init__(self._shown(text), placeholder, select_on_focus=False, compact=compact)

    def _shown(self, text: str) -> str:
        # The leading `a` keeps `one_line` from putting a placeholder before a combining character.
        shown = one_line(f"a{text}")[1:]
        hidden = (character for character in set(text) if character not in shown)
        self._marked |= {one_line(character): character for character in hidden}
        return shown

    @property
    def text(self) -> str:
        if self.value == one_line(f"a{self._given}")[1:]:
            return self._given
        return reduce(lambda text, marked: text.replace(*marked), self._marked.items(), self.value)

    @text.setter
    def text(self, text: str) -> None:
        self._given, self.value = text, self._shown(text)
        self.cursor_position = len(self.value)

    def write(self, text: str) -> None:
        self.replace(self._shown(text), *self.selection)


class Form(Dialog):
    """A dialog with text boxes. It applies editing keys in order, and passes the other keys to `press`.

    Tab and the arrows move through `fields`, which a subclass may change.
    """

    def __init__(self, classes: str, *body: Widget, fields: Sequence[Widget]) -> None:
        super().__init__(classes, *body)
        self.fields = list(fields)
        self._field = self.fields[0]
        self.error = ""

    def show_error(self, error: StemreviewError) -> None:
        """The dialog stays open, so that a failed save loses no typing."""
        self.error = str(error)
        if isinstance(error, StageError) or self.app.screen is not self:
            super().show_error(error)

    def on_mount(self) -> None:
        self.go_to(self._field)

    @property
    def field(self) -> Widget:
        """The field that takes the keys. A click may have chosen it."""
        return self.focused or self._field

    def go_to(self, field: Widget) -> None:
        self._field = field
        if field.is_attached:
            self.set_focus(field)

    async def receive(self, name: str, event: events.Key | None) -> None:
        box = self.field
        if not isinstance(box, TextBox) or event is None or name == "enter":
            await super().receive(name, event)
        elif action := _EDITING_ACTIONS.get(event.key):
            await box.run_action(action)
        elif event.character and unicodedata.category(event.character[0]) != "Cc":
            box.write(event.character)
        else:
            await super().receive(name, event)

    def paste(self, text: str) -> None:
        if isinstance(box := self.field, TextBox):
            box.write(" ".join(text.splitlines()))

    def press(self, name: str) -> None:
        if name in _FIELD_STEPS:
            place = self.fields.index(self.field) + _FIELD_STEPS[name]
            self.go_to(self.fields[place % len(self.fields)])
        elif name == "escape":
            self.close()


class Prompt(Form):
    """One text box. `submit` may return what to do once the box has closed."""

    def __init__(
        self, heading: str, value: str, verb: str, submit: Callable[[str], Callable[[], object] | None]
    ) -> None:
        self.box = TextBox(value)
        super().__init__("small low", self.box, fields=[self.box])
        self._heading, self._verb, self._submit = heading, verb, submit

    def press(self, name: str) -> None:
        if name != "enter":
            super().press(name)
            return
        next_action = self._submit(self.box.text)
        self.close()
        if next_action:
            next_action()

    def paint(self) -> None:
        self.box.border_title = border_title(self, [(one_line(self._heading), "bold")])
        self.show_hints({"enter": self._verb}, self.remark(self.error, "fail"))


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
