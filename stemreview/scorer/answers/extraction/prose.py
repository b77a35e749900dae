"""Sentences and words of a response, as slices of its raw text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from stemreview.scorer.answers.patterns import pattern

LONGEST_SENTENCE = 1500
"""Longer runs of text are read in pieces of this size, which bounds the work on any one of them."""

MATHS = (
    r"\$\$(?s:.{1,800}?)\$\$|\\\[(?s:.{1,800}?)\\\]|\\\((?s:.{1,400}?)\\\)"
    # In "$5 and $6" the dollars are a currency.
    r"|(?<![\\$])\$(?!\d[\d,.]*+ [a-z]{2})[^$\n]{1,400}(?<!\\)\$(?!\d)"
)
_BREAK = pattern(
    rf"""(?x) (?P<maths> {MATHS.replace(" ", "[ ]")} ) | (?P<code> ```(?:python|py)\n[^`]*+``` )
    | \n | [。！？]
    | (?<!\b(?:Mr|Ms|Dr|St|Jr|Sr|vs|Mt|ca))(?<!\b(?:Mrs|Inc|Rev|Gen|e\.g|i\.e))(?<!\bapprox)(?<!\bProf)
      (?<!\.[A-Z]) [.!?] [*"”')]{{0,3}} (?=[ \t]++[^\sa-z×÷=/])"""
)
_INITIAL = pattern(r"(?:^|[A-Z][a-z]*\.? |\b(?:by|of) )[A-Z]\. [A-Z](?!he\b|his\b|t\b|herefore|o\b| )")
_ABBREVIATION = pattern(r"\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Rs|[Ff]ig|[Ee]q)\. \d")
_LIST_MARK = pattern(r"(?:[-*•+>] +|#+ +)*(?:\**(?:Step \d+\**[:.)]|\d{1,2}[.)](?= )|\(\d\)(?= ))\** *)?")
_WRAPPERS = (
    ("$$", "$$"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("`", "`"),
    ("__", "__"),
    ("“", "”"),
    ('"', '"'),
)
_WORD = pattern(r"[a-z]+|\d+(?:\.\d+)?|[^\W\d_a-z]")
_PROSE_WORD = pattern(r"\\(?:text\w*|mathrm|mbox|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|([A-Za-z]{2,}|[一-鿿])")
_FUNCTION_NAMES = frozenset("sin cos tan cot sec csc log ln exp sqrt pi mod dx dy dt inf max min".split())  # noqa: SIM905
_SMALL_WORDS = frozenset(
    "a an the is are was were be been do does did has have had can could will would should of in on at to "  # noqa: SIM905
    "for by with from and or that this these those it its there what which who when where how many much s "
    "的 是 了 吗".split()
)


def tight(text: str, start: int, stop: int) -> slice:
    """The span without the space, Markdown, maths delimiters and full stop around it."""
    for _ in range(6):
        kept = text[start:stop]
        inner = kept.lstrip().rstrip().rstrip("。，；")
        if inner.endswith((".", ",")) and not inner.endswith(("..", "\\right.", "\\,")):
            inner = inner[:-1]
        start += len(kept) - len(kept.lstrip())
        before, after = _dress(inner)
        start, stop = start + before, start + len(inner) - after
        if stop - start == len(kept):
            break
    return slice(start, stop)


def _dress(text: str) -> tuple[int, int]:
    """How many characters at each end are formatting."""
    before, after = len(text) - len(text.lstrip("*")), len(text) - len(text.rstrip("*"))
    if before == len(text):
        return 0, 0
    # One star at the end may be a part of the answer, as in `A*` or `z^*`.
    if (before or after > 1) and ("**" not in text[before : len(text) - after]):
        return before, after
    for opening, closing in _WRAPPERS:
        inner = text[len(opening) : -len(closing)]
        if inner and text.startswith(opening) and text.endswith(closing) and closing not in inner:
            return len(opening), len(closing)
    return 0, 0


def is_empty(span: slice) -> bool:
    return bool(span.stop <= span.start)


def moved(span: slice, offset: int) -> slice:
    return slice(span.start + offset, span.stop + offset)


def sentences(text: str, start: int, stop: int) -> Iterator[slice]:
    """Each sentence or line, without its bullet or step number. Maths stays whole, and code is left out."""
    first = start
    for found in _BREAK.finditer(text, start, stop):
        if found.lastgroup == "maths" or (found[0] == "." and not _ends_sentence(text, first, start, found)):
            continue
        yield from _pieces(text, start, found.start() if found.lastgroup == "code" else found.end())
        start = found.end()
    yield from _pieces(text, start, stop)


def _ends_sentence(text: str, first: int, start: int, stop: re.Match[str]) -> bool:
    at = stop.start()
    if at - start < 8 and (number := text[start:at].strip(" *#")).isdigit():
        # A response may open with its answer, as in "42. Six sevens make 42."
        return start == first and number != "1"
    if at - start < 5 and len(letter := text[start:at].strip(" *-")) == 1 and letter.isalpha():
        return False
    near = text[max(start, at - 20) : at + 10].lstrip()
    return not (text[at - 1 : at].isupper() and _INITIAL.search(near)) and not _ABBREVIATION.search(
        near[-14:]
    )


def _pieces(text: str, start: int, stop: int) -> Iterator[slice]:
    kept = text[start:stop]
    start, stop = stop - len(kept.lstrip()), start + len(kept.rstrip())
    mark = _LIST_MARK.match(text, start, stop) if start < stop else None
    # "- 5" alone is a negative number.
    if mark and mark.end() < stop and not (mark[0] == "- " and text[mark.end() : stop].isdigit()):
        start = mark.end()
    for at in range(start, stop, LONGEST_SENTENCE):
        yield slice(at, min(stop, at + LONGEST_SENTENCE))


def outer_sentences(text: str, span: slice, head: int = 1000, tail: int = 4000) -> list[slice]:
    """The sentences at the start and the end of a span, where a conclusion may stand."""
    if span.stop - span.start <= head + tail:
        return list(sentences(text, span.start, span.stop))
    opening = list(sentences(text, span.start, span.start + head))
    closing = list(sentences(text, span.stop - tail, span.stop))
    return opening[:-1] + (closing[1:] or closing)


def prose_words(text: str) -> int:
    """How many words there are outside LaTeX commands."""
    return sum(bool(word) and word not in _FUNCTION_NAMES for word in _PROSE_WORD.findall(text))


def content_words(text: str) -> frozenset[str]:
    """The words that carry meaning, without a plural's s."""
    words = _WORD.findall(text.lower())
    return frozenset(word.removesuffix("s") for word in words if word not in _SMALL_WORDS)


@lru_cache(maxsize=64)
def asked_words(question: str) -> frozenset[str]:
    """The content words of the sentence that asks."""
    parts = [question[span] for span in sentences(question, max(0, len(question) - 2000), len(question))]
    asking = [part for part in parts if part.endswith(("?", "？"))] or parts
    return content_words(asking[-1]) if asking else frozenset()


def echo(sentence: str, question: str) -> float:
    """The share of the question's words that a sentence repeats, as one that answers it tends to do."""
    asked = asked_words(question)
    return len(asked & content_words(sentence)) / len(asked) if asked else 0.0
