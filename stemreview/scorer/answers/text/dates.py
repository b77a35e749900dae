"""Matches a reference that is a date."""

import re
from collections.abc import Iterator

from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text.date_forms import Date, WrittenDate, read_dates
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.judgement import Cause, Judgement

_LONGEST_REFERENCE = 80
_AROUND_A_DATE = pattern(
    r"\b(?:on|in|the|of|ad|ce|text|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|t?00:00:00z?|[\W_]|(?:星期|周)."
)
_DRESS = pattern(r"\\text\w*|\\[ ,;]|\^|[{}*$]")
_ASKS_FOR_YEAR = pattern(r"\b(?:what|which) year\b|哪一?年(?!.?[月几])", re.IGNORECASE)
_YEAR = pattern(r"(?:[Ii]n )?(?:1\d|20)\d\d ?年?")
_CLOCK_TIME = pattern(r"(?:at )?\d\d?(?::\d\d)? ?(?:[ap]\.m\.?|[AP]\.?M\.?|am)|\d\d?:\d\d ?pm")
_BOUND = pattern(r"\b(?:before|after) (?:the )?\Z", re.IGNORECASE)
_DAY_FIRST = pattern(r"\bdd?[-/.]mm?[-/.]yy", re.IGNORECASE)
_MONTH_FIRST = pattern(r"\bmm?[-/.]dd?[-/.]yy", re.IGNORECASE)


def recognise(reference: str) -> bool:
    """Whether the reference is one date and nothing else. A year alone is a number."""
    if len(reference) > _LONGEST_REFERENCE:
        return False
    reference = _undressed(reference)
    if not (date := next(read_dates(reference), None)):
        return False
    rest = f"{reference[: date.span.start]} {reference[date.span.stop :]}"
    return not _AROUND_A_DATE.sub("", rest.lower())


def is_year(reference: str) -> bool:
    """Whether a number could be a year, so that a date in that year answers for it."""
    return _YEAR.fullmatch(reference) is not None


def is_clock_time(reference: str) -> bool:
    """A time such as "7 a.m." is matched as text. "7 pm" may be a length in picometres."""
    return _CLOCK_TIME.fullmatch(reference) is not None


def as_year(answer: str) -> str:
    """The year of an answer that is one date. Any other answer stays as it is."""
    year = next(read_dates(_undressed(answer))).readings[0].year if recognise(answer) else None
    return str(year) if year else answer


def find_all(text: str) -> Iterator[slice]:
    return (date.span for date in read_dates(text))


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    """An answer may be more precise than the reference, and other dates may stand beside it."""
    question, answer = matching.question.text, _undressed(answer)
    wanted = _as_asked(next(read_dates(_undressed(reference))), question)
    given = [_as_asked(date, question) for date in read_dates(answer)]
    agreeing = [date for date in given if _agrees(date, wanted)]
    if not agreeing:
        return _judge_other(wanted.readings[0], given, answer, question)
    if denial := objection(answer, (date.span for date in agreeing)):
        return denial
    exact = (
        date for date in agreeing if not _BOUND.search(answer, max(0, date.span.start - 12), date.span.start)
    )
    if not (first := next(exact, None)):
        return Judgement(False, f"The answer gives {shown(reference)} only as a limit", cause=Cause.EDITED)
    doubt = None
    if (len(first.readings) > 1) != (len(wanted.readings) > 1):
        doubt = "The digits do not show whether the day or the month comes first"
    elif len(agreeing) < len(given):
        doubt = "The answer gives another date too"
    is_finer = first.readings[0].day is not None and wanted.readings[0].day is None
    return Judgement(True, f"{shown(answer[first.span])} is {'in ' * is_finer}{shown(reference)}", doubt)


def _undressed(text: str) -> str:
    return _DRESS.sub(lambda found: " " if found[0] in (r"\ ", r"\,", r"\;") else "", text)


def _as_asked(date: WrittenDate, question: str) -> WrittenDate:
    """A question that names a format, such as DD/MM/YYYY, settles how 03/04/2021 is read."""
    if len(date.readings) > 1 and (_DAY_FIRST.search(question) or _MONTH_FIRST.search(question)):
        is_day_first = bool(_DAY_FIRST.search(question))
        return date._replace(readings=(date.readings[1 if is_day_first else 0],))
    return date


def _agrees(given: WrittenDate, wanted: WrittenDate) -> bool:
    if len(given.readings) > 1 and len(wanted.readings) > 1:
        # Both sides are taken to follow one convention, so 03/04/2021 is not 04/03/2021.
        return given.readings == wanted.readings
    return any(_is_within(one, other) for one in given.readings for other in wanted.readings)


def _is_within(date: Date, period: Date) -> bool:
    return all(part in (None, other) for part, other in zip(period, date, strict=True))


def _judge_other(wanted: Date, given: list[WrittenDate], answer: str, question: str) -> Judgement:
    year = wanted.year and re.search(rf"(?<![\d.]){abs(wanted.year)}(?!\d)", answer)
    if year and _ASKS_FOR_YEAR.search(question):
        reason = f"The question asks for the year, which is {year[0]}"
        return objection(answer, [slice(*year.span())]) or Judgement(True, reason, "Only the year agrees")
    for date in given:
        if _is_within(wanted, date.readings[0]):
            return Judgement(
                False, f"{date.readings[0]} is less precise than {wanted}", cause=Cause.TRUNCATED
            )
    if given:
        other = given[0].readings[0]
        is_near = sum(one != two for one, two in zip(other, wanted, strict=True)) == 1
        return Judgement(
            False, f"{other} is not {wanted}", cause=Cause.EDITED if is_near else Cause.UNRELATED
        )
    if year:
        return Judgement(False, f"{year[0]} is less precise than {wanted}", cause=Cause.TRUNCATED)
    return Judgement(False, f"{shown(answer)} has no date to compare with {wanted}", cause=Cause.UNRELATED)
