"""A row's word errors on one line, as in `kettle→cattle  -the`."""

from functools import lru_cache

from rapidfuzz.distance import Prefix

from stemreview.data import Position
from stemreview.diff import ELLIPSIS, fit, is_by_word, one_line, width
from stemreview.review import Results
from stemreview.scorer import Pipeline, Row, WordConfusion, align_words, word_confusions
from stemreview.tui.lines import Line, cells

_ARROW, _GAP, _MORE = ("→", "faint"), ("  ", ""), (f" {ELLIPSIS}", "faint")
_LEAST_SHARED = 2


def error_line(results: Results, at: Position, group: str, room: int) -> Line:
    """As many whole errors as fit, first the one that names the row's group. Empty unless read by word."""
    row = results.corrected_row(at)
    found = _confusions(results.pipeline, row, results.has_sentences(at.contestant))
    confusions = [found[name] for name in sorted(found, key=lambda name: name != group)[:room]]
    if not confusions:
        return []
    line, more = _spelled(confusions[0], room), [_MORE] * (len(confusions) > 1)
    for number, confusion in enumerate(confusions[1:], 2):
        longer, rest = [*line, _GAP, *_spelled(confusion, room)], [_MORE] * (number < len(confusions))
        if cells(longer + rest) > room:
            break
        line, more = longer, rest
    return line + more if cells(line + more) <= room else line


@lru_cache(maxsize=256)
def _confusions(pipeline: Pipeline, row: Row, sentences: bool) -> dict[str, WordConfusion]:
    """By name. Words that were only joined or split come last, since `space` forgives them."""
    if not row.prediction or not is_by_word(pipeline, row, sentences):
        return {}
    found = word_confusions(align_words(pipeline, row))
    found.sort(key=lambda pair: pair.reference.replace(" ", "") == pair.prediction.replace(" ", ""))
    return {str(confusion): confusion for confusion in found}


def _spelled(confusion: WordConfusion, room: int) -> Line:
    """As a group names it. Where that is too long, the sides share the room."""
    old, new = (one_line(str(WordConfusion(words, "")).removeprefix("-")) for words in confusion)
    room -= 1
    if not all(confusion):
        sign, text, role = ("-", old, "warn") if confusion.reference else ("+", new, "fail")
        return [(sign + _cut(text, "".join(confusion), room), role)]
    excess, shared = width(old + new) - room, Prefix.similarity(old, new)
    if excess > 0 and shared >= room // 2 - _LEAST_SHARED > _LEAST_SHARED:
        # A cut at the end would leave two texts that look the same.
        start = min(shared - _LEAST_SHARED, (excess + 1) // 2 + len(ELLIPSIS))
        old, new = (ELLIPSIS + text[start:] for text in (old, new))
    old = _cut(old, confusion.reference, max(room // 2, room - width(new)))
    return [(old, "warn"), _ARROW, (_cut(new, confusion.prediction, room - width(old)), "fail")]


def _cut(text: str, words: str, room: int) -> str:
    """The length of a passage says more than its first letters."""
    if width(text) > room and text.endswith("words)"):
        text = f"{len(words.split()):,} words"
    return fit(text, min(width(text), room))
