"""Arrow arrays as JSON values. Their texts feed the verdict keys, and are those of the same frame in CSV."""

from itertools import islice
from typing import Any

import pyarrow as pa
from pyarrow import types

from stemreview.readers.values import Json

_BINARY = (types.is_binary, types.is_large_binary, types.is_fixed_size_binary, types.is_binary_view)
_LISTS = (
    types.is_list,
    types.is_large_list,
    types.is_fixed_size_list,
    types.is_list_view,
    types.is_large_list_view,
)
_MEDIA = ({"bytes", "path"}, {"array", "sampling_rate"})
"""The members of an image or a sound, as `datasets` stores them."""


def is_bytes(kind: Any) -> bool:
    """Whether the type is binary, or a list of such values."""
    while types.is_dictionary(kind) or _is_list(kind):
        kind = kind.value_type
    return any(test(kind) for test in _BINARY)


def is_media(parent: Any, name: str) -> bool:
    """Whether this member of a struct type holds the data of an image or a sound."""
    members = {field.name for field in parent}
    return name in ("bytes", "array") and any(media <= members for media in _MEDIA)


def _is_list(kind: Any) -> bool:
    return any(test(kind) for test in _LISTS)


def values(array: Any) -> list[Json]:
    kind = array.type
    if types.is_struct(kind):
        members = {
            field.name: values(member)
            for field, member in zip(kind, array.flatten(), strict=True)
            if not is_media(kind, field.name)
        }
        return [
            {name: column[row] for name, column in members.items()} if is_valid else None
            for row, is_valid in enumerate(array.is_valid().to_pylist())
        ]
    if types.is_map(kind):
        pairs = array.cast(pa.list_(pa.struct([kind.key_field, kind.item_field])))
        key, item = kind.key_field.name, kind.item_field.name
        return [
            None if row is None else {str(pair[key]): pair[item] for pair in row} for row in values(pairs)
        ]
    if _is_list(kind):
        flat = iter(values(array.flatten()))
        return [
            None if size is None else list(islice(flat, size)) for size in array.value_lengths().to_pylist()
        ]
    if isinstance(kind, pa.BaseExtensionType) and kind.extension_name != "arrow.uuid":
        return values(array.storage)
    if types.is_dictionary(kind) and not types.is_string_view(kind.value_type):
        return values(array.dictionary_decode())
    return _scalars(array)


def _scalars(array: Any) -> list[Json]:
    kind = array.type
    if kind in (pa.string(), pa.large_string()) or types.is_integer(kind) or types.is_boolean(kind):
        return list(array.to_pylist())
    if types.is_floating(kind):
        # By way of text, a 32-bit 0.1 stays 0.1 and is not widened to 0.10000000149011612.
        wide = array if types.is_float64(kind) else array.cast(pa.string()).cast(pa.float64())
        return [number if number == number else None for number in wide.to_pylist()]
    if types.is_timestamp(kind):
        moments = array.cast(pa.timestamp("us", kind.tz), safe=False).to_pylist()
        return [moment and moment.isoformat(" ").removesuffix(" 00:00:00") for moment in moments]
    if types.is_time64(kind) or types.is_duration(kind):
        # Python's own types have no nanoseconds.
        array = array.cast(pa.time64("us") if types.is_time64(kind) else pa.duration("us"), safe=False)
    text = "{:f}".format if types.is_decimal(kind) else _decoded if is_bytes(kind) else str
    return [None if value is None else text(value) for value in array.to_pylist()]


def _decoded(data: bytes) -> str:
    return data.decode(errors="backslashreplace")
