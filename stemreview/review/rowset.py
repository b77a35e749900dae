"""Sets of row indexes that combine a million rows in a millisecond."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, count


@dataclass(frozen=True, slots=True)
class RowSet:
    """An integer with a byte for each row, so that `&`, `|` and `-` work on all rows at once."""

    _flags: int = 0

    @classmethod
    def of(cls, flags: Iterable[int]) -> "RowSet":
        """The rows whose flag is True or 1. The others' must be False or 0."""
        return cls(int.from_bytes(bytes(flags), "little"))

    @classmethod
    def where(cls, column: bytes | bytearray, wanted: Container[int]) -> "RowSet":
        return cls.of(column.translate(bytes(byte in wanted for byte in range(256))))

    def __and__(self, other: "RowSet") -> "RowSet":
        return RowSet(self._flags & other._flags)

    def __or__(self, other: "RowSet") -> "RowSet":
        return RowSet(self._flags | other._flags)

    def __sub__(self, other: "RowSet") -> "RowSet":
        return RowSet(self._flags & ~other._flags)

    def __len__(self) -> int:
        return self._flags.bit_count()

    def __iter__(self) -> Iterator[int]:
        return compress(count(), self._flags.to_bytes((self._flags.bit_length() + 7) // 8, "little"))
