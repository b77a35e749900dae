"""Shorten one side of a diff around its differences, and show where text is left out.

Only the spans are read, however they were found. An empty counted span is a place to keep in sight.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import TypeAlias

from stemreview.diff.align import tokens
from stemreview.diff.display import ELLIPSIS, NEWLINE_MARK, split_graphemes, width, wrap
from stemreview.diff.spans import Span, Tone

Shown: TypeAlias = tuple[str, Tone | None]
"""Visible text and its tone. A mark that stands for hidden text has none."""

_LEAST_CONTEXT_CELLS = 10
_SHORTEST_FOLD_CELLS = 16
_LONGEST_HALF_WORD = 12
_CHARACTERS_PER_CELL = 2
"""An upper bound, except for texts full of combining marks, which may be folded though they would fit."""


def fold(spans: Sequence[Span], cells: int, rows: int) -> list[list[Shown]]:
    """At most `rows` lines, which always hold the start of the first difference.

    Line breaks go first, then the text furthest from the differences, and then the later differences.
    """
    text = _Text(spans)
    most = cells * rows * _CHARACTERS_PER_CELL

    def lines(pieces: Iterator[Shown]) -> list[list[Shown]]:
        wrapped = []
        for line in wrap(pieces, cells):
            wrapped.append(line)
            if len(wrapped) > rows:
                return []
        return wrapped

    def around(context: int, edges: int) -> list[list[Shown]]:
        return lines(text.folded(context, text.edges[:edges]))

    if len(text.raw) <= most:
        whole = lines((span.shown, span.tone) for span in spans) or lines(text.pieces(0, len(text.raw)))
        if whole:
            return whole
    least, edges = text.characters_in(_LEAST_CONTEXT_CELLS), min(len(text.edges), most)
    if around(least, edges):
        return around(_largest(least, cells * rows, lambda context: around(context, edges)), edges)
    edges = _largest(1, edges, lambda count: around(least, count))
    context = _largest(least, cells * rows, lambda context: around(context, edges))
    return around(context, edges) or [excerpt(spans, cells)]


def excerpt(spans: Sequence[Span], cells: int) -> list[Shown]:
    """One line of at most `cells` cells around the first difference, with an ellipsis at each cut end."""
    text = _Text(spans)
    size, (start, end) = len(text.raw), text.edges[:2]
    place, lead = start, 1 / 3
    if start == 0 and end < size and end > text.characters_in(cells // 2):
        # A long difference that opens the text is best seen where it meets the rest.
        place, lead = end, 1 / 2

    def window(length: int) -> list[Shown]:
        first = max(0, min(place - int(length * lead), size - length))
        last = text.cut(min(size, first + length), place)
        first = text.cut(first, place, words=length // 5)
        return [
            *[(ELLIPSIS, None)] * (first > 0),
            *text.pieces(first, last),
            *[(ELLIPSIS, None)] * (last < size),
        ]

    def fits(length: int) -> bool:
        return sum(width(shown) for shown, _ in window(length)) <= cells

    most = min(size, cells * _CHARACTERS_PER_CELL)
    line = window(most if fits(most) else _largest(0, most, fits))
    return line if any(tone for _, tone in line) or not size else [(ELLIPSIS, None)]


def _largest(least: int, most: int, fits: Callable[[int], object]) -> int:
    """A number that fits while the next does not, or `least` if no larger one is found."""
    return least + bisect_left(range(least + 1, most + 1), True, key=lambda number: not fits(number))


class _Text:
    """`edges` are the offsets to keep in sight: both ends of each difference, or else of the whole text."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._starts = list(accumulate((len(span.text) for span in spans), initial=0))
        self.raw = "".join(span.text for span in spans)
        counted = self._ranges(lambda tone: tone.counts)
        self._difference_starts = [start for start, end in counted if start < end]
        self.edges = list(chain(*counted or self._ranges(Tone.FORGIVEN.__eq__))) or [0, 0, len(self.raw)]

    def _ranges(self, wanted: Callable[[Tone], bool]) -> list[tuple[int, int]]:
        """Spans that touch, as a wrong word and its letters do, make one range."""
        ranges: list[tuple[int, int]] = []
        for span, (start, end) in zip(self._spans, pairwise(self._starts), strict=True):
            if wanted(span.tone):
                ranges.append((ranges.pop()[0] if ranges and ranges[-1][1] == start else start, end))
        return ranges

    def characters_in(self, cells: int) -> int:
        """About how many characters near the first difference fill this many cells."""
        sample = self.raw[max(0, self.edges[0] - cells) : self.edges[0] + cells]
        return cells // 2 if 2 * width(sample) > 3 * len(sample) else cells

    def pieces(self, start: int, end: int) -> Iterator[Shown]:
        """A part of the text, on one line."""
        for at in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            span, offset = self._spans[at], self._starts[at]
            if part := span.text[max(0, start - offset) : end - offset]:
                newline = NEWLINE_MARK if span.tone is Tone.EQUAL else ""
                yield Span(part, span.tone).shown.replace("\n", newline), span.tone

    def folded(self, context: int, edges: Sequence[int]) -> Iterator[Shown]:
        """The text within `context` characters of an edge, and a mark for each part between."""
        size, shortest = len(self.raw), self.characters_in(_SHORTEST_FOLD_CELLS)
        shown_to, before = 0, None
        for after in chain(edges, [None]):
            start = 0 if before is None else before + context
            end = size if after is None else after - context
            if end - start >= shortest:
                start = start if before is None else self.cut(start, before, words=context // 2)
                end = end if after is None else self.cut(end, after, words=context // 2)
                yield from self.pieces(shown_to, start)
                yield self._mark(start, end), None
                shown_to = end
            before = after
        yield from self.pieces(shown_to, size)

    def _mark(self, start: int, end: int) -> str:
        hidden = bisect_left(self._difference_starts, end) - bisect_left(self._difference_starts, start)
        differences = f"{hidden:,} diff{'s' * (hidden > 1)} in " * bool(hidden)
        before, after = (" " * bool(self.raw[at : at + 1].strip(" ")) for at in (start - 1, end))
        return f"{before * (start > 0)}‹{differences}{end - start:,} more›{after}"

    def cut(self, offset: int, towards: int, words: int = 0) -> int:
        """The nearest offset that splits no grapheme, nor a word that ends within `words` characters."""
        offsets = range(offset, towards, 1 if towards > offset else -1)
        near = (
            at for at in offsets[: min(words, _LONGEST_HALF_WORD)] if self.raw[at - (towards < at)] != " "
        )
        whole_words = (at for at in near if self._splits_at(at, tokens))
        return next(
            (at for at in chain(whole_words, offsets) if self._splits_at(at, split_graphemes)), towards
        )

    def _splits_at(self, offset: int, split: Callable[[str], list[str]]) -> bool:
        """Whether `split` cuts the text at this offset."""
        before, after = self.raw[max(0, offset - _LONGEST_HALF_WORD) : offset], self.raw[offset : offset + 1]
        return not after or len(split(before + after)) > len(split(before))
