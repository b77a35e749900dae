"""What the longer stages do to one string. Saved pipelines name these, so their behaviour never changes."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

from stemreview.errors import StemreviewError

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_BEFORE_LABEL = re.compile(r"\s*[(\[（［【]?\s*")
_AFTER_LABEL = re.compile(r"\s*+(?:[)\]）］】][.:．：、。､｡]?|[.:．：、。､｡])\s*")
_TEX_TOKEN = re.compile(r"\\boxed\s*\{|\\[{}\\]|[{}]")
_DIACRITIC = r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f]"
# A pattern that starts with one class is many times as quick to pass over other text.
_ACCENTS = re.compile(rf"{_DIACRITIC}(?<=[^\W\d_].){_DIACRITIC}*")
_NUMBER = re.compile(
    r"""(?: (?<![0-9A-Za-z)\]-]) [-−] )?    # a dash that joins two terms is no sign
        (?: (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) (?:\.\d+)? | (?<![\w.]) \.\d+ )
        (?: [eE][-+]?\d+ | /\d+ )?""",
    re.VERBOSE,
)
_DIGIT_GROUPS = re.compile(
    r"""[−.0-9] (?: (?<=[0-9]) | (?<=−) \.?[0-9] | (?<=\.) (?<![\w.]\.) [0-9] )
        [0-9]* (?:[.,][0-9]+)*""",
    re.VERBOSE,
)
_DECIMAL = re.compile(r"(−?)([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.([0-9]+))?")
_ARTICLES = re.compile(r"\b(?:a|an|the)\b")
# OpenCC takes C strings in UTF-8, which can hold neither a NUL nor a lone surrogate.
_CONVERTIBLE = re.compile(r"[^\0\ud800-\udfff]+")


def strip_label(text: str, label: str) -> str:
    """The text less a leading `28.`, `３、` or `(a)`. Width and letter case do not matter.

    A space alone is no separator, since `3 apples` and `A cat` are answers and not labelled ones.
    """
    first = text[:1]
    # Most rows start with some other letter, which is much quicker to see than the patterns are to try.
    if first.isalpha() and (label[:1].isdigit() or _fold(first)[0] != _fold(label[:1])[:1]):
        return text
    opening = _BEFORE_LABEL.match(text)
    start = opening.end() if opening else 0
    end = start + len(label)
    separator = _AFTER_LABEL.match(text, end)
    if label and separator and _fold(text[start:end]) == _fold(label):
        return text[separator.end() :]
    return text


@lru_cache(maxsize=2**13)
def _fold(label: str) -> str:
    return label.translate(_NARROW).lower()


def last_boxed(text: str) -> str:
    """The inside of the last `\\boxed{}` that is closed, or the whole text when there is none."""
    first = text.find("\\boxed")
    if first < 0:
        return text
    boxes = []
    opened: list[re.Match[str]] = []
    for token in _TEX_TOKEN.finditer(text, first):
        if token[0] == "{" or token[0].startswith("\\boxed"):
            opened.append(token)
        elif token[0] == "}" and opened and (opening := opened.pop())[0] != "{":
            boxes.append((opening.end(), token.start()))
    return text[slice(*max(boxes))] if boxes else text


def strip_accents(text: str) -> str:
    """Only diacritics on letters go: vowel signs, kana voicing marks and the stroke of `≠` carry meaning."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def last_number(text: str) -> str:
    numbers: list[str] = _NUMBER.findall(text)
    return numbers[-1] if numbers else text


def plain_numbers(text: str) -> str:
    """Each number in its shortest spelling. What is not one number, like `1.10.0` or `1,20`, stays."""
    return _DIGIT_GROUPS.sub(_plain_number, text)


def _plain_number(groups: re.Match[str]) -> str:
    number = _DECIMAL.fullmatch(groups[0])
    if number is None:
        return groups[0]
    sign, whole, decimals = number.groups("")
    return ("-" if sign else "") + (whole.replace(",", "") or "0") + f".{decimals}".rstrip("0").rstrip(".")


def drop_articles(text: str) -> str:
    return _ARTICLES.sub(" ", text)


def to_simplified(text: str) -> str:
    convert = opencc_converter()
    return _CONVERTIBLE.sub(lambda run: convert(run[0]), text)


@cache
def opencc_converter() -> Callable[[str], str]:
    try:
        import opencc
    except ImportError:
        raise StemreviewError(
            "The stage 'simplified' needs OpenCC, which is not installed. "
            "Run `pip install opencc` in stemreview's environment, or leave the stage off."
        ) from None
    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert
