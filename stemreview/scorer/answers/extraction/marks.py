"""The tags and phrases with which a response announces its answer."""

from collections.abc import Iterator
from typing import NamedTuple

from stemreview.scorer.answers.patterns import pattern

_TAGS = (
    *((f"<{name}>", f"</{name}>") for name in ("answer", "final_answer", "ANSWER", "Answer", "solution")),
    ("<|begin_of_box|>", "<|end_of_box|>"),
    ("[ANSWER]", "[/ANSWER]"),
)
_LONGEST_UNCLOSED = 200

_NOUN = (
    r"(?:(?:final_)?answers?(?:[ ](?:choice|option|letter))?|final[ ](?:value|result|solution)"
    r"|(?:correct|right|best|final|closest|appropriate|accurate|likely|my)[ ]"
    r"(?:options?|choices?|response|letter)(?:[ ]letter)?|option[ ]letter)"
)
_PHRASE = pattern(
    rf"""(?xim)
      \b{_NOUN} [*_"'}}]{{0,3}} (?:
        (?P<label> [ ]?(?:\([^()\n]{{1,30}}\))?[*]{{0,2}}[:：=] | [ \t]*$ | [ ][-–—][ ] )
      | (?:[ ](?:to|for|of|here|among|from|that|in)\b[^.:\n]{{0,90}}?)? ,?[ ](?:therefore,?[ ]|then,?[ ])?
        (?:is|are|(?:would|should|must|will|has[ ]to|seems[ ]to|appears[ ]to)[ ]be)\b )
    | \bI(?:'ll|'d|[ ]will|[ ]would)?[ ](?:choose|pick|select|go[ ]with)\b(?=[ ](?:option|\W*(?-i:[A-Z])\b))
    | (?P<chinese> (?:答案|正确的?选项|最终结果)(?:选项)?\**(?:应该|应当|应|就)?(?:[是为為选選:：】]|[ \t]*$)
        | (?:故|所以|因此|应该?|應|本题|答案)[，,]?[选選]择? | 答[:：] | (?:答え|답)[は은:：] | 选项[为是] )
    | (?P<hashes> (?<!\#)\#\#\#\#(?!\#) (?=[ ]*[^\s][^\n]{{0,40}}$) )
    | \b(?:respuesta|réponse|resposta|risposta|antwort|ответ)(?:[ ](?:final|correct)[ea]?)?
        (?:[ ]?:|[ ](?:es|est|é|è|ist|lautet)\b)"""
)
_FILLER = pattern(
    r"""(?xi) (?: [\s:：✅👉→}] | \*+(?=[\s:：]) | ---+ | [是为](?=\W) | \#+[ ]
    | (?:therefore|thus|then|indeed|clearly|simply|actually|definitely|(?:most[ ])?likely|probably)\b,? )*+"""
)
_NO_COMMITMENT = pattern(
    r"(?i)(?:\b(?:if|whether|unless|suppose|assum\w+)(?: \w+){0,3}"
    r"|(?:\bnot|n['’]t) (?:think|believe)(?: \w+){0,3}"
    r"|\b(?:wrong|incorrect|previous|earlier|initial|original|their|his|her|student's)|错误|如果)\W*$"
)
_HEADING_START = pattern(r"(?i)(?:^|\n)[\W\d]*(?:(?:the|my|final|correct|short) )*$")
_FINAL = pattern(r"(?i)final|最终")
_HEADING_TEXT = pattern(r" *(?:\**\d+[.)] +\S|\W*(?:Step|Part|Case)\b|[^\n]*[:：]\W*(?:\n|$))")
_STEMS = (
    *("answer", "final ", "option", "choice", "response", "letter", "choose", "pick", "select", "go with"),
    *("####", "答", "选", "選", "结果", "답", "respuesta", "réponse", "sposta", "antwort", "ответ"),
)
"""Every phrase holds one of these, which are much quicker to search for."""
_WINDOW = 1500


class Mark(NamedTuple):
    """A phrase such as "the answer is". What it announces begins at `stop`."""

    start: int
    stop: int
    is_label: bool
    """It is a heading or a label such as "Answer:", which a whole explanation may follow."""
    is_final: bool
    is_key: bool
    """It is a key in JSON."""


def last_tagged(text: str) -> slice | None:
    """The inside of the last answer tags. A stop sequence often removes the closing one."""
    for opening, closing in _TAGS if "<" in text or "[/" in text else ():
        stop = text.rfind(closing)
        start = text.rfind(opening, max(stop, len(text) - _LONGEST_UNCLOSED, 0))
        if start >= 0 and not text[start + len(opening) :].lstrip().startswith("tag"):
            stop = len(text)
        elif stop >= 0:
            start = text.rfind(opening, 0, stop)
        if start >= 0 and text[start + len(opening) : max(stop, 0)].strip(" \n."):
            return slice(start + len(opening), stop)
    return None


def marks_from_end(text: str, span: slice) -> Iterator[Mark]:
    """Reads a window at a time, since the last mark of a long response is nearly always close to its end."""
    stop, before, size = span.stop, span.stop, 120
    while before > span.start:
        start = max(span.start, before - size)
        if _may_hold_mark(text[start:stop].lower()):
            for found in reversed(list(_PHRASE.finditer(text, start, stop))):
                if found.start() < before and (mark := _mark(text, span, *found.span(), found.lastgroup)):
                    yield mark
        # The windows overlap, so that a phrase is whole in the one where it starts.
        before, stop, size = start, min(span.stop, start + 200), _WINDOW


def is_marked(text: str) -> bool:
    end = slice(max(0, len(text) - _WINDOW), len(text))
    return "\\boxed" in text[end] or "</answer>" in text[end] or any(marks_from_end(text, end))


def _may_hold_mark(lowered: str) -> bool:
    return any(stem in lowered for stem in _STEMS)


def _mark(text: str, span: slice, start: int, stop: int, form: str | None) -> Mark | None:
    before = text[max(span.start, start - 40) : start]
    filler = _FILLER.match(text, stop, span.stop)
    announced = filler.end() if filler else stop
    if announced >= span.stop or _NO_COMMITMENT.search(before):
        return None
    if form == "label" and text[stop - 1] not in ":：=" and not _HEADING_START.search(before):
        return None
    if form == "hashes" and _is_heading(text, stop, span.stop):
        return None
    is_final = form == "hashes" or bool(_FINAL.search(before[-16:] + text[start:stop]))
    is_key = text[stop - 2 : stop] in ('":', "':")
    return Mark(start, announced, form == "label" or text[stop - 1] in ":：】", is_final, is_key)


def _is_heading(text: str, start: int, stop: int) -> bool:
    """Whether `####` opens a Markdown heading, and not the answer as GSM8K writes it."""
    line, _, rest = text[start : min(stop, start + 200)].partition("\n")
    has_words = sum(map(str.isalpha, line)) > 1
    return bool(_HEADING_TEXT.match(line)) or (has_words and bool(rest.strip()))
