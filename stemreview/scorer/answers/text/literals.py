"""Finds and reads JSON and Python-style literals in a text, without evaluating anything."""

import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from json import JSONDecodeError, loads
from typing import TypeAlias

from stemreview.scorer.answers.patterns import pattern

Data: TypeAlias = "dict[str, Data] | list[Data] | str | Decimal | bool | None"

_DEEPEST = 100
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}
_OPENER = pattern(r"""[\[{]|\((?=['"][^'"]{0,80}['"],)""")
_TOKEN = pattern(
    r"""\s*+(?:(?P<mark>[][{}(),:])"""
    r"""|(?P<string>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
    r"|(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)"
    r"|(?P<word>[A-Za-z_]\w*+))"
)
_QUOTE_OR_ESCAPE = pattern(r"""\\.|["]""", re.DOTALL)
_JSON_ESCAPES = {"\\'": "'", '"': '\\"'}


class _UnreadableError(Exception):
    pass


def read_literals(text: str) -> Iterator[tuple[slice, Data]]:
    """Each outermost object, array and tuple of texts.

    Text that fails to read is passed over, with the values inside it."""
    reader = _Reader(text)
    while opener := _OPENER.search(text, reader.position):
        reader.position = opener.start()
        try:
            data = reader.value(reader.token(), 0)
        except _UnreadableError:
            continue
        yield slice(opener.start(), reader.position), data


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def token(self) -> re.Match[str]:
        if not (token := _TOKEN.match(self.text, self.position)):
            raise _UnreadableError
        self.position = token.end()
        return token

    def value(self, token: re.Match[str], depth: int) -> Data:
        if token["string"]:
            return _unquoted(token["string"])
        if token["number"]:
            try:
                return Decimal(token["number"])
            except InvalidOperation:
                raise _UnreadableError from None
        if token["word"] in _CONSTANTS:
            return _CONSTANTS[token["word"]]
        if token["mark"] not in _CLOSERS or depth > _DEEPEST:
            raise _UnreadableError
        items = self._items(_CLOSERS[token["mark"]])
        if token["mark"] == "{":
            return dict(self._entry(item, depth + 1) for item in items)
        return [self.value(item, depth + 1) for item in items]

    def _items(self, closer: str) -> Iterator[re.Match[str]]:
        """The first token of each item. The caller reads the rest of it before asking for the next."""
        while (token := self.token())["mark"] != closer:
            yield token
            mark = self.token()["mark"]
            if mark == closer:
                return
            if mark != ",":
                raise _UnreadableError

    def _entry(self, key: re.Match[str], depth: int) -> tuple[str, Data]:
        if key["mark"]:
            # In `\boxed{{"a": 1}}` the second brace starts a literal of its own.
            self.position = key.start()
            raise _UnreadableError
        if self.token()["mark"] != ":":
            raise _UnreadableError
        name = _unquoted(key["string"]) if key["string"] else key[0].strip()
        return name, self.value(self.token(), depth)


def _unquoted(string: str) -> str:
    inner = string[1:-1]
    if "\\" not in inner:
        return inner
    escaped = _QUOTE_OR_ESCAPE.sub(lambda found: _JSON_ESCAPES.get(found[0], found[0]), inner)
    try:
        return str(loads(f'"{escaped}"', strict=False))
    except JSONDecodeError:
        return inner
