"""JSONL and top-level arrays, the usual shapes of large results, in batches that are decoded by column."""

import codecs
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse, islice, repeat

import msgspec
import orjson

from stemreview.readers import limits
from stemreview.readers.syntax import undecoded
from stemreview.readers.syntax.raw_table import BATCH_ROWS, Batch, in_batches
from stemreview.readers.syntax.source import Source
from stemreview.readers.syntax.text_file import stream_size
from stemreview.readers.values import Json, lookup


def record_batches(source: Source) -> Iterator[Batch]:
    """Undecoded batches as far as msgspec can go, and the standard decoder's records from there on."""
    done = 0
    for batch in _array_batches(source) if source.is_array else _line_batches(source):
        if batch is None:
            yield from in_batches(source, islice(source.records(), done, None))
            return
        done += len(batch.records)
        yield batch


def _array_batches(source: Source) -> Iterator[Batch | None]:
    elements = source.undecoded_array
    if elements is None:
        yield None
        return
    for start in range(0, len(elements), BATCH_ROWS):
        source.advance(start / len(elements))
        records = elements[start : start + BATCH_ROWS]
        places = map("record {}".format, range(start + 1, start + len(records) + 1))
        yield _UndecodedBatch(records, places, source)


def _line_batches(source: Source) -> Iterator[Batch | None]:
    if not source.is_utf8:
        yield None
        return
    with source.open_bytes() as file:
        size, first = stream_size(file), 1
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            file.seek(0)
        while lines := list(islice(file, BATCH_ROWS)):
            source.advance(file.tell() / size)
            records = undecoded.split(partial(_decode_lines, lines), source.first_record)
            if records is None:
                yield None
            elif records:
                numbered = enumerate(lines, first)
                places = (f"{source.line_noun} {number}" for number, line in numbered if not line.isspace())
                yield _UndecodedBatch(records, places, source)
            first += len(lines)


def _decode_lines(lines: list[bytes], record: type) -> list[Json]:
    return list(map(msgspec.json.Decoder(record).decode, filterfalse(bytes.isspace, lines)))


@dataclass
class _UndecodedBatch(Batch):
    source: Source
    _arrays: dict[str, bytes] = field(init=False, default_factory=dict)
    _columns: dict[str, list[Json]] = field(init=False, default_factory=dict)

    def column(self, key: str) -> Sequence[Json]:
        columns = [self._below(holder, key) for holder in self._holders(key)]
        if len(columns) > 1:
            return Batch(self.objects(), ()).column(key)
        return columns[0] if columns else [None] * len(self.records)

    def columns(self) -> Collection[str]:
        return self.records[0].__struct_encode_fields__ if self.records else ()

    def draft(self, key: str) -> Sequence[Json]:
        if self._holders(key) == [key]:
            with suppress(orjson.JSONDecodeError):
                return list(orjson.loads(self._array(key)))
        return self.column(key)

    def objects(self) -> list[Json]:
        return self._decode(msgspec.json.encode(self.records))

    def fingerprint(self, keys: Iterable[str]) -> int:
        return hash(tuple((holder, self._array(holder)) for key in keys for holder in self._holders(key)))

    def may_hold_long_text(self) -> bool:
        return any(len(array) > limits.MAX_TEXT_CHARS for array in self._arrays.values())

    def _holders(self, path: str) -> list[str]:
        """The top-level keys that a dotted path can start with. A key may hold dots itself."""
        return [key for key in self.columns() if path == key or path.startswith(f"{key}.")]

    def _array(self, key: str) -> bytes:
        """The members under a top-level key, as the text of a JSON array."""
        if key not in self._arrays:
            self._arrays[key] = undecoded.members(self.records, key)
        return self._arrays[key]

    def _below(self, key: str, path: str) -> list[Json]:
        """The values at a path that starts with a top-level key."""
        if key not in self._columns:
            self._columns[key] = self._decode(self._array(key))
        column = self._columns[key]
        return column if path == key else list(map(lookup, column, repeat(path[len(key) + 1 :])))

    def _decode(self, array: bytes) -> list[Json]:
        try:
            return list(undecoded.decode(array))
        except UnicodeError:
            # Decoding the whole file raises the error that names the line.
            self.source.text()
            raise
