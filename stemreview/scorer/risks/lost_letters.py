"""The risk checks of the stages that drop or merge letters."""

import re
import unicodedata
from collections.abc import Callable

from stemreview.scorer.rewrites import is_basic, opencc_converters
from stemreview.scorer.risks.notation import against, differs
from stemreview.scorer.risks.spelling import canonicalize
from stemreview.scorer.stage import Doubt, Effect, RiskCheck


def _in_either_text(pattern: str) -> Callable[[str, str], object]:
    search = re.compile(pattern).search
    return lambda reference, prediction: search(reference) or search(prediction)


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

_ACCENTED = re.compile(r"[^\W\d_][\u0300-\u036f]*")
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

_LETTER_A = re.compile(
    r"""(?<![\w'.-]) (?: [Aa] (?![\w'-]|\.\w|\s{1,9}[^\s&]|[.):]\s{1,9}\w)
                       | [Aa] (?=\ (?:and|or|is|was|major|minor|few|little)\b)
                       | (?<=\w\ ) A (?=\ [a-z]|[.):]\s) )""",
    re.VERBOSE,
)
_WORD_A = re.compile(r"\ba\b", re.IGNORECASE)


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

_HAN = re.compile(r"[\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003ffff]+")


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
