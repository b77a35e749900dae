"""The cause of a failure, and descriptions of it that are the same for every row that fails alike."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from stemreview.scorer.batch import Comparison
from stemreview.scorer.judgement import Cause
from stemreview.scorer.levenshtein import changed_runs, distance
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row

EXTRA_CAUSES = (Cause.EXTRA_AFTER, Cause.EXTRA_BEFORE, Cause.EXTRA_BOTH)
_FOLD = Pipeline(("nfkc", "lower"))
_NOT_WORD = re.compile(r"[\W_]+")
_WHITESPACE = re.compile(r"\s+")
_MOST_ALIGNED = 500
_MOST_LISTED = 6
_LONGEST_SPELLED = 3


def diagnose(reference: str, prediction: str) -> tuple[Cause, int]:
    """The cause of a failure and its number of edits, from the normalized texts."""
    if not prediction:
        return Cause.MISSING, len(reference)
    extra = len(prediction) - len(reference)
    # Every text holds an empty reference, which says nothing of how near it is.
    if extra > 0 and reference and reference in prediction:
        if prediction.startswith(reference):
            return Cause.EXTRA_AFTER, extra
        return Cause.EXTRA_BEFORE if prediction.endswith(reference) else Cause.EXTRA_BOTH, extra
    if extra < 0 and prediction in reference:
        return Cause.TRUNCATED, -extra
    edits = distance(reference, prediction)
    longer = len(prediction if extra > 0 else reference)
    return Cause.EDITED if 5 * edits <= 3 * longer else Cause.UNRELATED, edits


def cause_of(pipeline: Pipeline, row: Row, compared: Comparison) -> Cause:
    """The cause of a failing row."""
    is_equal = compared.normal_reference == compared.normal_prediction
    if pipeline.takes_recorded(row) and row.prediction and (is_equal or not row.references):
        return Cause.RECORDED
    if pipeline.finds_answers and not compared.normal_prediction and (row.prediction or "").strip():
        return Cause.NO_ANSWER
    return compared.judged_cause or diagnose(compared.normal_reference, compared.normal_prediction)[0]


@lru_cache(maxsize=64)
def letters_and_digits(text: str) -> str:
    """Letters and digits alone, by which a text is recognised whichever stages are on."""
    return _NOT_WORD.sub("", _FOLD.normalize(text, "reference"))


def edit_set(pipeline: Pipeline, row: Row, compared: Comparison | None = None) -> str:
    """The distinct edits between the normalized texts: `,→，` replaces, `+x` adds and `-x` leaves out.

    Rows that lack the same stage get the same text, so letter case, whitespace and longer runs are named
    rather than spelled out.
    """
    compared = compared or pipeline.compare(row)
    reference, prediction = compared.normal_reference, compared.normal_prediction
    if reference == prediction and row.prediction is not None:
        return "no edits"
    if not prediction:
        return "missing"
    # Whitespace and case stay out of the alignment, where they would pair off with the edits beside them.
    old, new = "".join(reference.split()), "".join(prediction.split())
    cased = distance(old.lower(), new.lower()) < distance(old, new)
    edits = _distinct_edits(old.lower(), new.lower()) if cased else _distinct_edits(old, new)
    if edits is None or len(edits) > _MOST_LISTED:
        return "many edits"
    spaced = old == new or _WHITESPACE.findall(reference) != _WHITESPACE.findall(prediction)
    return " ".join(sorted(edits) + ["case"] * cased + ["whitespace"] * spaced)


def _distinct_edits(reference: str, prediction: str) -> set[str] | None:
    """None where the texts are too far apart for their alignment to mean anything."""
    cause, count = diagnose(reference, prediction)
    if cause in EXTRA_CAUSES:
        before, _, after = prediction.partition(reference)
        return {*_spell("", before), *_spell("", after)}
    if count > _MOST_ALIGNED or (
        cause is Cause.UNRELATED and letters_and_digits(reference) != letters_and_digits(prediction)
    ):
        return None
    runs = changed_runs(Levenshtein.opcodes(reference, prediction, score_hint=count))
    return {edit for old, new in runs for edit in _spell(reference[old], prediction[new])}


def _spell(old: str, new: str) -> Iterator[str]:
    if len(old) == len(new):
        yield from map("{}→{}".format, old, new)
    elif old and new:
        yield f"{_short(old)}→{_short(new)}"
    else:
        sign, text = "+" if new else "-", old + new
        yield from [sign + _short(text)] if letters_and_digits(text) else (sign + mark for mark in text)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_SPELLED else "text"
