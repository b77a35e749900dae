"""Choosing a table's columns, where their names do not say which is which."""

from collections.abc import Callable
from dataclasses import replace

from stemreview.data import ReadOptions
from stemreview.diff import fit, one_line, width
from stemreview.errors import ColumnsError
from stemreview.tui.lines import Line, clip
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.widgets import Listing

_ROLES = {"r": "reference", "p": "prediction", "i": "id", "c": "context"}
_SINGLE_ROLES = ("reference", "id")
_ADVICE = "Each prediction column is a contestant. w opens, and keeps this choice."


class ColumnPicker(ListDialog[str]):
    """`load` gets the options and whether to save them. Backing out ends the app with the error."""

    def __init__(
        self, error: ColumnsError, reading: ReadOptions, load: Callable[[ReadOptions, bool], None]
    ) -> None:
        self.listing = Listing("list")
        super().__init__("large", self.listing)
        self._error, self._reading, self._load = error, reading, load
        self.entries = list(error.columns)
        self._roles = {name: role for role, name in error.guesses.items() if name in error.columns}
        self._guessed_context = self._columns_with("context")
        self._widest = min(28, max(width(one_line(name)) for name in self.entries))
        self._refusal = ""

    def _columns_with(self, role: str) -> tuple[str, ...]:
        return tuple(name for name in self.entries if self._roles.get(name) == role)

    def press(self, name: str) -> None:
        self._refusal = ""
        if name in _ROLES:
            self._assign(self.entries[self.cursor], _ROLES[name])
        elif name in ("enter", "w"):
            self._open(save=name == "w")
        elif name in ("escape", "q"):
            self.app.exit(self._error)
        else:
            super().press(name)

    def _assign(self, column: str, role: str) -> None:
        if self._roles.pop(column, None) != role:
            for other in self._columns_with(role) if role in _SINGLE_ROLES else ():
                del self._roles[other]
            self._roles[column] = role

    def _open(self, *, save: bool) -> None:
        references, predictions, ids, context = map(self._columns_with, _ROLES.values())
        if not references or not predictions:
            self._refusal = "Mark one column with r, and at least one with p."
            return
        reading = replace(
            self._reading,
            reference_key=references[0],
            prediction_keys=predictions,
            id_key=ids[0] if ids else None,
            # If the user kept the guessed context, the reader guesses again, since it may choose several
            # columns.
            context_keys=self._reading.context_keys if context == self._guessed_context else context,
        )
        self.close()
        self._load(reading, save)

    def line(self, entry: str, room: int) -> Line:
        role = (f"{self._roles.get(entry, '·'):11}", "bold pass" if entry in self._roles else "faint")
        example = fit(self._error.columns[entry], room).rstrip()
        return clip([role, (fit(entry, self._widest), ""), (f"  {example}", "muted")], room)

    def paint(self) -> None:
        file = one_line(self._error.path.name)
        self.show_entries([("Which columns of ", "bold"), (file, "bold accent"), ("?", "bold")])
        advice = self.remark(self._refusal, "fail") or self.remark(_ADVICE, "muted")
        self.show_hints({"enter": "open", "w": "save", **_ROLES}, advice)
