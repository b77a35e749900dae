"""A table in memory, written as JSONL so that it is read exactly as such a file would be."""

import datetime
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from io import BytesIO, IOBase
from json.encoder import encode_basestring
from pathlib import Path, PurePath
from typing import Any
from uuid import UUID

from stemreview.errors import InputError
from stemreview.readers import limits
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
        self.size = len(self._jsonl)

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
                    members.append(f"{_key(column)}: {_json(cell)}")
                except (TypeError, ValueError) as error:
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
    if isinstance(name, tuple):
        name = ".".join(str(level) for level in name if level != "")
    text = _json(name)
    return text if text.startswith('"') else encode_basestring(text)


def _json(value: Any, depth: int = 0) -> str:
    """The value as `json.dumps` writes it, or would if it knew the type. This feeds the verdict keys."""
    if isinstance(value, str):
        return encode_basestring(value)
    if depth > limits.MAX_DEPTH:
        raise ValueError(limits.too_deep())
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "null"
    if isinstance(value, int | float):
        return json.dumps(value)
    if isinstance(value, Mapping):
        members = [f"{_key(name)}: {_json(member, depth + 1)}" for name, member in value.items()]
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join([_json(member, depth + 1) for member in value])}]"
    if isinstance(value, Decimal):
        return "null" if value.is_nan() else f"{value:f}"
    return _json(_plain(value), depth + 1)


def _plain(value: Any) -> object:
    """A value of a type that JSON lacks, as one that is nearer to JSON."""
    if _type_name(value) in _MISSING_TYPES:
        return None
    if isinstance(value, bytes | bytearray):
        return value.decode()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | PurePath | UUID):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "tolist"):
        return _from_array(value)
    raise TypeError(f"its type is {_type_name(value)}")


def _from_array(value: Any) -> object:
    """A NumPy scalar or array, or the like. `tolist` alone would widen floats and turn times into numbers."""
    match getattr(getattr(value, "dtype", None), "kind", None):
        case "f":
            return value.astype(str).astype(float).tolist()
        case "M" | "m" if str(value.dtype).endswith("[ns]"):
            return value.astype(str(value.dtype).replace("[ns]", "[us]")).tolist()
        case _:
            return value.tolist()
