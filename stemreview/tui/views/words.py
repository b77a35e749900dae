"""How outcomes, labels and causes are worded and marked, the same in every view."""

from stemreview.data import Position
from stemreview.diff import fit, one_line, width
from stemreview.figures import counted
from stemreview.review import Confusion, Label, Mark, Results, caption
from stemreview.scorer import Pipeline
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
    if (mark := results.mark(at)) is Mark.STALE:
        return "↻ stale", "warn"
    if mark is Mark.CORRECTED:
        return "✎ corrected", "pass" if results.passes_corrected(at) else "warn"
    label = results.label(at)
    return None if label is Label.UNREVIEWED else labelled(label, short=True)


def verdict_hints(passed: bool) -> dict[str, str]:
    """A key stores the same verdict on every row. Only its caption follows the outcome."""
    return (
        {"m": "false pass", "a": "confirm pass"} if passed else {"m": "model error", "a": "algorithm error"}
    )


def key_tip(keys: str, before: str, subject: str = "", after: str = "") -> Line:
    """Keys and what they offer, with its subject in bold. A click presses the first key."""
    target = first.lower() if (first := keys.split()[0])[1:] else first
    pieces = (f" {keys} ", "key"), (before, "muted"), (subject, "bold"), (after, "muted")
    return [(text, f"{roles} @{target}") for text, roles in pieces]


def scorer_errors(counts: Confusion) -> Line:
    errors = (f"{counts.errors:,}", "bold algorithm @A" if counts.errors else "muted @A")
    judged = counted(counts.total, "judged row")
    return [("The scorer is wrong on ", "muted @A"), errors, (f" of {judged}", "muted @A")]


def switch(key: str, on: bool, will_be_on: bool) -> Line:
    sign = ("◐ ", "warn") if on != will_be_on else ("● ", "pass") if on else ("○ ", "faint")
    return [(f"{key} ", "key"), sign]


def rule_name(pipeline: Pipeline) -> str:
    name = f"match {one_line(pipeline.match)}"
    if pipeline.rule.judge and pipeline.tolerance is not None:
        return f"{name} ±{100 * pipeline.tolerance:g}%"
    return name


def toggle_effect(change: int, is_on: bool) -> Piece:
    """How the passes would change, such as `-2 if off`. A bare `-2` would read as the stage's cost."""
    return f"{change:+,} if {'off' if is_on else 'on'}", "pass" if change > 0 else "muted"
