"""The quick way through JSONL and JSON arrays: a typed decoder on slices of bytes.

It gives the same blocks as `read_block` on the careful parser's records, and declines what it is unsure of.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress, count, repeat
from operator import iadd, is_not
from types import GenericAlias
from typing import Any

import msgspec

from stemreview.readers import limits
from stemreview.readers.blocks import Block, make_block, read_block
from stemreview.readers.fields import Answers, put_response
from stemreview.readers.layout import Layout
from stemreview.readers.source import Source
from stemreview.readers.values import Json, Real

_BETWEEN = re.compile(rb'\}\s*,(\s*\{\s*"[^"\\]*")')
_NEGATIVE_ZERO = re.compile(rb"-0[\s,\]}]")
_PLAIN_KEY = re.compile(r'[^"\\.\x00-\x1f\ud800-\udfff]*')


def byte_slices(source: Source) -> Iterator[bytes | None]:
    """Runs of whole records, each as JSONL or as an array. None means that no boundary was found.

    The boundaries are only likely. A wrong one leaves a slice that does not parse, so it cannot misread.
    """
    is_array = source.is_array
    boundary = _boundary(source) if is_array else b"\n"
    held = b""
    for chunk in source.chunks():
        at = chunk.rfind(boundary) if boundary else -1
        if at < 0:
            held += chunk
            if len(held) > limits.MAX_TEXT_CHARS:
                yield None
                return
        elif is_array:
            yield b"".join((held, memoryview(chunk)[: at + 1], b"]"))
            held = b"[" + chunk[at + boundary.index(b",") + 1 :]
        else:
            yield held + memoryview(chunk)[:at]
            held = chunk[at:]
    yield held


def _boundary(source: Source) -> bytes:
    """The bytes from the end of one record to the first key of the next, as this file lays them out."""
    records = source.preview[0] if source.preview and isinstance(source.preview[0], list) else []
    firsts = {next(iter(record), None) for record in records if isinstance(record, dict)}
    head = source.head.encode()
    found = (match for match in _BETWEEN.finditer(head) if match[1].split(b'"')[1].decode() in firsts)
    return min((match[0] for match in found), key=len, default=b"")


def _struct(members: dict[str, Any], required: str | None = None, *, closed: bool = False) -> Any:
    """A record type with these keys and types. A closed one refuses any other key."""
    rename = {f"m{number}": key for number, key in enumerate(members)}
    fields = [
        (name, members[key], msgspec.NODEFAULT if key == required else None) for name, key in rename.items()
    ]
    return msgspec.defstruct(
        "Record", fields, rename=rename, kw_only=True, gc=False, forbid_unknown_fields=closed
    )


def _columns(records: Sequence[Any], keys: Collection[str]) -> dict[str, list[Json]]:
    values: list[Json] = reduce(iadd, map(msgspec.structs.astuple, records), [])
    return {key: values[place :: len(keys)] for place, key in enumerate(keys)}


def _top_keys(layout: Layout) -> list[str]:
    has_inner_id = layout.fields and layout.id.startswith(f"{layout.reference}.")
    ids = [] if has_inner_id else [layout.id]
    return [layout.reference, *layout.predictions, *ids, *layout.contexts, *layout.extras]


def suits(layout: Layout) -> bool:
    keys = _top_keys(layout)
    if layout.fields and (layout.separator or len(set(keys)) < len(keys)):
        return False
    return all(map(_PLAIN_KEY.fullmatch, [*keys, *layout.fields, *layout.inner_ids]))


class TypedReader:
    """Decodes only the keys of a layout, and makes no dict for a record, a reference or a response."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self._source, self._layout = source, layout
        self._fields = (layout.only,) if layout.only else layout.fields
        self._top: dict[str, Any] = dict.fromkeys(_top_keys(layout), Any)
        if layout.fields:
            texts: dict[str, Any] = dict.fromkeys(self._fields, str | None)
            self._inner = texts | dict.fromkeys(layout.inner_ids, Any)
            self._response = _struct(texts)
            self._top[layout.reference] = _struct(self._inner, closed=not layout.only)
            self._top |= dict.fromkeys(layout.predictions, self._response | str | None)
            self._top |= dict.fromkeys(layout.contexts, str | list[str] | None)
        if layout.skip_contexts:
            for key in set(layout.contexts).difference(_top_keys(replace(layout, contexts=()))):
                del self._top[key]
        record = _struct(self._top, layout.reference)
        kind = GenericAlias(list, record) if source.is_array else record
        decoder = msgspec.json.Decoder(kind, float_hook=Real)
        self._decode = decoder.decode if source.is_array else decoder.decode_lines

    def read(self, data: bytes) -> Block | None:
        """The block for a slice, or None if anything in it is out of the ordinary."""
        try:
            records = self._decode(data) if len(data) <= limits.MAX_TEXT_CHARS else None
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            return None
        if not records:
            return None
        layout, columns = self._layout, _columns(records, self._top)
        if not layout.fields:
            # The decoder reads -0 as 0.
            if None in columns[layout.reference] or _NEGATIVE_ZERO.search(data):
                return None
            return read_block(self._source, layout, columns.__getitem__)
        inner = _columns(columns[layout.reference], self._inner)
        ids = columns.setdefault(layout.id, inner[layout.inner_ids[-1]])
        if (layout.extras or not all(ids)) and _NEGATIVE_ZERO.search(data):
            return None
        references = {name: inner[name] for name in self._fields}
        answers = [self._answers(columns[key], references) for key in layout.predictions]
        return make_block(layout, columns.__getitem__, references, answers)

    def _answers(self, responses: list[Json], references: dict[str, list[Any]]) -> Answers:
        unusual = map(is_not, map(type, responses), repeat(self._response))
        others = {index: responses[index] for index in compress(count(), unusual)}
        for index in others:
            responses[index] = self._response()
        answers = Answers(_columns(responses, self._fields))
        for name, column in references.items():
            if not all(column):
                pairs = zip(column, answers.predictions[name], strict=True)
                answers.predictions[name] = [None if right is None else text for right, text in pairs]
        for index, response in others.items():
            if response:
                put_response(answers, index, response, references, self._layout.fields)
        return answers
