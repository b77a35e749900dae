"""The rows in Arrow's file format, under a schema that is the same whatever the rows hold."""

import io
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, get_args

from stemreview.data import compact_json
from stemreview.errors import StemreviewError
from stemreview.export.agreement import opinions_note
from stemreview.export.job import Job
from stemreview.export.rows import ExportedRow, batches
from stemreview.readers import INSTALL_PYARROW

try:
    import pyarrow as pa
except ImportError:
    raise StemreviewError(
        f"Parquet and Arrow are written by pyarrow, which is missing. {INSTALL_PYARROW}"
    ) from None

GROUP_BYTES = 16 * 2**20
"""Rows are gathered up to this size, since Parquet packs small row groups badly."""


def write(job: Job, stream: BinaryIO, new_writer: Callable[[Any, Any], Any] = pa.ipc.new_file) -> int:
    # pyarrow writes to a buffer, so that a cancelled export gets no footer and cannot pass for a whole one.
    schema, buffer, count = _schema(job), io.BytesIO(), 0
    with new_writer(buffer, schema) as writer:
        for group in _groups(job, schema):
            writer.write_table(group)
            count += len(group)
            stream.write(buffer.getvalue())
            buffer.seek(0)
            buffer.truncate()
    stream.write(buffer.getvalue())
    return count


def _schema(job: Job) -> Any:
    fields = {name: _type(hint) for name, hint in ExportedRow.__annotations__.items() if name != "extra"}
    if job.kept:
        fields["extra"] = pa.struct([(name, pa.string()) for name in _escaped(job.kept)])
    opinions = job.review.opinions
    return pa.schema(fields.items(), {"opinions": _escaped(opinions_note(opinions))} if opinions else None)


def _type(hint: object) -> Any:
    if list[str] in (hint, *get_args(hint)):
        return pa.list_(pa.string())
    return pa.bool_() if bool in (hint, *get_args(hint)) else pa.string()


def _groups(job: Job, schema: Any) -> Iterator[Any]:
    group, size = [], 0
    for batch in batches(job):
        # As JSON text: Parquet has no empty struct, and a map's Python values do not convert back to a table.
        rows = [{**row, "opinions": compact_json(row["opinions"])} for row in batch]
        try:
            group.append(pa.Table.from_pylist(rows, schema))
        except UnicodeEncodeError:
            group.append(pa.Table.from_pylist(_escaped(rows), schema))
        size += group[-1].nbytes
        if size >= GROUP_BYTES:
            yield pa.concat_tables(group).combine_chunks()
            group, size = [], 0
    if group:
        yield pa.concat_tables(group).combine_chunks()


def _escaped(value: Any) -> Any:
    """UTF-8 cannot hold a lone surrogate, so it is written as in CSV."""
    if isinstance(value, dict):
        return {_escaped(key): _escaped(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
