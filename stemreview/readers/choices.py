"""The options of a multiple-choice item, from the shapes in which people save them.

The position of an option is its letter: the first is A. A blank holds the place of a letter that is unused.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import TypeAlias

from stemreview.readers.literals import container_in_text
from stemreview.readers.values import Json, as_text
from stemreview.scorer import in_label_order, without_trailing_blanks

Choices: TypeAlias = tuple[str, ...]

_TEXT_KEYS = ("text", "texts", "content", "choices", "options", "option", "choice", "answer", "value")
_LABEL_KEYS = ("label", "labels", "letter", "key", "id", "option", "choice")
_REPLY_KEYS = frozenset({"index", "message", "delta", "finish_reason", "logprobs"})
_SEPARATORS = ("\n", " | ", "|", ";")
_SETTING = re.compile(
    r"""\s*+(?:--[a-z-]++|["']?[a-z_]{4,}+["']?\s*+(?:=|:\s*+(?:[\d.]++|true|false)\s*+$))"""
)

_LABEL = re.compile(r"(?i)\(?(?:(?:option|choice|選項|选项)[ _-]?)?([A-Z]|[0-9]{1,3})[.):]?")
# A label of its own, as opposed to the start of "A.D. 800", "B:C" or "1.5".
_LABEL_IN_FRONT = re.compile(
    r"""\s*+(?: [(（\[]([A-Za-z])[)）\]][.:]? | ([A-Za-z])\ ?(?:[)）、．：]|[.:](?![A-Za-z](?:[.:]|$)))
              | \(?([0-9]{1,2})[.)](?=\s) )\s*+""",
    re.VERBOSE,
)
_LETTER_IN_TEXT = re.compile(
    r"(?<![^\s,;|，；。])(?:[(（\[](?P<inside>[A-Za-z])[)）\]]|(?P<bare>[A-Za-z]) ?(?P<mark>[.):）、．：]))"
)


def as_choices(value: Json, *, guessed: bool = False) -> Choices:
    """The options in a value, or none if it has another shape.

    In a column that was `guessed` by its name, an API's replies and a run's settings are no options.
    """
    if isinstance(value, str):
        value = _in_text(value)
    if isinstance(value, dict):
        options = _in_object(value, guessed=guessed)
    elif isinstance(value, list):
        options = _in_list(value, guessed=guessed)
    else:
        return ()
    return () if guessed and (len(options) < 2 or _are_settings(options)) else options


def _are_settings(options: Choices) -> bool:
    """Each setting has a name of its own, where options such as "area = 4" share one."""
    if not _SETTING.match(options[0]):
        return False
    return len({found[0] for found in map(_SETTING.match, options) if found}) == len(options)


def _in_text(text: str) -> Json:
    if (container := container_in_text(text)) is not None:
        return container
    if lettered := _split_at_letters(text):
        return lettered
    if text.lstrip().startswith(("['", '["', "{'", '{"', "[{")):
        # A list that is damaged, or that NumPy has abridged.
        return None
    splits = ([part.strip() for part in text.strip().split(separator)] for separator in _SEPARATORS)
    return next((parts for parts in splits if len(parts) > 1 and all(parts)), None)


def _split_at_letters(text: str) -> list[str]:
    """The parts of "A. x  B. y", each with its letter. Where each is on a line, letters within lines stay."""
    text = text.strip()
    first = _LETTER_IN_TEXT.match(text)
    if first is None or (letter := first["inside"] or first["bare"]) not in "Aa":
        return []
    alike = [found for found in _LETTER_IN_TEXT.finditer(text) if found["mark"] == first["mark"]]
    starts: list[int] = []
    for candidates in ([found for found in alike if text[found.start() - 1] == "\n"], alike):
        run = [0]
        for found in candidates:
            if (found["inside"] or found["bare"]) == chr(ord(letter) + len(run)):
                run.append(found.start())
        starts = max(starts, run, key=len)
    parts = [text[start:end].rstrip(" \t\r\n,;|，；") for start, end in pairwise([*starts, len(text)])]
    return parts if len(parts) > 1 else []


def _in_object(value: dict[str, Json], *, guessed: bool) -> Choices:
    """An object from labels to texts, or one with a list of texts and perhaps a list of labels."""
    texts = next((value[key] for key in _TEXT_KEYS if isinstance(value.get(key), list)), None)
    if texts is not None:
        labels: list[Json] = next((value[key] for key in _LABEL_KEYS if isinstance(value.get(key), list)), [])
        return _by_label(labels, _texts(texts)) or _in_order(_texts(texts))
    options = _texts(list(value.values()))
    return _by_label(list(value), options) or (() if guessed else _in_order(options))


def _in_list(members: list[Json], *, guessed: bool) -> Choices:
    kinds = set(map(type, members))
    if kinds == {str}:
        return _in_order(members)
    if kinds == {list}:
        # Arrow gives a map as pairs.
        is_pairs = set(map(len, members)) == {2} and all(isinstance(label, str) for label, _ in members)
        return _in_object(dict(members), guessed=True) if is_pairs else ()
    if kinds != {dict}:
        return _in_order(_texts(members))
    pairs = list(map(_label_and_text, members))
    labels, options = [label for label, _ in pairs], _texts([text for _, text in pairs])
    is_reply = guessed and not _REPLY_KEYS.isdisjoint(members[0])
    return _by_label(labels, options) or (() if is_reply else _in_order(options))


def _label_and_text(option: dict[str, Json]) -> tuple[Json, Json]:
    if len(option) == 1 and _LABEL.fullmatch(next(iter(option))):
        return next(iter(option.items()))
    key = next((key for key in (*_TEXT_KEYS, "label") if key in option), "")
    return next((option[name] for name in _LABEL_KEYS if name in option and name != key), None), option.get(
        key
    )


def _texts(values: Sequence[Json]) -> list[str]:
    if any(isinstance(value, list | dict) for value in values):
        return []
    return [as_text(value) or "" for value in values]


def _by_label(labels: Sequence[Json], texts: Sequence[str]) -> Choices:
    """Each text at the place of its letter, or in the order of its number. Empty if these are no labels."""
    found = [_LABEL.fullmatch(label.strip()) for label in _texts(labels)]
    places = {label[1].upper(): text for label, text in zip(found, texts, strict=False) if label}
    if not len(labels) == len(places) == len(texts):
        return ()
    return _in_order(in_label_order(places) or ())


def _in_order(texts: Sequence[str]) -> Choices:
    """The texts without the blanks at their end, and without their labels if every one carries its own."""
    options = without_trailing_blanks(texts)
    end = len(options)
    if end < 2 or not _LABEL_IN_FRONT.match(options[0]):
        return options
    found = filter(None, map(_LABEL_IN_FRONT.match, options))
    bare = {label[label.lastindex or 0].upper(): label.string[label.end() :] for label in found}
    for labels in (list(ascii_uppercase[:end]), [str(number + 1) for number in range(end)]):
        if len(labels) == end and all(map(bare.get, labels)):
            return tuple([bare[label] for label in labels])
    return options
