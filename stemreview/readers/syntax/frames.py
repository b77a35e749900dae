"""The rows of a pandas, Polars or Arrow table, recognised by their methods so that none is imported."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from stemreview.figures import FLOAT32_TYPES, shortest_float32

_LARGEST_EXACT_INTEGER = 2**53


def frame_columns(frame: Any) -> list[tuple[object, list[Any]]] | None:
    """The name and the values of each column, or None if the object is not a data frame."""
    kind = type(frame)
    if hasattr(kind, "iterrows"):
        return _pandas_columns(frame)
    if hasattr(kind, "get_columns"):
        return [(column.name, _as_typed(column.to_list(), column.dtype)) for column in frame.get_columns()]
    if hasattr(kind, "to_pylist") and hasattr(kind, "column_names"):
        named = zip(frame.column_names, frame.columns, strict=True)
        return [(name, _as_typed(column.to_pylist(), column.type)) for name, column in named]
    return None


def dataset_records(dataset: Any) -> Iterable[Any]:
    """The rows of a Hugging Face dataset as dicts. Any other iterable is returned as it is."""
    features = getattr(dataset, "features", None)
    if not (hasattr(type(dataset), "with_format") and isinstance(features, Mapping)):
        records: Iterable[Any] = dataset
        return records
    # A format such as "pandas" would give a frame for each row. A custom one is the user's own transform.
    if getattr(dataset, "format", {}).get("type") != "custom":
        dataset = dataset.with_format(None)
    narrow = {name for name, feature in features.items() if getattr(feature, "dtype", "") == "float32"}
    return (row | {name: shortest_float32(row[name]) for name in narrow & row.keys()} for row in dataset)


def _pandas_columns(frame: Any) -> list[tuple[object, list[Any]]]:
    """A named index counts as a column, since it often holds the ids."""
    levels = [
        (name, frame.index.get_level_values(level))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    return [(name, _pandas_values(column)) for name, column in (*levels, *frame.items())]


def _pandas_values(column: Any) -> list[Any]:
    """pandas turns integers into floats when one is missing, so such a column is turned back."""
    values = column.tolist()
    if str(column.dtype) == "float64" and column.hasnans:
        present = [value for value in values if not math.isnan(value)]
        if all(value.is_integer() and abs(value) <= _LARGEST_EXACT_INTEGER for value in present):
            return [None if math.isnan(value) else int(value) for value in values]
    return _as_typed(values, column.dtype)


def _as_typed(values: list[Any], column_type: object) -> list[Any]:
    return list(map(shortest_float32, values)) if str(column_type) in FLOAT32_TYPES else values
