"""Reads dates in their usual English, Chinese and numeric spellings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stemreview.scorer.answers.maths.number_words import to_digits
from stemreview.scorer.patterns import pattern

_MONTH_NAMES = "January February March April May June July August September October November December"
_MONTHS = _MONTH_NAMES.split()
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
_ORDINALS = (
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
    "|(?:thir|four|fif|six|seven|eigh|nine)teenth|twentieth|thirtieth"
)
_LAST_YEAR_OF_THIS_CENTURY = 49

_MONTH = rf"(?:{'|'.join(_MONTHS)}|(?:Sept|{'|'.join(_MONTH_NUMBERS)})\.?)(?![a-z])"
_DAY_IN_WORDS = rf"(?:(?:twenty|thirty)[ -])?(?:{_ORDINALS})\b"
_DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th)?(?![\da-z]|[.:]\d|,\d\d\d\b)|{_DAY_IN_WORDS})"
# Text copied from a page may have a footnote number straight after the year.
_YEAR = r"(?:\d{1,4}\s?B\.?C\b(?:\.?E\b)?|\d{3,4}(?!\d)|(?:19|20)\d\d(?=\d\d?\b)|['’]\d\d\b)"
_BEFORE_YEAR = r"(?:\s?,\s{0,2}|\s(?:of|in)\s|\s{1,2}|[-/])(?:A\.?D\.?\s)?"
_HAN = r"[\d〇零一二三四五六七八九十廿]"
_FORMS = (
    rf"(?:(?P<year>{_HAN}{{2,4}})\s?年\s?)?(?P<month>{_HAN}{{1,2}})\s?月份?(?:\s?(?P<day>{_HAN}{{1,3}})\s?[日号號])?",
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d|[-/.]\d)",
    r"(?P<month>\d\d?)(?P<mark>[-/.])(?P<day>\d\d?)(?P=mark)(?P<year>\d{4}|(?<=/\d\d/)\d\d)(?!\d|[-/.]\d)",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>0\d|1[0-2])(?![\w/-]|\.\d)",
    r"(?P<month>0\d)/(?P<year>\d{4})(?!\d)",
    rf"(?P<year>\d{{4}})[ -](?P<month>{_MONTH})[ -](?P<day>{_DAY})(?!,? \d)",
    rf"(?P<day>{_DAY})(?:\s(?:day\s)?of\s|\.?\s{{1,2}}|[-/])(?P<month>{_MONTH})(?!\s{_DAY})"
    rf"(?:{_BEFORE_YEAR}(?P<year>{_YEAR}|(?<=-)\d\d\b))?",
    rf"(?P<month>{_MONTH})(?:\s{{1,2}}(?:the\s)?|-)(?P<day>{_DAY})(?!\s?B\.?C\b)(?:{_BEFORE_YEAR}(?P<year>{_YEAR}))?",
    rf"(?P<month>{_MONTH}){_BEFORE_YEAR}(?P<year>{_YEAR})",
)
_PATTERNS = tuple(pattern(form, re.IGNORECASE) for form in _FORMS)
_MONTH_OR_DAY_FIRST = _PATTERNS[2]
# Every date has one of these marks near its start, and they are far quicker to find than the forms.
_LANDMARK = pattern(rf"月|\d[-/.]\d|(?<![A-Za-z])(?=[ADFJMNOSadfjmnos])(?i:{_MONTH})")
_START = pattern(rf"(?<![A-Za-z\d])(?<!\d[-/.])(?:[A-Za-z]|{_HAN})")
_LONGEST_LEAD = 24


class Date(NamedTuple):
    """A month with its day, its year or both. A year before the common era is negative."""

    year: int | None
    month: int
    day: int | None

    def __str__(self) -> str:
        year = self.year and (self.year if self.year > 0 else f"{-self.year} BC")
        return " ".join(str(part) for part in (self.day, _MONTHS[self.month - 1], year) if part)


class WrittenDate(NamedTuple):
    """A date in a text. 03/04/2021 has two readings, and the one with the month first leads."""

    span: slice
    readings: tuple[Date, ...]


def read_dates(text: str) -> Iterator[WrittenDate]:
    searched = 0
    for landmark in _LANDMARK.finditer(text):
        at = landmark.start()
        for start in _START.finditer(text, max(searched, at - _LONGEST_LEAD), at + 1):
            if start.start() >= searched and (date := _date_at(text, start.start())):
                searched = date.span.stop
                yield date
        searched = max(searched, at + 1)


def _date_at(text: str, start: int) -> WrittenDate | None:
    for form in _PATTERNS:
        if (found := form.match(text, start)) and (readings := _readings(found)):
            return WrittenDate(slice(*found.span()), readings)
    return None


def _readings(found: re.Match[str]) -> tuple[Date, ...]:
    parts = found.groupdict()
    year = _year(parts["year"]) if parts["year"] else None
    month = _MONTH_NUMBERS.get(parts["month"][:3].casefold()) or _number(parts["month"])
    day = _number(parts["day"]) if parts.get("day") else None
    if year is None and (day is None or _is_verb(found)):
        return ()
    if parts.get("day") is None and parts["month"].isdigit() and found[0][4:5] == "-":
        # 2009-10 is a season, and not a month.
        return (Date(year, month, None),) if year and 0 < month != (year + 1) % 100 else ()
    readings = [Date(year, month, day)]
    if found.re.pattern == _MONTH_OR_DAY_FIRST.pattern and day is not None and day != month:
        readings.append(Date(year, day, month))
    return tuple(date for date in readings if 1 <= date.month <= 12 and date.day in (None, *range(1, 32)))


def _is_verb(found: re.Match[str]) -> bool:
    """Whether the month is the verb of "the first may be larger"."""
    return found["month"] == "may" and found.string[found.end() : found.end() + 1] == " "


def _year(written: str) -> int:
    digits = re.sub(r"\D", "", to_digits(written))
    year = int(digits or 0)
    if "b" in written.lower():
        return -year
    if len(digits) == 2:
        return year + (2000 if year <= _LAST_YEAR_OF_THIS_CENTURY else 1900)
    return year


def _number(written: str) -> int:
    """The number of a day or month, or 0 if there is none."""
    digits = re.match(r"\d+", to_digits(written.replace("廿", "二十")))
    return int(digits[0]) if digits else 0
