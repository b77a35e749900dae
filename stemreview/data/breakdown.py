"""The items parted by the values of one column, such as a subject or a level."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Value: TypeAlias = str | None
"""None stands for a missing or blank cell."""

_NO_VALUE = "(no value)"
_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_DIGITS = re.compile(r"([0-9]+)")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`values` holds a column for each contestant, parallel to its items."""

    column: str
    values: Sequence[Sequence[Value]]


def in_order(values: Iterable[Value]) -> list[Value]:
    """Numbers by size, then texts, then the missing value."""
    return sorted(values, key=_value_order)


def value_name(value: Value) -> str:
    return _NO_VALUE if value is None else value


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `9` before `10`."""
    return [(len(part) if index % 2 else 0, part) for index, part in enumerate(_DIGITS.split(text))]


def _value_order(value: Value) -> tuple[int, float, list[tuple[int, str]], str]:
    if value is None:
        return 2, 0, [], ""
    if _NUMBER.fullmatch(value):
        return 0, float(value), [], value
    return 1, 0, natural_order(value.casefold()), value
