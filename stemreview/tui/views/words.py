"""How outcomes, labels and causes are worded and marked, the same in every view."""

from stemreview.data import Position
from stemreview.diff import fit, one_line, width
from stemreview.review import Label, Mark, Results, caption
from stemreview.scorer import Cause, Pipeline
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
_CAUSES = {
    Cause.RECORDED: "as recorded",
    Cause.MISSING: "no output",
    Cause.NO_ANSWER: "no answer",
    Cause.EXTRA_AFTER: "extra text after",
    Cause.EXTRA_BEFORE: "extra text before",
    Cause.EXTRA_BOTH: "extra text on both sides",
    Cause.TRUNCATED: "cut short",
    Cause.EDITED: "edited",
    Cause.UNRELATED: "unrelated text",
}
_CAUSES_OF_ANSWERS = {**_CAUSES, Cause.UNRELATED: "another answer"}
_CAUSES_OF_VALUES = {
    **_CAUSES_OF_ANSWERS,
    Cause.EXTRA_AFTER: "says more",
    Cause.EXTRA_BEFORE: "says more before",
    Cause.EXTRA_BOTH: "says more around",
    Cause.TRUNCATED: "incomplete",
    Cause.EDITED: "near miss",
}


def cause_name(pipeline: Pipeline, cause: Cause) -> str:
    if pipeline.rule.judge:
        return _CAUSES_OF_VALUES[cause]
    return (_CAUSES_OF_ANSWERS if pipeline.compares_answers else _CAUSES)[cause]


def group_name(pipeline: Pipeline, group: str) -> str:
    """A group of texts goes by its cause's own name, which would mislead about a group of answers."""
    is_renamed = pipeline.compares_answers and isinstance(group, Cause)
    return cause_name(pipeline, Cause(group)) if is_renamed else one_line(group)


def judge_name(name: str, room: int) -> str:
    """A long name loses its middle, since its end tells sizes and prompts apart."""
    name = one_line(name)
    if width(name) <= room:
        return name
    end = name[-max(1, room // 3) :]
    return fit(name, room - width(end)).rstrip() + end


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


def switch(key: str, on: bool, will_be_on: bool) -> Line:
    sign = ("◐ ", "warn") if on != will_be_on else ("● ", "pass") if on else ("○ ", "faint")
    return [(f"{key} ", "key"), sign]


def rule_name(pipeline: Pipeline) -> str:
    has_tolerance = pipeline.rule.judge and pipeline.tolerance is not None
    return f"match {one_line(pipeline.match)}" + (
        f" ±{100 * (pipeline.tolerance or 0):g}%" if has_tolerance else ""
    )


def score_change(change: int) -> Piece:
    return f"{change:+,}", "pass" if change > 0 else "muted"


def toggle_effect(change: int, is_on: bool) -> Piece:
    """How the passes would change, such as `-2 if off`. A bare `-2` would read as the stage's cost."""
    return f"{change:+,} if {'off' if is_on else 'on'}", "pass" if change > 0 else "muted"
