"""The risk checks that stages declare: for dropping or merging letters, and for cutting into numbers."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from stemreview.scorer.extractors import last_box, last_number
from stemreview.scorer.patterns import pattern, rewriter
from stemreview.scorer.rewrites import is_basic, opencc_converters
from stemreview.scorer.risks.notation import against, differs, numbers
from stemreview.scorer.risks.spelling import canonicalize
from stemreview.scorer.stage import Doubt, Effect, RiskCheck


def _in_either_text(source: str) -> Callable[[str, str], object]:
    trigger = pattern(source)
    return lambda reference, prediction: trigger.search(reference) or trigger.search(prediction)


def _dropped_text(effect: Effect) -> Doubt | None:
    """Letters of other scripts, capitals that were not lowered first, and symbols that differ."""
    _, reference, prediction = effect.before
    lowered = [canonicalize(text).lower() for text in (reference, prediction)]
    for categories, needs_both in (("LNM", False), ("S", True)):
        dropped = [_outside_basic(text, categories) for text in lowered]
        if dropped[0] != dropped[1] and (all(dropped) or not needs_both):
            return differs("dropped text", *dropped)
    if list(filter(str.isalnum, lowered[0])) == list(filter(str.isalnum, lowered[1])):
        return None
    dropped = [_dropped_alphanumerics(reference), _dropped_alphanumerics(prediction)]
    return differs("dropped text", *dropped) if dropped[0] != dropped[1] else None


def _outside_basic(text: str, categories: str) -> str:
    return "".join(
        character
        for character in text
        if not character.isascii()
        and unicodedata.category(character)[0] in categories
        and not is_basic(character)
    ).replace("\ufe0f", "")


def _dropped_alphanumerics(text: str) -> str:
    return "".join(character for character in text if character.isalnum() and not is_basic(character))


DROPPED_TEXT = RiskCheck(
    _dropped_text, _in_either_text(r"[A-Z]|[^\0-\x7f\u4e00-\u9fff\s，。、；：？！「」『』（）《》．]")
)

_ACCENTED = pattern(r"[^\W\d_][\u0300-\u036f]*")
# These are letters of their own, and no reader takes them for an accented и or у.
_OWN_LETTERS = frozenset("йў")


def _changed_accent(effect: Effect) -> Doubt | None:
    """Leaving accents out is what the stage is for. Putting others in their place spells another word."""
    letters = (_ACCENTED.findall(unicodedata.normalize("NFD", text.lower())) for text in effect.before[1:])
    for wanted, given in zip(*letters, strict=False):
        if wanted[0] != given[0]:
            break
        composed = [unicodedata.normalize("NFC", letter) for letter in (wanted, given)]
        if wanted != given and (min(len(wanted), len(given)) > 1 or _OWN_LETTERS.intersection(composed)):
            return differs("an accent", *composed)
    return None


CHANGED_ACCENT = RiskCheck(_changed_accent, _in_either_text(r"[\xc0-\u052f\u1e00-\u1fff]"))

_LETTER_A = pattern(
    r"""(?<![\w'.-]) (?: [Aa] (?![\w'-]|\.\w|\s{1,9}[^\s&]|[.):]\s{1,9}\w)
                       | [Aa] (?=\ (?:and|or|is|was|major|minor|few|little)\b)
                       | (?<=\w\ ) A (?=\ [a-z]|[.):]\s) )""",
    re.VERBOSE,
)
_WORD_A = pattern(r"\ba\b", re.IGNORECASE)


def _dropped_letter_a(effect: Effect) -> Doubt | None:
    """The `A` of "vitamin A" is no article. Only the texts as written have the case and stops to tell."""
    _, reference, prediction = effect.written
    surplus = len(_WORD_A.findall(reference)) - len(_WORD_A.findall(prediction))
    if surplus and not effect.partial and _LETTER_A.search(reference if surplus > 0 else prediction):
        evidence = against("A", "") if surplus > 0 else against("", "A")
        return Doubt("an A that is no article was dropped", evidence)
    return None


DROPPED_LETTER_A = RiskCheck(
    _dropped_letter_a,
    _in_either_text(
        r"[Aa](?<![A-Za-z].)(?![\w'-])(?:(?!\ [a-z])|(?<=\w\ A)|(?=\ (?:and|or|is|was|m|few|lit)))"
    ),
)

_HAN = pattern(r"[\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff]+")


def _han(text: str) -> str:
    return "".join(_HAN.findall(text))


def _merged_characters(effect: Effect) -> Doubt | None:
    """Two spellings of one word agree when both are turned into Traditional Chinese. Merged words do not."""
    to_simplified, to_traditional = opencc_converters()
    reference, prediction = map(_han, effect.before[1:])
    if reference == prediction or to_simplified(reference) != to_simplified(prediction):
        return None
    converted = zip(to_traditional(reference), to_traditional(prediction), strict=False)
    for wanted, given, traditional in zip(reference, prediction, converted, strict=False):
        if wanted != given and traditional[0] != traditional[1]:
            return Doubt("different characters were merged", against(wanted, given))
    return None


MERGED_CHARACTERS = RiskCheck(
    _merged_characters, lambda reference, prediction: _han(reference) != _han(prediction)
)

_DIGIT = pattern(r"\d")
_has_digit = _in_either_text(r"\d")
_JOINED_TO_DIGIT = pattern(r"\d[.:．：]\d")


def _split_number(effect: Effect) -> Doubt | None:
    """The `3.` of `3.14` may be no label. Before a question it is one, as in `28.48歲…何者錯誤?`."""
    before, after = effect.before.prediction, effect.after.prediction
    cut = len(before) - len(after)
    if cut < 2 or not _JOINED_TO_DIGIT.match(before, cut - 2) or "?" in after or "？" in after:
        return None
    kept, whole = (numbers(canonicalize(text))[0] for text in (after, before))
    return Doubt("the label may be part of a number", against(kept, whole))


SPLIT_NUMBER = RiskCheck(_split_number, lambda _, prediction: _JOINED_TO_DIGIT.search(prediction))

_MOST_NUMBERS_TRACED = 50


def _changed_number(effect: Effect) -> Doubt | None:
    """A custom stage erased two different numbers, or made them equal by cutting into one."""
    before, after = (
        [numbers(canonicalize(text)) for text in step[1:]] for step in (effect.before, effect.after)
    )
    if after[0] != after[1] or before[0] == before[1]:
        return None
    if not after[0]:
        return differs("a number", *(" ".join(found[:3]) for found in before)) if all(before) else None
    for number in after[0][:_MOST_NUMBERS_TRACED]:
        wanted, given = (_source(number, found) for found in before)
        if wanted != given:
            return differs("a number", wanted, given)
    return None


def _source(number: str, originals: list[str]) -> str:
    """The original that a number was cut from. One that was there already, or is new, is its own source."""
    if number in originals:
        return number
    digits = _digits(number)
    return next((original for original in reversed(originals) if digits in _digits(original)), number)


def _digits(number: str) -> str:
    return "".join(filter(str.isdigit, number))


CHANGED_NUMBER = RiskCheck(_changed_number, _has_digit)

_LAST_UNIT = pattern(r"\d ?(°?[A-Za-zμ]{1,12}|[\u4e00-\u9fff]{1,2})\D*\Z")
# Two units of one family differ for certain, while "kg" and "kilograms" may be one unit.
_UNIT_FAMILIES = (
    "mm cm m km ft mi μg mg g kg lb oz ml l ms s min h kb mb gb tb w kw mw °c °f am pm",
    "second minute hour day week month year inch foot feet yard mile meter kilometer centimeter gram "
    "kilogram pound ounce liter gallon cent dollar euro",
    "公斤 公克 毫克 公里 公尺 公分 毫米 厘米 毫升 公升 小時 小时 分鐘 分钟 秒 天 週 周 年 月 米 克 斤 寸 元",
)
_SCALES = frozenset(("hundred", "thousand", "million", "billion", "trillion", *"百千萬万億亿"))
_KNOWN_UNITS = _SCALES.union(*map(str.split, _UNIT_FAMILIES))
# A longer reference is a worked solution, whose earlier numbers are steps and not the answer.
_SHORT_ANSWER = 30


def _beyond_last_number(effect: Effect) -> Doubt | None:
    reference, prediction = map(canonicalize, effect.before[1:])
    wanted, given = numbers(reference), numbers(prediction)
    if wanted[-1:] != given[-1:] and wanted and given:
        return differs("a number", wanted[-1], given[-1])
    lost = [number for number in wanted if number not in given] if len(reference) <= _SHORT_ANSWER else []
    if lost and "=" not in reference and "####" not in reference:
        return differs("a number", lost[0], "")
    units = _last_unit(reference), _last_unit(prediction)
    same_family = any({*units} <= set(family.split()) for family in _UNIT_FAMILIES)
    if units[0] != units[1] and {*units} != {"foot", "feet"} and (same_family or _SCALES & {*units}):
        return differs("a unit", *units)
    terms = _last_term(reference), _last_term(prediction)
    if terms[0] != terms[1]:
        return differs("an expression", *(term or effect.after.reference for term in terms))
    return None


def _last_unit(text: str) -> str:
    found = _LAST_UNIT.search(text[-200:])
    word = found[1].lower() if found else ""
    spellings = (word, word.removesuffix("s"), word.removesuffix("es"), "" if word.isascii() else word[0])
    return next((spelling for spelling in spellings if spelling in _KNOWN_UNITS), "")


_TERM_REACH = 80
_to_plain_maths = rewriter(
    (
        (r"(?<=\d)(?:\{,\}|,?\\[!,]\s?)(?=\d)", ","),
        (r"\\[dtc]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))", r"(\1\2)/(\3\4)"),
        (r"\\[dtc]?frac\s*|(?<=\})(?=\{)", "/"),
        (r"\\?\bsqrt\s*|(?<=\d)\\sqrt\s*", "√"),
        (r"\\pi\b", "π"),
        (r"\\(?:times|cdot)\b|×", "*"),
        (r"\\div\b|÷", "/"),
        (r"\\pm\s*", "±"),
        (r"\\(log|ln|exp|sin|cos|tan)\s*", r"\1"),
        (r"\\(?:left|right)\b|[(){}\[\]]", ""),
        (r"(?<=\d) (?=\d+/\d)", "+"),
        (r"(?<=[\dπ]) ?([-+*/^]) ?(?=[-\d√π])|(?<=\d) (?=[√π])", r"\1"),
    )
)
_TERM = pattern(r"(?:[\d.,:^_√π±/*+!-]|(?<![A-Za-z])(?:log|ln|exp|sin|cos|tan)(?=[\d_^-]))+")


def _last_term(text: str) -> str:
    """The expression of which the last number is a part, such as `1/2` or `√3`. "" if it stands alone."""
    span = last_number(text)
    number = text[span]
    text = _to_plain_maths(text[max(0, span.start - _TERM_REACH) : span.stop + _TERM_REACH])
    terms: list[str] = [term for term in _TERM.findall(text) if _DIGIT.search(term)]
    if not terms or not _DIGIT.search(number):
        return ""
    term = terms[-1].rstrip(".,:^_*+!-").lstrip(".,:*+")
    return "" if term.lstrip("-") == number.lstrip("-.") else term


_THINK_TAG = pattern(r"<(/?)think(?:ing)?>", re.IGNORECASE)


def _inside_reasoning(find: Callable[[str], slice], effect: Effect) -> Doubt | None:
    """What the extractor kept stands before a closing tag, or after an opening one that never closes."""
    response = effect.before.prediction
    span = find(response)
    tags = list(_THINK_TAG.finditer(response))
    earlier = [tag[1] for tag in tags if tag.start() < span.start]
    later = [tag[1] for tag in tags if tag.start() >= span.stop]
    if later[:1] == ["/"] or earlier[-1:] == [""]:
        return Doubt("the answer is inside the reasoning", response[span])
    return None


BOX_IN_REASONING = RiskCheck(
    partial(_inside_reasoning, last_box), lambda _, prediction: _THINK_TAG.search(prediction)
)
BEYOND_LAST_NUMBER = RiskCheck(
    lambda effect: _beyond_last_number(effect) or _inside_reasoning(last_number, effect), _has_digit
)
