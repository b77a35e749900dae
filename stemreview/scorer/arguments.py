"""What callers pass to a `Scorer`, as text. Values may come from Python, NumPy, pandas, Polars or Arrow."""

import json
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from typing import Any, TypeGuard, TypeVar

from stemreview.errors import StemreviewError
from stemreview.figures import FLOAT32_TYPES, shortest_float32
from stemreview.scorer.options import in_label_order, without_trailing_blanks
from stemreview.scorer.row import Texts

T = TypeVar("T")

_CONVERSIONS = ("to_pylist", "as_py", "tolist", "to_list")
_MISSING_TYPES = ("NAType", "NaTType")
"""pandas' own missing values, by name, since pandas is no dependency."""


def _plain(value: object) -> object:
    """A scalar or an array of another library as Python's own values."""
    # A column of a Hugging Face dataset keeps its type in `features`.
    kind = str(getattr(getattr(value, "features", value), "dtype", getattr(value, "type", "")))
    # NumPy would turn a time into a number of nanoseconds.
    for name in () if kind.startswith(("datetime64", "timedelta64")) else _CONVERSIONS:
        if hasattr(type(value), name):
            value = getattr(value, name)()
            break
    return _shortened(value) if kind in FLOAT32_TYPES else value


def _shortened(value: object) -> object:
    return list(map(_shortened, value)) if _is_sequence(value) else shortest_float32(value)


def as_text(value: object) -> str | None:
    """A number or a boolean is spelled as JSON spells it. None, NaN and pandas' NA are missing."""
    if type(value) is str or value is None:
        return value
    value = _plain(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool | float):
        return json.dumps(value) if value == value else None
    if isinstance(value, int | Decimal):
        return None if (number := Decimal(value)).is_nan() else f"{number:f}"
    if value is None or type(value).__name__ in _MISSING_TYPES:
        return None
    raise StemreviewError(
        f"{reprlib.repr(value)} is of type {type(value).__name__}, which cannot be scored. "
        "Pass text, a number or None."
    )


def as_references(value: object) -> Texts:
    """One reference, or several. Missing ones are left out."""
    if type(value) is str:
        return value
    value = _plain(value)
    if isinstance(value, Set):
        value = sorted(value, key=str)
    return tuple(text for text in map(as_text, value if _is_sequence(value) else [value]) if text is not None)


def as_choices(value: object) -> tuple[str, ...]:
    """The texts of the options, in order. A blank holds the place of a letter that is unused."""
    value = _plain(value)
    if isinstance(value, Mapping):
        value = _by_label(value)
    if _is_sequence(value):
        return without_trailing_blanks([as_text(choice) or "" for choice in value])
    if as_text(value):
        raise StemreviewError(f"The choices are {reprlib.repr(value)}. Pass a list of the options' texts.")
    return ()


def _by_label(options: Mapping[Any, object]) -> object:
    """The options of {"A": "Rhine", "B": "Danube"}, or of {"text": [...], "label": [...]}, in order."""
    if "text" in options:
        texts, labels = as_choices(options["text"]), as_choices(options.get("label"))
        if len(labels) < len(texts) or not all(len(label) == 1 or label.isdecimal() for label in labels):
            return texts
        options = dict(zip(labels, texts, strict=False))
    places = {str(label).upper(): text for label, text in options.items()}
    return in_label_order(places) or [places[label] for label in sorted(places)]


def as_column(values: object, name: str, convert: Callable[[object], T], size: int | None = None) -> list[T]:
    """An argument of `Scorer.many`, converted entry by entry. `size` is the number of predictions."""
    remedy = "Pass a list or a column, with one entry for each prediction."
    values = _plain(values)
    if not _is_sequence(values):
        raise StemreviewError(f"`{name}` is of type {type(values).__name__}. {remedy}")
    column: list[T] = []
    for value in values:
        try:
            column.append(convert(value))
        except StemreviewError as error:
            raise StemreviewError(f"`{name}` at index {len(column)}: {error}") from None
    if size is not None and len(column) != size:
        raise StemreviewError(f"`{name}` has the length {len(column):,}, and not {size:,}. {remedy}")
    return column


def as_labels(values: object, name: str, size: int, default: str) -> list[str]:
    if values is None:
        return [default] * size
    return [label or default for label in as_column(values, name, as_text, size)]


def as_stage_list(stages: object) -> list[str | Callable[[str], str]]:
    if _is_sequence(stages):
        stages = list(stages)
        if all(isinstance(stage, str) or callable(stage) for stage in stages):
            return stages
    raise StemreviewError(
        f"`stages` is {reprlib.repr(stages)}. Pass a list of names and functions, in the order that they run."
    )


def _is_sequence(value: object) -> TypeGuard[Iterable[Any]]:
    """Iterable, in an order that means something. A whole table would give its columns."""
    is_other = isinstance(value, str | bytes | bytearray | Mapping | Set) or hasattr(value, "columns")
    return isinstance(value, Iterable) and not is_other
