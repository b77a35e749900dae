"""The `\\boxed{}` that holds a response's answer, or the several that do so together."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from stemreview.scorer.patterns import pattern

_OPENING = pattern(r"\\?(?:boxed|fbox)\s*\{|\\boxed (?P<unbraced>[^\s${}]{1,40})")
_BRACE = pattern(r"\\[{}\\]|[{}]")
_FORMATTING = pattern(r"\\(?:q?quad|text|[\[\](),; ])|[\s${}*]")
_ITEM_MARK = r"-|\(?(?:\d{1,2}|[a-h]|[iv]{1,3})[.)]"
_VARIABLE = r"\\?[A-Za-z]{1,7}(?:_\w{1,2})?[=:]"
_JOINER = pattern(rf"[,;，、]?(?:and|和|及|or|或者?)?(?:{_ITEM_MARK})?(?:{_VARIABLE})?")
_NEXT_PART = pattern(r"(?:\n|[.;。] ?)[ #*]*(?:\(?[b-h]\)|[(（](?:[2-9]|ii+)[)）]|(?:For p|P)art \(?\w\b)")
_MINUS = pattern(r"(?:^|[$=(\[]|[=a-z]{2} |= )([-−])$")
_FACTOR = pattern(r"(?:\$|\\\))? ?(?:\\?%|\\pi\b|\\sqrt\{\w+\}|(?:\\text\{ ?)?[mb]illion\}?|[万亿])")
_PLACEHOLDERS = frozenset(("", "...", "answer", "your answer", "final answer", "\\text{answer}"))
_MOST_BOXES = 30


class Box(NamedTuple):
    whole: slice
    inside: slice


def last_boxes(text: str, span: slice, has_parts: bool = False) -> list[Box]:
    """The last box, after those that are listed with it or, with `has_parts`, answer earlier parts."""
    boxes: list[Box] = []
    for box in _from_end(text, span):
        if boxes:
            gap = text[box.whole.stop : boxes[0].whole.start]
            is_listed = len(gap) <= 60 and _JOINER.fullmatch(_FORMATTING.sub("", gap))
            is_repeated = _repeats(text[box.inside], text[boxes[0].inside])
            if not (is_listed and not is_repeated) and not (has_parts and _NEXT_PART.search(gap)):
                break
        boxes.insert(0, box)
    return boxes


def boxed_answer(text: str, boxes: list[Box]) -> slice:
    """The inside of the box, unless more boxes, a minus sign or a factor such as % belong to the answer."""
    start, stop = boxes[0].whole.start, boxes[-1].whole.stop
    minus = _MINUS.search(text, max(0, start - 4), start)
    factor = _FACTOR.match(text, stop)
    if len(boxes) == 1 and not minus and not factor:
        return boxes[0].inside
    return slice(minus.start(1) if minus else start, factor.end() if factor else stop)


def without_prose(answer: str) -> str:
    """The boxes for the parts (a), (b) and so on as one list. Any other answer stays as it is."""
    if not answer.startswith("\\boxed") or not _NEXT_PART.search(answer):
        return answer
    boxes = last_boxes(answer, slice(0, len(answer)), has_parts=True)
    return ", ".join(answer[box.inside] for box in boxes) if len(boxes) > 1 else answer


def _repeats(earlier: str, later: str) -> bool:
    """A repeated box may differ in its spacing and escapes, or drop the left side of an equation."""
    earlier, later = ("".join(content.replace("\\", "").split()) for content in (earlier, later))
    return later in (earlier, earlier.rpartition("=")[2])


def _from_end(text: str, span: slice) -> Iterator[Box]:
    """The boxes that are closed and filled."""
    name = "boxed" if text.rfind("boxed", span.start, span.stop) >= 0 else "fbox"
    at = span.stop
    for _ in range(_MOST_BOXES):
        at = text.rfind(name, span.start, at)
        if at < 0:
            return
        box = _box_at(text, at - text.endswith("\\", 0, at), span.stop)
        if box and text[box.inside].strip().lower() not in _PLACEHOLDERS:
            yield box


def _box_at(text: str, start: int, stop: int) -> Box | None:
    opening = _OPENING.match(text, start, stop)
    if opening is None:
        return None
    if opening["unbraced"]:
        return Box(slice(*opening.span()), slice(*opening.span("unbraced")))
    depth = 1
    for brace in islice(_BRACE.finditer(text, opening.end(), stop), 20_000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return Box(slice(start, brace.end()), slice(opening.end(), brace.start()))
    return None
