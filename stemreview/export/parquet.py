"""The rows in Parquet, under the schema of the Arrow export."""

from typing import BinaryIO

from stemreview.export import arrow
from stemreview.export.job import Job


def write(job: Job, stream: BinaryIO) -> int:
    from pyarrow.parquet import ParquetWriter

    return arrow.write(job, stream, ParquetWriter)
