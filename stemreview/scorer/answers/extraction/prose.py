"""Sentences and words of a response, as slices of its raw text."""

from collections.abc import Iterator
from functools import lru_cache

from stemreview.scorer.patterns import pattern

LONGEST_SENTENCE = 1500
"""Longer runs of text are read in pieces of this size, which bounds the work on any one of them."""

_DISPLAYED_MATHS = r"\$\$(?s:.{1,800}?)\$\$|\\\[(?s:.{1,800}?)\\\]"
# In "$5 and $6" the dollars are a currency.
_INLINE_MATHS = r"\\\((?s:.{1,400}?)\\\)|(?<![\\$])\$(?!\d[\d,.]*+ [a-z]{2})[^$\n]{1,400}(?<!\\)\$(?!\d)"
_MATHS = f"{_DISPLAYED_MATHS}|{_INLINE_MATHS}"
MATHS = pattern(_MATHS)
_CODE = r"```(?:python|py)\n[^`]*+```"
_FULL_STOP = r"""[.!?][*"”')]{0,3}(?=[ \t]++[^\sa-z×÷=/])"""
_BREAK = pattern(rf"(?P<maths>{_MATHS})|(?P<code>{_CODE})|[\n。！？]|{_FULL_STOP}")
_ABBREVIATION = pattern(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Mt|Inc|Rev|Gen|vs|ca|approx|e\.g|i\.e|Rs|[Ff]ig|[Ee]q"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|\.[A-Z])$"
)
_INITIAL = pattern(r"(?:[A-Z][a-z]*\.? |\b(?:by|of) )[A-Z]$")
_SENTENCE_OPENER = pattern(r"\. (?:The|This|It|Therefore|So|[A-Z] )\b")
_LIST_MARK = pattern(r"(?:[-*•+>] +(?!\d+$)|#+ +)*(?:\**(?:Step \d+\**[:.)]|\d{1,2}[.)] |\(\d\) )\** *)?")
_WRAPPERS = (("\\(", "\\)"), ("\\[", "\\]"), ("“", "”"), *((mark, mark) for mark in ("$$", "$", "`", '"')))
_WORD = pattern(r"[a-z]+|\d+(?:\.\d+)?|[^\W\d_a-z]")
_NOT_PROSE = (
    r"\\(?:text\w*|mathrm|mbox|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+"
    r"|(?:sin|cos|tan|cot|sec|csc|log|ln|exp|sqrt|pi|mod|d[xyt]|inf|max|min)(?![a-z])"
)
_PROSE_WORD = pattern(rf"{_NOT_PROSE}|([A-Za-z]{{2,}}|[一-鿿])")
_SMALL_WORDS = frozenset(
    "a an the is are was were be been do does did has have had can could will would should of in on at to "  # noqa: SIM905
    "for by with from and or that this these those it its there what which who when where how many much s "
    "的 是 了 吗".split()
)


def moved(span: slice, offset: int) -> slice:
    return slice(span.start + offset, span.stop + offset)


def stripped(text: str, start: int, stop: int) -> slice:
    kept = text[start:stop].lstrip()
    return slice(stop - len(kept), stop - len(kept) + len(kept.rstrip()))


def tight(text: str, span: slice) -> slice:
    """The span without the space, Markdown, maths delimiters and full stop around it."""
    for _ in range(6):
        start = stripped(text, span.start, span.stop).start
        inner = text[span].strip().rstrip("。，；")
        if inner.endswith((".", ",")) and not inner.endswith(("..", "\\right.", "\\,")):
            inner = inner[:-1]
        before, after = _formatting(inner)
        previous, span = span, slice(start + before, start + len(inner) - after)
        if span == previous:
            break
    return span


def _formatting(text: str) -> tuple[int, int]:
    """How many characters at each end are formatting."""
    before, after = len(text) - len(text.lstrip("*")), len(text) - len(text.rstrip("*"))
    # One star at the end may be a part of the answer, as in `A*` or `z^*`.
    if (before or after > 1) and before < len(text) and "**" not in text.strip("*"):
        return before, after
    for opening, closing in _WRAPPERS:
        inner = text[len(opening) : -len(closing)]
        if inner and text.startswith(opening) and text.endswith(closing) and closing not in inner:
            return len(opening), len(closing)
    return 0, 0


def sentences(text: str, start: int, stop: int) -> Iterator[slice]:
    """Each sentence or line, without its bullet or step number. Maths stays whole, and code is left out."""
    first = start
    for found in _BREAK.finditer(text, start, stop):
        if found["maths"] or (
            found[0] == "." and not _is_full_stop(text, start, found.start(), start == first)
        ):
            continue
        yield from _pieces(text, stripped(text, start, found.start() if found["code"] else found.end()))
        start = found.end()
    yield from _pieces(text, stripped(text, start, stop))


def _is_full_stop(text: str, start: int, dot: int, is_first_sentence: bool) -> bool:
    """Whether a dot ends the sentence, and not an item's label, an abbreviation or an initial."""
    before = text[max(start, dot - 20) : dot].strip(" *#-")
    if before.isdigit():
        # A response may open with its answer, as in "42. Six sevens make 42."
        return len(before) > 2 or (is_first_sentence and before != "1")
    is_initial = _INITIAL.search(before) and not _SENTENCE_OPENER.match(text, dot)
    return len(before) != 1 and not is_initial and not _ABBREVIATION.search(before)


def _pieces(text: str, sentence: slice) -> Iterator[slice]:
    mark = _LIST_MARK.match(text, sentence.start, sentence.stop)
    start = mark.end() if mark and mark.end() < sentence.stop else sentence.start
    for at in range(start, sentence.stop, LONGEST_SENTENCE):
        yield slice(at, min(sentence.stop, at + LONGEST_SENTENCE))


def outer_sentences(text: str, span: slice, head: int = 1000, tail: int = 4000) -> list[slice]:
    """The sentences at the start and the end of a span, where a conclusion may stand."""
    if span.stop - span.start <= head + tail:
        return list(sentences(text, span.start, span.stop))
    opening = list(sentences(text, span.start, span.start + head))
    closing = list(sentences(text, span.stop - tail, span.stop))
    return opening[:-1] + (closing[1:] or closing)


def prose_words(text: str) -> int:
    """How many words there are outside LaTeX commands and the names of functions."""
    return sum(map(bool, _PROSE_WORD.findall(text)))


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


def overlap(sentence: str, question: str) -> float:
    """The share of the question's words that a sentence repeats, as one that answers it tends to do."""
    asked = asked_words(question)
    return len(asked & content_words(sentence)) / len(asked) if asked else 0.0
