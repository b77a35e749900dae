"""A table in memory, written as JSONL so that it is read exactly as such a file would be."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from importlib import import_module
from io import BytesIO, IOBase
from pathlib import Path, PurePath
from typing import Any
from uuid import UUID

from stemreview.errors import InputError
from stemreview.readers.syntax.compression import ZSTD
from stemreview.readers.syntax.frames import dataset_records, frame_columns
from stemreview.readers.syntax.source import Source

_PASS_A_TABLE = "Pass a list of dicts, a pandas or Polars DataFrame, an Arrow table or a Dataset."
_REMEDIES = {
    "LazyFrame": "Pass the result of its collect().",
    "DatasetDict": "Pass one of its splits.",
    "IterableDatasetDict": "Pass one of its splits.",
}
_MISSING_TYPES = ("NAType", "NaTType")


class MemorySource(Source):
    """A named table in memory. Its `path` is only a label for messages."""

    line_noun = "record"

    def __init__(self, name: str, table: object) -> None:
        super().__init__(Path(f"table {name!r}"), "utf-8")
        self.title, self.folder = f"table {name!r}", None
        self.stem, self.suffix = name, ".jsonl"
        self._jsonl = b"".join(self._lines(table))
        self.size, self._compressed = len(self._jsonl), b""

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Between readings the copy is compressed. Few users read it again, and it holds every column."""
        zstd = import_module(ZSTD)
        self._jsonl = self._jsonl or zstd.decompress(self._compressed)
        try:
            yield
        finally:
            self._compressed, self._jsonl = self._compressed or zstd.compress(self._jsonl, 1), b""

    def name(self, part: str | None = None) -> str:
        return self.stem if part is None else f"{self.stem}:{part}"

    def _open(self) -> BytesIO:
        return BytesIO(self._jsonl)

    def _lines(self, table: object) -> Iterator[bytes]:
        number = 0
        for number, record in enumerate(self._records(table), 1):
            place = f"record {number}"
            if not isinstance(record, Mapping):
                raise self.error(f"a record must be a dict, not {_type_name(record)}", _PASS_A_TABLE, place)
            members = []
            for column, cell in record.items():
                try:
                    members.append(f"{_key(column)}: {_ENCODER.encode(cell)}")
                except (TypeError, ValueError, RecursionError) as error:
                    problem = f"the value of {column!r} cannot be read as text ({error})"
                    raise self.error(problem, "Convert that column to text, or drop it.", place) from None
            yield f"{{{', '.join(members)}}}\n".encode("utf-8", "surrogatepass")
        if not number:
            raise self.error("there are no records", "Pass a table with at least one row.")

    def _records(self, table: object) -> Iterator[object]:
        try:
            if (columns := frame_columns(table)) is not None:
                yield from self._frame_records(columns)
            elif isinstance(table, str | bytes | Mapping | IOBase) or not isinstance(table, Iterable):
                remedy = _REMEDIES.get(_type_name(table), _PASS_A_TABLE)
                raise self.error(f"a value of type {_type_name(table)} is not a table", remedy)
            else:
                yield from dataset_records(table)
        except InputError:
            raise
        except Exception as error:
            raise self.error(f"its rows cannot be read ({error!r})", _PASS_A_TABLE) from error

    def _frame_records(self, columns: list[tuple[object, list[Any]]]) -> Iterator[object]:
        names = [name for name, _ in columns]
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise self.error(f"two columns are named {repeated!r}", "Rename one of them.")
        rows = zip(*(values for _, values in columns), strict=True)
        return (dict(zip(names, row, strict=True)) for row in rows)


def _type_name(value: object) -> str:
    return type(value).__name__


def _key(name: object) -> str:
    """A name as a JSON string. The levels of a pandas column are joined by dots."""
    levels = name if isinstance(name, tuple) else [name]
    return json.dumps(".".join(str(level) for level in levels if level != ""))


def _plain(value: Any) -> object:
    """A value of a type that JSON lacks, as one that JSON has. Its text feeds the verdict keys."""
    if _type_name(value) in _MISSING_TYPES:
        return None
    if isinstance(value, Decimal):
        return None if value.is_nan() else f"{value:f}"
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | PurePath | UUID):
        return str(value)
    if hasattr(value, "dtype") and hasattr(value, "astype"):
        # NumPy's `tolist` alone would widen floats, and turn times into numbers.
        kind = value.dtype.kind
        value = value.astype(str).astype(float if kind == "f" else str) if kind in "fMm" else value
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"its type is {_type_name(value)}")


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain)
