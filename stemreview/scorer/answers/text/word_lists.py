"""Plain lists of words, written with commas, "and", 、, arrows or bullets."""

import re

from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, NEGATIONS
from stemreview.scorer.answers.text.words import Words, words_of
from stemreview.scorer.patterns import pattern

_LONGEST_LIST = 1500
_LONGEST_UNMARKED_ITEM = 3
_LAST_SENTENCES = 200
_LIST_MARK = pattern(r"^\[|[;、\n]")
_BULLET = pattern(r"^[ \t]*+(?:[-*•]|\d{1,2}[.)、])(?!\d)|(?<!\S)\([a-h\d]\)(?= )", re.MULTILINE)
_ARROW = pattern("->|=>|→| [<>] ")
_SEPARATOR = pattern(
    rf"(?:,(?!\d\d\d\b| ?[JS]r\b)|[;、\n]|\band\b|{_ARROW.pattern}"
    r"|(?<=\w\w)(?<!共|饱|飽|中)(?:和|以?及|与|與)(?=\w))"
    r"(?![^()]{0,80}\))"
)
_LEAD_IN = pattern(
    r"(?:(?:yes|no|sure|well|so|thus|however|therefore|actually),)?"
    r"(?:[^,;、]{0,200}(?::|\b(?:is|are|was|were|includes?)\b|是|包括|有))?",
    re.IGNORECASE,
)
_ASKS_FOR_ORDER = pattern(
    r"(?<!any )\border\b(?! to\b)"
    r"|\b(?:ordered|sort(?! of)|sorted|rank|arrange|sequence|chronological\w*|respectively)\b"
    r"|\bfrom (?:\w+est|most|least|first|left|top) to\b|顺序|順序|排序|排列|依次",
    re.IGNORECASE,
)
_ASKS_FOR_PLACE = pattern(r"\b(?:where|city|town|place|capital|located|location)\b", re.IGNORECASE)
_NO_ITEM_STARTS = (FUNCTION_WORDS | NEGATIONS) - {"a", "an"}


def items_of(text: str) -> list[Words]:
    """The items of a text that is a list and nothing else. Any other text has none."""
    if len(text) > _LONGEST_LIST or not _SEPARATOR.search(text):
        return []
    pieces = [piece.strip(" .。[]{}\"'") for piece in _SEPARATOR.split(_BULLET.sub("\n", text))]
    items = [item for item in map(words_of, pieces) if item.words]
    return items if len(items) > 1 and all(map(_is_item, items)) else []


def given_items(answer: Words) -> list[Words]:
    """The items of an answer, which may follow words such as "They are"."""
    lead_in = _LEAD_IN.match(answer.text)
    return items_of(answer.text[lead_in.end() if lead_in else 0 :])


def wanted_items(reference: Words, question: Words) -> list[Words]:
    """Commas and "and" also join the clauses of a sentence, so by themselves they list only short items."""
    items = [] if is_address(reference, question) else items_of(reference.text)
    if _LIST_MARK.search(reference.text) or _ARROW.search(reference.text):
        return items
    longest = 1 if reference.text.count(" and ") > 1 else _LONGEST_UNMARKED_ITEM
    return items if all(len(item.content) <= longest for item in items) else []


def is_address(text: Words, question: Words) -> bool:
    """Whether commas lead from a place to the regions around it, as in "Lyon, France"."""
    is_asked = "," in text.text and _ASKS_FOR_PLACE.search(question.written[-_LAST_SENTENCES:])
    return bool(is_asked) and "and" not in text.roots and text.text.rpartition(",")[2].lstrip()[:1].isalpha()


def is_ordered(reference: Words, question: Words) -> bool:
    text = reference.text
    return text.startswith("[") or bool(_ARROW.search(text) or _ASKS_FOR_ORDER.search(question.written))


def _is_item(item: Words) -> bool:
    return item.is_phrase and (len(item.words) == 1 or item.plain(0) not in _NO_ITEM_STARTS)
