"""The diff of a row: which parts of each text are equal, forgiven by the pipeline, or counted against it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate, chain, groupby, islice, pairwise

from rapidfuzz.distance import Prefix

from stemreview.diff import align
from stemreview.diff.align import Change
from stemreview.diff.display import split_graphemes, visible
from stemreview.diff.remarks import Difference, remarks, skeleton
from stemreview.diff.trace import Trace, trace
from stemreview.scorer import Cause, Comparison, Pipeline, Row, Side, diagnose

_MOST_CHANGES = 300
_SHORT_GRAPHEMES = 3
_SHORT_OPENING = 8
_STRETCH = 32
_MOST_STRETCHES = 100
_LONGEST_GAP = 24
_MOST_PLACES = 20
# The highlight already shows a single space between two words, and marks there make a sentence hard to read.
_BETWEEN_WORDS = re.compile(r"(?<=\S) (?=\S)")


class Tone(StrEnum):
    EQUAL = "equal"
    FORGIVEN = "forgiven"
    COUNTED = "counted"


_TONES = tuple(Tone)


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    tone: Tone

    @property
    def shown(self) -> str:
        """The text made visible. Whitespace gets marks only where the texts differ."""
        if self.tone is Tone.EQUAL:
            return visible(self.text)
        return " ".join(visible(words, whitespace=True) for words in _BETWEEN_WORDS.split(self.text))


@dataclass(frozen=True, slots=True)
class Diff:
    """Each side's spans join back to its text. `cut_short` says that part of a long diff is coarse.

    `places` are pairs of offsets into the two texts, where each counted difference starts. They say where to
    look in a text that has no part in a difference, and in texts that are left unmarked.
    """

    reference: tuple[Span, ...]
    prediction: tuple[Span, ...]
    cut_short: bool = False
    remarks: tuple[str, ...] = ()
    places: tuple[tuple[int, int], ...] = ()

    def side(self, side: Side) -> tuple[Span, ...]:
        """One side's spans, with an empty counted one at each place where it has no counted text."""
        spans, index = (self.reference, 0) if side == "reference" else (self.prediction, 1)
        places = sorted({place[index] for place in self.places}, reverse=True)
        marked: list[Span] = []
        end = 0
        for span in spans:
            start, end = end, end + len(span.text)
            cut = 0
            while places and places[-1] <= end:
                at = places.pop() - start
                if span.tone is not Tone.COUNTED:
                    marked += Span(span.text[cut:at], span.tone), Span("", Tone.COUNTED)
                    cut = at
            marked.append(Span(span.text[cut:], span.tone))
        kept = [span for span in marked if span.text or span.tone is Tone.COUNTED]
        followed = pairwise((*kept, Span("", Tone.EQUAL)))
        return tuple(span for span, after in followed if span.text or after.tone is not Tone.COUNTED)


def plain_diff(reference: str, prediction: str, first: tuple[int, int] | None = None) -> Diff:
    """Nothing is marked. The places are `first` and the texts' ends.

    Without `first`, that place is where the texts first differ in more than whitespace.
    """
    texts = reference, prediction
    if first is None:
        bare = ["".join(text.split()) for text in texts]
        same = 0 if bare[0] == bare[1] else Prefix.similarity(*bare)
        first = _last_shared(reference, same), _last_shared(prediction, same)
    sides = ((Span(text, Tone.EQUAL),) if text else () for text in texts)
    return Diff(next(sides), next(sides), places=(first, (len(reference), len(prediction))))


def _last_shared(text: str, shared: int) -> int:
    """Where the grapheme starts that holds the last of the first `shared` characters that are not spaces."""
    if not shared:
        return 0
    end = next(islice(re.finditer(r"\S", text), shared - 1, None)).end()
    return end - len(split_graphemes(text[:end])[-1])


def diff_row(pipeline: Pipeline, row: Row, normalized: bool = False) -> Diff:
    """The prediction against the closest reference, as they are written or as the match rule saw them."""
    compared = pipeline.compare(row)
    texts = compared.reference, row.prediction or ""
    if normalized:
        texts = compared.normal_reference, compared.normal_prediction
    is_plain = _is_plain(row, compared)
    same = Prefix.similarity(compared.normal_reference, compared.normal_prediction)
    if is_plain and (normalized or same < _SHORT_OPENING):
        return plain_diff(*texts)
    traces = [trace(pipeline, row, compared, "reference"), trace(pipeline, row, compared, "prediction")]
    if is_plain:
        start, other_start = (next(_raw_offsets(traced, [same])) for traced in traces)
        return plain_diff(*texts, (start, other_start))
    changes, cut_short = _changes(pipeline, compared, traces)
    if normalized:
        traces = [Trace(graphemes, graphemes) for graphemes in map(split_graphemes, texts)]
    return _Painter(*traces).diff(changes, cut_short, passed=compared.passed)


def _is_plain(row: Row, compared: Comparison) -> bool:
    """Whether a highlight would only be noise: a text is missing, or the cause is `unrelated`."""
    if compared.passed:
        return False
    if not row.prediction or not row.references:
        return True
    shorter, longer = sorted((compared.normal_reference, compared.normal_prediction), key=len)
    if diagnose(shorter, longer)[0] is not Cause.UNRELATED:
        return False
    if len(longer) > align.LONG_TEXT:
        return True
    return len(split_graphemes(longer)) > _SHORT_GRAPHEMES and skeleton(shorter) != skeleton(longer)


