"""The scorer's outcomes joined with the verdicts: labels, tallies, filters and the queue."""

from stemreview.review.choose import CLEAR, chosen_rows
from stemreview.review.filters import FILTERS, filter_name
from stemreview.review.flips import count_flips
from stemreview.review.forecast import Forecast, describe_shifts
from stemreview.review.groups import (
    PASSES,
    RISKY_PASSES,
    Grouping,
    cause_counts,
    edit_counts,
    extra_text_counts,
    group_of,
)
from stemreview.review.history import about_what, entries, what_was_said
from stemreview.review.labels import DECIDING, MARKS, Label, Mark, caption, correct, label
from stemreview.review.marks import MARK_OF_BYTE, Standing
from stemreview.review.masks import indexes, mask
from stemreview.review.opinion import Opinion, Remark
from stemreview.review.order import sample_order
from stemreview.review.outcomes import ABSENT, FAIL, PASS, Scorer
from stemreview.review.recorded import RecordedScore
from stemreview.review.results import Results
from stemreview.review.review import Review, Ruling
from stemreview.review.tally import Confusion, Tally
from stemreview.review.worklist import SAMPLE, Heading, Worklist

__all__ = [
    "ABSENT",
    "CLEAR",
    "DECIDING",
    "FAIL",
    "FILTERS",
    "MARKS",
    "MARK_OF_BYTE",
    "PASS",
    "PASSES",
    "RISKY_PASSES",
    "SAMPLE",
    "Confusion",
    "Forecast",
    "Grouping",
    "Heading",
    "Label",
    "Mark",
    "Opinion",
    "RecordedScore",
    "Remark",
    "Results",
    "Review",
    "Ruling",
    "Scorer",
    "Standing",
    "Tally",
    "Worklist",
    "about_what",
    "caption",
    "cause_counts",
    "chosen_rows",
    "correct",
    "count_flips",
    "describe_shifts",
    "edit_counts",
    "entries",
    "extra_text_counts",
    "filter_name",
    "group_of",
    "indexes",
    "label",
    "mask",
    "sample_order",
    "what_was_said",
]
