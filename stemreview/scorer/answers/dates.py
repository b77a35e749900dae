"""Matches a reference that is a date."""

import re
from collections.abc import Iterator

from stemreview.scorer.answers.date_forms import Date, read_dates
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.judgement import Cause, Judgement

_LONGEST_REFERENCE = 80
_AROUND_A_DATE = re.compile(
    r"\b(?:on|in|the|of|ad|ce|text|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|[\W_]|星期."
)


def recognise(reference: str) -> bool:
    """Whether the reference is one date and nothing else. A year alone is a number."""
    if len(reference) > _LONGEST_REFERENCE or not (date := next(read_dates(reference), None)):
        return False
    rest = f"{reference[: date.span.start]} {reference[date.span.stop :]}"
    return not _AROUND_A_DATE.sub("", rest.lower())


def find_all(text: str) -> Iterator[slice]:
    return (date.span for date in read_dates(text))


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    wanted = next(read_dates(reference))
    for given in read_dates(answer):
        if any(_covers(date, wanted.readings[0]) for date in given.readings):
            return Judgement(True, f"{shown(answer[given.span])} is {wanted.readings[0]}")
    return Judgement(False, f"{shown(answer)} is not {shown(reference)}", cause=Cause.UNRELATED)


def _covers(given: Date, wanted: Date) -> bool:
    return all(part in (None, other) for part, other in zip(wanted, given, strict=True))
