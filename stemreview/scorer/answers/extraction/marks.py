"""The tags and phrases with which a response announces its answer."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from stemreview.scorer.patterns import pattern

_TAGS = (
    *((f"<{name}>", f"</{name}>") for name in ("answer", "final_answer", "ANSWER", "Answer", "solution")),
    ("<|begin_of_box|>", "<|end_of_box|>"),
    ("[ANSWER]", "[/ANSWER]"),
)
_LONGEST_UNCLOSED = 200

_NOUN = (
    r"(?:final_)?answers?(?: choice| option)?|final (?:value|result|solution)|option letter"
    r"|(?:correct|right|best|final|closest|appropriate|accurate|likely|my) (?:options?|choices?|response)"
)
_COLON = r" ?(?:\([^()\n]{1,30}\))?\*{0,2}[:：=]"
_END_OF_HEADING = r"[ \t]*$| [-–—] "
_TO_THE_QUESTION = r" (?:to|for|of|here|among|from|that|in)\b[^.:\n]{0,90}?"
_VERB = r",? (?:therefore,? |then,? )?(?:is|are|(?:would|should|must|will|(?:has|seems|appears) to) be)\b"
_ENGLISH = (
    rf"""\b(?:{_NOUN})[*_"'}}]{{0,3}}"""
    rf"(?:{_COLON}|(?P<heading>{_END_OF_HEADING})|(?:{_TO_THE_QUESTION})?{_VERB})"
)
_I_CHOOSE = (
    r"\bI(?:'ll|'d|'m| will| would)? (?:choose|pick|select|go(?:ing)? with)(?= option| \W*(?-i:[A-Z])\b)"
)
_CHINESE = (
    r"(?:答案|正确的?选项|最终结果)(?:选项)?\**(?:应该|应当|应|就)?(?:[是为為选選:：】]|[ \t]*$)"
    r"|(?:故|所以|因此|应该?|應|本题)[，,]?[选選]择?|答[:：]|选项[为是]"
)
_OTHER_LANGUAGES = (
    r"\b(?:respuesta|réponse|resposta|antwort)(?: final| correct)?[ea]?(?: ?:| (?:est?|é|ist)\b)|答えは"
)
# GSM8K writes its answer after ####. A Markdown heading has a step's number, or words and text below it.
_HASHES = r"(?<!#)####(?!#| *\**\d+[.)] +\S|.{0,40}[^\W\d]{2}.{0,40}\n\s*\S|.{0,40}:\W*$)(?= *\S.{0,40}$)"
_PHRASE = pattern(rf"(?im){_ENGLISH}|{_I_CHOOSE}|{_CHINESE}|{_OTHER_LANGUAGES}|{_HASHES}")
_KEYWORDS = (
    *(
        "answer",
        "final ",
        "option",
        "choice",
        "response",
        "choose",
        "pick",
        "select",
        "go with",
        "going with",
    ),
    *("####", "答", "选", "選", "结果", "respuesta", "réponse", "resposta", "antwort"),
)
"""Every phrase holds one of these, which are much quicker to search for."""

_ADVERB = r"therefore|thus|then|indeed|clearly|simply|actually|definitely|(?:most )?likely|probably"
_FILLER = pattern(rf"(?i)(?:[\s:：✅👉→}}]|\*+(?=[\s:：])|---+|[是为](?=\W)|#+ |(?:{_ADVERB})\b,?)*+")
_SUPPOSED = r"(?:\b(?:if|whether|unless|suppose|assum\w+)|(?:\bnot|n['’]t) (?:think|believe))(?: \w+){0,3}"
_DISOWNED = r"\b(?:wrong|incorrect|previous|earlier|initial|original|alternative|their|his|her)|错误|如果"
_NO_COMMITMENT = pattern(rf"(?i)(?:{_SUPPOSED}|{_DISOWNED})\W*$")
_CONDITION = pattern(r"(?i)\b(?:if|otherwise)\b[^.\n]*$")
_START_OF_HEADING = pattern(r"(?i)(?:^|\n)[\W\d]*(?:(?:the|my|final|correct|short) )*$")
_FINAL = pattern(r"(?i)final|最终|####")
_WINDOW = 1500
_MOST_MARKS = 12


class Mark(NamedTuple):
    """A phrase such as "the answer is". What it announces begins at `stop`."""

    start: int
    stop: int
    is_label: bool
    """It is a heading or a label such as "Answer:", which a whole explanation may follow."""
    is_final: bool


def last_tagged(text: str) -> slice | None:
    """The inside of the last answer tags. A stop sequence often removes the closing one."""
    for opening, closing in _TAGS:
        if opening[0] not in text:
            continue
        stop = text.rfind(closing)
        if opening in text[max(stop, len(text) - _LONGEST_UNCLOSED, 0) :].replace(f"{opening} tag", ""):
            stop = len(text)
        start = text.rfind(opening, 0, max(stop, 0))
        if start >= 0 and text[start + len(opening) : stop].strip(" \n."):
            return slice(start + len(opening), stop)
    return None


def last_marks(text: str, span: slice) -> Iterator[Mark]:
    """The last few marks, starting with the very last."""
    marks = (_mark(phrase, span) for phrase in _phrases_from_end(text, span))
    return islice(filter(None, marks), _MOST_MARKS)


def is_marked(text: str) -> bool:
    end = text[-_WINDOW:]
    return "\\boxed" in end or "</answer>" in end or any(last_marks(end, slice(0, len(end))))


def _phrases_from_end(text: str, span: slice) -> Iterator[re.Match[str]]:
    """Reads a window at a time, since the last mark of a long response is nearly always close to its end."""
    for end in range(span.stop, span.start, -_WINDOW):
        # The windows overlap, so that a phrase is whole in the one where it starts.
        start, stop = max(span.start, end - _WINDOW), min(span.stop, end + 200)
        window = text[start:stop].lower()
        if any(keyword in window for keyword in _KEYWORDS):
            yield from reversed(
                [found for found in _PHRASE.finditer(text, start, stop) if found.start() < end]
            )


def _mark(phrase: re.Match[str], span: slice) -> Mark | None:
    text, is_heading = phrase.string, phrase["heading"] is not None
    before = text[max(span.start, phrase.start() - 80) : phrase.start()]
    filler = _FILLER.match(text, phrase.end(), span.stop)
    stop = filler.end() if filler else phrase.end()
    if stop >= span.stop or (is_heading and not _START_OF_HEADING.search(before)):
        return None
    if _NO_COMMITMENT.search(before) or ("would" in phrase[0] and _CONDITION.search(before)):
        return None
    is_label = is_heading or phrase[0].endswith((":", "：", "=", "】"))
    return Mark(phrase.start(), stop, is_label, bool(_FINAL.search(before[-16:] + phrase[0])))
