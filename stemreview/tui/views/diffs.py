"""A diff as styled pieces, folded so that the differences stay in sight however long the texts are."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain

from stemreview.diff import Diff, Span, Tone, diff_row, one_line, split_graphemes, width
from stemreview.scorer import Pipeline, Row, Side
from stemreview.tui.lines import Line, Piece, cells, clip, hanging

_GUTTER: Line = [("▏", "line")]
_HALF_WORD_AT_END = re.compile(r"(?<=\S) [!-~]{0,12}$")
_HALF_WORD_AT_START = re.compile(r"^[!-~]{0,12} (?=\S)")
# A part of a formula reads as another formula.
_FORMULA = re.compile(r"\\[A-Za-z]|\^")
_MOST_PIECES_INLINE = 60
_LINES_NEVER_CUT = 9

diff_of = lru_cache(maxsize=256)(diff_row)


def _pieces(spans: Sequence[Span], side: Side, keep: int | None) -> Iterator[Piece]:
    """With `keep`, a long span shows only that many characters at each end."""
    counted = "wanted" if side == "reference" else "unwanted"
    roles = {Tone.EQUAL: "", Tone.FORGIVEN: "forgiven", Tone.COUNTED: counted}
    for span in spans:
        ends = keep and (keep * 2 if span.tone is Tone.COUNTED else keep)
        if not ends or len(span.text) <= 2 * ends + 16:
            yield span.shown, roles[span.tone]
            continue
        # The grapheme at each cut may be incomplete, so it goes with the folded part, as does half a word.
        head = _HALF_WORD_AT_END.sub("", "".join(split_graphemes(span.text[: ends + 1])[:-1]))
        tail = _HALF_WORD_AT_START.sub("", "".join(split_graphemes(span.text[-ends - 1 :])[1:]))
        yield Span(head, span.tone).shown, roles[span.tone]
        yield f" ‹{len(span.text) - len(head) - len(tail):,} more› ", "faint"
        yield Span(tail, span.tone).shown, roles[span.tone]


def _end_length(spans: Sequence[Span], area: int) -> int | None:
    """How much of each end of a long span to show, or None if the whole text fits in this many cells."""
    start = "".join(span.text[: area + 1] for span in spans[: area + 1])[: area + 1]
    if len(start) <= area and width(start) <= area:
        return None
    return max(8, area // (6 * max(1, round(width(start) / len(start)))))


def side_lines(
    spans: Sequence[Span],
    side: Side,
    room: int,
    rows: int | None,
    empty: str = "empty",
    other: Sequence[Span] = (),
) -> Iterator[Line]:
    """One text in a gutter. It is folded if it overruns `rows`, or nearly does and the `other` side does."""
    if not any(span.text for span in spans):
        yield [*_GUTTER, (f"({empty})", "faint")]
        return
    if rows is None:
        yield from hanging(_GUTTER, _pieces(spans, side, None), room, _GUTTER)
        return
    area = max(1, room) * rows
    keep = _end_length(spans, area * 3 // 4) and (_end_length(spans, area) or _end_length(other, area))
    if keep and len(spans) == 1 >= len(other):
        keep *= 2  # A text with no differences marked has only its two ends to show.
    for number, line in enumerate(hanging(_GUTTER, _pieces(spans, side, keep), room, _GUTTER)):
        if number == max(rows, _LINES_NEVER_CUT):
            yield [*_GUTTER, ("‹more›", "faint")]
            return
        yield line


def compared_lines(
    first: str, second: str, room: int, *, plain: bool = False
) -> tuple[Iterator[Line], Iterator[Line]]:
    """A few lines of each text. Unless `plain`, every difference between them is marked."""
    if plain:
        diff = Diff((Span(first, Tone.EQUAL),), (Span(second, Tone.EQUAL),))
    else:
        diff = diff_of(Pipeline(()), Row((first,), second))
    return side_lines(diff.reference, "reference", room, 3), side_lines(
        diff.prediction, "prediction", room, 3
    )


def inline(pipeline: Pipeline, row: Row, room: int) -> Line:
    """One line that shows what is wrong: the prediction's differences, and what it lacks of the reference."""
    if not row.prediction:
        return [("(no output)" if row.prediction is None else "(empty)", "faint")]
    diff = diff_of(pipeline, row)
    counted = [span.text for span in diff.reference if span.tone is Tone.COUNTED]
    is_unmarked = not counted and all(span.tone is Tone.EQUAL for span in diff.prediction)
    unrelated = is_unmarked and not pipeline.passes(row)
    wanted: Line = []
    if counted or unrelated:
        whole = "".join(span.text for span in diff.reference)
        if unrelated:
            wanted = [("  ref ", "faint"), (one_line(whole[:room]), "muted")]
        elif _FORMULA.search(whole) and len(whole) < room:
            pieces = _pieces(diff.reference, "reference", None)
            wanted = [("  ref ", "faint"), *((text.replace("\n", ""), roles) for text, roles in pieces)]
        else:
            wanted = [("  ref ", "faint"), (one_line("…".join(counted)[:room]), "wanted")]
    spare = room - min(cells(wanted), room * 2 // 5)
    return clip([*clip(_around_first_change(diff, spare), spare), *wanted], room)


def _around_first_change(diff: Diff, room: int) -> Line:
    """The prediction from a little before the first counted difference, if that is out of sight."""
    spans: Sequence[Span] = diff.prediction
    place = next(chain(_counted_offsets(spans), _counted_offsets(diff.reference)), 0)
    before = "".join(span.text for span in spans)[:place]
    lead: Line = []
    if width(before[:room]) > room // 3:
        tail = "".join(split_graphemes(before[-(room // 5) - 2 :])[1:])
        lead, spans = [("…", "faint"), (one_line(tail), "")], list(_after(spans, len(before)))
    shown = [Span(span.text[: room + 1], span.tone) for span in spans[:_MOST_PIECES_INLINE]]
    pieces = _pieces(shown, "prediction", None)
    return [*lead, *((text.replace("↵\n", "↵").replace("\n", "↵"), roles) for text, roles in pieces)]


def _counted_offsets(spans: Sequence[Span]) -> Iterator[int]:
    starts = accumulate((len(span.text) for span in spans), initial=0)
    return (start for start, span in zip(starts, spans, strict=False) if span.tone is Tone.COUNTED)


def _after(spans: Sequence[Span], start: int) -> Iterator[Span]:
    for span in spans:
        if start < len(span.text):
            yield Span(span.text[max(0, start) :], span.tone)
        start -= len(span.text)
