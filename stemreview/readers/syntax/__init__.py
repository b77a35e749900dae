"""From bytes to tables: files and encodings, JSON, delimited text, workbooks, Arrow and data in memory."""

from stemreview.readers.syntax.compression import Member, zip_members
from stemreview.readers.syntax.header import count_usual_names
from stemreview.readers.syntax.kinds import (
    SAVE_AS_TABLE,
    TABLE_SUFFIXES,
    is_table,
    refuse_other_kinds,
    tables_in,
)
from stemreview.readers.syntax.memory import MemorySource
from stemreview.readers.syntax.raw_table import (
    KEY_COLUMN,
    SAMPLE_ROWS,
    VALUE_COLUMN,
    Batch,
    RawTable,
    in_batches,
)
from stemreview.readers.syntax.shards import is_bookkeeping, shards_of
from stemreview.readers.syntax.source import INSTALL_PYARROW, Source
from stemreview.readers.syntax.text_file import TUNE_WRITER, TextFile, check_encoding
