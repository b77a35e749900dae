"""Reading result files as they are: `load` for results, and `read_table` for any other table."""

from stemreview.readers.loader import load, load_tables
from stemreview.readers.table import Table, read_table

__all__ = ["Table", "load", "load_tables", "read_table"]
