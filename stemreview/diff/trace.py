"""Map spans of a normalized text back to the raw text that they came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress

from stemreview.diff.align import LONG_TEXT, Change, by_windows, fewest_edits, outer_changes, tokens
from stemreview.diff.display import split_graphemes
from stemreview.scorer import Comparison, Pipeline, Row, Side, Stage, normalizer

_MOST_REWRITES = 8000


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


def trace(pipeline: Pipeline, row: Row, compared: Comparison, side: Side) -> Trace:
    """Follow one side of a comparison through the stages that acted on it."""
    text, normalized = compared.reference, compared.normal_reference
    if side == "prediction":
        text, normalized = row.prediction or "", compared.normal_prediction
    running = (stage for stage in pipeline.running if stage.name not in compared.skipped)
    stages = tuple(stage for stage in running if stage.acts_on(side))
    raw = split_graphemes(text) or [""]
    # Most pipelines treat each grapheme on its own, and then this one attempt is enough.
    if "".join(pieces := _piece_by_piece(stages, raw)) == normalized:
        return Trace(raw, pieces)
    traced = Trace(raw, raw)
    for stage in stages:
        after = text[stage.span(text, row, side)] if stage.extracts else normalizer((stage,))([text])[0]
        if after != text:
            traced, text = _after_stage(traced, stage, text, after), after
    return traced


def _piece_by_piece(stages: tuple[Stage, ...], pieces: Sequence[str]) -> list[str]:
    distinct = list(set(pieces) - {""})
    becomes = {"": "", **dict(zip(distinct, normalizer(stages)(distinct), strict=True))}
    return list(map(becomes.__getitem__, pieces))


def _after_stage(traced: Trace, stage: Stage, before: str, after: str) -> Trace:
    if "".join(pieces := _piece_by_piece((stage,), traced.normalized)) == after:
        return Trace(traced.raw, pieces, traced.coarse)
    changes, coarse = _stage_changes(before, after)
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


def _stage_changes(before: str, after: str) -> tuple[list[Change], bool]:
    # A stage that keeps one part of a text, such as its last number, keeps the last such part.
    if (at := before.rfind(after)) >= 0:
        return outer_changes(before, after, at), False
    if max(len(before), len(after)) > LONG_TEXT:
        return by_windows(before, after, _MOST_REWRITES)
    return fewest_edits(tokens(before), tokens(after)), False
