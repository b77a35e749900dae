"""Where a sentence mentions a number or a date."""

from collections.abc import Iterator

from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.prose import MATHS
from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.maths import numbers
from stemreview.scorer.answers.text import dates
from stemreview.scorer.patterns import pattern

_COMMAND = r"\\(?!approx|q?quad|text|mathrm)[A-Za-z]+|sqrt|pi\b"
_VARIABLE = r"(?<![A-Za-z'])[a-z](?![A-Za-z'])"
_FACTORIAL = r"!(?=[^\s*]| =)"
_IN_BRACKETS = r"\([^\s(),]{1,20}(?: [-+] [^\s(),]{1,20})*\)"
_IN_BRACES = r"\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}"
_TERM = rf"(?:\d+(?:[.,]\d+)*|{_COMMAND}|{_VARIABLE}|{_FACTORIAL}|{_IN_BRACKETS}|{_IN_BRACES}|[π√∞^_²³°%])++"
_OPERATOR = r" ?(?:[-−+×÷/·^]|\*(?!\*)|\\(?:times|cdot|div|pm|[bp]?mod)\b) ?-?| (?:x|mod) (?=\d)| (?=[\\π√])"
_MINUS = r"(?<![\w)])[-−]"
# Brackets that no operator follows hold a remark, and braces at the start belong to a command.
_NO_FORMULA = r"\([^()]{0,100}\)(?! ?[-+×*/^])|\{"
_FORMULA = pattern(rf"(?:{_MINUS})?(?!{_NO_FORMULA}){_TERM}(?:(?:{_OPERATOR}){_TERM})*+")
_CONSTANT = pattern(r"[π√∞]|\\(?:pi|sqrt|infty|[dt]?frac)")
_SPACED_THOUSANDS = pattern(r"(?<![\d.,])\d{1,3}(?: \d{3})+\b")
_REST_OF_UNIT = pattern(r"(?<=[A-Za-z])(?:/ ?|·|(?<=/[a-z]{2})-)[^\s,;*$]*[^\s,;.*$]")
_REST_OF_RANGE = pattern(r"(?: to |[-–~到至])\$?\d+(?:[.,]\d+)*")
_END_OF_BOLD = pattern(r"(?<=\d)\*\*(?= )")
_NO_QUANTITY = pattern(r"(?i)[ -]*(?:decimal|significant|d\.p|位小数)|(?<=[一二三四五六七八九十])月")
_ASKS_WHEN = pattern(r"(?i)^\W*when\b|\b(?:what|which) year\b|哪一?年")
_YEAR = pattern(r"(?<![\d,.])(?:1\d|20)\d\ds?(?![\d%]|[,.]\d)")


def number_sought(question: str, may_be_year: bool = False, has_unit: bool = False) -> Sought:
    def mentions(sentence: str) -> list[slice]:
        if has_unit:
            sentence = _END_OF_BOLD.sub("  ", sentence)
        years = _years(sentence) if _ASKS_WHEN.search(question[-300:]) else []
        # A date is one mention, so that its day is not taken for the year.
        dated = [(span, True) for span in dates.find_all(sentence)] if may_be_year and not years else []
        return years or _merged(dated + [(span, True) for span in number_mentions(sentence)])

    return Sought("number", mentions, _same_number, question, has_unit=has_unit)


def date_sought(question: str) -> Sought:
    return Sought("date", lambda text: list(dates.find_all(text)) or _years(text), _same_date, question)


def number_mentions(sentence: str) -> Iterator[slice]:
    """Each number with its unit. One that is a part of a formula stands for the whole formula."""
    sentence = sentence.replace("\xa0", " ").replace("\u202f", " ")
    sentence = _SPACED_THOUSANDS.sub(lambda found: found[0].replace(" ", ","), sentence)
    spans = [(span, True) for span in numbers.find_all(sentence)]
    spans += [
        (slice(*found.span()), bool(_CONSTANT.search(found[0]))) for found in _FORMULA.finditer(sentence)
    ]
    for span in _merged(spans):
        if not _NO_QUANTITY.match(sentence, span.stop):
            is_change = sentence.endswith(("from ", "从"), 0, span.start)
            rest = _REST_OF_UNIT.match(sentence, span.stop) or (
                None if is_change else _REST_OF_RANGE.match(sentence, span.stop)
            )
            yield slice(span.start + _opens_maths(sentence, span.start), rest.end() if rest else span.stop)


def _merged(spans: list[tuple[slice, bool]]) -> list[slice]:
    """Joins the spans that overlap, and keeps those with a part that is flagged as a value."""
    merged: list[tuple[slice, bool]] = []
    for span, is_value in sorted(spans):
        if merged and span.start < merged[-1][0].stop:
            earlier, was_value = merged.pop()
            span, is_value = slice(earlier.start, max(earlier.stop, span.stop)), is_value or was_value
        merged.append((span, is_value))
    return [span for span, is_value in merged if is_value]


def _opens_maths(sentence: str, at: int) -> bool:
    """Whether a dollar sign is LaTeX's, and no currency."""
    return sentence[at] == "$" and (sentence[at - 1 : at] == "$" or bool(MATHS.match(sentence, at)))


def _years(sentence: str) -> list[slice]:
    return [slice(*year.span()) for year in _YEAR.finditer(sentence)]


def _same_number(first: str, second: str) -> bool:
    return numbers.recognise(first) and numbers.judge(first, second, Matching(quick=True)).passed


def _same_date(first: str, second: str) -> bool:
    return dates.recognise(first) and dates.judge(first, second, Matching(quick=True)).passed
