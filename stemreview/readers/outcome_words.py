"""Read a cell as a pass or fail, or as a score. Only listed words count."""

import math
import re
import unicodedata
from functools import lru_cache

PASS_WORDS = """
    yes y true t 1 correct right pass passed passing ok good accept accepted acceptable match ✓ ✔ ✅
    是 對 对 正確 正确 通過 通过 可接受 可以接受 はい 正解
"""
FAIL_WORDS = """
    no n false f 0 incorrect wrong fail failed failing bad reject rejected unacceptable not_acceptable
    not_correct mismatch no_match ✗ ✘ ❌ 否 錯 错 不是 不對 不对 錯誤 错误 不正確 不正确 不通過 不通过
    不可接受 いいえ 不正解
"""
_OUTCOMES = dict.fromkeys(PASS_WORDS.split(), True) | dict.fromkeys(FAIL_WORDS.split(), False)

_BLANK_WORDS = frozenset({"", "null", "nan", "n/a", "#n/a", "unreviewed", "conflict"})
_WORD_BREAK = re.compile(r"[\s_:-]+")
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d+)?) ?(%?)", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@lru_cache(4096)
def canonical_word(cell: str | None) -> str:
    """The cell with its case, width and spacing unified. Empty for a blank cell and for words like `n/a`."""
    text = unicodedata.normalize("NFKC", cell or "").replace("\ufe0f", "").strip().casefold()
    if text in _BLANK_WORDS:
        return ""
    if (value := parse_score(text)) is not None:
        return str(int(value)) if value in (0, 1) and "%" not in text else text
    return _WORD_BREAK.sub("_", text.rstrip(".。") or text)


def parse_outcome(cell: str | None) -> bool | None:
    """True for a word such as yes or pass, false for no or fail, and None for any other."""
    return _OUTCOMES.get(canonical_word(cell))


def parse_score(cell: str | None) -> float | None:
    """A finite number, which may have a decimal comma or a percent sign. `1,234` is ambiguous: None."""
    number = _NUMBER.fullmatch((cell or "").strip())
    if not number or _THOUSANDS.fullmatch(number[1]):
        return None
    value = float(number[1].replace(",", ".")) / (100 if number[2] else 1)
    return value if math.isfinite(value) else None
