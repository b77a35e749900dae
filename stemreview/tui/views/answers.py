"""A row as an answer against a reference, for pipelines that extract answers or compare them by value.

These views take the comparison from the results, since making it again could mean waiting for SymPy.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from stemreview.data import Position
from stemreview.diff import ELLIPSIS, LONG_TEXT, Diff, Span, Tone, fit, one_line, plain_diff, visible
from stemreview.review import Results
from stemreview.scorer import Comparison, Pipeline, Row, WouldWaitError, reason_for, without_waiting
from stemreview.tui.lines import Line, Piece, cells, clip, hanging, indented, pad
from stemreview.tui.views.diffs import (
    diff_of,
    differing_side,
    first_diff,
    is_marked,
    reference_excerpt,
    row_diff,
    side_excerpt,
    side_lines,
)
from stemreview.tui.views.layout import Part, share_rows
from stemreview.tui.views.response import ending, is_long_response
from stemreview.tui.views.word_errors import error_line
from stemreview.tui.views.words import outcome_sign

_LABEL_CELLS = 10
_ANSWER_CELLS = 6
_LONGEST_PLAIN_REFERENCE = 80
"""A longer reference from which a stage keeps one part is a worked solution."""
_NARROWEST_REASON = 16
_NARROWEST_SENTENCES = 40
_LONGEST_DIFFED = 10_000
"""Diffing longer predictions for each line of a list would slow down the keys."""
_LONGEST_COINCIDENCE = 3
"""A reference of no more characters than this occurs in most long responses by chance."""


@dataclass(frozen=True)
class Reading:
    """What the extractors kept of each side, as it was written. Each part is found when it is first read."""

    pipeline: Pipeline
    row: Row
    compared: Comparison

    @cached_property
    def reference(self) -> str:
        text = self.compared.reference
        for stage in self.pipeline.running:
            text = text[stage.find(text)] if stage.find else text
        return text

    @property
    def short_reference(self) -> str:
        """The whole reference, or a worked solution's answer after an ellipsis."""
        whole, kept = self.compared.reference, self.reference.strip()
        return ELLIPSIS + kept if len(whole) > _LONGEST_PLAIN_REFERENCE and kept != whole.strip() else whole

    @cached_property
    def answer(self) -> str | None:
        # Extracting the answer again for each line of the queue would be slow.
        if self.compared.normal_prediction and all(stage.extracts for stage in self.pipeline.running):
            return self.compared.normal_prediction
        return self.pipeline.answer(self.row, self.compared)

    @cached_property
    def span(self) -> slice | None:
        return self.pipeline.answer_span(self.row, self.compared)

    @cached_property
    def reason(self) -> str:
        return reason_for(self.pipeline, self.row, self.compared).removesuffix(".")


_read, _compared = lru_cache(maxsize=256)(Reading), lru_cache(maxsize=256)(Pipeline.compare)


def reading_of(results: Results, at: Position) -> Reading:
    """Against the corrected references, unless SymPy has yet to compare the row with them."""
    if results.corrected_references(at):
        row = results.corrected_row(at)
        with suppress(WouldWaitError), without_waiting():
            return _read(results.pipeline, row, _compared(results.pipeline, row))
    return _read(results.pipeline, results.dataset.row(at), results.comparison(at))


# On one line


