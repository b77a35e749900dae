"""The quick way through JSONL and JSON arrays: a typed decoder on slices of bytes.

It gives the same blocks as `read_block` on the careful parser's records, and declines what it is unsure of.
"""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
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
    is_array = source.head.lstrip().startswith("[")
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
    """A record type whose attribute `m<n>` is the nth member."""
    fields = [
        (f"m{n}", kind, msgspec.NODEFAULT if key == required else None)
        for n, (key, kind) in enumerate(members.items())
    ]
    rename = {f"m{n}": key for n, key in enumerate(members)}
    return msgspec.defstruct(
        "Record", fields, rename=rename, kw_only=True, gc=False, forbid_unknown_fields=closed
    )


def _member(records: Sequence[Any], number: int) -> list[Any]:
    return list(map(attrgetter(f"m{number}"), records))


class TypedReader:
    """Decodes only the keys of a layout, and makes no dict for a record, a reference or a response."""

    def __init__(self, source: Source, layout: Layout) -> None:
        self._source, self._layout = source, layout
        self._fields = (layout.only,) if layout.only else layout.fields
        members: dict[str, Any] = dict.fromkeys(self._keys(layout), Any)
        self._inner = [*self._fields, *dict.fromkeys(layout.inner_ids)]
        if layout.fields:
            texts: dict[str, Any] = dict.fromkeys(self._fields, str | None)
            ids = dict.fromkeys(layout.inner_ids, str | int | None)
            self._response = _struct(texts)
            members[layout.reference] = _struct(texts | ids, closed=not layout.only)
            members |= dict.fromkeys(layout.predictions, self._response | str | None)
        self._top = list(members)
        record = _struct(members, layout.reference)
        is_array = source.head.lstrip().startswith("[")
        decoder = msgspec.json.Decoder(list[record] if is_array else record, float_hook=Real)  # type: ignore[valid-type]
        self._decode = decoder.decode if is_array else decoder.decode_lines

    @staticmethod
    def _keys(layout: Layout) -> list[str]:
        has_inner_id = layout.fields and layout.id.startswith(f"{layout.reference}.")
        ids = [] if has_inner_id else [layout.id]
        return [layout.reference, *layout.predictions, *ids, *layout.contexts, *layout.extras]

    @classmethod
    def suits(cls, layout: Layout) -> bool:
        keys = cls._keys(layout)
        if layout.fields and (layout.separator or len(set(keys)) < len(keys)):
            return False
        return all(map(_PLAIN_KEY.fullmatch, [*keys, *layout.fields, *layout.inner_ids]))

    def read(self, data: bytes) -> Block | None:
        """The block for a slice, or None if anything in it is out of the ordinary."""
        if len(data) > limits.MAX_TEXT_CHARS or _NEGATIVE_ZERO.search(data):
            return None
        try:
            records = self._decode(data)
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            return None
        layout = self._layout
        columns = {key: _member(records, number) for number, key in enumerate(self._top)}
        if not layout.fields:
            return (
                None
                if None in columns[layout.reference]
                else read_block(self._source, layout, columns.__getitem__)
            )
        inner = {name: _member(columns[layout.reference], n) for n, name in enumerate(self._inner)}
        columns.setdefault(layout.id, inner[layout.inner_ids[-1]])
        references = {name: inner[name] for name in self._fields}
        answers = [self._answers(columns[key], references) for key in layout.predictions]
        return make_block(layout, columns.__getitem__, references, answers)

    def _answers(self, responses: list[Json], references: dict[str, list[Any]]) -> Answers:
        blank, others = self._response(), {}
        if set(map(type, responses)) != {self._response}:
            others = {n: each for n, each in enumerate(responses) if type(each) is not self._response}
            for index in others:
                responses[index] = blank
        answers = Answers({name: _member(responses, n) for n, name in enumerate(self._fields)})
        for name, column in references.items():
            if not all(column):
                pairs = zip(column, answers.predictions[name], strict=True)
                answers.predictions[name] = [None if right is None else text for right, text in pairs]
        for index, response in others.items():
            put_response(answers, index, response, references, self._layout.fields)
        return answers
