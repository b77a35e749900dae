"""Give each part of two raw texts its tone, from the changes between their normalized forms."""

import re
from itertools import chain, pairwise

from stemreview.diff import align
from stemreview.diff.align import Change
from stemreview.diff.remarks import Difference, remarks
from stemreview.diff.spans import Diff, Span, Tone
from stemreview.diff.trace import Trace, keyed_units

_STRETCH = 32
_MOST_STRETCHES = 100
_TONES = tuple(Tone)


def _spans(traced: Trace, tones: bytearray) -> tuple[Span, ...]:
    runs = re.finditer(b"\0+|\1+|\2+|\3+|\4+", tones)
    spans = (Span("".join(traced.raw[run.start() : run.end()]), _TONES[run[0][0]]) for run in runs)
    return tuple(span for span in spans if span.text)


class Painter:
    """Gives each unit of both texts its tone. A unit is forgiven until it is found to be equal or changed.

    Offsets are into the normalized reference. Adding `shift` gives those into the normalized prediction.
    """

    def __init__(
        self, reference: Trace, prediction: Trace, changes: list[Change], normalized: bool, effort: int = 1
    ) -> None:
        """Paints the text between the changes. A higher `effort` marks forgiven parts in longer texts too."""
        if normalized:
            reference, prediction = reference.as_normalized(), prediction.as_normalized()
        self._reference, self._prediction = self._traces = reference, prediction
        self._changes = changes
        # A byte for each unit is much quicker than a list to fill and to split into runs.
        forgiven = bytearray([_TONES.index(Tone.FORGIVEN)])
        self._tones = forgiven * len(reference.raw), forgiven * len(prediction.raw)
        self._stretches_left = (
            effort * _MOST_STRETCHES if reference.offsets[-1] > align.LONG_TEXT else align.LONG_TEXT + 1
        )
        end, other_end = reference.offsets[-1], prediction.offsets[-1]
        for before, after in pairwise((Change(0, 0, 0, 0), *changes, Change(end, end, other_end, other_end))):
            self._paint_match(before.end, after.start, before.other_end - before.end)

    def paint_change(self, change: Change, tone: Tone) -> None:
        self._paint(tone, *self._touching(change))

    def clear_spaces(self, change: Change) -> None:
        """Unmark the spaces between wrong words, so the words stand apart. Dropped text stays forgiven."""
        for traced, tones, units in zip(self._traces, self._tones, self._touching(change), strict=True):
            for at in range(units.start, units.stop):
                if traced.normalized[at] and traced.raw[at].isspace():
                    tones[at] = _TONES.index(Tone.EQUAL)

    def paint_words(self, *sides: list[tuple[int, int]]) -> None:
        for traced, tones, words in zip(self._traces, self._tones, sides, strict=True):
            for start, end in words:
                _fill(tones, traced.touching(start, end), Tone.WORD)

    def paint_letters(self, edit: Change) -> None:
        for traced, tones, (start, end) in zip(self._traces, self._tones, (edit[:2], edit[2:]), strict=True):
            units = traced.touching(start, end)
            # The letters of a word that a stage rewrote as a whole have no place in the raw text.
            if traced.offsets[units.stop] - traced.offsets[units.start] == end - start:
                _fill(tones, units, Tone.LETTERS)

    def diff(self, *, passed: bool, cut_short: bool = False) -> Diff:
        reference, prediction, changes = self._reference, self._prediction, self._changes
        coarse = cut_short or self._stretches_left < 0 or reference.coarse or prediction.coarse
        spans = _spans(reference, self._tones[0]), _spans(prediction, self._tones[1])
        if passed:
            return Diff(*spans, coarse)
        notes = remarks(map(self._difference, changes), "".join(span.text for span in chain(*spans)))
        starts = (
            reference.raw_offsets([change.start for change in changes]),
            prediction.raw_offsets([change.other_start for change in changes]),
        )
        return Diff(*spans, coarse, notes, tuple(zip(*starts, strict=True)))

    def _difference(self, change: Change) -> Difference:
        units, other_units = self._touching(change)
        normalized = chain(self._reference.normalized[units], self._prediction.normalized[other_units])
        return Difference(
            *map("".join, (self._reference.raw[units], self._prediction.raw[other_units], normalized))
        )

    def _touching(self, change: Change) -> tuple[slice, slice]:
        return self._reference.touching(*change[:2]), self._prediction.touching(*change[2:])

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
            keyed = keyed_units(self._reference, start, end)
            other_keyed = keyed_units(self._prediction, start + shift, end + shift)
            for key in keyed.keys() & other_keyed.keys():
                self._paint(Tone.EQUAL, keyed[key], other_keyed[key])

    def _units(self, start: int, end: int, shift: int) -> tuple[slice, slice]:
        return self._reference.within(start, end), self._prediction.within(start + shift, end + shift)

    def _is_same(self, units: slice, other_units: slice) -> bool:
        return self._reference.raw[units] == self._prediction.raw[other_units]

    def _paint(self, tone: Tone, *units: slice) -> None:
        for tones, side in zip(self._tones, units, strict=True):
            _fill(tones, side, tone)


def _fill(tones: bytearray, units: slice, tone: Tone) -> None:
    tones[units] = bytes([_TONES.index(tone)]) * (units.stop - units.start)
