"""Matches a reference that is JSON, or a Python-style literal, as data."""

import math
from decimal import Decimal

from stemreview.scorer.answers.matching import Matching, doubted, shown
from stemreview.scorer.answers.maths import formulas
from stemreview.scorer.answers.text.literals import Data, read_literals
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_FENCES = ("```", "```json", "```python")
_LONGEST_PATH = 40
_LEAD_IN = pattern(r"^[^,]{0,200}(?::| is| are)\s")
_SEPARATOR = pattern(r",? and |[,;、\n]")


def recognise(reference: str) -> bool:
    """Whether the reference is one object or array. A pair of numbers may be an interval, so it is maths."""
    found = reference.lstrip().startswith(("[", "{", "(", "```")) and next(read_literals(reference), None)
    if not found:
        return False
    span, data = found
    fence = reference[: span.start].strip().lower()
    if fence not in ("", *_FENCES) or reference[span.stop :].strip(" \t\r\n`."):
        return False
    is_pair = isinstance(data, list) and len(data) == 2 and all(isinstance(item, Decimal) for item in data)
    return bool(fence) or not is_pair


def find(response: str) -> slice | None:
    """The object or array that a response gives: the last in a code fence, or else the last of all.

    Beside the longest, one of under half its length is taken for a fragment or a footnote mark.
    """
    spans = [span for span, _ in read_literals(response)]
    fenced = [span for span in spans if response[span.stop : span.stop + 20].lstrip().startswith("```")]
    longest = max((span.stop - span.start for span in spans), default=0)
    candidates = fenced or [span for span in spans if 2 * (span.stop - span.start) >= longest]
    return candidates[-1] if candidates else None


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    literal, wanted = next(read_literals(reference))
    span = find(answer)
    if span is None:
        return _judge_other_notation(reference[literal], wanted, answer, matching)
    _, given = next(read_literals(answer[span]))
    return _difference(wanted, given, "", matching.tolerance or 0) or Judgement(True, "The data are equal")


def _judge_other_notation(reference: str, wanted: Data, answer: str, matching: Matching) -> Judgement:
    """An array of numbers may be answered by a vector or a matrix, and one of texts by a plain list."""
    if isinstance(wanted, list) and _is_numeric(wanted):
        return formulas.judge(reference, answer, matching)
    if isinstance(wanted, list) and all(isinstance(item, str) for item in wanted):
        items = [item.strip(" .\"'") for item in _SEPARATOR.split(_LEAD_IN.sub("", answer))]
        doubt = doubted("the answer is no JSON array", reference, answer)
        return _difference(wanted, list(items), "", 0) or Judgement(True, "The items are equal", doubt)
    return Judgement(False, "The answer has no complete JSON object or array", cause=Cause.NO_ANSWER)


def _is_numeric(data: Data) -> bool:
    return all(map(_is_numeric, data)) if isinstance(data, list) else isinstance(data, Decimal)


def _difference(wanted: Data, given: Data, path: str, tolerance: float) -> Judgement | None:
    """The first difference, with its place as a path such as `guests[0].name`."""
    if isinstance(wanted, dict) and isinstance(given, dict):
        parts = {f"{path}.{key}": (wanted[key], given[key]) for key in wanted if key in given}
        missing = [f"{path}.{key}" for key in wanted if key not in given]
        surplus = [f"{path}.{key}" for key in given if key not in wanted]
    elif isinstance(wanted, list) and isinstance(given, list):
        parts = {f"{path}[{at}]": pair for at, pair in enumerate(zip(wanted, given, strict=False))}
        missing, surplus = ([f"{path}[{len(parts)}]"] * (len(side) > len(parts)) for side in (wanted, given))
    elif _is_same_value(wanted, given, tolerance):
        return None
    else:
        place = f"The value at {_shown_path(path)}" if path else "The answer"
        reason = f"{place} is {_described(given)}, not {_described(wanted)}"
        return Judgement(False, reason, cause=Cause.EDITED if path else Cause.UNRELATED)
    for place, (one, other) in parts.items():
        if difference := _difference(one, other, place[-_LONGEST_PATH:], tolerance):
            return difference
    if missing:
        return Judgement(False, f"The answer lacks {_shown_path(missing[0])}", cause=Cause.TRUNCATED)
    if surplus:
        return Judgement(False, f"The answer also has {_shown_path(surplus[0])}", cause=Cause.EXTRA_AFTER)
    return None


def _is_same_value(wanted: Data, given: Data, tolerance: float) -> bool:
    if tolerance and isinstance(wanted, Decimal) and isinstance(given, Decimal):
        return wanted == given or (
            math.isfinite(wanted) and abs(float(given) - float(wanted)) <= tolerance * abs(float(wanted))
        )
    # Python takes True for 1.
    return type(wanted) is type(given) and wanted == given


def _shown_path(path: str) -> str:
    return shown(path.removeprefix("."))


def _described(data: Data) -> str:
    if isinstance(data, dict | list):
        return "an object" if isinstance(data, dict) else "an array"
    if isinstance(data, str):
        return f'"{shown(data)}"'
    return "null" if data is None else shown(str(data).lower())
