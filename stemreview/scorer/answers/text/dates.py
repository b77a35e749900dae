"""Matches a reference that is a date."""

import operator
import re
from collections.abc import Iterator

from stemreview.scorer.answers.matching import Matching, compared, doubted, shown
from stemreview.scorer.answers.text.date_forms import Date, WrittenDate, read_dates
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

BEFORE_ERA = pattern(r" ?\bB\.? ?C(?:\.?E)?\b")
_LONGEST_REFERENCE = 80
_AROUND_A_DATE = pattern(
    r"\b(?:on|in|the|of|ad|ce|text|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|t?00:00:00z?|[\W_]|(?:星期|周)."
)
_MARKUP = pattern(r"\\text\w*|\\[ ,;]|\^|[{}*$]")
_ASKS_FOR_YEAR = pattern(r"\b(?:what|which) year\b|哪一?年(?!.?[月几])", re.IGNORECASE)
_YEAR = pattern(r"(?:[Ii]n )?(?:1\d|20)\d\d ?年?")
_BOUND = pattern(r"\b(?:before|after) (?:the )?\Z", re.IGNORECASE)
_FORMAT = pattern(r"\b(?:(?P<day_first>dd?[-/.]mm?)|mm?[-/.]dd?)[-/.]yy", re.IGNORECASE)


def recognise(reference: str) -> bool:
    """Whether the reference is one date and nothing else. A year alone is a number."""
    if len(reference) > _LONGEST_REFERENCE:
        return False
    reference = _without_markup(reference)
    if not (date := next(read_dates(reference), None)):
        return False
    rest = f"{reference[: date.span.start]} {reference[date.span.stop :]}"
    return not _AROUND_A_DATE.sub("", rest.lower())


def is_year(reference: str) -> bool:
    """Whether a number could be a year, so that a date in that year answers for it."""
    return _YEAR.fullmatch(reference) is not None


def is_in_other_era(answer: str, question: str) -> bool:
    """A bare year is of the common era, unless the question speaks of the one before."""
    return bool(BEFORE_ERA.search(answer)) and not BEFORE_ERA.search(question)


def as_year(answer: str) -> str:
    """The year of an answer that is one date. Any other answer stays as it is."""
    year = next(read_dates(_without_markup(answer))).readings[0].year if recognise(answer) else None
    return str(year) if year else answer


def find_all(text: str) -> Iterator[slice]:
    return (date.span for date in read_dates(text))


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    """An answer may be more precise than the reference, and other dates may stand beside it."""
    question, answer = matching.question.text, _without_markup(answer)
    wanted = _as_asked(next(read_dates(_without_markup(reference))), question)
    given = [_as_asked(date, question) for date in read_dates(answer)]
    agreeing = [date for date in given if _agrees(date, wanted)]
    if not agreeing:
        return _judge_other(wanted.readings[0], given, answer, question)
    if denial := objection(answer, (date.span for date in agreeing), question):
        return denial
    first, doubt = agreeing[0], None
    if _BOUND.search(answer[: first.span.start]):
        return Judgement(False, f"The answer gives {shown(reference)} only as a limit", cause=Cause.EDITED)
    if len(first.readings) != len(wanted.readings):
        doubt = doubted("the day or the month may come first", reference, answer[first.span])
    elif len(agreeing) < len(given):
        doubt = doubted("the answer gives another date too", reference, answer)
    verb = "is in" if first.readings[0].day and not wanted.readings[0].day else "is"
    return Judgement(True, compared(answer[first.span], verb, reference), doubt)


def _without_markup(text: str) -> str:
    return _MARKUP.sub(lambda found: " " if found[0] in (r"\ ", r"\,", r"\;") else "", text)


def _as_asked(date: WrittenDate, question: str) -> WrittenDate:
    """A question that names a format, such as DD/MM/YYYY, settles how 03/04/2021 is read."""
    if len(date.readings) > 1 and (asked := _FORMAT.search(question)):
        return date._replace(readings=(date.readings[1 if asked["day_first"] else 0],))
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
        passed = Judgement(True, reason, doubted("only the year agrees", str(wanted), answer))
        return objection(answer, [slice(*year.span())], question) or passed
    other = given[0].readings[0] if given else None
    if _is_within(wanted, other) if other else year:
        return Judgement(
            False, f"{other or wanted.year} is less precise than {wanted}", cause=Cause.TRUNCATED
        )
    is_near = other and sum(map(operator.ne, other, wanted)) == 1
    cause = Cause.EDITED if is_near else Cause.UNRELATED
    return Judgement(False, f"{other or shown(answer)} is not {wanted}", cause=cause)
