"""What the longer stages do to one text. Saved pipelines name them, so their behaviour never changes."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby

from stemreview.errors import StemreviewError
from stemreview.scorer.patterns import pattern

_LONG_RUN = pattern(r"[\W\uff9e\uff9f]{200,}")
_BASIC = pattern(r"[0-9a-z\u4e00-\u9fff\s]")
_DIACRITIC = r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f]"
# A pattern that starts with one character class skips other text many times as fast.
_ACCENTS = pattern(rf"{_DIACRITIC}(?<=[^\W\d_].){_DIACRITIC}*")
_DIGIT_GROUPS = pattern(
    r"""[−.0-9] (?: (?<=[0-9]) | (?<=−) \.?[0-9] | (?<=\.) (?<![\w.]\.) [0-9] )
        [0-9]* (?:[.,][0-9]+)*""",
    re.VERBOSE,
)
_DECIMAL = pattern(r"(−?)([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.([0-9]+))?")
_ARTICLES = pattern(r"\b(?:a|an|the)\b")
# OpenCC takes C strings in UTF-8, which can hold neither a NUL nor a lone surrogate.
_CONVERTIBLE = pattern(r"[^\0\ud800-\udfff]+")


def nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", _LONG_RUN.sub(_order_marks, text))


def _order_marks(run: re.Match[str]) -> str:
    """NFKC puts combining marks in this order too, but takes quadratic time over it."""
    decomposed = "".join(unicodedata.normalize("NFKD", character) for character in run[0])
    groups = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join(mark for _, group in groups for mark in sorted(group, key=unicodedata.combining))


def is_basic(character: str) -> bool:
    return _BASIC.match(character) is not None


def strip_accents(text: str) -> str:
    """Only diacritics on letters go: vowel signs, kana voicing marks and the stroke of `≠` carry meaning."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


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
    convert, _ = opencc_converters()
    return _CONVERTIBLE.sub(lambda run: convert(run[0]), text)


@cache
def opencc_converters() -> tuple[Callable[[str], str], Callable[[str], str]]:
    """To Simplified Chinese, for the stage, and to Traditional Chinese, for its risk check."""
    try:
        import opencc
    except ImportError:
        raise StemreviewError(
            "The stage 'simplified' needs OpenCC, which is not installed. "
            "Run `pip install opencc` in stemreview's environment, or leave the stage off."
        ) from None
    return opencc.OpenCC("t2s").convert, opencc.OpenCC("s2tw").convert
