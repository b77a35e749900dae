"""Matches a reference that is JSON, or a Python-style literal, as data."""

from decimal import Decimal

from stemreview.scorer.answers.literals import Data, read_literals
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.judgement import Cause, Judgement


def recognise(reference: str) -> bool:
    """Whether the reference is one object or array. A pair of numbers may be an interval, so it is maths."""
    found = next(read_literals(reference), None)
    if not found:
        return False
    span, data = found
    fence = reference[: span.start].strip().lower()
    if fence not in ("", "```", "```json", "```python") or reference[span.stop :].strip(" \t\r\n`."):
        return False
    return bool(fence) or not _is_pair_of_numbers(data)


def find(text: str) -> slice | None:
    """The object or array that a response gives: the last in a code fence, or else the longest."""
    fenced = longest = None
    for span, _ in read_literals(text):
        if text[span.stop : span.stop + 20].lstrip().startswith("```"):
            fenced = span
        if longest is None or span.stop - span.start >= longest.stop - longest.start:
            longest = span
    return fenced or longest


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    _, wanted = next(read_literals(reference))
    if (span := find(answer)) and next(read_literals(answer[span]))[1] == wanted:
        return Judgement(True, "The answer holds the same data")
    return Judgement(False, f"{shown(answer)} is not {shown(reference)}", cause=Cause.UNRELATED)


def _is_pair_of_numbers(data: Data) -> bool:
    return isinstance(data, list) and len(data) == 2 and all(isinstance(item, Decimal) for item in data)
