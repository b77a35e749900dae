"""Plain lists of words, written with commas, "and", 、, arrows or bullets."""

import re
from functools import lru_cache

from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, NEGATIONS
from stemreview.scorer.answers.text.words import Words, words_of

_LONGEST_LIST = 1500
_LONGEST_UNMARKED_ITEM = 3
_MOST_SPACES_IN_ITEM = 6
_LIST_MARK = pattern(r"^\[|[;、\n]")
_BULLET = pattern(r"^[ \t]*+(?:[-*•]|\d{1,2}[.)、])(?!\d)|(?<!\S)\([a-h\d]\)(?= )", re.MULTILINE)
_ARROW = pattern("->|=>|→| [<>] ")
_SEPARATOR = pattern(
    rf"(?:,(?!\d\d\d\b| ?[JS]r\b)|[;、\n]|\band\b|{_ARROW.pattern}"
    r"|(?<=\w\w)(?<!共|饱|飽|中)(?:和|以?及|与|與)(?=\w))"
    r"(?![^()]{0,80}\))"
)
_LEAD_IN = pattern(r"[^,;、]{0,200}(?::|\b(?:is|are|was|were|includes?)\b|是|包括|有)")
_ASKS_FOR_ORDER = pattern(
    r"(?<!any )\border\b(?! to\b)"
    r"|\b(?:ordered|sort(?! of)|sorted|rank|arrange|sequence|chronological\w*|respectively)\b"
    r"|\bfrom (?:\w+est|most|least|first|left|top) to\b|顺序|順序|排序|排列|依次",
    re.IGNORECASE,
)
_NO_ITEM_STARTS = (FUNCTION_WORDS | NEGATIONS) - {"a", "an"}
_INTERJECTIONS = frozenset(("yes", "no", "sure", "well", "so", "thus", "however", "therefore", "actually"))


def items_of(text: str, *, after_lead_in: bool = False) -> list[Words]:
    """The items of a text that is only a list, or a list after words such as "They are". Else none."""
    if len(text) > _LONGEST_LIST or not _SEPARATOR.search(text):
        return []
    if after_lead_in and (lead_in := _LEAD_IN.match(text)):
        text = text[lead_in.end() :]
    pieces = [piece.strip(" .。[]{}\"'") for piece in _SEPARATOR.split(_BULLET.sub("\n", text))]
    if any(piece.count(" ") > _MOST_SPACES_IN_ITEM for piece in pieces):
        return []
    items = [item for item in map(words_of, pieces) if item.words]
    if items and items[0].text.casefold() in _INTERJECTIONS and after_lead_in:
        del items[0]
    return items if len(items) > 1 and all(map(_is_item, items)) else []


@lru_cache(maxsize=256)
def wanted_items(reference: str) -> list[Words]:
    """Commas and "and" also join the clauses of a sentence, so by themselves they list only short items."""
    items = items_of(reference)
    if _LIST_MARK.search(reference) or _ARROW.search(reference):
        return items
    longest = 1 if reference.count(" and ") > 1 else _LONGEST_UNMARKED_ITEM
    return items if all(len(item.content) <= longest for item in items) else []


def is_ordered(reference: Words, question: Words) -> bool:
    text = reference.text
    return text.startswith("[") or bool(_ARROW.search(text) or _ASKS_FOR_ORDER.search(question.written))


def _is_item(item: Words) -> bool:
    return item.is_phrase and (len(item.words) == 1 or item.plain(0) not in _NO_ITEM_STARTS)
