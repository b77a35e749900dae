"""Numbers that are written in English words or Chinese numerals."""

import re
from collections.abc import Iterable, Iterator
from decimal import MAX_PREC, Context, Decimal

from stemreview.scorer.patterns import pattern

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_CARDINALS = {
    **{word: value for value, word in enumerate(f"zero {_ONES} {_TEENS}".split())},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)},
    "hundred": 100,
    **_SCALES,
}
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_ORDINALS = {_IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): n for word, n in _CARDINALS.items()}
_VALUES = _CARDINALS | _ORDINALS

_HAN_DIGITS = {
    digit: value
    for value, digits in enumerate(
        ["零〇", "一壹", "二两兩贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
    )
    for digit in digits
}
_HAN_POWERS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_HAN_SCALES = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}


def _either(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + r")\b"


def _or_ordinal(words: str) -> str:
    """These number words, as cardinals or as ordinals."""
    values = {_CARDINALS[word] for word in words.split()}
    return _either(word for word, value in _VALUES.items() if value in values)


_ONE, _TEEN, _TEN, _SCALE = (_either(words.split()) for words in (_ONES, _TEENS, _TENS, " ".join(_SCALES)))
_TO_99 = rf"(?:{_TEN}[ -]{_or_ordinal(_ONES)}|{_or_ordinal(f'{_ONES} {_TEENS} {_TENS}')})"
_NO_ORDINAL = r"(?<!st|nd|rd|th)"
# "One hundred and two hundred" is two numbers.
_HUNDREDS = rf"(?:{_TO_99}{_NO_ORDINAL}[ -])?hundred(?:th)?\b(?:(?: and |[ -]){_TO_99}(?![ -]hundred))?"
_TO_999 = rf"(?:{_HUNDREDS}|{_TO_99})"
_THOUSANDS = rf"(?:{_TO_999}{_NO_ORDINAL}[ -])?{_SCALE}(?:,?(?: and)? (?={_TO_99}))?"
_WHOLE = rf"(?:{_THOUSANDS}){{1,4}}{_TO_999}?|{_TO_999}"
_YEAR = rf"(?P<century>{_TEEN}|twenty)[ -](?P<year>{_TEN}(?:[ -]{_ONE})?|{_TEEN}|oh[ -]{_ONE})"
_ENGLISH = pattern(
    rf"{_YEAR}(?![ -](?:hundred|{_SCALE}))|(?P<whole>{_WHOLE}|\w+)"
    rf"(?: point(?P<decimals>(?: (?:zero\b|{_ONE})){{1,20}})(?: (?P<scale>{_SCALE}))?)?",
    re.IGNORECASE | re.ASCII,
)

_HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
_HAN = f"[{''.join([*_HAN_DIGITS, *_HAN_POWERS, *_HAN_SCALES])}]"
# 陆 and its like are ordinary words unless a power follows. 千 in 千米 is part of the unit.
_CHINESE = pattern(
    rf"(?=[零〇一二两兩三四五六七八九十]|{_HAN_DIGIT}[拾佰仟万萬])((?:(?!千[米克瓦帕焦卡]){_HAN}){{1,30}})"
    rf"(?:[点點]({_HAN_DIGIT}{{1,20}})(?![十刻])([万萬亿億])?)?"
)
_START = pattern(
    rf"(?<![\d.,])(?P<digits>\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,15}})?)"
    rf"(?:(?:st|nd|rd|th)\b| ?(?P<scale>{_SCALE}|hundred\b|[万萬亿億]))"
    rf"|\b(?:a (?=hundred\b|{_SCALE}))?(?P<word>{_either(_VALUES)})|(?P<han>{_CHINESE.pattern})",
    re.IGNORECASE | re.ASCII,
)


def to_digits(text: str) -> str:
    """The text with its numbers as plain digits: "twenty-first", "21st" and 二十一 all become 21."""
    pieces: list[str] = []
    done = 0
    for span, digits in find(text):
        pieces += text[done : span.start], digits
        done = span.stop
    return "".join(pieces) + text[done:]


def find(text: str) -> Iterator[tuple[slice, str]]:
    """Each number that is written wholly or partly in words, with its digits."""
    position = 0
    while found := _START.search(text, position):
        position = found.end()
        if found["digits"]:
            scale = (found["scale"] or "").lower()
            digits = _scaled(found["digits"].replace(",", ""), (_CARDINALS | _HAN_SCALES).get(scale, 1))
        elif found["word"]:
            position, digits = _english(text, found.start("word"))
        else:
            digits = _chinese(found["han"])
        yield slice(found.start(), position), digits


def _scaled(digits: str, scale: int) -> str:
    exact = Context(MAX_PREC)
    return digits if scale == 1 else f"{exact.multiply(Decimal(digits), scale).normalize(exact):f}"


def _english(text: str, start: int) -> tuple[int, str]:
    """The end and the digits of the longest number at `start`. "One two" is two numbers."""
    found = _ENGLISH.match(text, start)
    assert found
    if found["year"]:
        return found.end(), str(100 * _english_whole(found["century"]) + _english_whole(found["year"]))
    digits = str(_english_whole(found["whole"]))
    if found["decimals"]:
        digits += "." + "".join(str(_VALUES[word]) for word in found["decimals"].lower().split())
    return found.end(), _scaled(digits, _SCALES.get((found["scale"] or "").lower(), 1))


def _english_whole(words: str) -> int:
    total = group = 0
    for word in re.findall("[a-z]+", words.lower()):
        value = _VALUES.get(word, 0)
        if value >= 1000:
            total, group = total + (group or 1) * value, 0
        else:
            group = (group or 1) * 100 if value == 100 else group + value
    return total + group


def _chinese(numeral: str) -> str:
    found = _CHINESE.match(numeral)
    assert found
    whole, decimals, scale = found.groups()
    if len(whole) == 2 and set(whole) <= _HAN_DIGITS.keys() and whole[0] not in "零〇":
        # 三四 is "three or four", and 张三一直 has no 31.
        return " ".join(_digit_by_digit(whole))
    digits = _digit_by_digit(whole) if set(whole) <= _HAN_DIGITS.keys() else str(_chinese_whole(whole))
    return _scaled(f"{digits}.{_digit_by_digit(decimals)}", _HAN_SCALES.get(scale, 1)) if decimals else digits


def _digit_by_digit(numeral: str) -> str:
    return "".join(str(_HAN_DIGITS[digit]) for digit in numeral)


def _chinese_whole(numeral: str) -> int:
    total = group = digit = 0
    for character in numeral:
        if character in _HAN_DIGITS:
            digit = _HAN_DIGITS[character]
        elif character in _HAN_POWERS:
            group, digit = group + (digit or 1) * _HAN_POWERS[character], 0
        else:
            scale = _HAN_SCALES[character]
            total = (total + group + digit) * scale if total < scale else total + (group + digit) * scale
            group = digit = 0
    # A last digit straight after a power counts in the next lower place: 三万五 is 35,000.
    return total + group + digit * (_HAN_POWERS | _HAN_SCALES).get(numeral[-2:-1], 10) // 10
