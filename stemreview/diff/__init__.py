"""Aligning two texts, and showing any text safely."""

from stemreview.diff.align import LONG_TEXT
from stemreview.diff.characters import diff_row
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
from stemreview.diff.spans import Diff, Span, Tone, plain_diff
from stemreview.diff.words import diff_words, is_by_word, word_errors
