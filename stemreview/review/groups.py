"""Rows that one verdict may suit: those with the same cause, or with the same edits."""

from collections import Counter
from enum import StrEnum

from stemreview.data import Position
from stemreview.review.results import Results
from stemreview.scorer import Cause, edit_set

RISKY_PASSES = "risky passes"
PASSES = "passes"

GROUP_ORDER = (
    *(Cause.RECORDED, Cause.EXTRA_BEFORE, Cause.EXTRA_AFTER, Cause.EXTRA_BOTH, Cause.TRUNCATED, Cause.EDITED),
    *(Cause.UNRELATED, Cause.NO_ANSWER, Cause.MISSING, RISKY_PASSES, PASSES),
)
"""The near misses come first, since the scorer's errors are among them."""


class Grouping(StrEnum):
    CAUSE = "cause"
    EDITS = "edits"
    NONE = "none"


def group_of(results: Results, grouping: Grouping, at: Position) -> str:
    if grouping is Grouping.NONE:
        return "in file order"
    cause = results.cause(at)
    if cause is None:
        return RISKY_PASSES if results.is_risky(at) else PASSES
    if grouping is Grouping.EDITS and cause not in (Cause.MISSING, Cause.NO_ANSWER):
        compared = results.comparison(at)
        # The edits that turn one value into another say nothing about why they differ.
        if not compared.judged_cause:
            return edit_set(results.pipeline, results.dataset.row(at), compared) or cause
    return cause


def extra_text_counts(results: Results, contestant: int) -> dict[Cause, Counter[str]]:
    """For each cause, how often its extra text is something that the item has a name for."""
    found: dict[Cause, Counter[str]] = {}
    for at in results.positions(contestant):
        if (cause := results.cause(at)) and (name := results.extra_text(at)):
            found.setdefault(cause, Counter())[name] += 1
    return found


def edit_counts(results: Results, contestant: int) -> Counter[str]:
    failing = (at for at in results.positions(contestant) if not results.passes(at))
    return Counter(group_of(results, Grouping.EDITS, at) for at in failing)
