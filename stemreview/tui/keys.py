"""The one table of keys, from which the main screen, the help, the palette and the manual are made."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple, TypeVar

T = TypeVar("T")

DIGITS = tuple("123456789")


class Key(NamedTuple):
    """`keys` map to the arguments of the main screen's `do_<action>`, or to none where that is None."""

    action: str
    keys: dict[str, object]
    shown: str
    does: str


def _key(action: str, key: str, does: str, argument: object = None) -> Key:
    return Key(action, {key: argument}, key.capitalize() if len(key) > 1 else key, does)


SECTIONS: dict[str, tuple[Key, ...]] = {
    "Judge": (
        _key("judge", "m", "Unacceptable: a model error, or a false pass", "unacceptable"),
        _key("judge", "a", "Acceptable: an algorithm error, or a confirmed pass", "acceptable"),
        _key("judge", "r", "Bad reference, for every contestant", "bad_reference"),
        _key("correct", "E", "Correct the references, or accept this prediction as one"),
        _key("judge", "s", "Unsure", "unsure"),
        _key("group", "b", "Judge this group's open rows, after a preview"),
        _key("note", "n", "Write a note"),
        _key("undo", "u", "Undo, and return to that row"),
    ),
    "Move": (
        Key("move", {"j": 1, "down": 1, "k": -1, "up": -1}, "j k ↓ ↑", "Next or previous row"),
        Key("step", {"h": -1, "left": -1, "l": 1, "right": 1}, "h l ← →", "Previous or next contestant"),
        _key("next_open", "space", "Next open row, then the next contestant's"),
        Key("scroll", {"J": 1, "K": -1}, "J K", "Scroll the detail"),
    ),
    "Look": (
        _key("zoom", "enter", "Zoom the detail to the whole screen, or back"),
        _key("filter", "f", "Filter the queue, or start sample mode"),
        _key("search", "/", "Search; #28 finds that item"),
        _key("others", "o", "Other contestants on this item"),
        _key("compare", "v", "Compare two contestants; grid of items"),
        _key("field", "F", "Choose the field"),
    ),
    "Score": (
        Key("toggle", {digit: int(digit) - 1 for digit in DIGITS}, "1 to 9", "Toggle a stage"),
        _key("pipeline", "p", "Pipeline: all stages, presets, match rules, the text after each"),
        _key("suggest", "S", "Suggest the pipeline that best agrees with the verdicts"),
        _key("forgive", "M", "Forgive this word confusion everywhere, in a mapping stage"),
        _key("new_stage", "N", "Write a new stage: a regex or a mapping, with a preview"),
        _key("save", "w", "Save the pipeline in stemreview.toml"),
        _key("reset", "0", "Back to the saved pipeline"),
    ),
    "App": (
        _key("export", "e", "Export labels or a report"),
        _key("help", "?", "Help"),
        _key("back", "escape", "Back: close a dialog, end the zoom or a search, reset the filter"),
        _key("quit", "q", "Quit; every verdict is saved already"),
    ),
    "LLM judge": (
        _key("ask", "i", "Ask an LLM judge about this row"),
        _key("ask_group", "I", "Ask an LLM judge about this group"),
        _key("stop_asking", "X", "Stop asking; the replies so far are kept"),
        _key("disagreements", "D", "List the rows where the judge disagrees"),
    ),
    "Less often": (
        _key("clear", "x", "Clear your verdict and note"),
        _key("reconfirm", "y", "Reconfirm a stale verdict"),
        Key("page", {"pagedown": 1, "pageup": -1}, "PgDn PgUp", "A page of rows"),
        Key("end", {"home": -1, "end": 1}, "Home End", "First or last row"),
        _key("grouping", "g", "Group by cause, by edits or word confusions, or not at all"),
        _key("normalized", "d", "Raw or normalized diff"),
        _key("expand", "c", "Full context and texts, or folded"),
        _key("agreement", "A", "Agreement between reviewers and scorers"),
        _key("sort", "O", "Order contestants by name, score or WER"),
        _key("answer_preset", "P", "Switch to the preset answer, or to speech on transcripts"),
        _key("reload", "R", "Reload the data"),
        _key("messages", "!", "Warnings, notes and paths"),
        _key("theme", "t", "Dark or light theme"),
        Key("palette", {"ctrl+p": None}, "Ctrl+P", "Command palette"),
    ),
}

BY_NAME = {name: key for section in SECTIONS.values() for key in section for name in key.keys}


def with_digits(entries: Iterable[T]) -> Iterator[tuple[str, T]]:
    """Each entry of a menu after its key. Only the first nine get one."""
    return zip(chain(DIGITS, repeat("")), entries, strict=False)


def key_name(key: str, character: str | None) -> str:
    """A key's name in the table. Full-width characters from an input method count as their ASCII forms."""
    if character and len(character) == 1 and character >= " " and character != "\x7f" and "+" not in key[1:]:
        plain = "/" if character == "、" else unicodedata.normalize("NFKC", character)
        return "space" if plain == " " else plain
    return key
