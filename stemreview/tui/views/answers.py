"""A row as an answer against a reference, for pipelines that extract answers or compare them by value.

These views take the comparison from the results, since making it again could mean waiting for SymPy.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stemreview.data import Position
from stemreview.diff import Span, Tone, fit, one_line, visible
from stemreview.review import Results
from stemreview.scorer import Comparison, Pipeline, Row, reason_for
from stemreview.tui.lines import Line, Piece, cells, clip, hanging, indented, pad
from stemreview.tui.views.diffs import diff_of, inline, side_lines
from stemreview.tui.views.response import ending, is_long_response
from stemreview.tui.views.words import outcome_sign

_LABEL_CELLS = 10
_ANSWER_CELLS = 6
_LONGEST_PLAIN_REFERENCE = 80
"""A longer reference from which a stage keeps one part is a worked solution."""
_NARROWEST_REASON = 16
_REFERENCE: Piece = (" ref ", "faint")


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

    @cached_property
    def answer(self) -> str | None:
        # Searching every response in the queue again would be felt.
        if self.compared.normal_prediction and all(stage.extracts for stage in self.pipeline.running):
            return self.compared.normal_prediction
        return self.pipeline.answer(self.row, self.compared)

    @cached_property
    def span(self) -> slice | None:
        return self.pipeline.answer_span(self.row, self.compared)

    @cached_property
    def reason(self) -> str:
        return reason_for(self.pipeline, self.row, self.compared).removesuffix(".")


_read = lru_cache(maxsize=256)(Reading)


def reading_of(results: Results, at: Position) -> Reading:
    return _read(results.pipeline, results.dataset.row(at), results.comparison(at))


# On one line


def summary(results: Results, at: Position, room: int) -> Line:
    """One line that shows why a row passes or fails, under any pipeline."""
    row = results.dataset.row(at)
    if results.pipeline.compares_answers:
        return answer_line(results, at, room)
    if not is_long_response(row):
        return inline(results.pipeline, row, room)
    reference = [(" ", ""), _REFERENCE, (_squeezed(results.comparison(at).reference, room), "muted")]
    spare = room - min(cells(reference), room * 3 // 5)
    return clip([(ending(row.prediction or "", spare), ""), *reference], room)


def answer_line(results: Results, at: Position, room: int) -> Line:
    """The answer and the reference, which is cut last, and then the reason if there is room."""
    answer = [short_answer(results, at, room)]
    reference = [_REFERENCE, (short_reference(results, at, room), "muted")]
    answer = pad(answer, max(cells(answer), min(max(_ANSWER_CELLS, room // 7), room - cells(reference))))
    column = room * 2 // 5
    most = max(column, cells(reference) + min(cells(answer), room // 4))
    most = most if room - most > _NARROWEST_REASON else room
    pair = clip([*clip(answer, max(most - cells(reference), room // 4)), *reference], room)
    if room - max(column, cells(pair)) <= _NARROWEST_REASON or room < 2 * _NARROWEST_REASON:
        return pair
    reason = one_line(reading_of(results, at).reason)
    return clip([*pad(pair, max(column, cells(pair))), (f"  {reason}", "faint")], room)


def short_answer(results: Results, at: Position, room: int) -> Piece:
    answer = reading_of(results, at).answer
    return (_squeezed(answer, room), "") if answer and not answer.isspace() else ("(none)", "faint")


def short_reference(results: Results, at: Position, room: int) -> str:
    """The whole reference, unless it is a worked solution."""
    whole = results.comparison(at).reference
    is_solution = len(whole) > _LONGEST_PLAIN_REFERENCE
    return _squeezed(reading_of(results, at).reference if is_solution else whole, room)


def _squeezed(text: str, room: int) -> str:
    return one_line(" ".join(text.strip()[: 8 * room].split()))


# In full


def pair_lines(
    results: Results, at: Position, room: int, rows: int | None, *, normalized: bool
) -> Iterator[Line]:
    """The reference against the answer, each folded to `rows`, and the reason."""
    pipeline, row, compared = results.pipeline, results.dataset.row(at), results.comparison(at)
    reading = reading_of(results, at)

    def folded(text: str) -> str:
        return " ".join(text.split()) if rows and "\n" in text else text

    texts = folded(reading.reference), folded(reading.answer or "")
    if normalized:
        texts = compared.normal_reference, compared.normal_prediction
    reference, answer = _marked(pipeline, compared, *texts)

    def entry(label: str, lines: Iterator[Line]) -> Iterator[Line]:
        return indented([(fit(label, _LABEL_CELLS), "bold muted")], lines)

    inner, empty = room - _LABEL_CELLS, "empty" if row.references else "none given"
    if not normalized and reading.reference.strip() != compared.reference.strip():
        whole = [Span(folded(compared.reference), Tone.EQUAL)]
        yield from entry("reference", side_lines(whole, "reference", inner, rows and min(rows, 2)))
        yield from entry("  read as", side_lines(reference, "reference", inner, rows, empty))
    else:
        yield from entry("reference", side_lines(reference, "reference", inner, rows, empty))
    empty = "no output" if row.prediction is None else "none found" if reading.answer is None else "empty"
    yield from entry("answer", side_lines(answer, "prediction", inner, rows, empty))
    yield from reason_lines(pipeline, row, compared, room)


def _marked(
    pipeline: Pipeline, compared: Comparison, reference: str, answer: str
) -> tuple[Sequence[Span], Sequence[Span]]:
    """Differences are marked only where the characters decided a failure, and not the values."""
    if compared.passed or not answer or compared.judged_cause:
        return [Span(reference, Tone.EQUAL)], [Span(answer, Tone.EQUAL)]
    rewrites = tuple(stage.name for stage in pipeline.running if not (stage.extracts or stage.is_custom))
    diff = diff_of(Pipeline(rewrites), Row((reference,), answer))
    return diff.reference, diff.prediction


def reason_lines(pipeline: Pipeline, row: Row, compared: Comparison, room: int) -> Iterator[Line]:
    sign, role = outcome_sign(compared.passed)
    reason = visible(_read(pipeline, row, compared).reason)
    return hanging([(f"{sign} ", f"bold {role}")], [(reason, role)], room)
