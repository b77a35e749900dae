"""The `\\boxed{}` that holds a response's answer, or the several that do so together."""

from itertools import islice
from typing import NamedTuple

from stemreview.scorer.answers.patterns import pattern

_OPENING = pattern(r"\\?(?:boxed|fbox|framebox)(?:\s*\{|(?<=boxed) ([^\s${}]{1,40}))")
_BRACE = pattern(r"\\[{}\\]|[{}]")
_DRESS = pattern(r"\\(?:q?quad|text|[\[\](),; ])|[\s${}*]")
_LABEL = r"(?:-|\(?(?:\d{1,2}|[a-h]|[iv]{1,3})[.)])?(?:\\?[A-Za-z]{1,7}(?:_\w{1,2})?[=:])?"
_JOINER = pattern(rf"[,;，、]?(?:and|和|及|(?P<either>or|或者?))?{_LABEL}")
_PLACEHOLDERS = frozenset(("", "...", "answer", "your answer", "final answer", "\\text{answer}"))
_MOST_BOXES = 30


class Box(NamedTuple):
    whole: slice
    inside: slice


class Boxes(NamedTuple):
    """Boxes that stand together, in order. `either` says that "or" joins some of them."""

    members: list[Box]
    either: bool


def last_boxes(text: str, span: slice) -> Boxes | None:
    """The last box that is closed and filled, with those before it that a comma, "and" or "or" joins on."""
    last = _box_before(text, span.start, span.stop, span.stop)
    if last is None:
        return None
    members, either = [last], False
    while len(members) < _MOST_BOXES:
        stop = members[0].whole.start
        box = _box_before(text, max(span.start, stop - 500), stop, stop)
        if box is None or stop - box.whole.stop > 60:
            break
        joiner = _JOINER.fullmatch(_DRESS.sub("", text[box.whole.stop : stop]))
        earlier, later = _letters(text[box.inside]), _letters(text[members[0].inside])
        if not joiner or later in (earlier, earlier.rpartition("=")[2]):
            break
        members.insert(0, box)
        either = either or bool(joiner["either"])
    return Boxes(members, either)


def _letters(content: str) -> str:
    """A box that is repeated may differ in its spacing and escapes."""
    return "".join(content.replace("\\", "").split())


def _box_before(text: str, start: int, before: int, stop: int) -> Box | None:
    for _ in range(_MOST_BOXES):
        at = text.rfind("boxed", start, before)
        if at < 0:
            at = max(text.rfind("\\fbox", start, before), text.rfind("\\framebox", start, before))
        if at < 0:
            return None
        before = at - (at > start and text[at - 1] == "\\")
        box = _box_at(text, before, stop)
        if box and text[box.inside].strip().lower() not in _PLACEHOLDERS:
            return box
    return None


def _box_at(text: str, start: int, stop: int) -> Box | None:
    opening = _OPENING.match(text, start, stop)
    if opening is None:
        return None
    if opening[1]:
        return Box(slice(*opening.span()), slice(*opening.span(1))) if text[start] == "\\" else None
    depth = 1
    for brace in islice(_BRACE.finditer(text, opening.end(), stop), 20_000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return Box(slice(start, brace.end()), slice(opening.end(), brace.start()))
    return None
