"""The score at which another scorer's opinion counts as a pass."""

from collections.abc import Collection

_USUAL_THRESHOLDS = ((1.001, 0.5), (5, 4.0), (10, 7.0), (100, 50.0))
"""The top of each usual scale, and its threshold. Rounding can take a cosine a little past 1."""

_ADVICE = "Choose with --opinion-threshold; `stemreview agreement` shows what agrees best."


def guess_threshold(name: str, scores: Collection[float]) -> tuple[float, str]:
    """A threshold that at least one of the scores reaches, and a note that tells the user of it."""
    low, high = min(scores), max(scores)
    usual = next((threshold for top, threshold in _USUAL_THRESHOLDS if high <= top), None)
    if usual is not None and low >= -1 and high >= usual:
        threshold, reason = usual, ""
    else:
        threshold, reason = _upper_half(scores), " (the upper half of that range, as no usual threshold fits)"
    note = f"{name} has scores from {low:g} to {high:g}, and {threshold:g} or more passes{reason}. {_ADVICE}"
    return threshold, note


def _upper_half(scores: Collection[float]) -> float:
    """The middle of the range. A score right at the middle, like 1 of 0 to 2, is partial credit and fails."""
    low, high = min(scores), max(scores)
    # Rounding removes floating-point error, so that the middle of 0.2 and 0.4 equals a score of 0.3.
    middle = float(f"{low / 2 + high / 2:.12g}")
    if low < middle < high and middle not in scores:
        return middle
    return min((score for score in scores if score > middle), default=high)


def threshold_warning(name: str, scores: Collection[float], threshold: float) -> str | None:
    """A warning if the threshold gives every row the same outcome, which makes agreement meaningless."""
    low, high = min(scores), max(scores)
    if low < threshold <= high:
        return None
    effect = f"{name} {'passes' if low >= threshold else 'fails'} every row at the threshold {threshold:g}"
    if low == high:
        return f"{effect}, because all its scores are {low:g}. Check that this is the right column."
    return f"{effect}, because its scores run from {low:g} to {high:g}. {_ADVICE}"
