"""Where a sentence mentions a number or a date."""

from collections.abc import Iterator

from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.prose import MATHS
from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.maths import numbers
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text import dates

_TERM = (
    r"(?:\d+(?:[.,]\d+)*|\\(?!approx|q?quad|text|mathrm)[A-Za-z]+|sqrt|pi\b|(?<![A-Za-z'])[a-z](?![A-Za-z'])"
    r"|[π√∞(){}^_²³°%]|!(?=[^\s*]| =))++"
)
_OPERATOR = (
    r"(?: ?(?:[-−+×÷/·^]|\*(?!\*)|\\(?:times|cdot|div|pm|[bp]?mod)\b) ?-?| (?:x|mod) (?=\d)"
    r"| (?=\\[a-z]|[π√]))"
)
_FORMULA = pattern(rf"(?:(?<![\w)])[-−])?{_TERM}(?:{_OPERATOR}{_TERM})*+")
_IS_FORMULA = pattern(r"[π√∞]|\\(?:pi|sqrt|infty|[dt]?frac)")
_MATHS = pattern(MATHS)
_REST_OF_UNIT = pattern(
    r"(?<=[A-Za-z])(?:/ ?|·|(?<=/[a-z]{2})-)[^\s,;*$]*[^\s,;.*$]|(?: \([^\s()]{1,8}\)\^-?\d)+"
)
_BOUND = pattern(r"(?:^|\bis )(at least|at most|(?:more|less|greater|fewer) than) $")
_PRECISION = pattern(r"(?i)[ -]*(?:decimal|significant|d\.p|位小数)")
_ASKS_WHEN = pattern(r"(?i)^\W*when\b|\b(?:what|which) year\b|哪一?年")
_YEAR = pattern(r"(?<![\d,.])(?:1\d|20)\d\ds?(?![\d%]|[,.]\d)")


def number_sought(question: str) -> Sought:
    mentions = _years_or_numbers if _ASKS_WHEN.search(question[-300:]) else number_mentions
    return Sought("number", mentions, _same_number, question)


def year_sought(question: str) -> Sought:
    sought = number_sought(question)
    return sought._replace(mentions=_dates_or_numbers) if sought.mentions is number_mentions else sought


def date_sought(question: str) -> Sought:
    return Sought("date", _dates_or_years, _same_date, question)


def number_mentions(sentence: str) -> Iterator[slice]:
    """Each number with its unit. One that is a part of a formula stands for the whole formula."""
    sentence = sentence.replace("\xa0", " ").replace("\u202f", " ")
    spans = [(span.start, span.stop, True) for span in numbers.find_all(sentence)]
    for found in _FORMULA.finditer(sentence):
        start, stop = _without_spare_brackets(sentence, *found.span())
        spans.append((start, stop, bool(_IS_FORMULA.search(found[0]))))
    merged: list[tuple[int, int, bool]] = []
    for start, stop, is_value in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1]), is_value or merged[-1][2]
        else:
            merged.append((start, stop, is_value))
    for start, stop, is_value in merged:
        if is_value and not _PRECISION.match(sentence, stop):
            rest = _REST_OF_UNIT.match(sentence, stop)
            bound = _BOUND.search(sentence, max(0, start - 20), start)
            start = bound.start(1) if bound else start + _opens_maths(sentence, start)
            yield slice(start, rest.end() if rest else stop)


def _opens_maths(sentence: str, at: int) -> bool:
    """Whether a dollar sign is LaTeX's, and no currency."""
    return sentence[at] == "$" and (sentence[at - 1 : at] == "$" or bool(_MATHS.match(sentence, at)))


def _without_spare_brackets(sentence: str, start: int, stop: int) -> tuple[int, int]:
    for opening, closing in ("()", "{}"):
        spare = sentence.count(opening, start, stop) - sentence.count(closing, start, stop)
        while spare > 0 and sentence[start] == opening:
            start, spare = start + 1, spare - 1
        while spare < 0 and sentence[stop - 1] == closing:
            stop, spare = stop - 1, spare + 1
        if sentence[start : start + 1] == opening and sentence.find(closing, start) == stop - 1:
            start, stop = start + 1, stop - 1
    return start, stop


def _dates_or_years(sentence: str) -> list[slice]:
    return list(dates.find_all(sentence)) or [slice(*year.span()) for year in _YEAR.finditer(sentence)]


def _years_or_numbers(sentence: str) -> list[slice]:
    return [slice(*year.span()) for year in _YEAR.finditer(sentence)] or list(number_mentions(sentence))


def _dates_or_numbers(sentence: str) -> list[slice]:
    """A date is one mention, so that its day is not taken for the year."""
    found = list(dates.find_all(sentence))
    dated = {at for span in found for at in range(span.start, span.stop)}
    found += [span for span in number_mentions(sentence) if span.start not in dated]
    return sorted(found, key=lambda span: span.start)


def _same_number(first: str, second: str) -> bool:
    return numbers.recognise(first) and numbers.judge(first, second, Matching(quick=True)).passed


def _same_date(first: str, second: str) -> bool:
    return dates.recognise(first) and dates.judge(first, second, Matching(quick=True)).passed
