"""Choosing a table's columns, where their names do not say which is which."""

from collections.abc import Callable
from dataclasses import replace

from stemreview.data import ReadOptions
from stemreview.diff import fit, one_line, width
from stemreview.errors import ColumnsError
from stemreview.tui.lines import Line, clip
from stemreview.tui.screens.surface import ListDialog

_ROLES = {"r": "reference", "p": "prediction", "i": "id", "c": "context"}
_SINGLE = ("reference", "id")


class ColumnPicker(ListDialog):
    """`then` gets the options and whether to save them, or None if the user backs out."""

    def __init__(
        self, error: ColumnsError, reading: ReadOptions, then: Callable[[ReadOptions | None, bool], None]
    ) -> None:
        super().__init__("large")
        self._error, self._reading, self._then = error, reading, then
        self._names = list(error.columns)
        self._roles = {name: role for role, name in error.guesses.items() if name in error.columns}
        self._guessed = dict(self._roles)
        self._refusal = ""

    @property
    def count(self) -> int:
        return len(self._names)

    def _having(self, role: str) -> tuple[str, ...]:
        return tuple(name for name in self._names if self._roles.get(name) == role)

    def press(self, name: str) -> None:
        self._refusal = ""
        if name in _ROLES:
            self._assign(self._names[self.cursor], _ROLES[name])
        elif name in ("enter", "w"):
            self._open(save=name == "w")
        elif name in ("escape", "q"):
            self.close()
            self._then(None, False)
        else:
            super().press(name)

    def _assign(self, column: str, role: str) -> None:
        if self._roles.pop(column, None) != role:
            for other in self._having(role) if role in _SINGLE else ():
                del self._roles[other]
            self._roles[column] = role

    def _open(self, *, save: bool) -> None:
        references, predictions = self._having("reference"), self._having("prediction")
        if not references or not predictions:
            self._refusal = "Mark one column with r, and at least one with p."
            return
        # Context that was left as guessed stays with the reader, which may take more than one column.
        guessed = tuple(name for name, role in self._guessed.items() if role == "context")
        context = self._having("context")
        reading = replace(
            self._reading,
            reference_key=references[0],
            prediction_keys=predictions,
            id_key=next(iter(self._having("id")), None),
            context_keys=self._reading.context_keys if context == guessed else context,
        )
        self.close()
        self._then(reading, save)

    def paint(self) -> None:
        widest = min(28, max(width(one_line(name)) for name in self._names))

        def line(number: int, room: int) -> Line:
            name = self._names[number]
            role = (f"{self._roles.get(name, '·'):11}", "bold pass" if name in self._roles else "faint")
            return clip(
                [
                    role,
                    (fit(name, widest), ""),
                    ("  " + fit(self._error.columns[name], room).rstrip(), "muted"),
                ],
                room,
            )

        self.listing.caption(
            [("Which columns of ", "bold"), (one_line(self._error.path.name), "bold accent"), ("?", "bold")]
        )
        self.listing.show(self.count, line, self.cursor)
        advice = self.said(self._refusal, "fail") or self.said(
            "Each prediction column is a contestant. w opens, and keeps this choice.", "muted"
        )
        self.hint(("enter", "open"), ("w", "save"), *_ROLES.items(), above=advice)
