"""Read a cell of an imported table as a pass or fail, a verdict or a score. Only listed words count."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from stemreview.store import Verdict

_YES = """
    yes y true t 1 correct right pass passed passing ok good accept accepted acceptable match ✓ ✔ ✅
    是 對 对 正確 正确 通過 通过 可接受 可以接受 はい 正解
"""
_NO = """
    no n false f 0 incorrect wrong fail failed failing bad reject rejected unacceptable not_acceptable
    not_correct mismatch no_match ✗ ✘ ❌ 否 錯 错 不是 不對 不对 錯誤 错误 不正確 不正确 不通過 不通过
    不可接受 いいえ 不正解
"""
_OUTCOMES = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)

_VERDICT_WORDS: Mapping[Verdict | None, str] = {
    Verdict.ACCEPTABLE: f"{_YES} a algorithm_error false_fail confirmed_pass",
    Verdict.UNACCEPTABLE: f"{_NO} m model_error false_pass algorithm_error_false_pass",
    Verdict.UNSURE: "s unsure not_sure uncertain maybe ? 不確定 不确定",
    Verdict.BAD_REFERENCE: "r bad_reference bad_ref",
    None: "clear",
}
VERDICTS = {word: verdict for verdict, words in _VERDICT_WORDS.items() for word in words.split()}
"""The verdict for each word, in the spelling of `canonical_word`. None clears a verdict."""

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


def mostly_outcomes(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: parse_outcome(cell) is not None)


def mostly_numbers(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: parse_score(cell) is not None)


def mostly_verdicts(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: canonical_word(cell) in VERDICTS)


def _mostly(cells: Iterable[str | None], test: Callable[[str], bool]) -> bool:
    """Whether more than half of the cells that are not blank pass the test."""
    return sum(1 if test(cell) else -1 for cell in cells if cell and canonical_word(cell)) > 0


def are_scores(cells: Iterable[str | None]) -> bool:
    """Whether a column holds scores. A column of only 0 and 1 does not: those stand for fail and pass."""
    distinct = set(cells)
    numbers = {value for value in map(parse_score, distinct) if value is not None}
    word_count = sum(parse_outcome(cell) is not None and parse_score(cell) is None for cell in distinct)
    return bool(numbers - {0, 1}) and len(numbers) >= word_count
