"""Records whose members stay as JSON text until they are wanted, which msgspec makes quickly.

The standard decoder is the definition. It takes over wherever msgspec refuses a value or would alter it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeAlias

import msgspec

from stemreview.readers.syntax.values import Json, Real, parse_json

Value: TypeAlias = msgspec.Raw
Record: TypeAlias = dict[str, Value]

_ARRAY = msgspec.json.Decoder(list[Value])
_RECORD = msgspec.json.Decoder(Record)
_VALUES = msgspec.json.Decoder(float_hook=Real)
_REFUSALS = (msgspec.MsgspecError, ValueError, RecursionError)
# msgspec reads -0 as 0.
_NEGATIVE_ZERO = re.compile(rb"-0[\s,\]}]")

join = msgspec.json.encode
"""The JSON text of a list of undecoded values or records."""


def split_array(data: bytes) -> list[Value] | None:
    """None unless the data is an array in strict JSON."""
    with suppress(*_REFUSALS):
        return _ARRAY.decode(data)
    return None


def split_objects(values: Iterable[bytes | Value]) -> list[Record] | None:
    """None unless each value is one object in strict JSON."""
    with suppress(*_REFUSALS):
        return list(map(_RECORD.decode, values))
    return None


def decode(data: bytes) -> Json:
    """The value of what `join` returned. Raises UnicodeError if it is not UTF-8."""
    if not _NEGATIVE_ZERO.search(data):
        with suppress(*_REFUSALS):
            return _VALUES.decode(data)
    return parse_json(data.decode("utf-8", "surrogatepass"))