def summary(results: Results, at: Position, room: int) -> Line:
    """One line that shows why a row passes or fails, under any pipeline: the prediction and the reference."""
    if results.pipeline.compares_answers:
        return answer_line(results, at, room)
    row = results.corrected_row(at)
    is_cramped = room < _NARROWEST_SENTENCES or len(row.prediction or "") > _LONGEST_DIFFED
    if is_cramped and results.has_sentences(at.contestant) and (errors := error_line(results, at, room)):
        return errors
    diff = row_diff(results, at)

    def prediction(room: int) -> Line:
        return _placeholder_or_ending(results, row, room) or side_excerpt(diff, "prediction", room)

    alone = prediction(room)
    least = min(cells(alone), room // 2)
    reference = [(" ", ""), *reference_excerpt(diff, len(row.references), room - least - 1)]
    spare = room - cells(reference)
    # A prediction that only adds text shows the reference's text already.
    if (
        is_marked(diff.prediction)
        and not is_marked(diff.reference)
        and spare < min(cells(alone), room * 2 // 3)
    ):
        return alone
    shown = prediction(spare)
    return clip([*pad(shown, max(cells(shown), min(spare, room // 2))), *reference], room)


def preview(results: Results, at: Position, room: int, *, plain: bool) -> Line:
    """A line with room for only one side of a diff. One that is drawn `plain` never shows the reference."""
    if results.pipeline.compares_answers:
        return answer_line(results, at, room)
    row = results.corrected_row(at)
    line = _placeholder_or_ending(results, row, room) or _difference_line(results.pipeline, row, room, plain)
    return [(text, roles or "muted") for text, roles in line]


@lru_cache(maxsize=256)
def _difference_line(pipeline: Pipeline, row: Row, room: int, plain: bool) -> Line:
    diff = first_diff(pipeline, row)
    return side_excerpt(diff, "prediction" if plain else differing_side(diff), room)


def _placeholder_or_ending(results: Results, row: Row, room: int) -> Line:
    """For a missing or empty prediction, a placeholder. For a long response, its end. Otherwise empty."""
    if not row.prediction:
        return [("(no output)" if row.prediction is None else "(empty)", "faint")]
    if not is_long_response(row):
        return []
    may_quote = (
        min(map(len, row.references), default=0) > _LONGEST_COINCIDENCE and len(row.prediction) < LONG_TEXT
    )
    if may_quote and is_marked(diff_of(results.pipeline, row).prediction):
        return []
    return [(ending(row.prediction, room), "")]


def answer_line(results: Results, at: Position, room: int) -> Line:
    """The answer and the reference, which is cut last, and then the reason if there is room."""
    reading = reading_of(results, at)
    texts = reading.short_reference, reading.answer or ""
    diff = _answer_diff(results.pipeline, reading.compared, *(" ".join(text.split()) for text in texts))

    def answer(room: int) -> Line:
        return side_excerpt(diff, "prediction", room) or [("(none)", "faint")]

    least, column = min(cells(answer(room)), room // 4), room // 2
    reference = reference_excerpt(diff, len(reading.row.references), room - least)
    most = max(column, cells(reference) + least)
    spare = (most if room - most > _NARROWEST_REASON else room) - cells(reference)
    shown = clip(answer(spare), spare)
    pair = clip([*pad(shown, max(cells(shown), min(max(_ANSWER_CELLS, room // 5), spare))), *reference], room)
    if room - max(column, cells(pair)) <= _NARROWEST_REASON or room < 2 * _NARROWEST_REASON:
        return pair
    return clip([*pad(pair, max(column, cells(pair))), (f"  {one_line(reading.reason)}", "faint")], room)


def short_answer(results: Results, at: Position, room: int) -> Piece:
    answer = reading_of(results, at).answer
    return (_squeezed(answer, room), "") if answer and not answer.isspace() else ("(none)", "faint")


def short_reference(results: Results, at: Position, room: int) -> str:
    reading = reading_of(results, at)
    others = len(reading.row.references) - 1
    return _squeezed(reading.short_reference, room) + f" (+{others})" * (others > 0)


def _squeezed(text: str, room: int) -> str:
    text = text.strip()
    return one_line(" ".join(text[: 8 * room].split())) + ELLIPSIS * (len(text) > 8 * room)


# In full


def pair_lines(reading: Reading, room: int, rows: int | None, *, normalized: bool) -> Iterator[Line]:
    """The reference against the answer, folded to `rows` together, and then the reason."""
    pipeline, row, compared = reading.pipeline, reading.row, reading.compared

    def folded(text: str) -> str:
        return " ".join(text.split()) if rows and "\n" in text else text

    texts = folded(reading.reference), folded(reading.answer or "")
    if normalized:
        texts = compared.normal_reference, compared.normal_prediction
    diff, inner = _answer_diff(pipeline, compared, *texts), room - _LABEL_CELLS
    no_reference = "empty" if row.references else "none given"
    no_answer = "no output" if row.prediction is None else "none found" if reading.answer is None else "empty"
    parts: dict[str, Part] = {
        "reference": partial(side_lines, diff.side("reference"), "reference", inner, empty=no_reference)
    }
    if not normalized and reading.reference.strip() != compared.reference.strip():
        whole = partial(side_lines, [Span(folded(compared.reference), Tone.EQUAL)], "reference", inner)
        parts = {"reference": lambda rows: whole(rows and min(rows, 2)), "  read as": parts["reference"]}
    parts["answer"] = partial(side_lines, diff.side("prediction"), "prediction", inner, empty=no_answer)
    for label, lines in zip(parts, share_rows(list(parts.values()), rows), strict=True):
        yield from indented([(fit(label, _LABEL_CELLS), "bold muted")], lines)
    yield from reason_lines(pipeline, row, compared, room)


def _answer_diff(pipeline: Pipeline, compared: Comparison, reference: str, answer: str) -> Diff:
    """Differences are marked only where the characters decided a failure, and not the values."""
    if compared.passed or not answer or compared.judged_cause:
        return plain_diff(reference, answer)
    rewrites = tuple(stage.name for stage in pipeline.running if not (stage.extracts or stage.is_custom))
    if pipeline.rule.judge and not any(stage.for_words for stage in pipeline.running):
        rewrites += ("space",)  # A rule that reads values gives spacing no weight.
    return diff_of(Pipeline(rewrites), Row((reference,), answer))


def reason_lines(pipeline: Pipeline, row: Row, compared: Comparison, room: int) -> Iterator[Line]:
    sign, role = outcome_sign(compared.passed)
    reason = visible(_read(pipeline, row, compared).reason)
    return hanging([(f"{sign} ", f"bold {role}")], [(reason, role)], room)
