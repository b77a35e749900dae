"""A diff as styled pieces, folded so that the differences stay in sight however long the texts are."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from stemreview.model import Row, Side
from stemreview.text.diff import Diff, Span, Tone, diff_normalized, diff_raw, painted
from stemreview.text.display import one_line, split_graphemes, width
from stemreview.text.pipeline import Pipeline
from stemreview.tui.lines import Line, Piece, clip, hung

_GUTTER: Line = [("▏", "line")]
_MOST_PIECES_INLINE = 60
_LINES_NEVER_CUT = 9


@lru_cache(maxsize=256)
def diff_of(pipeline: Pipeline, row: Row, normalized: bool = False) -> Diff:
    return (diff_normalized if normalized else diff_raw)(pipeline, row)


def _pieces(spans: Sequence[Span], side: Side, keep: int | None) -> Iterator[Piece]:
    """With `keep`, a long span shows only that many characters at each end."""
    roles = {
        Tone.EQUAL: "",
        Tone.FORGIVEN: "forgiven",
        Tone.COUNTED: "wanted" if side == "reference" else "unwanted",
    }
    for span in spans:
        ends = keep and (keep * 2 if span.tone is Tone.COUNTED or len(spans) == 1 else keep)
        if not ends or len(span.text) <= 2 * ends + 16:
            yield from ((text, roles[tone]) for text, tone in painted([span]))
            continue
        # The grapheme at each cut may be incomplete, so it goes with the folded part.
        head = "".join(split_graphemes(span.text[: ends + 1])[:-1])
        tail = "".join(split_graphemes(span.text[-ends - 1 :])[1:])
        (before, _), (after, _) = painted([Span(head, span.tone), Span(tail, span.tone)])
        hidden = len(span.text) - len(head) - len(tail)
        yield from ((before, roles[span.tone]), (f" ‹{hidden:,} more› ", "faint"), (after, roles[span.tone]))


def side_lines(spans: Sequence[Span], side: Side, room: int, rows: int | None, empty: str) -> Iterator[Line]:
    """One text in a gutter. Where it would overrun `rows` it is folded, and then cut."""
    if not any(span.text for span in spans):
        yield [*_GUTTER, (f"({empty})", "faint")]
        return
    if rows is None:
        yield from hung(_GUTTER, _pieces(spans, side, None), room, _GUTTER)
        return
    start = "".join(span.text[: room * rows] for span in spans[: room * rows])[: room * rows + 1]
    cell_size = max(1, round(width(start) / len(start)))
    overruns = len(start) > room * rows or width(start) > room * rows
    keep = max(8, room * rows // (6 * cell_size)) if overruns else None
    for number, line in enumerate(hung(_GUTTER, _pieces(spans, side, keep), room, _GUTTER)):
        if number == max(rows, _LINES_NEVER_CUT):
            yield [*_GUTTER, ("‹more: c shows all›", "faint @c")]
            return
        yield line


def inline(pipeline: Pipeline, row: Row, room: int) -> Line:
    """One line that shows what is wrong: the prediction's differences, and what it lacks of the reference."""
    if not row.prediction:
        return [("(no output)" if row.prediction is None else "(empty)", "faint")]
    diff = diff_of(pipeline, row)
    counted = [span.text for span in diff.reference if span.tone is Tone.COUNTED]
    plain = (
        not counted and all(span.tone is Tone.EQUAL for span in diff.prediction) and not pipeline.passes(row)
    )
    wanted: Line = []
    if counted or plain:
        text = "…".join(counted) or "".join(span.text for span in diff.reference)
        wanted = clip(
            [("  ref ", "faint"), (one_line(text[:room]), "muted" if plain else "wanted")], room * 2 // 5
        )
    room -= sum(width(text) for text, _ in wanted)
    return [*clip(_around_first_change(diff.prediction, room), room), *wanted]


def _around_first_change(spans: Sequence[Span], room: int) -> Line:
    """The prediction from a little before its first counted difference, if that is out of sight."""
    first = next((number for number, span in enumerate(spans) if span.tone is Tone.COUNTED), 0)
    before = "".join(span.text for span in spans[:first])
    lead: Line = []
    if width(before[:room]) > room // 3:
        tail = "".join(split_graphemes(before[-(room // 8) - 2 :])[1:])
        lead, spans = [("…", "faint"), (one_line(tail), "")], spans[first:]
    shown = [Span(span.text[:room], span.tone) for span in spans[:_MOST_PIECES_INLINE]]
    pieces = _pieces(shown, "prediction", None)
    return [*lead, *((text.replace("↵\n", "↵").replace("\n", "↵"), roles) for text, roles in pieces)]
