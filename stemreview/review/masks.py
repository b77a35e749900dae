"""Columns of bytes as integers, a byte for each row, so that `&` and `|` combine whole columns at once."""

from collections.abc import Container
from itertools import compress


def mask(column: bytes | bytearray, wanted: Container[int]) -> int:
    """A set bit for each row whose byte is wanted."""
    return int.from_bytes(column.translate(bytes(byte in wanted for byte in range(256))), "little")


def indexes(rows: int) -> list[int]:
    """The rows of a mask, in order."""
    flags = rows.to_bytes((rows.bit_length() + 7) // 8, "little")
    return list(compress(range(len(flags)), flags))
