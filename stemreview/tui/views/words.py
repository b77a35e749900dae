"""How outcomes, labels and causes are worded and marked, the same in every view."""

from stemreview.data import Position
from stemreview.review import Label, Mark, Results, caption
from stemreview.scorer import Cause
from stemreview.tui.lines import Piece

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
    Cause.EXTRA_AFTER: "extra text after",
    Cause.EXTRA_BEFORE: "extra text before",
    Cause.EXTRA_BOTH: "extra text on both sides",
    Cause.TRUNCATED: "cut short",
    Cause.EDITED: "edited",
    Cause.UNRELATED: "unrelated text",
}


def outcome(passed: bool) -> Piece:
    return ("PASS", "bold pass") if passed else ("FAIL", "bold fail")


def tick(passed: bool) -> Piece:
    return ("✓", "pass") if passed else ("✗", "fail")


def labelled(shown: Label, *, short: bool = False) -> Piece:
    sign, role = _LABELS[shown]
    return f"{sign} {shown.replace('_', ' ') if short else caption(shown)}", role


def state(results: Results, at: Position) -> Piece | None:
    """What review has made of a row, in two words, or None if nothing yet."""
    if results.marks.mark(at) is Mark.STALE:
        return "↻ stale", "warn"
    shown = results.label(at)
    return None if shown is Label.UNREVIEWED else labelled(shown, short=True)


def verdict_hints(passed: bool) -> list[tuple[str, str]]:
    """A key stores the same fact on every row. Only its caption follows the outcome."""
    if passed:
        return [("m", "false pass"), ("a", "confirm pass")]
    return [("m", "model error"), ("a", "algorithm error")]
