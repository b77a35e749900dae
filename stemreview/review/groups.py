"""Rows that one verdict may suit: those with the same cause, or with the same edits."""

from collections import Counter
from enum import StrEnum

from stemreview.data import Position
from stemreview.review.confusions import CONFUSION_KINDS, CommonConfusions, confusions_of
from stemreview.review.results import Results
from stemreview.scorer import Cause, edit_set

RISKY_PASSES = "risky passes"
PASSES = "passes"

GROUP_ORDER = (
    *CONFUSION_KINDS,
    *(Cause.RECORDED, Cause.EXTRA_BEFORE, Cause.EXTRA_AFTER, Cause.EXTRA_BOTH, Cause.TRUNCATED, Cause.EDITED),
    *(Cause.UNRELATED, Cause.NO_ANSWER, Cause.MISSING, RISKY_PASSES, PASSES),
)
"""The near misses come first, since the scorer's errors are among them."""


class Grouping(StrEnum):
    CAUSE = "cause"
    EDITS = "edits"
    NONE = "none"


def group_of(
    results: Results, grouping: Grouping, at: Position, common: CommonConfusions | None = None
) -> str:
    """With `common`, the edits of a sentence are its word confusions."""
    if grouping is Grouping.NONE:
        return "in file order"
    cause = results.cause(at)
    if cause is None:
        return RISKY_PASSES if results.is_risky(at) else PASSES
    if grouping is Grouping.EDITS and cause not in (Cause.MISSING, Cause.NO_ANSWER):
        if common and (confusions := confusions_of(results, at)):
            return common.group_of(confusions)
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
    """Each word confusion as often as it occurs, in passes too as for the WER. Other fails count once."""
    counts: Counter[str] = Counter()
    has_words = results.has_sentences(contestant)
    words = results.item_word_edits(contestant, adjudicated=False) if has_words else []
    for at in results.positions(contestant):
        edits = words[at.item] if has_words else None
        if edits and edits.errors and (confusions := confusions_of(results, at)):
            counts.update(map(str, confusions))
        elif not results.passes(at):
            counts[group_of(results, Grouping.EDITS, at)] += 1
    return counts
