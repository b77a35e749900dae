"""Map spans of a normalized text back to the raw text that they came from."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, compress, pairwise

from stemreview.diff.display import split_graphemes
from stemreview.diff.rewrites import rewrites
from stemreview.scorer import Comparison, Pipeline, Row, Side, Stage, normalizer

_LONGEST_GAP = 24


@dataclass(frozen=True)
class Trace:
    """A text in units, each with what it became. The two columns join to the raw and the normalized text.

    A unit is a grapheme, or several that a stage rewrote as one. A dropped unit became "". `coarse` says that
    a stage rewrote a long text in too many places to follow, so that the rest of it is one unit.
    """

    raw: Sequence[str]
    normalized: Sequence[str]
    coarse: bool = False

    @cached_property
    def offsets(self) -> list[int]:
        """Where each unit starts in the normalized text, and then its length."""
        return list(accumulate(map(len, self.normalized), initial=0))

    def touching(self, start: int, end: int) -> slice:
        """The units that gave any of a normalized span, with the dropped ones between them."""
        if start == end:
            return slice(0, 0)
        return slice(bisect_right(self.offsets, start) - 1, bisect_left(self.offsets, end))

    def within(self, start: int, end: int) -> slice:
        """The units that lie wholly in a normalized span, with the dropped ones at its edges."""
        first = bisect_left(self.offsets, start)
        return slice(first, max(first, bisect_right(self.offsets, end) - 1))

    def raw_offsets(self, offsets: list[int]) -> Iterator[int]:
        """Where the units at these rising offsets of the normalized text start in the raw text."""
        units = [0, *(self.touching(offset, offset + 1).start for offset in offsets)]
        return accumulate(len("".join(self.raw[start:end])) for start, end in pairwise(units))

    def as_normalized(self) -> "Trace":
        """The normalized text, as though it had been written so."""
        graphemes = split_graphemes("".join(self.normalized))
        return Trace(graphemes, graphemes)


def trace(
    pipeline: Pipeline, row: Row, compared: Comparison, side: Side, words: list[str] | None = None
) -> Trace:
    """Follow one side of a comparison through the stages that acted on it, or those that gave its `words`."""
    text, normalized = compared.reference, compared.normal_reference
    if side == "prediction":
        text, normalized = row.prediction or "", compared.normal_prediction
    running = pipeline.running
    if words is not None:
        running, normalized = pipeline.word_stages, " ".join(words)
    stages = tuple(stage for stage in running if stage.acts_on(side) and stage.name not in compared.skipped)
    raw = split_graphemes(text) or [""]
    # Most pipelines treat each grapheme on its own, and then this one attempt is enough.
    if "".join(pieces := _piece_by_piece(stages, raw)) == normalized:
        return Trace(raw, pieces)
    traced = Trace(raw, raw)
    for stage in stages:
        after = text[stage.span(text, row, side)] if stage.extracts else normalizer((stage,))([text])[0]
        if after != text:
            traced, text = _after_stage(traced, stage, text, after, words is not None), after
    return traced


def _piece_by_piece(stages: tuple[Stage, ...], pieces: Sequence[str]) -> list[str]:
    distinct = list(set(pieces) - {""})
    becomes = {"": "", **dict(zip(distinct, normalizer(stages)(distinct), strict=True))}
    return list(map(becomes.__getitem__, pieces))


def _after_stage(traced: Trace, stage: Stage, before: str, after: str, by_word: bool) -> Trace:
    if "".join(pieces := _piece_by_piece((stage,), traced.normalized)) == after:
        return Trace(traced.raw, pieces, traced.coarse)
    changes, coarse = rewrites(before, after, partial(_piece_by_piece, (stage,)) if by_word else None)
    raw, normalized = list(traced.raw), list(traced.normalized)
    # From the right, so that the offsets of what is still to be changed stay true.
    for start, end, new_start, new_end in reversed(changes):
        units = traced.touching(start, end) if end > start else traced.touching(max(start - 1, 0), start)
        first, last = units.start, max(units.start, units.stop - 1)
        head = normalized[first][: start - traced.offsets[first]]
        tail = normalized[last][end - traced.offsets[last] :]
        new, emptied = after[new_start:new_end], [""] * (last - first)
        if new or not emptied:
            normalized[first : last + 1] = [head + new + tail, *emptied]
            raw[first : last + 1] = ["".join(raw[first : last + 1]), *emptied]
        else:
            normalized[first : last + 1] = [head, *emptied[1:], tail]
    if any(raw):
        raw, normalized = list(filter(None, raw)), list(compress(normalized, raw))
    return Trace(raw, normalized, traced.coarse or coarse)


def keyed_units(traced: Trace, start: int, end: int) -> dict[object, slice]:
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
