"""Whether a file is JSON, delimited text or a workbook, and the tables in it."""

import re
from collections.abc import Iterator, Sequence

from stemreview.readers import names
from stemreview.readers.delimited import delimited_sheets, has_results_header
from stemreview.readers.json_tables import json_sheets
from stemreview.readers.sheet import Sheet
from stemreview.readers.source import LINE_SUFFIXES, Source

_JSON = (".json", *LINE_SUFFIXES)
_DELIMITED = (".csv", ".tsv", ".tab")
_WORKBOOK = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (*_JSON, *_DELIMITED, *_WORKBOOK)

_JSON_START = re.compile(r'\s*(?:\[\s*(?:-?\d+\s*,\s*)*)?\{\s*"')
_KEY = re.compile(r'"([^"]{1,60})"\s*:')
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"PAR1": "a Parquet file",
    b"ARROW1": "an Arrow file",
    b"SQLite format": "an SQLite database",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"version https://git-lfs": "a Git LFS pointer, not the file that it stands for",
}
SAVE_AS_TABLE = "Give the results as JSON, JSONL, CSV, TSV or XLSX; docs/formats.md lists all that is read."


def other_kind(source: Source) -> str | None:
    """What a file is, where it is of a well-known kind that is not read."""
    return next((kind for magic, kind in _OTHER_KINDS.items() if source.magic.startswith(magic)), None)


def is_table(source: Source) -> bool:
    if source.suffix in TABLE_SUFFIXES:
        return True
    if source.is_zip:
        return b"[Content_Types].xml" in source.magic or b"docProps/" in source.magic
    if _JSON_START.match(source.head):
        return source.explicit or any(map(names.is_compared, _KEY.findall(source.head[:10_000])))
    return has_results_header(source)


def sheets(source: Source, asked: Sequence[str] = ()) -> Iterator[Sheet]:
    """The tables of a file. Content decides over the extension. `asked` are the user's keys."""
    if kind := other_kind(source):
        raise source.error(f"this is {kind}", SAVE_AS_TABLE)
    if source.is_zip:
        from stemreview.readers.xlsx import xlsx_sheets

        return xlsx_sheets(source)
    if _JSON_START.match(source.head) or (source.suffix in _JSON and not _is_misnamed_csv(source)):
        return json_sheets(source)
    if source.suffix in _WORKBOOK and not _is_misnamed_csv(source):
        raise source.error("this is not an Excel workbook", "Open it and save it again as .xlsx or CSV.")
    return delimited_sheets(source, asked)


def _is_misnamed_csv(source: Source) -> bool:
    return not source.preview and "{" not in source.head[:200] and has_results_header(source)
