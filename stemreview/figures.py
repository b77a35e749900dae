"""Numbers and lists as every screen and report writes them."""

import math
import struct
from collections.abc import Iterable, Sequence

FLOAT32_TYPES = ("float", "float32", "Float32", "float[pyarrow]")
"""What Arrow, NumPy, Polars and pandas call a column of 32-bit floats."""
_FLOAT32_DIGITS = 9


def percent(share: float) -> str:
    """One decimal, with halves rounded up. A share between 0 and 1 never shows as 0.0% or 100.0%."""
    tenths = math.floor(share * 1000 + 0.5 + 1e-9)
    if 0 < share < 1:
        tenths = max(1, min(tenths, 999))
    return f"{tenths / 10:.1f}%"


def percent_after_review(correct: int, total: int, open_items: int) -> str:
    """The adjudicated score. Open items count as wrong, so it is a lower bound while there are any."""
    return "≥" * bool(open_items) + percent(correct / total) if total else ""


def error_percent(rate: float | None) -> str:
    """Empty from 1,000% up, where a character error rate only says that the responses are long."""
    return "" if rate is None or rate >= 10 else percent(rate)


def word_percent(rate: float | None) -> str:
    """A word error rate. Good systems differ in the second decimal, and an error never shows as 0.00%."""
    if rate is None:
        return ""
    return f"{max(math.floor(rate * 10_000 + 0.5 + 1e-9), rate > 0) / 100:,.2f}%"


def percent_range(low: float, high: float) -> str:
    return f"{percent(low)[:-1]}–{percent(high)}"


def count_range(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,}..{high:,}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(texts: Iterable[str], most: int = 30, width: int = 60) -> str:
    """`a, b and 3 more`: the first `most` texts, cut to `width` characters, and a count of the rest."""
    shown = [text[:width] for text in texts]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def joined_with_and(phrases: Sequence[str]) -> str:
    """`a, b and c`, with nothing left out."""
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}" if len(phrases) > 1 else "".join(phrases)


def reported_figure(value: float, is_graded: bool) -> str:
    """A tool's headline: a mean of graded scores as a number, and any other as a percentage."""
    return f"{value:.3f}" if is_graded else percent(value)


def shortest_float32(value: object) -> object:
    """A 32-bit float with the digits that were typed: 0.1, where Python's float has 0.10000000149011612."""
    if not isinstance(value, float):
        return value
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, _FLOAT32_DIGITS + 1))
    return next((short for short in rounded if struct.pack("f", short) == struct.pack("f", value)), value)
