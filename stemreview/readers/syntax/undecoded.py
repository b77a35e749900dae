"""Records whose members stay as JSON text until they are wanted, which msgspec makes quickly.

The standard decoder is the definition. It takes over wherever msgspec refuses a value or would alter it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from stemreview.readers.values import Json, Real, parse_json

_MOST_KEYS = 100
_VALUES = msgspec.json.Decoder(float_hook=Real)
_REFUSALS = (msgspec.MsgspecError, ValueError, RecursionError)
# msgspec reads -0 as 0.
_NEGATIVE_ZERO = re.compile(rb"-0[\s,\]}]")


def split(decode_all: Callable[[Any], list[Any]], likely_keys: Iterable[str]) -> list[msgspec.Struct] | None:
    """What `decode_all` gives for a record type, or None unless all records are objects in strict JSON."""
    with suppress(*_REFUSALS):
        with suppress(msgspec.ValidationError):
            return decode_all(_record_type(tuple(likely_keys)))
        keys = dict.fromkeys(key for record in decode_all(dict[str, msgspec.Raw]) for key in record)
        return decode_all(_record_type(tuple(keys)))
    return None


@lru_cache(maxsize=16)
def _record_type(keys: tuple[str, ...]) -> type[msgspec.Struct]:
    """A struct is twice as quick to make as a dict. It has a slot for each key, so keys must be few."""
    if len(keys) > _MOST_KEYS:
        raise ValueError("too many keys")
    names, null = {f"key{number}": key for number, key in enumerate(keys)}, msgspec.Raw(b"null")
    fields = [(name, msgspec.Raw, null) for name in names]
    return msgspec.defstruct(
        "Record", fields, rename=names, gc=False, omit_defaults=True, forbid_unknown_fields=True
    )


def members(records: Sequence[msgspec.Struct], key: str) -> bytes:
    """The members under a key that the records' type has, as the text of a JSON array."""
    number = records[0].__struct_encode_fields__.index(key)
    return msgspec.json.encode(list(map(attrgetter(f"key{number}"), records)))


def decode(data: bytes) -> Json:
    """Raises UnicodeError if the data is not UTF-8."""
    if not _NEGATIVE_ZERO.search(data):
        with suppress(*_REFUSALS):
            return _VALUES.decode(data)
    return parse_json(data.decode("utf-8", "surrogatepass"))
