"""Aligning two texts, and showing any text safely."""

from stemreview.diff.align import LONG_TEXT
from stemreview.diff.display import (
    ELLIPSIS,
    NEWLINE_MARK,
    fit,
    one_line,
    split_graphemes,
    table_lines,
    visible,
    width,
    wrap,
)
from stemreview.diff.shorten import Shown, excerpt, fold
from stemreview.diff.spans import Diff, Span, Tone, diff_row, plain_diff
