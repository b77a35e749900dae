"""The diff by word: the words that `align_words` counts, and inside similar ones the letters that differ."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, filterfalse, islice, pairwise

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from stemreview.diff import align
from stemreview.diff.align import Change
from stemreview.diff.characters import diff_row, is_plain
from stemreview.diff.paint import Painter
from stemreview.diff.spans import Diff, Span, Tone
from stemreview.diff.trace import trace
from stemreview.figures import counted
from stemreview.scorer import (
    Pipeline,
    Row,
    WordConfusion,
    WordEdits,
    align_words,
    have_words,
    is_spaced,
    word_confusions,
)

_LONGEST_TEXT = 250_000
_EFFORT = 8
"""A transcript may differ by a capital or a comma in every line."""
_LONGEST_PAIR = 200
_LEAST_SIMILARITY = 0.5
_WORD = re.compile(r"\S+")
_EDGE_SPACE = re.compile(r"(^ (?=\w)|(?<=\S) \Z)")

_Range = tuple[int, int]


def is_by_word(pipeline: Pipeline, row: Row, sentences: bool) -> bool:
    """Whether to diff by word: any spaced row among `sentences`, or else a near miss of several words."""
    if pipeline.compares_answers or not row.references:
        return False
    prediction = row.prediction or ""
    size, reference_size = len(prediction), max(map(len, row.references))
    if sentences:
        return max(size, reference_size) <= _LONGEST_TEXT and have_words(row.references, [prediction])
    if not size <= 2 * reference_size <= align.LONG_TEXT or not all(map(is_spaced, row.references)):
        return False
    compared = pipeline.compare(row)
    return len(compared.reference.split()) > 1 and not compared.passed and not is_plain(row, compared)


def diff_words(pipeline: Pipeline, row: Row, normalized: bool = False, sentences: bool = False) -> Diff:
    """By word where that suits the row, and otherwise by character."""
    if not is_by_word(pipeline, row, sentences):
        return diff_row(pipeline, row, normalized)
    compared = pipeline.compare(row)
    aligned = align_words(pipeline, row, compared)
    traces = (
        trace(pipeline, row, compared, "reference", aligned.reference),
        trace(pipeline, row, compared, "prediction", aligned.prediction),
    )
    reference, prediction = ("".join(traced.normalized) for traced in traces)
    wrong, gaps = _locate(reference, [run.reference for run in aligned.changes])
    other_wrong, other_gaps = _locate(prediction, [run.prediction for run in aligned.changes])
    changes = list(_changes(reference, prediction, gaps, other_gaps))
    painter = Painter(*traces, changes, normalized, _EFFORT)
    for change in changes:
        changed = reference[change.start : change.end] + prediction[change.other_start : change.other_end]
        if changed.isspace():
            painter.paint_change(change, Tone.FORGIVEN if compared.passed else Tone.COUNTED)
        else:
            painter.clear_spaces(change)
    painter.paint_words(wrong, other_wrong)
    pairs = _pairs(word_confusions(aligned), wrong, other_wrong)
    for edit in chain.from_iterable(_letters(reference, prediction, pair) for pair in pairs):
        painter.paint_letters(edit)
    diff = painter.diff(passed=compared.passed and not aligned.changes)
    spans, other_spans = (tuple(_plain_spaces(side)) for side in (diff.reference, diff.prediction))
    return replace(diff, reference=spans, prediction=other_spans, word_edits=aligned.edits)


def word_errors(edits: WordEdits) -> str:
    """Such as `2 word errors in 9: 1 substituted, 1 deleted`."""
    kinds = zip(edits, ("substituted", "deleted", "inserted"), strict=False)
    listed = ", ".join(f"{count:,} {kind}" for count, kind in kinds if count)
    return f"{counted(edits.errors, 'word error')} in {edits.reference_words:,}" + (listed and f": {listed}")


def _plain_spaces(spans: tuple[Span, ...]) -> Iterator[Span]:
    """The space beside a forgiven word needs no mark."""
    for span in spans:
        if span.tone is Tone.FORGIVEN:
            parts = filter(None, _EDGE_SPACE.split(span.text))
            yield from (Span(text, Tone.EQUAL if text == " " != span.text else span.tone) for text in parts)
        else:
            yield span


def _locate(text: str, runs: list[slice]) -> tuple[list[_Range], list[_Range]]:
    """Where the words of these runs stand, and what lies between each right word and the next."""
    words = [match.span() for match in _WORD.finditer(text)]
    wrong = [word for run in runs for word in words[run]]
    right = (0, 0), *filterfalse(set(wrong).__contains__, words), (len(text), len(text))
    return wrong, [(before[1], after[0]) for before, after in pairwise(right)]


def _changes(
    reference: str, prediction: str, gaps: list[_Range], other_gaps: list[_Range]
) -> Iterator[Change]:
    """The gaps that differ, by wrong words or only by their spacing, less the spaces that both sides have."""
    for (start, end), (other_start, other_end) in zip(gaps, other_gaps, strict=True):
        old, new = reference[start:end], prediction[other_start:other_end]
        if old != new:
            lead = min(Prefix.similarity(old, new), len(old) - len(old.lstrip()))
            tail = min(Postfix.similarity(old[lead:], new[lead:]), len(old) - len(old.rstrip()))
            yield Change(start + lead, end - tail, other_start + lead, other_end - tail)


def _pairs(
    confusions: list[WordConfusion], wrong: list[_Range], other_wrong: list[_Range]
) -> Iterator[Change]:
    """Where each confusion stands that has words on both sides."""
    sides = iter(wrong), iter(other_wrong)
    for confusion in confusions:
        old, new = (
            list(islice(side, len(text.split()))) for side, text in zip(sides, confusion, strict=True)
        )
        if old and new:
            yield Change(old[0][0], old[-1][1], new[0][0], new[-1][1])


def _letters(reference: str, prediction: str, pair: Change) -> list[Change]:
    """Where a pair differs, unless it is so unlike that any letters in common are chance."""
    old, new = reference[pair.start : pair.end], prediction[pair.other_start : pair.other_end]
    if pair.size > _LONGEST_PAIR or Levenshtein.normalized_similarity(old, new) < _LEAST_SIMILARITY:
        return []
    edits = align.whole_graphemes(old, new, align.contiguous(old, new, align.fewest_edits(old, new)))
    return [edit.moved(pair.start, pair.other_start) for edit in edits]
