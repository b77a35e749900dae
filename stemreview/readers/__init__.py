"""Reading files as they are: `load` and `load_tables` for results, and `read_table` for other tables."""

from stemreview.readers import names
from stemreview.readers.columns import find_object
from stemreview.readers.discovery import discover
from stemreview.readers.loader import load, load_tables
from stemreview.readers.text_table import Table, read_table
from stemreview.readers.values import as_prediction, as_text, list_in_text, lookup, parse_json
