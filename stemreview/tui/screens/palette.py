"""The command palette: every action and stage, found by typing some of its words."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from textual import events

from stemreview.diff import one_line
from stemreview.review import search_form
from stemreview.scorer import Pipeline
from stemreview.tui.keys import SECTIONS
from stemreview.tui.lines import Line, spread
from stemreview.tui.screens.dialogs import Form, TextBox
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.widgets import Clicked, Listing

_MOST_ROWS = 16
_BOX_ROWS = 3


class _Command(NamedTuple):
    """`name` is what the main screen is sent, and `words` is all that the command is found by."""

    name: str
    does: str
    key: str
    words: str


def _commands(pipeline: Pipeline) -> Iterator[_Command]:
    for section, keys in SECTIONS.items():
        for key in keys:
            if len(key.keys) == 1 and key.action != "palette":
                [name] = key.keys
                yield _Command(name, key.does, key.shown, search_form(f"{key.does} {key.action} {section}"))
    toggles = [(f"stage:{name}", f"Toggle stage {name}") for name in pipeline.usable]
    edits = [(f"edit:{stage.name}", f"Edit stage {stage.name}") for stage in pipeline.custom]
    yield from (_Command(name, one_line(does), "", search_form(does)) for name, does in toggles + edits)


def _matching(commands: Iterable[_Command], query: str) -> list[_Command]:
    """The commands that hold every word. Matches at the start of a word come first, then early ones."""
    words = search_form(query).split()

    def rank(command: _Command) -> list[tuple[bool, int]]:
        return [(f" {word}" not in f" {command.words}", command.words.index(word)) for word in words]

    return sorted((command for command in commands if all(word in command.words for word in words)), key=rank)


class Palette(Form, ListDialog[_Command]):
    """`forward` presses a key on the main screen."""

    def __init__(self, pipeline: Pipeline, forward: Callable[[str], None]) -> None:
        self.box, self.listing = TextBox(placeholder="Search for commands"), Listing("list")
        super().__init__("small", self.box, self.listing, fields=[self.box])
        # Help comes first, so that a stray Enter gives no verdict.
        self._commands = sorted(_commands(pipeline), key=lambda command: command.name != "?")
        self._forward = forward
        self.entries, self._query = self._commands, ""

    def _follow_query(self) -> None:
        if self._query != self.box.text:
            self._query, self.cursor = self.box.text, 0
            self.entries = _matching(self._commands, self._query)

    def press(self, name: str) -> None:
        self._follow_query()
        if name == "enter":
            self.pick()
        else:
            ListDialog.press(self, name)

    def pick(self) -> None:
        if self.entries:
            self.close()
            self._forward(self.entries[self.cursor].name)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.post_message(Clicked(self, "escape"))

    def line(self, entry: _Command, room: int) -> Line:
        return spread([(entry.does, "")], [(entry.key, "key")], room)

    def paint(self) -> None:
        self._follow_query()
        self.show_hints({"enter": "run"})
        self.listing.styles.height = max(3, min(_MOST_ROWS, self.size.height - _BOX_ROWS - 1))
        self.show_entries([("commands", "bold") if self.entries else ("No command has these words", "warn")])
