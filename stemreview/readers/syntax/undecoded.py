"""Records whose members stay as JSON text until they are wanted, which msgspec makes quickly.

The standard decoder is the definition. It takes over wherever msgspec refuses a value or would alter it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

import msgspec

from stemreview.readers.syntax.values import Json, Real, parse_json

Record: TypeAlias = dict[str, msgspec.Raw]

_ARRAY = msgspec.json.Decoder(list[Record])
_LINE = msgspec.json.Decoder(Record)
_VALUES = msgspec.json.Decoder(float_hook=Real)
_REFUSALS = (msgspec.MsgspecError, ValueError, RecursionError)
# msgspec reads -0 as 0.
_NEGATIVE_ZERO = re.compile(rb"-0[\s,\]}]")

join = msgspec.json.encode
"""The JSON text of a list of records, or of their members."""


def split_array(data: bytes) -> list[Record] | None:
    """None unless the data is an array of objects in strict JSON."""
    with suppress(*_REFUSALS):
        return _ARRAY.decode(data)
    return None


def split_lines(lines: Iterable[bytes]) -> list[Record] | None:
    """None unless each line is one object in strict JSON."""
    with suppress(*_REFUSALS):
        return list(map(_LINE.decode, lines))
    return None


def decode(data: bytes) -> Json:
    """The value of what `join` returned. Raises UnicodeError if it is not UTF-8."""
    if not _NEGATIVE_ZERO.search(data):
        with suppress(*_REFUSALS):
            return _VALUES.decode(data)
    return parse_json(data.decode("utf-8", "surrogatepass"))
