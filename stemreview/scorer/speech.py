"""The stages for transcripts: cn2an's numerals and Whisper's English normalizer, made safe for any text.

Both libraries take quadratic time over some texts, so neither is given more than it can read quickly.
"""

from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal, localcontext
from functools import cache, lru_cache, partial

from stemreview.errors import StemreviewError
from stemreview.scorer.patterns import pattern
from stemreview.scorer.rewrites import nfkc

INSTALL_SPEECH = "pip install 'stemreview[speech]'"
_DECIMAL_DIGITS = 28

_HAN = r"\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_NUMERALS = "零〇一壹幺二贰貳两兩三叁參四肆五伍六陆陸七柒八捌九玖十拾廿百佰千仟万萬亿億"
_HAN_RUN = pattern(f"[{_HAN}]+")
_SPACE_BESIDE_HAN = pattern(f" (?=[{_HAN}])|(?<=[{_HAN}]) ")
_SPACE_WITHIN_CHINESE = pattern(rf"(?<=[{_HAN}])\s++(?=[{_HAN}])|(?<=[0-9]) (?=[万萬亿億])")
_COMMA_BETWEEN_NUMERALS = pattern(f"(?<=[{_NUMERALS}]),(?=[{_NUMERALS}])")
_HAS_NUMERAL = pattern(f"[{_NUMERALS}半]")
# After a number, 两 is the weight, as in 三两肉, unless a larger number goes on, as in 一千两百.
_TAEL = f"[两兩](?<=[{_NUMERALS}0-9].)(?<![零〇].)(?![百佰千仟万萬亿億])"
_LEFT_ALONE = pattern(f"([{_NUMERALS}0-9点.]{{65,}}|{_TAEL})")
# cn2an reads the likes of 3.5万 and 2万3, but looks for them only in dates.
_MIXED_NUMERAL = rf"[0-9]+(?:\.[0-9]+)?(?!百分)[百千万萬亿億][{_NUMERALS}0-9]*"
# 三四 is "three or four", which cn2an reads as 34.
_ROUGH_COUNTS = frozenset(("一二", "二三", "三四", "三五", "四五", "五六", "六七", "七八", "八九"))

# No rule of Whisper's reaches across the start of one of these words, so a cut there changes nothing.
_PIECE = pattern(r".{1,2000}\Z|.{1,2000}(?= (?i:the|of|to|in) )|.{1,2000}(?= )|.{1,2000}")
_MINUS = pattern(r"[-−](?<![0-9A-Za-z%)-].)(?=[0-9])")
_ONE = pattern(r"\bone\b")


def chinese_numerals(text: str) -> str:
    """Spaces between Han characters go first, since word segmentation splits numerals too."""
    if text.isascii():
        return text
    text = _SPACE_WITHIN_CHINESE.sub("", text)
    # cn2an knows neither 點 nor a bare 百.
    text = text.replace("點", "点").replace("百分之百", "100%")
    if not _HAS_NUMERAL.search(text):
        return text
    # As digits, 三,四 would be one number with a separator.
    text = _COMMA_BETWEEN_NUMERALS.sub(", ", text)
    parts, convert = _LEFT_ALONE.split(text), numeral_converter()
    # It reads 两 only before a few measure words.
    texts = (part.replace("两", "二").replace("兩", "二") for part in parts[::2])
    # It computes with decimals, at whatever precision the calling program has set.
    with localcontext(Context(_DECIMAL_DIGITS)):
        parts[::2] = map(convert, texts)
    return "".join(parts)


@cache
def numeral_converter() -> Callable[[str], str]:
    try:
        import cn2an
    except ImportError:
        raise _not_installed("chinese-numerals", "cn2an") from None
    transform = cn2an.Transform()
    # Its own reader raises on what is no number, which `transform` turns into a warning on the terminal.
    transform.cn2an = partial(_in_digits, cn2an.cn2an)
    transform.cn_pattern = f"(?:{_MIXED_NUMERAL}|{transform.cn_pattern})"
    return partial(transform.transform, method="cn2an")


def _in_digits(read: Callable[[str, str], float], numeral: str, mode: str) -> str:
    if not numeral or numeral in _ROUGH_COUNTS:
        return numeral
    with suppress(ValueError, LookupError):
        # Only the direct mode keeps the first zero of a code such as 零一零.
        if numeral[0] in "零〇":
            return str(read(numeral, "direct"))
    with suppress(ValueError, LookupError):
        return format(Decimal(str(read(numeral, mode))), "f")
    with suppress(ValueError, LookupError):
        # It reads 1.5万, but not 一点五万.
        if numeral[-1] in "千万萬亿億":
            return str(read(_in_digits(read, numeral[:-1], mode) + numeral[-1], mode))
    # The 点 of 三点十五 is the hour's, and no decimal point.
    hours, point, rest = numeral.partition("点")
    return _in_digits(read, hours, mode) + point + _in_digits(read, rest, mode) if point else numeral


def whisper_english(text: str) -> str:
    """Whisper's rules know only ASCII marks, drop a minus sign, and turn each Chinese mark into a space."""
    han_runs = 0
    if not text.isascii():
        text = nfkc(text.replace("’", "'").replace("，", ", "))
        text, han_runs = _HAN_RUN.subn(r" \g<0> ", text)
    text = " ".join(_MINUS.sub(" minus ", text).split())
    text = " ".join(" ".join(map(_normalized, _PIECE.findall(text))).split())
    if han_runs:
        # Whisper spells out the digit 1, which would make "one个" of 一个.
        text = _SPACE_BESIDE_HAN.sub("", _ONE.sub("1", text))
    return text if text.isascii() else nfkc(text)


@lru_cache(maxsize=1024)
def _normalized(piece: str) -> str:
    """The row on screen is normalized several times over, for its diff, its counts and its risk."""
    normalize = english_normalizer()
    try:
        return normalize(piece)
    except (ValueError, AssertionError):
        # Number words can multiply up to more digits than Python will write.
        return piece.lower()


@cache
def english_normalizer() -> Callable[[str], str]:
    try:
        from whisper_normalizer.english import EnglishTextNormalizer
    except ImportError:
        raise _not_installed("whisper-english", "whisper-normalizer") from None
    normalizer = EnglishTextNormalizer()
    # Its table has a stray HTML tag after this word.
    normalizer.standardize_spellings.mapping["archaeology"] = "archeology"
    normalize: Callable[[str], str] = normalizer
    return normalize


def _not_installed(stage: str, package: str) -> StemreviewError:
    return StemreviewError(
        f"Run `{INSTALL_SPEECH}` in stemreview's environment: "
        f"the stage {stage!r} of the preset speech needs {package}, which is not installed."
    )
