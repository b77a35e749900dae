"""A row's word errors on one line, as in `kettle→cattle  -the`."""

import re
from functools import lru_cache

from rapidfuzz.distance import Prefix

from stemreview.data import Position
from stemreview.diff import ELLIPSIS, Span, Tone, excerpt, fit, is_by_word, one_line, width
from stemreview.review import Results, confusions_in
from stemreview.scorer import ConfusionKind, Pipeline, Row, WordConfusion, align_words, word_confusions
from stemreview.tui.lines import Line, cells, clip, pad

_ARROW, _GAP, _MORE = ("→", "faint"), ("  ", ""), (f" {ELLIPSIS}", "faint")
_LEAST_SHARED = 2
_WORDS_AROUND = 40
_CODE = re.compile(r"[={}]|\w\(")
"""Code is unreadable once normalized: `f(x)` is the word `fx`."""


def error_line(results: Results, at: Position, room: int, group: str = "") -> Line:
    """As many whole errors as fit, first those that name the row's group. Empty unless read by word."""
    row = results.corrected_row(at)
    confusions = _confusions(results.pipeline, row, results.has_sentences(at.contestant), group)[:room]
    if not confusions or (_CODE.search(row.references[0]) and not confusions[0].belongs_to(group)):
        return []
    line, more = _confusion_line(confusions[0], room), [_MORE] * (len(confusions) > 1)
    for number, confusion in enumerate(confusions[1:], 2):
        longer, rest = [*line, _GAP, *_confusion_line(confusion, room)], [_MORE] * (number < len(confusions))
        if cells(longer + rest) > room:
            break
        line, more = longer, rest
    return line + more if cells(line + more) <= room else line


def error_in_context(results: Results, at: Position, room: int, group: str) -> Line:
    """The error that names the row's group, in a column of its own among the reference's words."""
    pipeline, row = results.pipeline, results.corrected_row(at)
    confusions = _confusions(pipeline, row, results.has_sentences(at.contestant), group)
    if not confusions or not confusions[0].belongs_to(group):
        return []
    before, after = _around(pipeline, row, confusions[0])
    lead = [
        (text, "muted") for text, _ in excerpt([Span(before, Tone.EQUAL), Span("", Tone.COUNTED)], room // 3)
    ]
    lead = [*pad(lead, room // 3, right=True), (" ", "")]
    line = [*lead, *_confusion_line(confusions[0], room - cells(lead) - len(_MORE[0]))]
    return clip([*line, (f" {one_line(after)}", "muted")], room)


@lru_cache(maxsize=256)
def _confusions(pipeline: Pipeline, row: Row, sentences: bool, group: str) -> list[WordConfusion]:
    """The row's distinct confusions, the group's own first. Joined or split words come last.

    Those matter least, since the stage `space` forgives them.
    """
    unique = dict.fromkeys(confusions_in(pipeline, row) if is_by_word(pipeline, row, sentences) else ())
    return sorted(unique, key=lambda pair: (not pair.belongs_to(group), pair.kind is ConfusionKind.SPACING))


@lru_cache(maxsize=256)
def _around(pipeline: Pipeline, row: Row, wanted: WordConfusion) -> tuple[str, str]:
    aligned = align_words(pipeline, row)
    for change in aligned.changes:
        end = change.reference.start
        for confusion in word_confusions(aligned._replace(changes=[change])):
            start, end = end, end + len(confusion.reference.split())
            if confusion == wanted:
                before, after = aligned.reference[:start], aligned.reference[end:]
                return " ".join(before[-_WORDS_AROUND:]), " ".join(after[:_WORDS_AROUND])
    return "", ""


def _confusion_line(confusion: WordConfusion, room: int) -> Line:
    """A confusion in the form of a group's name. If that is too long, both sides are cut."""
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
