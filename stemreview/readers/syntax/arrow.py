"""The rows of Parquet and Arrow files. Importing this module imports pyarrow."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from stemreview.figures import listed
from stemreview.readers import limits
from stemreview.readers.syntax.arrow_values import is_bytes, is_media, values
from stemreview.readers.syntax.raw_table import BATCH_ROWS, Batch
from stemreview.readers.syntax.shards import stated_count
from stemreview.readers.syntax.source import Source
from stemreview.readers.syntax.text_file import TextFile
from stemreview.readers.values import Json, as_list, dig

_UNNAMED_INDEX = "__index_level_"
_PROBED_ROWS = 16
_BUFFER_BYTES = 2**20
_ROW_BYTES = 16
_SHARED = re.compile("_view|dictionary<|binary")
"""Types whose size says little of what a batch takes: their buffers are shared, or hold media."""


@dataclass
class _ArrowBatch(Batch):
    """A column becomes Python values only when it is asked for.

    Each of `records` is a row's number in a tuple, since a record that is a bare number marks a failed call.
    """

    loaders: dict[str, Callable[[], Sequence[Json]]]

    def columns(self) -> Collection[str]:
        return self.loaders

    def column(self, key: str) -> Sequence[Json]:
        if key in self.loaders:
            column = self.loaders[key]()
            return [column[row] for (row,) in self.records]
        holders = [name for name in self.loaders if key.startswith(f"{name}.")]
        return Batch(self._objects(holders), ()).column(key) if holders else [None] * len(self.records)

    def objects(self) -> Sequence[Json]:
        return self._objects(list(self.loaders))

    def _objects(self, names: Sequence[str]) -> list[Json]:
        columns = {name: self.loaders[name]() for name in names}
        return [{name: column[row] for name, column in columns.items()} for (row,) in self.records]


def batches(source: Source) -> Iterator[Batch]:
    """The rows of all the table's shards."""
    found, stated = len(source.files), stated_count(source.path)
    if found < stated:
        source.warn(f"only {found} of the table's {stated} shards are here, so some rows are missing.")
    elif found > 1:
        source.note(f"its {found} shards are read as one table")
    for number, path in enumerate(source.files):
        shard = TextFile(path) if number else source
        with shard.reading(), _parsing(shard):
            for batch, share in _shard_batches(source, shard, f" of {path.name}" if found > 1 else ""):
                source.advance((number + share) / found)
                yield batch


@contextmanager
def _parsing(file: TextFile) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        problem = f"this is not a whole Parquet or Arrow file ({str(error).partition(chr(10))[0][:150]})"
        raise file.error(problem, "Let the run finish, or copy the file again.") from None


def _shard_batches(source: Source, shard: TextFile, where: str) -> Iterator[tuple[Batch, float]]:
    """Each batch, and the share of the shard that is read where that is known."""
    # The system loads a mapped file's pages as they are used, so images and sounds stay on disk.
    with pa.BufferReader(shard.read_bytes()) if shard.is_packed else pa.memory_map(str(shard.path)) as file:
        reader = _Parquet(file) if shard.magic.startswith(b"PAR1") else _Ipc(file, shard.magic)
        names = _column_names(source, reader)
        start, size, index = 0, 0, _stored_index(reader.schema)
        counted = [name for name in names if not _SHARED.search(str(reader.schema.field(name).type))]
        for rows in reader.batches(list(names)):
            size += len(rows) * _ROW_BYTES + rows.select(counted).nbytes
            limits.check_table(size, shard.size, start)
            columns = _counted_index(index, start, len(rows))
            columns |= {names[name]: cache(partial(_values, shard, rows[name])) for name in names}
            places = map("record {}{}".format, range(start + 1, start + len(rows) + 1), [where] * len(rows))
            start += len(rows)
            yield (
                _ArrowBatch([*zip(range(len(rows)))], places, columns),
                start / reader.rows if reader.rows else 0,
            )


def _values(shard: TextFile, array: Any) -> list[Json]:
    with _parsing(shard):
        # An Arrow file's offsets are used as they stand, so damaged ones could crash the process.
        array.validate(full=True)
        return values(array)


