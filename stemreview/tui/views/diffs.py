"""A diff as styled pieces, shortened so that its first difference stays in sight."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Prefix

from stemreview.data import Position
from stemreview.diff import (
    LONG_TEXT,
    Diff,
    Shown,
    Span,
    Tone,
    diff_row,
    diff_words,
    excerpt,
    fold,
    plain_diff,
)
from stemreview.review import Results
from stemreview.scorer import Pipeline, Row, Side
from stemreview.tui.lines import Line, Piece, cells, hanging

GUTTER: Line = [("▏", "line")]
_ROLES = {
    None: "faint",
    Tone.EQUAL: "",
    Tone.FORGIVEN: "forgiven",
    Tone.COUNTED: "{}",
    Tone.WORD: "{}-word",
    Tone.LETTERS: "{}-letters",
}
_WINDOWS = (120, 700, 4000)
_REFERENCE: Piece = (" ref ", "faint")

diff_of, _by_words = lru_cache(maxsize=256)(diff_row), lru_cache(maxsize=256)(diff_words)
_fold, _excerpt = lru_cache(maxsize=64)(fold), lru_cache(maxsize=512)(excerpt)


def row_diff(results: Results, at: Position, normalized: bool = False) -> Diff:
    """Against the corrected references, and by word where that suits the row."""
    row, sentences = results.corrected_row(at), results.has_sentences(at.contestant)
    return _by_words(results.pipeline, row, normalized, sentences)


def _styled(pieces: Iterable[Shown], side: Side) -> Iterator[Piece]:
    counted = "missing" if side == "reference" else "extra"
    return ((text, _ROLES[tone].format(counted)) for text, tone in pieces)


def side_lines(
    spans: Sequence[Span], side: Side, room: int, rows: int | None, empty: str = "empty"
) -> Iterator[Line]:
    """One text in a gutter, whole or folded to at most `rows` lines."""
    if not any(span.text for span in spans):
        yield [*GUTTER, (f"({empty})", "faint")]
    elif rows is None:
        yield from hanging(GUTTER, _styled(((span.shown, span.tone) for span in spans), side), room, GUTTER)
    else:
        for line in _fold(tuple(spans), max(2, room - 1), max(1, rows)):
            yield [*GUTTER, *_styled(line, side)]


def compared_lines(
    first: str, second: str, room: int, *, plain: bool = False
) -> tuple[Iterator[Line], Iterator[Line]]:
    """A few lines of each text. Unless `plain`, every difference between them is marked."""
    diff = plain_diff(first, second) if plain else diff_of(Pipeline(()), Row((first,), second))
    return (
        side_lines(diff.side("reference"), "reference", room, 3),
        side_lines(diff.side("prediction"), "prediction", room, 3),
    )


def first_diff(pipeline: Pipeline, row: Row) -> Diff:
    """A diff that is exact only near its first difference, so that long texts can be diffed in a window."""
    size = len(row.prediction or "") if len(row.references) == 1 else 0
    windows = (window for window in _WINDOWS if size >= max(LONG_TEXT, 4 * window))
    diffs = (_window_diff(pipeline, row, window) for window in windows)
    return next(filter(None, diffs), None) or diff_of(pipeline, row)


def _window_diff(pipeline: Pipeline, row: Row, window: int) -> Diff | None:
    """The diff of the texts near where they part, if a counted difference is within the window."""
    texts = row.references[0], row.prediction or ""
    same = Prefix.similarity(*texts)
    start = max(0, same - 2 * window)
    reference, prediction = (text[start : same + 2 * window] for text in texts)
    diff = diff_of(pipeline, row._replace(references=(reference,), prediction=prediction))

    def ends_early(spans: Sequence[Span]) -> bool:
        """Whether the first difference ends well before the window's cut, which causes false differences."""
        first = next((index for index, span in enumerate(spans) if span.tone is Tone.COUNTED), 0)
        return sum(len(span.text) for span in spans[: first + 1]) < same - start + window

    has_difference = is_marked(diff.reference + diff.prediction)
    if has_difference and ends_early(diff.side("reference")) and ends_early(diff.side("prediction")):
        return diff
    return None


def is_marked(spans: Sequence[Span]) -> bool:
    return any(span.tone.counts for span in spans)


def side_excerpt(diff: Diff, side: Side, room: int) -> Line:
    """One text on one line, around the first difference. Its unmarked parts are muted in a reference."""
    pieces = _styled(_excerpt(diff.side(side), max(1, room)), side)
    return [(text, roles or "muted" * (side == "reference")) for text, roles in pieces]


def differing_side(diff: Diff) -> Side:
    """The side that has text in the first difference, which is the prediction if both have."""
    first = next((span for span in diff.side("prediction") if span.tone is Tone.COUNTED), None)
    return "reference" if first and not first.text and is_marked(diff.reference) else "prediction"


def reference_excerpt(diff: Diff, references: int, room: int) -> Line:
    """The closest reference after its label, and how many more the row has."""
    others = [(f" (+{references - 1})", "faint")] if references > 1 else []
    shown = side_excerpt(diff, "reference", room - cells([_REFERENCE, *others]))
    return [_REFERENCE, *(shown or [("(empty)" if references else "(none)", "faint")]), *others]
