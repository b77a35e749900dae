"""Where the answer stands in a text. Saved pipelines name these stages, so their behaviour never changes."""

import re
from collections import deque
from functools import lru_cache

from stemreview.scorer.patterns import pattern

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_BEFORE_LABEL = pattern(r"\s*[(\[（［【]?\s*")
_AFTER_LABEL = pattern(r"\s*+(?:[)\]）］】][.:．：、。､｡]?|[.:．：、。､｡])\s*")
_TEX_TOKEN = pattern(r"\\boxed\s*\{|\\[{}\\]|[{}]")
_UP_TO_LAST_DIGIT = pattern(r"(?s).*\d")
_NUMBER = pattern(
    r"""(?: (?<![0-9A-Za-z)\]-]) [-−] )?    # a dash that joins two terms is no sign
        (?: (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) (?:\.\d+)? | (?<![\w.]) \.\d+ )
        (?: [eE][-+]?\d+ | /\d+ )?""",
    re.VERBOSE,
)


def after_label(text: str, label: str) -> int:
    """The offset after a leading `28.`, `３、` or `(a)`, or 0. Width and letter case do not matter.

    A space alone is no separator, since `3 apples` and `A cat` are answers and not labelled ones.
    """
    first = text[:1]
    # Most rows start with some other letter, and testing for that is much quicker than the patterns.
    if first.isalpha() and (label[:1].isdigit() or _fold(first)[0] != _fold(label[:1])[:1]):
        return 0
    opening = _BEFORE_LABEL.match(text)
    start = opening.end() if opening else 0
    end = start + len(label)
    separator = _AFTER_LABEL.match(text, end)
    return separator.end() if label and separator and _fold(text[start:end]) == _fold(label) else 0


def strip_label(text: str, label: str) -> str:
    return text[after_label(text, label) :]


@lru_cache(maxsize=2**13)
def _fold(label: str) -> str:
    return label.translate(_NARROW).lower()


def last_box(text: str) -> slice:
    """The inside of the last `\\boxed{}` that is closed, or the whole text when there is none."""
    first = text.find("\\boxed")
    boxes = []
    opened: list[re.Match[str]] = []
    for token in _TEX_TOKEN.finditer(text, first) if first >= 0 else ():
        if token[0] == "{" or token[0].startswith("\\boxed"):
            opened.append(token)
        elif token[0] == "}" and opened and (opening := opened.pop())[0] != "{":
            boxes.append((opening.end(), token.start()))
    return slice(*max(boxes, default=(0, len(text))))


def last_number(text: str) -> slice:
    """The last number, or the whole text when there is none."""
    # No number holds a space, so the search can start after the last space before the last digit.
    digit = _UP_TO_LAST_DIGIT.match(text)
    start = text.rfind(" ", 0, digit.end()) + 1 if digit else len(text)
    last = deque(_NUMBER.finditer(text, start), maxlen=1)
    return slice(*last[0].span()) if last else slice(0, len(text))