class _Parquet:
    def __init__(self, file: Any) -> None:
        self._file = pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        self.schema, self.rows = self._file.schema_arrow, self._file.metadata.num_rows

    def batches(self, names: list[str], size: int = BATCH_ROWS) -> Iterator[Any]:
        paths = [column.path for column in self._file.schema]
        media = tuple(
            f"{path}." for name in names for path in _media_paths(name, self.schema.field(name).type)
        )
        wanted = [name for name in names if not any(path.startswith(f"{name}.") for path in media)]
        partly = tuple(f"{name}." for name in {*names} - {*wanted})
        wanted += [path for path in paths if path.startswith(partly) and not f"{path}.".startswith(media)]
        # pyarrow 18 raises an error on a file with no row group.
        if self.rows:
            yield from self._file.iter_batches(size, columns=wanted, use_threads=False)


def _media_paths(path: str, kind: Any) -> Iterator[str]:
    """Where Parquet stores the images and sounds within a column."""
    if pa.types.is_struct(kind):
        for field in kind:
            inner = f"{path}.{field.name}"
            yield from [inner] if is_media(kind, field.name) else _media_paths(inner, field.type)
    elif hasattr(kind, "value_field"):
        yield from _media_paths(f"{path}.list.{kind.value_field.name}", kind.value_type)


class _Ipc:
    """Arrow's file format, which Feather is too, or its stream format."""

    rows = None

    def __init__(self, file: Any, magic: bytes) -> None:
        self._file, self._is_stream = file, not magic.startswith(b"ARROW1")
        self.schema = self._open().schema

    def _open(self, options: Any = None) -> Any:
        self._file.seek(0)
        return (pa.ipc.open_stream if self._is_stream else pa.ipc.open_file)(self._file, options=options)

    def batches(self, names: list[str], size: int = BATCH_ROWS) -> Iterator[Any]:
        reader = self._open(pa.ipc.IpcReadOptions(included_fields=[*map(self.schema.get_field_index, names)]))
        for stored in reader if self._is_stream else map(reader.get_batch, range(reader.num_record_batches)):
            stored.validate()
            yield from (stored.slice(start, size) for start in range(0, len(stored), size))


def _column_names(source: Source, reader: _Parquet | _Ipc) -> dict[str, str]:
    """The columns to read, each with its name here. pandas' unnamed index counts only if it is text."""
    limits.check_columns(len(reader.schema))
    names: dict[str, str] = {}
    binary = []
    for field in reader.schema:
        if reader.schema.get_field_index(field.name) < 0:
            raise source.error(f"two columns are named {field.name!r}", "Rename one of them.")
        if is_bytes(field.type) and not _holds_text(reader, field.name):
            binary.append(repr(field.name))
        elif not field.name.startswith(_UNNAMED_INDEX):
            names[field.name] = field.name
        elif "string" in str(field.type) and _stored_index(reader.schema) == [field.name]:
            names[field.name] = field.name if "index" in reader.schema.names else "index"
    if binary:
        source.note(f"binary data is not read: {listed(binary)}")
    return names


def _holds_text(reader: _Parquet | _Ipc, name: str) -> bool:
    """Some writers store text as binary. The first values that are not null tell."""
    for rows in reader.batches([name], _PROBED_ROWS):
        if rows[name].null_count < len(rows):
            cells = _flat(rows[name].to_pylist())
            return all(b"\0" not in cell and cell.decode(errors="ignore").encode() == cell for cell in cells)
    return True


def _flat(cells: list[Any]) -> Iterator[bytes]:
    for cell in filter(None, cells):
        yield from _flat(cell) if isinstance(cell, list) else [cell]


def _stored_index(schema: Any) -> list[Json]:
    return as_list(dig(schema.pandas_metadata, "index_columns"))


def _counted_index(index: list[Json], start: int, size: int) -> dict[str, Callable[[], Sequence[Json]]]:
    """pandas stores a named index that counts in even steps as a range, and not as a column."""
    match index:
        case [{"kind": "range", "name": str(name), "start": int(first), "step": int(step)}]:
            return {name: lambda: range(first + start * step, first + (start + size) * step, step)}
    return {}