def _changes(pipeline: Pipeline, compared: Comparison, traces: list[Trace]) -> tuple[list[Change], bool]:
    """Where the normalized texts differ, and whether the search stopped early."""
    reference, prediction = compared.normal_reference, compared.normal_prediction
    if reference == prediction:
        return [], False
    cut_short = False
    if reference in prediction or prediction in reference:
        longer = traces[len(reference) < len(prediction)]
        changes = align.outer_changes(reference, prediction, _place(pipeline, compared, longer))
    elif max(len(reference), len(prediction)) > align.LONG_TEXT:
        changes, cut_short = align.by_windows(reference, prediction, _MOST_CHANGES)
        changes = align.contiguous(reference, prediction, changes)
    else:
        changes = align.contiguous(reference, prediction, align.by_words(*map(_words, traces)))
    return align.whole_graphemes(reference, prediction, changes), cut_short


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
    runs = ("".join(run) for kept, run in groupby(traced.normalized, bool) if kept)
    return list(chain.from_iterable(map(align.tokens, runs)))


def _spans(traced: Trace, tones: bytearray) -> tuple[Span, ...]:
    runs = re.finditer(b"\0+|\1+|\2+", tones)
    spans = (Span("".join(traced.raw[run.start() : run.end()]), _TONES[run[0][0]]) for run in runs)
    return tuple(span for span in spans if span.text)


def _raw_offsets(traced: Trace, offsets: list[int]) -> Iterator[int]:
    """Where the units at these rising offsets of the normalized text start in the raw text."""
    units = [0, *(traced.touching(offset, offset + 1).start for offset in offsets)]
    return accumulate(len("".join(traced.raw[start:end])) for start, end in pairwise(units))


def _keyed(traced: Trace, start: int, end: int) -> dict[object, slice]:
    """The units of a matched stretch, by a key that the other side has too if it wrote them the same."""
    raw, offsets, units = traced.raw, traced.offsets, traced.within(start, end)
    keyed: dict[object, slice] = {}
    at = units.start
    while at < units.stop:
        if traced.normalized[at]:
            keyed[offsets[at] - start, raw[at]] = slice(at, at + 1)
            at += 1
            continue
        gap = traced.within(offsets[at], offsets[at])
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


class _Painter:
    """Gives each unit of both texts its tone. A unit is forgiven until it is found to be equal or changed.

    Offsets are into the normalized reference. Adding `shift` gives those into the normalized prediction.
    """

    def __init__(self, reference: Trace, prediction: Trace) -> None:
        self._reference, self._prediction = reference, prediction
        # A byte for each unit is much quicker than a list to fill and to split into runs.
        forgiven = bytearray([_TONES.index(Tone.FORGIVEN)])
        self._tones = forgiven * len(reference.raw), forgiven * len(prediction.raw)
        self._stretches_left = (
            _MOST_STRETCHES if reference.offsets[-1] > align.LONG_TEXT else align.LONG_TEXT + 1
        )

    def diff(self, changes: list[Change], cut_short: bool, *, passed: bool) -> Diff:
        reference, prediction = self._reference, self._prediction
        end, other_end = reference.offsets[-1], prediction.offsets[-1]
        for before, after in pairwise((Change(0, 0, 0, 0), *changes, Change(end, end, other_end, other_end))):
            self._paint_match(before.end, after.start, before.other_end - before.end)
        differences = []
        for change in changes:
            units = reference.touching(change.start, change.end)
            other_units = prediction.touching(change.other_start, change.other_end)
            self._paint(Tone.FORGIVEN if passed else Tone.COUNTED, units, other_units)
            columns = reference.raw[units], prediction.raw[other_units]
            normalized = chain(reference.normalized[units], prediction.normalized[other_units])
            differences.append(Difference(*map("".join, (*columns, normalized))))
        coarse = cut_short or self._stretches_left < 0 or reference.coarse or prediction.coarse
        spans = _spans(reference, self._tones[0]), _spans(prediction, self._tones[1])
        notes = () if passed else remarks(differences, "".join(span.text for span in chain(*spans)))
        starts = (
            _raw_offsets(reference, [change.start for change in changes]),
            _raw_offsets(prediction, [change.other_start for change in changes]),
        )
        return Diff(*spans, coarse, notes, () if passed else tuple(zip(*starts, strict=True)))

    def _paint_match(self, first: int, last: int, shift: int) -> None:
        """In a span that matches once normalized, find what was written the same, a stretch at a time."""
        units = self._units(first, last, shift)
        cuts = dict.fromkeys(() if self._is_same(*units) else self._reference.offsets[units[0]][::_STRETCH])
        for start, end in pairwise((first, *(cut for cut in cuts if first < cut < last), last)):
            units = self._units(start, end, shift)
            if self._is_same(*units):
                self._paint(Tone.EQUAL, *units)
                continue
            self._stretches_left -= 1
            if self._stretches_left < 0:
                self._paint(Tone.EQUAL, *self._units(start, last, shift))
                return
            keyed = _keyed(self._reference, start, end)
            other_keyed = _keyed(self._prediction, start + shift, end + shift)
            for key in keyed.keys() & other_keyed.keys():
                self._paint(Tone.EQUAL, keyed[key], other_keyed[key])

    def _units(self, start: int, end: int, shift: int) -> tuple[slice, slice]:
        return self._reference.within(start, end), self._prediction.within(start + shift, end + shift)

    def _is_same(self, units: slice, other_units: slice) -> bool:
        return self._reference.raw[units] == self._prediction.raw[other_units]

    def _paint(self, tone: Tone, *units: slice) -> None:
        for tones, side in zip(self._tones, units, strict=True):
            tones[side] = bytes([_TONES.index(tone)]) * (side.stop - side.start)
