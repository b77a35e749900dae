"""The most that is read. Each limit lies well above real use, and input past it is refused at once."""

from pathlib import Path

from stemreview.errors import InputError

MAX_FILE_BYTES = 8 * 2**30
"""One file, after decompression."""

MAX_EXPANSION = 200
"""Compressed data that grows past `FREE_EXPANSION_BYTES` may be this many times its packed size."""

FREE_EXPANSION_BYTES = 64 * 2**20

MAX_RECORD_BYTES = 64 * 2**20
"""One line, or one JSON string."""

MAX_TEXT_CHARS = 5_000_000
"""One id, reference, prediction or context."""

MAX_DEPTH = 100
"""Levels of nesting in a JSON value that is read."""

MAX_COLUMNS = 20_000
"""Distinct column names in one table."""

MAX_FIELDS = 1_000
"""Distinct fields among one file's references."""


class LimitError(Exception):
    """Input past a limit, found where its file is not known. The loader adds the file's name."""

    def naming(self, path: Path, place: str | None = None) -> InputError:
        return InputError(path, str(self), "Check that it holds results, or cut it down.", place)


def too_deep() -> LimitError:
    return LimitError(f"JSON is nested deeper than the limit of {MAX_DEPTH} levels")


def check_size(unpacked: int, packed: int) -> None:
    """Refuse a file, or an archive's members taken together, of this size after and before decompression."""
    if unpacked > MAX_FILE_BYTES:
        raise LimitError(f"the data is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB")
    if unpacked > max(FREE_EXPANSION_BYTES, packed * MAX_EXPANSION):
        raise LimitError(f"the data expands past the limit of {MAX_EXPANSION} times its compressed size")


def check_record(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise LimitError(f"a line or value is longer than the limit of {MAX_RECORD_BYTES // 2**20} MiB")


def check_text(length: int) -> None:
    if length > MAX_TEXT_CHARS:
        raise LimitError(f"a text is longer than the limit of {MAX_TEXT_CHARS:,} characters")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise LimitError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")


def check_fields(count: int) -> None:
    if count > MAX_FIELDS:
        raise LimitError(f"the references have more than the limit of {MAX_FIELDS:,} fields")
