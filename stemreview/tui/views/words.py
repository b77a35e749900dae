"""How outcomes, labels and causes are worded and marked, the same in every view."""

from stemreview.data import Position
from stemreview.review import Label, Mark, Results, caption
from stemreview.scorer import Cause
from stemreview.tui.lines import Line, Piece

_LABELS = {
    Label.MODEL_ERROR: ("✗", "fail"),
    Label.ALGORITHM_ERROR: ("✓", "algorithm"),
    Label.CONFIRMED_PASS: ("✓", "pass"),
    Label.FALSE_PASS: ("✗", "algorithm"),
    Label.UNSURE: ("?", "warn"),
    Label.BAD_REFERENCE: ("∅", "warn"),
    Label.CONFLICT: ("≠", "warn"),
}
CAUSES = {
    Cause.MISSING: "no output",
    Cause.NO_ANSWER: "no answer",
    Cause.EXTRA_AFTER: "extra text after",
    Cause.EXTRA_BEFORE: "extra text before",
    Cause.EXTRA_BOTH: "extra text on both sides",
    Cause.TRUNCATED: "cut short",
    Cause.EDITED: "edited",
    Cause.UNRELATED: "unrelated text",
}


def outcome(passed: bool) -> Piece:
    return ("PASS", "bold pass") if passed else ("FAIL", "bold fail")


def outcome_sign(passed: bool) -> Piece:
    return ("✓", "pass") if passed else ("✗", "fail")


def labelled(label: Label, *, short: bool = False) -> Piece:
    sign, role = _LABELS[label]
    return f"{sign} {label.replace('_', ' ') if short else caption(label)}", role


def state(results: Results, at: Position) -> Piece | None:
    """A row's label in short, or None if it is unreviewed."""
    if results.marks.mark(at) is Mark.STALE:
        return "↻ stale", "warn"
    label = results.label(at)
    return None if label is Label.UNREVIEWED else labelled(label, short=True)


def verdict_hints(passed: bool) -> dict[str, str]:
    """A key stores the same verdict on every row. Only its caption follows the outcome."""
    return (
        {"m": "false pass", "a": "confirm pass"} if passed else {"m": "model error", "a": "algorithm error"}
    )


def switch(key: str, on: bool) -> Line:
    return [(f"{key} ", "key"), ("● ", "pass") if on else ("○ ", "faint")]


def score_change(change: int) -> Piece:
    return f"{change:+,}", "pass" if change > 0 else "muted"
