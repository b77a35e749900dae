"""The fields of a stage: a regex or a mapping of texts or words, the side that it acts on, and its name."""

from typing import Generic, Literal, TypeVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from stemreview.diff import fit
from stemreview.errors import StemreviewError
from stemreview.scorer import CustomStage, MappingStage, RegexStage, Side
from stemreview.tui.lines import Line, cells, clip, joined
from stemreview.tui.screens.dialogs import Form, TextBox
from stemreview.tui.widgets import Band

T = TypeVar("T", bound=str)

_PAIR_CELLS = 14
_BOXES = {
    "regex": {"pattern": "a Python regular expression", "replace": r"nothing; \1 stands for a group"},
    "mapping": {"from": "a literal text", "to": "nothing"},
    "words": {"from": "a word or several, as the other stages leave them", "to": "nothing"},
}


class _Switch(Band, Generic[T], can_focus=True):
    """One of a few words, chosen by the arrows, Space or a click."""

    def __init__(self, id: str, words: tuple[T, ...], word: T) -> None:
        super().__init__(id)
        self.words, self.word = words, word

    def turn(self, step: int) -> None:
        self.word = self.words[(self.words.index(self.word) + step) % len(self.words)]

    def paint(self, has_focus: bool) -> None:
        chosen = "badge" if has_focus else "bold"
        words = (
            [(f"● {word}", chosen)] if word == self.word else [(f"○ {word}", f"muted @{self.id}:{word}")]
            for word in self.words
        )
        self.show([joined([*words, [("← → choose", "faint")] * has_focus])])


class StageForm(Form):
    """The two boxes edit one of a mapping's pairs at a time. Tab leads to the next pair, or to a new one."""

    def __init__(self, stage: CustomStage | None, default_name: str, *below: Widget) -> None:
        if isinstance(stage, MappingStage):
            kind, self._pairs = "words" if stage.words else "mapping", list(stage.pairs)
        else:
            kind, self._pairs = "regex", [(stage.pattern, stage.replace) if stage else ("", "")]
        self._place, self._default_name = 0, default_name
        self._kind = _Switch("kind", tuple(_BOXES), kind)
        self._side = _Switch[Side | Literal["both"]](
            "acts-on", ("both", "reference", "prediction"), stage.side if stage else "both"
        )
        self._old, self._new = (TextBox(text, compact=True) for text in self._pairs[0])
        self._name_box = TextBox(stage.name if stage else "", default_name, compact=True)
        self._labels, self._pair_list = Band("labels"), Band("pairs")
        rows = Vertical(self._kind, self._old, self._new, self._pair_list, self._side, self._name_box)
        self.frame = Horizontal(self._labels, rows, id="form")
        fields = [self._old, self._new, self._side, self._name_box, self._kind]
        super().__init__("full", self.frame, *below, fields=fields)

    @property
    def kind(self) -> str:
        return self._kind.word

    @property
    def is_mapping(self) -> bool:
        return self.kind != "regex"

    def draft(self) -> CustomStage | None:
        """The stage as typed, or None while there is nothing to look for."""
        name, side = self._name_box.text.strip() or self._default_name, self._side.word
        if not self.is_mapping:
            return RegexStage(name, self._old.text, self._new.text, side) if self._old.text else None
        pairs: dict[str, str] = {}
        for old, new in self._all_pairs():
            if old and pairs.setdefault(old, new) != new:
                raise StemreviewError(f"{old!r} is mapped twice. Empty one of the two pairs.")
        return MappingStage(name, tuple(pairs.items()), side, self.kind == "words") if pairs else None

    def _all_pairs(self) -> list[tuple[str, str]]:
        self._pairs[self._place] = self._old.text, self._new.text
        return self._pairs

    def _open_pair(self, place: int, box: TextBox) -> None:
        pairs = self._all_pairs()
        pairs += [("", "")] * (place == len(pairs))
        self._place = place
        self._old.text, self._new.text = pairs[place]
        self.go_to(box)

    def press(self, name: str) -> None:
        field, (kind, _, target) = self.field, name.partition(":")
        has_next = self._old.text or self._place + 1 < len(self._pairs)
        if self.is_mapping and name == "tab" and field is self._new and has_next:
            self._open_pair(self._place + 1, self._old)
        elif self.is_mapping and name == "shift+tab" and field is self._old and self._place:
            self._open_pair(self._place - 1, self._new)
        elif kind == "pair":
            self._open_pair(int(target), self._old)
        elif isinstance(field, _Switch) and name in ("left", "right", "space"):
            field.turn(-1 if name == "left" else 1)
        elif kind in (self._kind.id, self._side.id):
            self.query_one(f"#{kind}", _Switch).word = target
        else:
            super().press(name)

    def paint(self) -> None:
        boxes = _BOXES[self.kind]
        self._old.placeholder, self._new.placeholder = boxes.values()
        rows = [("kind", self._kind), *zip(boxes, (self._old, self._new), strict=True)]
        rows += [("pairs", self._pair_list)] * self.is_mapping
        rows += [("side", self._side), ("name", self._name_box)]
        self._labels.show([[(label, "key" if row is self.field else "muted")] for label, row in rows])
        self.frame.styles.height = len(rows) + 2
        self._pair_list.display = self.is_mapping
        self._pair_list.show([self._pairs_line(self._old.size.width)])
        for switch in (self._kind, self._side):
            switch.paint(switch is self.field)

    def _pairs_line(self, room: int) -> Line:
        """As many pairs as fit, around the one in the boxes."""
        pairs, place = self._all_pairs(), self._place

        def shown(number: int) -> Line:
            old, new = (fit(text, _PAIR_CELLS).rstrip() or "␣" * len(text[:3]) for text in pairs[number])
            text = f"{old}→{new}" if old else "new pair"
            return [(text, "bold accent" if number == place else f"muted @pair:{number}")]

        first = place
        while first and cells(joined(map(shown, range(first - 1, place + 1)))) < room * 2 // 3:
            first -= 1
        more: Line = [(f"‹{first:,} more›", f"faint @pair:{first - 1}")] * bool(first)
        return clip(joined([more, *map(shown, range(first, min(len(pairs), place + room // 4 + 1)))]), room)
