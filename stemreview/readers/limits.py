"""Limits on the size of input. Each lies well above real use, and input past it is refused at once."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from stemreview.errors import InputError
from stemreview.scorer import Texts, as_tuple

MAX_FILE_BYTES = 8 * 2**30
"""One file, after decompression."""

MAX_EXPANSION = 200
"""Compressed data that grows past `FREE_EXPANSION_BYTES` may be this many times its packed size."""

FREE_EXPANSION_BYTES = 64 * 2**20

FREE_TABLE_BYTES, FREE_TABLE_LINES = 512 * 2**20, 1_000_000
"""The same for a table of up to that many lines. A long context that many rows repeat packs very well."""

FREE_SAMPLES_BYTES = 4 * 2**30
"""The same for an archive's samples taken together. The filler of a long-context test packs very well."""

MAX_LINE_CHARS = 64 * 2**20
"""One line of delimited or line-aligned text, or a JSON string that is never closed."""

MAX_TEXT_CHARS = 5_000_000
"""One id, reference, prediction or context."""

MAX_DEPTH = 100
"""Levels of nesting in a JSON value that is read."""

MAX_COLUMNS = 20_000
"""Distinct column names in one table."""

MAX_FIELDS = 1_000
"""Distinct fields among one file's references."""


class LimitError(Exception):
    """Input past a limit, raised by code that does not know the file. `Source.reading` adds its name."""

    def for_file(self, path: Path) -> InputError:
        return InputError(path, str(self), "Check that it holds results, or cut it down.")


def too_deep() -> LimitError:
    return LimitError(f"JSON is nested deeper than the limit of {MAX_DEPTH} levels")


def check_size(unpacked: int, packed: int, free: int | None = None) -> None:
    """Refuse a file, or an archive's members taken together, of this size after and before decompression."""
    if unpacked > MAX_FILE_BYTES:
        raise LimitError(f"the data is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB")
    if unpacked > max(free or FREE_EXPANSION_BYTES, packed * MAX_EXPANSION):
        raise LimitError(f"the data expands past the limit of {MAX_EXPANSION} times its compressed size")


def check_table(unpacked: int, packed: int, lines: int) -> None:
    check_size(unpacked, packed, FREE_TABLE_BYTES if lines <= FREE_TABLE_LINES else None)


def check_line(length: int) -> None:
    if length > MAX_LINE_CHARS:
        raise LimitError(f"a line or value is longer than the limit of {MAX_LINE_CHARS // 2**20} MiB")


def check_text(length: int) -> None:
    if length > MAX_TEXT_CHARS:
        raise LimitError(f"a text is longer than the limit of {MAX_TEXT_CHARS:,} characters")


def check_texts(columns: Iterable[Sequence[Texts | None]]) -> None:
    for column in columns:
        texts = list(filter(None, column))
        if tuple in set(map(type, texts)):
            texts = [text for cell in texts for text in as_tuple(cell)]
        check_text(max(map(len, texts), default=0))


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise LimitError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")


def check_fields(count: int) -> None:
    if count > MAX_FIELDS:
        raise LimitError(f"the references have more than the limit of {MAX_FIELDS:,} fields")
