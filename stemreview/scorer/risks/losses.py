"""What particular stages and the loose match rules throw away, beyond notation."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

from stemreview.scorer.risks.marks import HAN_NUMERALS
from stemreview.scorer.risks.notation import Doubt, against, differs, names, numbers
from stemreview.scorer.risks.spelling import soften
from stemreview.scorer.stages import CATALOGUE

Loss: TypeAlias = Callable[[str, str], Doubt | None]
"""Takes the reference and the prediction as they enter a stage."""


def _dropped_characters(reference: str, prediction: str) -> Doubt | None:
    """Letters of other scripts, capitals that were not lowered first, and symbols that differ."""
    ours, theirs = (soften(text).lower() for text in (reference, prediction))
    for kinds, on_both in (("LNM", False), ("S", True)):
        one, other = (_outside_basic(text, kinds) for text in (ours, theirs))
        if one != other and (not on_both or (one and other)):
            return differs("dropped text", one, other)
    if list(filter(str.isalnum, ours)) == list(filter(str.isalnum, theirs)):
        return None
    one, other = map(_dropped_alphanumerics, (reference, prediction))
    return differs("dropped text", one, other) if one != other else None


def _outside_basic(text: str, kinds: str) -> str:
    return "".join(
        each
        for each in text
        if not each.isascii() and unicodedata.category(each)[0] in kinds and not _is_basic(each)
    ).replace("\ufe0f", "")


def _dropped_alphanumerics(text: str) -> str:
    return "".join(each for each in text if each.isalnum() and not _is_basic(each))


def _is_basic(character: str) -> bool:
    return bool(CATALOGUE["basic-only"].apply(character))


_ACCENTED = re.compile(r"[^\W\d_][\u0300-\u036f]*")
# These are letters of their own, and no reader takes them for an accented и or у.
_OWN_LETTERS = frozenset("йў")


def _changed_accents(reference: str, prediction: str) -> Doubt | None:
    """Leaving accents out is what the stage is for. Putting others in their place spells another word."""
    letters = (
        _ACCENTED.findall(unicodedata.normalize("NFD", text.lower())) for text in (reference, prediction)
    )
    for one, other in zip(*letters, strict=False):
        if one[0] != other[0]:
            break
        ours, theirs = (unicodedata.normalize("NFC", each) for each in (one, other))
        if one != other and (min(len(one), len(other)) > 1 or _OWN_LETTERS & {ours, theirs}):
            return differs("an accent", ours, theirs)
    return None


_LETTER_A = re.compile(
    r"""(?<![\w'.-]) (?: [Aa] (?![\w'-]|\.\w|\s{1,9}[^\s&]|[.):]\s{1,9}\w)
                       | [Aa] (?=\ (?:and|or|is|was|major|minor|few|little)\b)
                       | (?<=\w\ ) A (?=\ [a-z]|[.):]\s) )""",
    re.VERBOSE,
)
_WORD_A = re.compile(r"\ba\b", re.IGNORECASE)


def dropped_letter(reference: str, prediction: str) -> Doubt | None:
    """The `A` of "vitamin A" is no article. This check reads the raw texts, whose case and stops tell."""
    ours, theirs = (len(_WORD_A.findall(text)) for text in (reference, prediction))
    richer = reference if ours > theirs else prediction
    if ours != theirs and _LETTER_A.search(richer):
        return Doubt(
            "an A that is no article was dropped", against("A", "") if ours > theirs else against("", "A")
        )
    return None


_HAN = re.compile(r"[\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff]+")


def _merged_characters(reference: str, prediction: str) -> Doubt | None:
    """Two spellings of one word agree when both are turned into Traditional Chinese. Merged words do not."""
    ours, theirs = ("".join(_HAN.findall(text)) for text in (reference, prediction))
    simplify = CATALOGUE["simplified"].apply
    if ours == theirs or simplify(ours) != simplify(theirs):
        return None
    convert = _to_traditional()
    for one, other, *converted in zip(ours, theirs, convert(ours), convert(theirs), strict=False):
        if one != other and converted[0] != converted[1]:
            return Doubt("different characters were merged", against(one, other))
    return None


@cache
def _to_traditional() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("s2tw").convert
    return convert


_LAST_UNIT = re.compile(r"\d ?(°?[A-Za-zμ]{1,12}|[\u4e00-\u9fff]{1,2})\D*\Z")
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


def _beyond_last_number(reference: str, prediction: str) -> Doubt | None:
    ours, theirs = soften(reference), soften(prediction)
    wanted, given = numbers(ours), numbers(theirs)
    if wanted[-1:] != given[-1:] and wanted and given:
        return differs("a number", wanted[-1], given[-1])
    lost = [each for each in wanted if each not in given] if len(ours) <= _SHORT_ANSWER else []
    if lost and "=" not in ours and "####" not in ours:
        return differs("a number", lost[0], "")
    one, other = _last_unit(ours), _last_unit(theirs)
    same_family = any({one, other} <= set(family.split()) for family in _UNIT_FAMILIES)
    if one != other and {one, other} != {"foot", "feet"} and (same_family or _SCALES & {one, other}):
        return differs("a unit", one, other)
    return None


def _last_unit(text: str) -> str:
    found = _LAST_UNIT.search(text[-200:])
    word = found[1].lower() if found else ""
    spellings = (word, word.removesuffix("s"), word.removesuffix("es"), "" if word.isascii() else word[0])
    return next((each for each in spellings if each in _KNOWN_UNITS), "")


STAGE_LOSSES: Mapping[str, Loss] = {
    "accents": _changed_accents,
    "last-number": _beyond_last_number,
    "basic-only": _dropped_characters,
    "simplified": _merged_characters,
}

_NEGATED = re.compile(
    r"(?:\b(?:not|no|never|non|neither|nor|without|cannot)|n't)[ -](?:(?:a|an|the|in|be) )?\Z"
    r"|(?:[不沒没未無无非別别]|不是|沒有|没有)\Z"
)
_NEGATION = re.compile(r"\b(?:not|never|no(?!\.)|without|cannot)\b|n't\b|[不沒没未無无非]")
_LATIN_END = re.compile(r"[a-zà-öø-ɏα-ωа-я]{1,20}\Z")
_LATIN_START = re.compile(r"[a-zà-öø-ɏα-ωа-я]{0,20}")
_ENDINGS = frozenset(("", "s", "es", "d", "ed", "ing", "ly", "n", "an", "ian", "ern", "al"))
_MOST_PLACES = 50


def loose_match(reference: str, prediction: str, normal_reference: str) -> Doubt | None:
    """The reference stands in the prediction only inside another word or numeral, or after a negation."""
    ours, theirs = soften(reference).lower(), soften(prediction).lower()
    doubts = [_bad_place(theirs, start, end) for start, end in _places(normal_reference, theirs)]
    if doubts:
        return doubts[0] if all(doubts) and not names(ours) else None
    one, other = _NEGATION.search(ours), _NEGATION.search(theirs)
    if bool(one) != bool(other):
        return differs("a negation", one[0] if one else "", other[0] if other else "")
    return None


def _places(needle: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the needle's letters and digits stand in the text, whatever lies between them."""
    needle = "".join(filter(str.isalnum, needle.lower()))
    offsets = [offset for offset, each in enumerate(text) if each.isalnum()]
    squashed = "".join(map(text.__getitem__, offsets))
    at = -1
    for _ in range(_MOST_PLACES if needle else 0):
        if (at := squashed.find(needle, at + 1)) < 0:
            return
        yield offsets[at], offsets[at + len(needle) - 1] + 1


def _bad_place(text: str, start: int, end: int) -> Doubt | None:
    before, match, after = text[max(0, start - 30) : start], text[start:end], text[end : end + 30]
    if negation := _NEGATED.search(before):
        return Doubt("the match is negated", negation[0] + match)
    head = tail = ""
    if _LATIN_END.fullmatch(match[0]) and (found := _LATIN_END.search(before)):
        head = found[0]
    if _LATIN_END.fullmatch(match[-1]) and (found := _LATIN_START.match(after)):
        tail = "" if len(match) > 2 and found[0] in _ENDINGS else found[0]
        tail = tail or "".join(names(match[-12:] + after[:2])[:1])[len(match[-12:]) :]
    if match[0] in HAN_NUMERALS:
        head = before[len(before.rstrip(HAN_NUMERALS)) :]
    if match[-1] in HAN_NUMERALS:
        tail = after[: len(after) - len(after.lstrip(HAN_NUMERALS))]
    return Doubt("the match is part of a word", f"{match} in {head}{match}{tail}") if head or tail else None
