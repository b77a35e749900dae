"""The diff of a row: which parts of each text are equal, forgiven by the pipeline, or counted against it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, groupby, pairwise

from stemreview.diff import align
from stemreview.diff.align import Change
from stemreview.diff.display import split_graphemes, visible
from stemreview.diff.remarks import Counted, look, remarks
from stemreview.diff.trace import Trace, trace
from stemreview.scorer import Comparison, Pipeline, Row, distance

_MOST_CHANGES = 300
_SHORT_GRAPHEMES = 3
_STRETCH = 32
_MOST_STRETCHES = 100
_LONGEST_GAP = 24
_MOST_PLACES = 20


class Tone(StrEnum):
    EQUAL = "equal"
    FORGIVEN = "forgiven"
    COUNTED = "counted"


_TONES = tuple(Tone)
_CODES = {tone: bytes([code]) for code, tone in enumerate(_TONES)}
_RUN = re.compile(b"\0+|\1+|\2+")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Diff:
    """Each side's spans join back to its text. `cut_short` says that part of a long diff is coarse."""

    reference: tuple[Span, ...]
    prediction: tuple[Span, ...]
    cut_short: bool = False
    remarks: tuple[str, ...] = ()


def diff_raw(pipeline: Pipeline, row: Row) -> Diff:
    """The prediction against the closest reference, as they are written. Unrelated texts are plain."""
    compared = pipeline.compare(row)
    if _is_plain(row, compared):
        return _plain(compared.reference, row.prediction or "")
    ours, theirs = (trace(pipeline, row, compared, side) for side in ("reference", "prediction"))
    changes, cut_short = _changes(pipeline, compared, ours, theirs)
    return _diff(ours, theirs, changes, passed=compared.passed, cut_short=cut_short)


def diff_normalized(pipeline: Pipeline, row: Row) -> Diff:
    """The same differences, on the texts that the match rule saw."""
    compared = pipeline.compare(row)
    texts = compared.normal_reference, compared.normal_prediction
    if _is_plain(row, compared):
        return _plain(*texts)
    traces = (trace(pipeline, row, compared, side) for side in ("reference", "prediction"))
    changes, cut_short = _changes(pipeline, compared, *traces)
    ours, theirs = (Trace(graphemes, graphemes) for graphemes in map(split_graphemes, texts))
    return _diff(ours, theirs, changes, passed=compared.passed, cut_short=cut_short)


# The highlight already shows a single space between two words, and marks there make a sentence hard to read.
_BETWEEN_WORDS = re.compile(r"(?<=\S) (?=\S)")


def painted(spans: Iterable[Span]) -> list[tuple[str, Tone]]:
    """The spans made visible. Whitespace gets marks only where the texts differ."""
    return [(_painted(span), span.tone) for span in spans]


def _painted(span: Span) -> str:
    if span.tone is Tone.EQUAL:
        return visible(span.text)
    return " ".join(visible(words, whitespace=True) for words in _BETWEEN_WORDS.split(span.text))


def _plain(*texts: str) -> Diff:
    reference, prediction = ((Span(text, Tone.EQUAL),) if text else () for text in texts)
    return Diff(reference, prediction)


def _is_plain(row: Row, compared: Comparison) -> bool:
    """Whether a highlight would only be noise: a text is missing, or the cause is `unrelated`."""
    if compared.passed:
        return False
    if not row.prediction or not row.references:
        return True
    shorter, longer = sorted((compared.normal_reference, compared.normal_prediction), key=len)
    if (shorter and shorter in longer) or 5 * distance(shorter, longer) <= 3 * len(longer):
        return False
    return len(longer) > align.LONG or (
        len(split_graphemes(longer)) > _SHORT_GRAPHEMES and look(shorter) != look(longer)
    )


def _changes(pipeline: Pipeline, compared: Comparison, *traces: Trace) -> tuple[list[Change], bool]:
    """Where the normalized texts differ."""
    ours, theirs = compared.normal_reference, compared.normal_prediction
    if ours == theirs:
        return [], False
    cut_short = False
    if ours in theirs or theirs in ours:
        changes = align.around(ours, theirs, _place(pipeline, compared, traces[len(ours) < len(theirs)]))
    elif max(len(ours), len(theirs)) > align.LONG:
        changes, cut_short = align.by_windows(ours, theirs, _MOST_CHANGES)
        changes = align.contiguous(ours, theirs, changes)
    else:
        changes = align.contiguous(ours, theirs, align.by_words(*map(_words, traces)))
    return align.whole_graphemes(ours, theirs, changes), cut_short


def _place(pipeline: Pipeline, compared: Comparison, traced: Trace) -> int:
    """Where the shorter text stands in the longer: where the match rule found it, or the cause says it is."""
    shorter, longer = sorted((compared.normal_reference, compared.normal_prediction), key=len)
    last = len(longer) - len(shorter)
    ends = [at for at in (0, last) if longer.startswith(shorter, at)]
    if compared.passed and pipeline.rule.anchor == "end":
        return last
    if ends and (not compared.passed or pipeline.rule.anchor == "start"):
        return ends[0]
    places = [longer.find(shorter)]
    while len(places) < _MOST_PLACES and (at := longer.find(shorter, places[-1] + 1)) >= 0:
        places.append(at)
    return min(places, key=lambda at: _splits_word(traced, at) + _splits_word(traced, at + len(shorter)))


def _splits_word(traced: Trace, offset: int) -> bool:
    at = traced.touching(offset, offset + 1).start
    return at > 0 and len(align.tokens("".join(traced.raw[at - 1 : at + 1]))) == 1 and at < len(traced.raw)


