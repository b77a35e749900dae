"""Whether a file is JSON, delimited text, a workbook or Arrow, and the tables in it."""

import re
from collections.abc import Iterator

from stemreview.readers import names
from stemreview.readers.syntax.delimited import delimited_table, has_results_header
from stemreview.readers.syntax.json_shapes import json_tables
from stemreview.readers.syntax.levels import stacked
from stemreview.readers.syntax.raw_table import RawTable
from stemreview.readers.syntax.source import JSON_SUFFIXES, Source

_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOK = (".xlsx", ".xlsm")
_ARROW = (".parquet", ".pq", ".arrow", ".arrows", ".feather", ".ipc")
TABLE_SUFFIXES = (*JSON_SUFFIXES, *_DELIMITED, *_WORKBOOK, *_ARROW)

_KEY = re.compile(r'"([^"]{1,60})"\s*:')
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"PARE\x15": "an encrypted Parquet file",
    b"FEA1\0": "a file of Feather's old version 1",
    b"SQLite format": "an SQLite database",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"version https://git-lfs": "a Git LFS pointer, not the file that it stands for",
}
SAVE_AS_TABLE = "Give the results as JSON, JSONL, CSV, TSV, XLSX or Parquet; docs/formats.md lists them all."


def refuse_other_kinds(source: Source) -> None:
    """Raise for a file of a well-known kind that is not read."""
    if source.fault:
        raise source.fault
    if source.magic.startswith(b"ustar", 257) and b"\0" in source.magic:
        raise source.error("this is a tar archive", "Unpack it first.")
    for magic, kind in _OTHER_KINDS.items():
        if source.magic.startswith(magic):
            raise source.error(f"this is {kind}", SAVE_AS_TABLE)


def is_table(source: Source) -> bool:
    if source.suffix in TABLE_SUFFIXES or source.is_arrow:
        return True
    if source.is_zip:
        return b"[Content_Types].xml" in source.magic or b"docProps/" in source.magic
    if source.starts_with_object:
        return source.explicit or any(map(names.is_compared, _KEY.findall(source.head[:10_000])))
    return has_results_header(source)


def tables_in(source: Source) -> Iterator[RawTable]:
    """The tables of a file. Content decides before the extension."""
    return map(stacked, _tables(source))


def _tables(source: Source) -> Iterator[RawTable]:
    refuse_other_kinds(source)
    if source.is_arrow:
        return iter([RawTable(source, source.arrow_batches)])
    if source.is_zip:
        # openpyxl is slow to import.
        from stemreview.readers.syntax.xlsx import worksheet_tables

        return worksheet_tables(source)
    if source.starts_with_object or (source.suffix in JSON_SUFFIXES and not _is_misnamed_csv(source)):
        return iter(json_tables(source))
    if source.suffix in _WORKBOOK and not _is_misnamed_csv(source):
        raise source.error("this is not an Excel workbook", "Open it and save it again as .xlsx or CSV.")
    if source.suffix in _ARROW and not _is_misnamed_csv(source):
        raise source.error("this is not a Parquet or Arrow file", "Let the run finish, or save it again.")
    return iter([delimited_table(source)])


def _is_misnamed_csv(source: Source) -> bool:
    return not source.preview and "{" not in source.head[:200] and has_results_header(source)
