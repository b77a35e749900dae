"""What an outcome and a verdict mean together."""

from enum import IntEnum, StrEnum

from stemreview.store import Verdict


class Label(StrEnum):
    UNREVIEWED = "unreviewed"
    MODEL_ERROR = "model_error"
    ALGORITHM_ERROR = "algorithm_error"
    CONFIRMED_PASS = "confirmed_pass"
    FALSE_PASS = "false_pass"
    UNSURE = "unsure"
    BAD_REFERENCE = "bad_reference"
    CONFLICT = "conflict"


class Mark(IntEnum):
    """What the verdicts say about a row, as a byte. A stale verdict is shown but never counts.

    CORRECTED is a row whose references are corrected, and that has no verdict on its output.
    """

    NONE = 0
    ACCEPTABLE = 1
    UNACCEPTABLE = 2
    UNSURE = 3
    BAD_REFERENCE = 4
    CONFLICT = 5
    STALE = 6
    CORRECTED = 7


MARKS = {
    None: Mark.NONE,
    Verdict.ACCEPTABLE: Mark.ACCEPTABLE,
    Verdict.UNACCEPTABLE: Mark.UNACCEPTABLE,
    Verdict.UNSURE: Mark.UNSURE,
    Verdict.BAD_REFERENCE: Mark.BAD_REFERENCE,
}
DECIDING = frozenset({Mark.ACCEPTABLE, Mark.UNACCEPTABLE, Mark.BAD_REFERENCE})

_LABELS_IF_FAILING_AND_PASSING = {
    Mark.NONE: (Label.UNREVIEWED, Label.UNREVIEWED),
    Mark.ACCEPTABLE: (Label.ALGORITHM_ERROR, Label.CONFIRMED_PASS),
    Mark.UNACCEPTABLE: (Label.MODEL_ERROR, Label.FALSE_PASS),
    Mark.UNSURE: (Label.UNSURE, Label.UNSURE),
    Mark.BAD_REFERENCE: (Label.BAD_REFERENCE, Label.BAD_REFERENCE),
    Mark.CONFLICT: (Label.CONFLICT, Label.CONFLICT),
    Mark.STALE: (Label.UNREVIEWED, Label.UNREVIEWED),
    Mark.CORRECTED: (Label.BAD_REFERENCE, Label.BAD_REFERENCE),
}


def label_of(passed: bool, mark: Mark) -> Label:
    return _LABELS_IF_FAILING_AND_PASSING[mark][passed]


def caption(label: Label) -> str:
    """A label in words, for a screen or a page."""
    return "algorithm error: false pass" if label is Label.FALSE_PASS else label.replace("_", " ")


def is_correct(passed: bool, mark: Mark) -> bool | None:
    """Whether the row counts as right after review. None, for a bad reference, leaves the denominator."""
    if mark is Mark.BAD_REFERENCE:
        return None
    return mark is Mark.ACCEPTABLE if mark in DECIDING else passed


def is_open(passed: bool, mark: Mark) -> bool:
    return not passed and mark not in DECIDING


def is_decided(passed: bool, passes_corrected: bool, mark: Mark) -> bool:
    """A correction that turns a fail into a pass decides the row, as a verdict does."""
    return mark in DECIDING or (passes_corrected and not passed)
