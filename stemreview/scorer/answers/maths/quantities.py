"""Reads numbers with their units, in plain text or LaTeX."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from heapq import merge
from typing import NamedTuple

from stemreview.scorer.answers.maths import latex, number_words, units
from stemreview.scorer.patterns import pattern


class Quantity(NamedTuple):
    """`place` is the value of a decimal's last digit, and 0 for a whole number or a fraction.

    `label` holds the words that follow in place of a known unit, such as "red apples".
    """

    value: Fraction
    place: Fraction = Fraction(0)
    unit: units.Unit = ()
    label: str = ""


COUNTERS = frozenset("个名位只条件次张本种人")
"""Chinese words that count things of any kind."""

_SCALES = {
    "hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12, "bn": 10**9,
    "lakh": 10**5, "crore": 10**7, "dozen": 12, "百": 10**2, "千": 10**3, "万": 10**4, "萬": 10**4,
    "百万": 10**6, "千万": 10**7, "亿": 10**8, "億": 10**8, "万亿": 10**12,
}  # fmt: skip
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_SCALE = "|".join(rf"(?i:{word})(?![a-z])" for word in sorted(_SCALES, key=len, reverse=True))
_SEPARATOR = r"(?:,|\{,\}|,\\!|\\,|[\u00a0\u2009\u202f])"
# Python refuses to read whole numbers of more than 4,300 digits, or as few as 640 if it is told so.
_DECIMAL = (
    rf"(?:(?:[1-9]\d{{0,2}}(?:(?:,\d\d){{1,4}},\d{{3}}|(?:{_SEPARATOR}\d{{3}}){{1,30}})(?!\d)|\d{{1,300}}+)"
    r"(?:\.\d{1,300}+)?|\.\d{1,300}+)(?!\d)"
)
_POWER = r"10 ?(?:\^|\*\*) ?(?:[-−+]?\d{1,3}(?!\d)|[{(] ?[-−+]? ?\d{1,3} ?[})])|10[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}"
_NUMBER = pattern(
    r"(?P<sign>[-−–+负] ?|(?i:minus|negative) )?"
    r"(?:(?P<money>(?:US)?\\?\$|[€£¥￥₹]|(?:USD|EUR|GBP|RMB|Rs\.?)(?= ?\d)) ?(?P<late_sign>[-−])?)?(?:"
    rf"(?P<whole>\d{{1,30}} ?)?\\[dt]?frac(?:\{{(?P<top>[-+]? ?{_DECIMAL})\}}\{{(?P<bottom>-?{_DECIMAL})\}})"
    rf"|(?P<whole_>\d{{1,30}}(?: and |[ 又]))?(?P<top_>{_DECIMAL}) ?/ ?(?P<bottom_>-?{_DECIMAL})"
    r"|(?P<fixed>\d{0,30}\.\d{0,30})\\(?:overline|bar|dot) ?\{?(?P<repeating>\d{1,30})\}?"
    rf"|(?P<power>{_POWER})|\d{{0,30}}[¼-¾⅐-⅞]"
    rf"|(?P<decimal>{_DECIMAL})"
    rf"(?:[eE](?P<exponent>[-−+]?\d{{1,3}})(?!\d)| ?(?:\\times|\\cdot|[×xX*·]) ?(?P<times>{_POWER}))?"
    rf")(?:(?P<ordinal>st|nd|rd|th)\b|[ -]?(?!千[米克瓦帕焦卡])(?P<scale>{_SCALE}))?",
    re.ASCII,
)
_IN_PROSE = pattern(rf"(?<![\w.])(?!(?<=[)}}%])[-−–+]|[-−–+] ){_NUMBER.pattern}", re.ASCII)
_UNIT_PIECE = pattern(
    r"(?:\\[,;! ]|[ ~]){0,3}(?:\\(?:text|mathrm) ?\{[^{}]{1,30}\}|\^\{?\\circ\}?|\\?%"
    r"|[/·]?[A-Za-z°μµΩÅ℃℉‰]{1,20}+(?![014-9])"
    r"|/?[\u4e00-\u9fff])(?:\^\{-?\d\}|\^-?\d|⁻?[¹²³]|<sup>-?\d</sup>)?"
)
_LABEL = pattern(r"[^\W\d_]{2,}(?:[ /'-][^\W\d_]+){0,3}|[\u4e00-\u9fff]")
_NO_LABEL = pattern(
    r"\b(?:pi|sqrt|sin|cos|tan|log|ln|exp|squared|cubed|factorial|plus|minus|root|or|not|wrong|incorrect|(?![aeiou]{2})[a-z]{2}"
    r"(?<!of|in|to|on|at|by)|[b-df-hj-np-tv-xz]{3}|[ab]?[cx][yz]+|ab[a-d]+)\b|[或不根倍].|以[上下]"
)
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4}
_PART = r"half|halves|quarters?|thirds?|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|hundred|thousand)ths?"
_COUNT = r"an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven"
_FRACTION_IN_WORDS = pattern(rf"\b({_COUNT})[ -]({_PART})\b|\bhalf\b(?: an?\b)?", re.IGNORECASE | re.ASCII)
_HAN_NUMBER = r"[\d.零一二两三四五六七八九十百千万点]{1,12}"
_CHINESE_FRACTION = pattern(rf"({_HAN_NUMBER})分之({_HAN_NUMBER})")
_IN_WORDS = pattern(
    rf"(?:{_FRACTION_IN_WORDS.pattern})(?<!\bhalf)"
    r"|\b(?:\w{1,12} and a|one)[ -]half\b(?: [mb]illion\b)?"
    rf"|负?(?:{_HAN_NUMBER}又)?{_CHINESE_FRACTION.pattern}",
    re.IGNORECASE | re.ASCII,
)
_BEFORE_NUMBER = pattern(
    r"^(?:(?:about|around|approx\.?|approximately|roughly) |\\approx ?|\\sim ?|大?约|第|#)", re.IGNORECASE
)
_UNIT_NAME = r"[a-z]{1,8}+|小?时|分钟?|秒"
_TWO_UNITS = pattern(
    rf"(\d{{1,9}}) ?({_UNIT_NAME})(?:,| and)? ?(\d\d?(?:\.\d{{1,9}})?) ?({_UNIT_NAME})", re.ASCII
)
_SIGN_IN_WORDS = pattern(r"(?:minus |negative |负)$", re.IGNORECASE)


@lru_cache(maxsize=1024)
def read(text: str) -> Quantity | None:
    """The quantity that a text from `latex.clean` is, with nothing else but a unit or a label."""
    text = _BEFORE_NUMBER.sub("", latex.unwrap_text(text))
    text = re.sub(r"(?<=\d) ?\^ ?\{? ?(st|nd|rd|th)\}?", r"\1", text)
    if re.match(r"-?\d{1,3}(?: \d{3})+(?![\d/])", text):
        text = re.sub(r"(?<=\d) (?=\d{3})", "", text)
    if not re.search(r"\d", text) or "分之" in text or _FRACTION_IN_WORDS.search(text):
        text = _in_digits(text)
    if in_two_units := _in_two_units(text):
        return in_two_units
    found = _NUMBER.match(text)
    if not found or (number := _value(found)) is None:
        return None
    value, place = number
    rest = text[found.end() :].strip()
    scale = _SCALES.get((found["scale"] or "").lower(), 1)
    if found["money"] and rest.lower() in _MONEY_SCALES:
        scale, rest = _MONEY_SCALES[rest.lower()], ""
    if (found["sign"] or "+").strip() != "+" or found["late_sign"]:
        scale = -scale
    money = units.read(found["money"].replace("US\\$", "$")) if found["money"] else None
    if (named := _unit_and_label(rest)) is None or re.fullmatch(r"(?:1\d|20)\d0s", text):
        return None
    return Quantity(value * scale, place * abs(scale), money or named[0], "" if money else named[1])


def _in_two_units(text: str) -> Quantity | None:
    """5 ft 11 in, as a number of the smaller unit."""
    found = _TWO_UNITS.fullmatch(text)
    large, small = (units.read(found[2]), units.read(found[4])) if found else (None, None)
    if found and large and small and (size := units.SUBDIVISIONS.get((large[0][0], small[0][0]))):
        return Quantity(int(found[1]) * size + Fraction(found[3]), unit=small)
    return None


def find_all(text: str) -> Iterator[slice]:
    """Each number in prose, with its sign, currency, percent sign, scale word and known unit."""
    in_digits = (found.span() for found in _IN_PROSE.finditer(text))
    fractions = (found.span() for found in _IN_WORDS.finditer(text))
    in_words = ((span.start, span.stop) for span, _ in number_words.find(text))
    done = 0
    for start, end in merge(in_digits, fractions, in_words, key=lambda span: (span[0], -span[1])):
        if start >= done:
            sign = _SIGN_IN_WORDS.search(text, max(done, start - 9), start)
            pair = _TWO_UNITS.match(text, start)
            done = pair.end() if pair and _in_two_units(pair[0]) else _end_of_unit(text, end)
            yield slice(sign.start() if sign else start, done)


def _end_of_unit(text: str, start: int) -> int:
    end = position = start
    for count in range(6):
        if not (piece := _UNIT_PIECE.match(text, position)):
            break
        position = piece.end()
        word = piece[0].strip()
        # "In" is the inch only where the phrase ends with it.
        if word in ("in", "A") and re.match(r" +\S", text[position : position + 3]):
            break
        if _is_unit(text[start:position]):
            end = position
        elif (word.isascii() and word.lower() not in ("per", "square", "sq", "cubic", "light")) or count > 4:
            break
    return end


@lru_cache(maxsize=1024)
def _is_unit(text: str) -> bool:
    return units.read(latex.unwrap_text(latex.clean(text))) is not None


def _unit_and_label(text: str) -> tuple[units.Unit, str] | None:
    text = re.sub(r"^\((.*)\)$|^-(?=[a-z]{3})", r"\1", text)
    if not text:
        return (), ""
    if unit := units.read(text):
        return unit, ""
    words = text.split(" ")
    for count in range(min(len(words) - 1, 4), 0, -1):
        rest = " ".join(words[count:])
        if (unit := units.read(" ".join(words[:count]))) and (_is_label(rest) or rest.istitle()):
            return (unit, "") if words[0] != "in" else ((), text)
    return ((), text) if _is_label(text) else None


def _is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text)) and not _NO_LABEL.search(text)


def _in_digits(text: str) -> str:
    def fraction(found: re.Match[str]) -> str:
        part = (found[2] or "half").lower()
        top = "1" if (found[1] or "a").lower() in ("a", "an") else found[1]
        return f"{top}/{_PARTS.get(part) or part.removesuffix('s')}"

    text = _FRACTION_IN_WORDS.sub(fraction, re.sub(r"^[Aa] (?=dozen)", "1 ", text))
    text = re.sub(f"百分之({_HAN_NUMBER})", r"\1%", text)
    text = _CHINESE_FRACTION.sub(lambda found: f"{found[2]}/{'一' * (found[1] in '百千万')}{found[1]}", text)
    # The scale of "1/2 million" belongs to the whole fraction.
    number, *scale = re.split(r"(?<=/\d)(?= [mb]illion)", text)
    return "".join([number_words.to_digits(number), *scale])


def _value(found: re.Match[str]) -> tuple[Fraction, Fraction] | None:
    """The size of a number and the value of its last decimal place. None for a division by zero."""
    exact = Fraction(0)
    if top := found["top"] or found["top_"]:
        whole = int(re.sub(r"\D", "", found["whole"] or found["whole_"] or "0"))
        bottom = _decimal(found["bottom"] or found["bottom_"])
        return (whole + _decimal(top) / bottom, exact) if bottom else None
    if repeating := found["repeating"]:
        shift = 10 ** len(found["fixed"].partition(".")[2])
        tail = Fraction(int(repeating), shift * (10 ** len(repeating) - 1))
        return Fraction(f"0{found['fixed']}0") + tail, exact
    power = found["power"] or found["times"]
    exponent = re.sub(r"[^-\d]", "", power[2:]) if power else found["exponent"] or "0"
    scale = Fraction(10) ** int(exponent)
    digits = found["decimal"] or "1"
    decimals = len(digits.partition(".")[2])
    return _decimal(digits) * scale, scale / 10**decimals if decimals else exact


def _decimal(digits: str) -> Fraction:
    return Fraction(re.sub(r"[^-\d.]", "", digits))
