"""Cuts a text into words whose case, accents, dress, number words and dates are unified."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from stemreview.scorer.answers.maths.number_words import to_digits
from stemreview.scorer.answers.text.date_forms import read_dates
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, NEGATIONS, root_of
from stemreview.scorer.patterns import rewriter

# Thai, Lao, kana, Han and Hangul do not end every word with a space, so each character counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
_ARTICLES = ("the", "The", "THE")
_rewrite = rewriter([
    (r"\\(?:text|mathrm)\{(\w{1,2})\}", r"\1"),  # The letters of a chemical formula.
    (r"\\(?:text\w*|math\w+|boxed|mbox|emph|left|right|q?quad|operatorname)\b|\bext(?=\{)", ""),
    (r"^\W{0,4}\\infty\W{0,4}$|infinit(?:y|ely many)\b", "infinite"),
    (r"_(?<=[A-Za-z]_)\{?(\d+)\}?", r"\1"),
    (r"(?:(?<=[Cc]an)|n)'t\b", " not"),
    ("0's", "0s"),
    (r"B\.?C\.?E\b", "BC"),
    (r"(?i)'(?<=\w')(?:s|re|ve|ll|d|m)\b", ""),
    ("&", " and "),
    ("%", " percent "),
    (r"\b(1\d|20)(\d\d)-(\d\d)\b(?!-)", r"\1\2-\1\3"),  # 1914-18.
    # Text copied from a page loses spaces beside its links, and keeps its footnote numbers.
    (r"\b([a-z]{2,}+)(?=[A-Z])", r"\1 "),
    (r"(\d)(?<=[a-z]{2}\d)", r" \1"),
])  # fmt: skip
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "Ø": "O", "Ł": "L", "Đ": "D"}
_PLAIN_MARKS = {"’": "'", "‘": "'", "–": "-", "−": "-", "‐": "-", "‑": "-", "\u00ad": "", "\u200b": ""}
_LONGEST_CACHED = 2000
_LONGEST_PHRASE = 6


class Word(NamedTuple):
    """`plain` is free of case, and `root` of endings too."""

    written: str
    plain: str
    root: str
    is_content: bool

    @property
    def is_capitalised(self) -> bool:
        return self.written[0].isupper()

    @property
    def is_number(self) -> bool:
        return self.plain[-1].isdigit() and not self.plain[0].isalpha()

    @property
    def is_label(self) -> bool:
        """Whether the word is one letter or digit, as in "plan B" and "type 2"."""
        return len(self.plain) == 1 and not self.is_unspaced

    @property
    def is_unspaced(self) -> bool:
        return not self.plain.isascii() and re.match(f"[{_UNSPACED}]", self.plain) is not None


class Words:
    """The words of a text, without "the". They are read lazily, since most rules ignore the question."""

    def __init__(self, written: str) -> None:
        self.written = written

    @cached_property
    def text(self) -> str:
        """The text with one spelling for each letter, number and date. Case stays, since it marks names."""
        text = self.written if self.written.isascii() else "".join(map(_plain_character, self.written))
        return _rewrite(_with_digits(text))

    @cached_property
    def _found(self) -> list[re.Match[str]]:
        found = list(_word_pattern(self.text.isascii()).finditer(self.text))
        return [word for word in found if word[0] not in _ARTICLES] or found

    @cached_property
    def words(self) -> list[Word]:
        return [_word(word[0]) for word in self._found]

    def plain(self, index: int) -> str:
        """The word at an index, or nothing beyond either end."""
        return self.words[index].plain if 0 <= index < len(self.words) else ""

    def places(self, word: Word) -> list[int]:
        """The indexes at which a word stands. A pair of Chinese characters is found by its first."""
        root = word.root[0] if word.is_unspaced else word.root
        return [index for index, other in enumerate(self.words) if other.root == root]

    def span(self, run: range) -> slice:
        return slice(self._found[run[0]].start(), self._found[run[-1]].end())

    def gap(self, index: int) -> str:
        """What stands between a word and the one before it."""
        return self.text[self._found[index - 1].end() if index else 0 : self._found[index].start()]

    @cached_property
    def is_phrase(self) -> bool:
        """Whether the text is a name or a term, and not a sentence. Two Chinese characters make a word."""
        words = self.words[: 2 * _LONGEST_PHRASE + 1]
        return sum(0.5 if word.is_unspaced else 1 for word in words) <= _LONGEST_PHRASE

    @cached_property
    def is_negative(self) -> bool:
        return any(word.plain in NEGATIONS for word in self.words)

    @cached_property
    def content(self) -> list[Word]:
        """The words that carry meaning. In Chinese, each pair of neighbouring characters stands for one."""
        content = []
        for is_unspaced, group in groupby(self.words, lambda word: word.is_content and word.is_unspaced):
            words = [word for word in group if word.is_content]
            pairs = [_word(one.written + other.written) for one, other in pairwise(words) if is_unspaced]
            content += pairs or words
        return content

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset(word.root for word in (*self.words, *self.content))


def words_of(text: str) -> Words:
    return _cached_words(text) if len(text) <= _LONGEST_CACHED else Words(text)


_cached_words = lru_cache(maxsize=256)(Words)


def find_run(wanted: Sequence[str], words: Sequence[str]) -> Iterator[range]:
    """Where the wanted words stand in a row, however they are spaced: "non-stop" is "nonstop"."""
    pieces = _joinable(words)
    text, run = "".join(pieces), "".join(_joinable(wanted))
    at = text.find(run)
    if at < 0:
        return
    starts = {offset: index for index, offset in enumerate(accumulate(map(len, pieces), initial=0))}
    while at >= 0:
        if at in starts and at + len(run) in starts:
            yield range(starts[at], starts[at + len(run)])
        # A step of one character would take quadratic time on a long and repetitive reference.
        at = text.find(run, at + 1 + len(run) // 16)


def _joinable(words: Sequence[str]) -> list[str]:
    """A space after each number keeps "1 2" apart from "12"."""
    return [word + " " if word[-1] <= "9" else word for word in words]


@cache
def _word_pattern(is_ascii: bool) -> re.Pattern[str]:
    """The pattern for all scripts takes 10 ms to compile, so ASCII has one of its own."""
    # Python counts the vowel signs of Indian scripts as no part of a word.
    letter = "[A-Za-z]" if is_ascii else rf"(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
    return re.compile(
        r"[A-Z]{1,2}(?:\+\+?|#|-)(?![\w-])"  # C++, or the blood group AB-.
        rf"|{letter}++(?:\d++{letter}*+)*+"
        r"|(?:(?<![^\s(=])-)?\d++(?:,\d{3}\b)*+(?:\.\d++)*+(?:s\b)?"
        r"|(?<!\S)[<>](?![^\s\d=-])" + ("" if is_ascii else f"|[{_UNSPACED}≤≥≠∞]")
    )


def _with_digits(text: str) -> str:
    pieces, end = [], 0
    for date in read_dates(text):
        pieces += [to_digits(text[end : date.span.start]), str(date.readings[0])]
        end = date.span.stop
    return "".join([*pieces, to_digits(text[end:])])


@lru_cache(maxsize=8192)
def _plain_character(character: str) -> str:
    if (plain := _PLAIN_LETTERS.get(character, _PLAIN_MARKS.get(character))) is not None:
        return plain
    parts = unicodedata.normalize("NFKD", character)
    if "\u0338" in parts:  # The stroke of ≠ is no accent.
        return character
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", parts))


@lru_cache(maxsize=16384)
def _word(written: str) -> Word:
    plain = written.casefold().replace(",", "")
    if re.fullmatch(r"-?\d+\.\d+", plain):
        plain = plain.rstrip("0").rstrip(".")
    elif plain.isdigit():
        plain = plain.lstrip("0") or "0"
    # Capitals tell "US" from "us", and the "A" of "vitamin A" from an article.
    return Word(written, plain, root_of(plain), plain not in FUNCTION_WORDS or written.isupper())
