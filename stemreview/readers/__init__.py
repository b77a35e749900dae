"""Reading files as they are: `load` and `load_tables` for results, and `read_table` for other tables."""

from stemreview.readers import names
from stemreview.readers.columns import find_object
from stemreview.readers.discovery import discover, is_folder
from stemreview.readers.loader import load, load_tables
from stemreview.readers.outcome_words import (
    FAIL_WORDS,
    PASS_WORDS,
    canonical_word,
    parse_outcome,
    parse_score,
)
from stemreview.readers.recorded_column import with_recorded_column
from stemreview.readers.syntax import INSTALL_PYARROW, TextFile
from stemreview.readers.text_table import Table, read_every_table, read_table
from stemreview.readers.tools.tuned import tuned_record
from stemreview.readers.values import as_prediction, as_text, list_in_text, lookup, parse_json
