"""One JSON object a line, with every text exactly as it is."""

from collections.abc import Iterable
from typing import BinaryIO

from stemreview.data import compact_json
from stemreview.export.job import Job
from stemreview.export.rows import batches

# JSON allows these raw, but `str.splitlines` and some editors end a line at each.
_LINE_ENDS = {end.encode(): f"\\u{ord(end):04x}".encode() for end in "\x85\u2028\u2029"}


def write(job: Job, stream: BinaryIO) -> int:
    count = 0
    for rows in batches(job):
        stream.write(json_lines(rows) + b"\n")
        count += len(rows)
    return count


def json_lines(values: Iterable[object], separator: bytes = b"\n") -> bytes:
    text = separator.join(map(compact_json, values))
    for raw, escaped in _LINE_ENDS.items():
        text = text.replace(raw, escaped)
    return text