def _words(traced: Trace) -> list[str]:
    """The normalized text's tokens, with words kept apart where a dropped space or mark stood."""
    runs = ("".join(run) for kept, run in groupby(traced.normal, bool) if kept)
    return list(chain.from_iterable(map(align.tokens, runs)))


class _Side:
    """One text's units and the tone of each. A unit is forgiven until it is found to be equal or changed."""

    def __init__(self, traced: Trace) -> None:
        self.trace = traced
        self._tones = bytearray(_CODES[Tone.FORGIVEN]) * len(traced.raw)

    def paint(self, units: slice, tone: Tone) -> None:
        self._tones[units] = _CODES[tone] * (units.stop - units.start)

    def spans(self) -> tuple[Span, ...]:
        runs = _RUN.finditer(self._tones)
        spans = (Span("".join(self.trace.raw[run.start() : run.end()]), _TONES[run[0][0]]) for run in runs)
        return tuple(span for span in spans if span.text)

    def keyed(self, start: int, end: int) -> dict[object, slice]:
        """The units of a matched stretch, by a key that the other side has too if it wrote them the same."""
        raw, offsets, units = self.trace.raw, self.trace.offsets, self.trace.within(start, end)
        keyed: dict[object, slice] = {}
        at = units.start
        while at < units.stop:
            if self.trace.normal[at]:
                keyed[offsets[at] - start, raw[at]] = slice(at, at + 1)
                at += 1
                continue
            gap = self.trace.within(offsets[at], offsets[at])
            seen: Counter[str] = Counter()
            for piece in _gap_pieces(raw, gap):
                seen[text := "".join(raw[piece])] += 1
                keyed[offsets[at] - start, text, seen[text]] = piece
            at = gap.stop
        return keyed


def _gap_pieces(raw: Sequence[str], gap: slice) -> Iterator[slice]:
    """Dropped marks are matched singly and dropped words whole. A long gap matches whole or not at all."""
    if gap.stop - gap.start > _LONGEST_GAP:
        yield gap
        return
    inner = range(gap.start + 1, gap.stop)
    cuts = [at for at in inner if not (raw[at - 1].isalnum() and raw[at].isalnum())]
    yield from (slice(*edges) for edges in pairwise((gap.start, *cuts, gap.stop)))


def _diff(
    reference: Trace, prediction: Trace, changes: list[Change], *, passed: bool, cut_short: bool
) -> Diff:
    ours, theirs = _Side(reference), _Side(prediction)
    complete = _paint_equal(ours, theirs, changes)
    counted = []
    for change in changes:
        units = reference.touching(change.start, change.end)
        their_units = prediction.touching(change.their_start, change.their_end)
        ours.paint(units, Tone.FORGIVEN if passed else Tone.COUNTED)
        theirs.paint(their_units, Tone.FORGIVEN if passed else Tone.COUNTED)
        normal = "".join(chain(reference.normal[units], prediction.normal[their_units]))
        counted.append(Counted("".join(reference.raw[units]), "".join(prediction.raw[their_units]), normal))
    spans = ours.spans(), theirs.spans()
    said = () if passed else remarks(counted, "".join(span.text for span in chain(*spans)))
    coarse = cut_short or not complete or reference.coarse or prediction.coarse
    return Diff(*spans, coarse, said)


def _paint_equal(ours: _Side, theirs: _Side, changes: list[Change]) -> bool:
    """Find what both sides wrote the same. False where too much differs to tell it all."""
    budget = _MOST_STRETCHES if ours.trace.offsets[-1] > align.LONG else align.LONG + 1
    for first, last, shift in _matches(ours.trace, theirs.trace, changes):
        for start, end in _stretches(ours.trace, theirs.trace, first, last, shift):
            units, their_units = _units(ours.trace, theirs.trace, start, end, shift)
            if ours.trace.raw[units] == theirs.trace.raw[their_units]:
                _paint_both(ours, theirs, units, their_units)
            elif (budget := budget - 1) >= 0:
                keyed, their_keyed = ours.keyed(start, end), theirs.keyed(start + shift, end + shift)
                for key in keyed.keys() & their_keyed.keys():
                    _paint_both(ours, theirs, keyed[key], their_keyed[key])
            else:
                _paint_both(ours, theirs, *_units(ours.trace, theirs.trace, start, last, shift))
                break
    return budget >= 0


def _paint_both(ours: _Side, theirs: _Side, units: slice, their_units: slice) -> None:
    ours.paint(units, Tone.EQUAL)
    theirs.paint(their_units, Tone.EQUAL)


def _units(ours: Trace, theirs: Trace, start: int, end: int, shift: int) -> tuple[slice, slice]:
    return ours.within(start, end), theirs.within(start + shift, end + shift)


def _matches(ours: Trace, theirs: Trace, changes: list[Change]) -> Iterator[tuple[int, int, int]]:
    """The spans of the normalized reference between the changes, each with its shift in the prediction."""
    end, their_end = ours.offsets[-1], theirs.offsets[-1]
    for before, after in pairwise((Change(0, 0, 0, 0), *changes, Change(end, end, their_end, their_end))):
        yield before.end, after.start, before.their_end - before.end


def _stretches(ours: Trace, theirs: Trace, start: int, end: int, shift: int) -> Iterator[tuple[int, int]]:
    """A matching span in short stretches, or whole where both sides wrote it the same."""
    units, their_units = _units(ours, theirs, start, end, shift)
    same = ours.raw[units] == theirs.raw[their_units]
    cuts = dict.fromkeys(() if same else ours.offsets[units.start : units.stop : _STRETCH])
    return pairwise((start, *(cut for cut in cuts if start < cut < end), end))
