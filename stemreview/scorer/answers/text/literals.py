"""Finds and reads JSON and Python-style literals in a text, without evaluating anything."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TypeAlias

from stemreview.scorer.patterns import pattern

Data: TypeAlias = "dict[str, Data] | list[Data] | str | Decimal | bool | None"

_DEEPEST = 100
# In `\boxed{{"a": 1}}` only the second brace opens an object, and a bracket opens only a tuple of texts.
_OPENER = pattern(r"""\[|\{(?!\s*+\{)|\((?=['"][^'"]{0,80}['"],)""")
_TOKEN = pattern(
    r"""\s*+(?:(?P<string>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')|(?P<key>\w++)(?=\s*+:)"""
    r"|(?P<other>[][{}(),:]|[-+.\d][-+.\deE]*+|[Tt]rue|[Ff]alse|null|None))"
)
_FROM_PYTHON = {"(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
_ESCAPES = {"\\'": "'", '"': '\\"'}


def read_literals(text: str) -> Iterator[tuple[slice, Data]]:
    """Each outermost object, array and tuple of texts. The values inside a broken one are passed over."""
    end = 0
    while opener := _OPENER.search(text, end):
        source, end = _as_json(text, opener.start())
        try:
            data = json.loads(source, parse_float=Decimal, parse_int=Decimal, strict=False)
        except (ValueError, ArithmeticError):
            continue
        yield slice(opener.start(), end), data


def _as_json(text: str, position: int) -> tuple[str, int]:
    """The literal that starts at a position, respelled as JSON, and where it ends or breaks off."""
    pieces: list[str] = []
    depth = 0
    while depth <= _DEEPEST and (token := _TOKEN.match(text, position)):
        position, piece = token.end(), _spelling(token)
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece in ("]", "}") and pieces[-1] == ",":
            pieces.pop()
        pieces.append(piece)
        if not depth:
            return " ".join(pieces), position
    return "", position


def _spelling(token: re.Match[str]) -> str:
    if token["other"]:
        return _FROM_PYTHON.get(token["other"], token["other"])
    inner = token["key"] or token["string"][1:-1]
    return '"' + re.sub(r'\\.|"', lambda found: _ESCAPES.get(found[0], found[0]), inner) + '"'
