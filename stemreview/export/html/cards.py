"""What the report says of one row, as lines that the page's script and its template draw alike."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from stemreview.data import Position
from stemreview.diff import Span, Tone, diff_words, one_line, visible, word_errors
from stemreview.figures import counted
from stemreview.review import Results, Review, fitting_preset
from stemreview.scorer import Cause, Pipeline, Row, reason_for, would_pass_with, would_pass_with_preset

CAUSE_MEANINGS = {
    Cause.RECORDED: "failed by the tool, though the texts do not show why",
    Cause.MISSING: "no prediction, or an empty one",
    Cause.NO_ANSWER: "the response commits to no answer",
    Cause.EXTRA_AFTER: "the right text, then more",
    Cause.EXTRA_BEFORE: "more text, then the right text",
    Cause.EXTRA_BOTH: "the right text inside more",
    Cause.TRUNCATED: "only part of the right text",
    Cause.EDITED: "close, with some changes",
    Cause.UNRELATED: "a different text or answer",
}
_BRIEF_CONTEXT = 160
_BRIEF_QUESTION = 1200
_OPINIONS = {True: "passes", False: "fails", None: "undecided"}

Piece: TypeAlias = tuple[str, str] | tuple[str, str, str]
"""A tone, which is empty for plain text; the visible text; and the raw text where that differs."""
Text: TypeAlias = tuple[Piece, ...]


class Line(NamedTuple):
    """`style` holds CSS classes. `lead` is the report's own words. `texts` are users', and are searched."""

    term: str
    style: str
    lead: str = ""
    texts: tuple[Text, ...] = ()


class Cards:
    """A text of over `longest` characters is shortened."""

    def __init__(self, review: Review, longest: int) -> None:
        self._review, self._results, self._longest = review, review.results, longest
        self._preset = fitting_preset(review.dataset)
        self._compared: dict[tuple[Row, bool, bool], list[Line]] = {}

    def outcome(self, at: Position) -> str:
        if cause := self._results.cause(at):
            return one_line(f"{cause}: {self._results.extra_text(at) or CAUSE_MEANINGS[cause]}")
        return ""

    def lines(self, at: Position, *, with_hints: bool, with_diff: bool) -> Iterator[Line]:
        results = self._results
        pipeline, row = results.pipeline, results.dataset.row(at)
        question, context = question_and_context(results, at, row)
        if question:
            yield self._plain("question", "context", question)
        # Where whole texts are compared, a long context is often their source and would only repeat them.
        is_brief = (
            len(context) <= _BRIEF_QUESTION
            if pipeline.compares_answers and not question
            else len(context) <= _BRIEF_CONTEXT and "\n" not in context
        )
        if context and is_brief:
            yield self._plain("context", "context", context)
        if row.question.choices:
            yield self._plain("choices", "chips", *row.question.lettered_choices.split("\n"))
        yield from self._comparison(
            pipeline, row._replace(contestant=""), with_diff, results.has_sentences(at.contestant)
        )
        if corrected := results.corrected_references(at):
            outcome = "passes" if results.passes_corrected(at) else "fails"
            line = self._plain("corrected to", "chips corrected", *corrected)
            yield line._replace(lead=f"the prediction {outcome} against this")
        if row.unparsed:
            yield Line("details", "", "the response could not be split into fields, so it is shown whole")
        if risk := results.risk(at):
            yield Line("risk", "", one_line(str(risk)))
        if with_hints and (changes := " or ".join(_changes_that_pass(pipeline, row, self._preset))):
            yield Line("hint", "", one_line(f"would pass {changes}"))
        yield from self._judgements(at)
        if not is_brief:
            yield self._plain("context", "folded", context)
        if row.response:
            yield self._plain("full output", "folded", row.response)

    def _comparison(self, pipeline: Pipeline, row: Row, with_diff: bool, sentences: bool) -> list[Line]:
        """Contestants often write the same prediction, which is then compared once."""
        if (key := (row, with_diff, sentences)) not in self._compared:
            texts = partial(self._differences, sentences=sentences) if with_diff else self._unmarked
            lines = list((self._answer if pipeline.compares_answers else texts)(pipeline, row))
            if len(row.references) > 1:
                closest = pipeline.compare(row).reference
                others = (reference for reference in row.references if reference != closest)
                lines.append(self._plain("other references", "chips", *others))
            self._compared[key] = lines
        return self._compared[key]

    def _closest_reference(self, pipeline: Pipeline, row: Row) -> Line:
        return self._side("reference", [("", pipeline.compare(row).reference)] if row.references else None)

    def _unmarked(self, pipeline: Pipeline, row: Row) -> Iterator[Line]:
        yield self._closest_reference(pipeline, row)
        yield self._side("prediction", None if row.prediction is None else [("", row.prediction)])

    def _differences(self, pipeline: Pipeline, row: Row, sentences: bool) -> Iterator[Line]:
        diff = diff_words(pipeline, row, sentences=sentences)
        yield self._side("reference", _toned(diff.reference, "missing") if row.references else None)
        yield self._side("prediction", None if row.prediction is None else _toned(diff.prediction, "extra"))
        if diff.word_edits and diff.word_edits.errors:
            yield Line("words", "counts", word_errors(diff.word_edits))
        yield from (Line("details", "", one_line(remark)) for remark in diff.remarks)
        if diff.cut_short:
            yield Line("details", "", "the texts are very long, so the highlighting is approximate")

    def _answer(self, pipeline: Pipeline, row: Row) -> Iterator[Line]:
        """The whole reference, the answer, and the response with the answer marked, if it holds more."""
        answer, response = pipeline.answer(row), row.prediction or ""
        yield self._closest_reference(pipeline, row)
        yield self._side("prediction", None if answer is None else [("", answer)])._replace(term="answer")
        if reason := reason_for(pipeline, row):
            yield Line("reason", "reason", one_line(reason))
        if response and answer != response:
            span = pipeline.answer_span(row) or slice(0, 0)
            runs = [("", response[: span.start]), ("found", response[span]), ("", response[span.stop :])]
            yield Line("response", "folded", "", (self._text(runs),))

    def _judgements(self, at: Position) -> Iterator[Line]:
        for opinion, remark in self._review.opinions_on(at):
            score = "" if remark.score is None else f" ({remark.score:g})"
            author = f"the model {'' if opinion.model else 'or scorer '}{opinion.name}"
            lead = f"{_OPINIONS[remark.passed]}{score}, by {author}"
            yield self._quoted_line("opinion", "remark", lead, remark.feedback)
        standing = self._results.standing(at)
        for statement in (*standing.all_statements, *standing.stale):
            lead = f"{statement.verdict.replace('_', ' ')}, " if statement.verdict else ""
            lead += f"by {statement.reviewer}"
            lead += ", on an earlier text, so it does not count" * (statement in standing.stale)
            lead += ", against other references, so it does not count" * (statement in standing.set_aside)
            yield self._quoted_line("verdict" if statement.verdict else "note", "said", lead, statement.note)
            if statement.is_correction and standing.has_rival_corrections:
                yield self._plain("proposes", "chips proposed", *statement.corrected)

    def _quoted_line(self, term: str, style: str, lead: str, words: str | None) -> Line:
        return self._plain(term, style, *filter(None, [words]))._replace(lead=one_line(lead))

    def _side(self, name: str, runs: Sequence[tuple[str, str]] | None) -> Line:
        if text := self._text(runs or ()):
            return Line(name, name, "", (text,))
        return Line(name, name, "missing" if runs is None else "empty")

    def _plain(self, term: str, style: str, *texts: str) -> Line:
        return Line(term, style, "", tuple(self._text([("", text)]) for text in texts))

    def _text(self, runs: Sequence[tuple[str, str]]) -> Text:
        return tuple(_pieces([(tone, raw) for tone, raw in runs if raw], self._longest))


def question_and_context(results: Results, at: Position, row: Row) -> tuple[str, str]:
    """The item's question, if the data names one apart from its context, and the rest of the context."""
    contestant = results.dataset.contestants[at.contestant]
    question = contestant.questions.texts[at.item] if contestant.questions.texts else ""
    parts = [*contestant.inputs_of(at.item).values(), *row.context]
    return question, "\n\n".join(part for part in parts if part != question)


def _changes_that_pass(pipeline: Pipeline, row: Row, preset: str) -> Iterator[str]:
    for name in would_pass_with(pipeline, row):
        yield f"{'without' if name in pipeline.stages else 'with'} the stage “{name}”"
    if would_pass_with_preset(pipeline, row, preset):
        yield f"with the preset “{preset}”"


def _toned(spans: Sequence[Span], counted_tone: str) -> list[tuple[str, str]]:
    tones = {Tone.EQUAL: "", Tone.FORGIVEN: "forgiven", Tone.LETTERS: f"{counted_tone} letters"}
    return [(tones.get(span.tone, counted_tone), span.text) for span in spans]


def _pieces(runs: Sequence[tuple[str, str]], longest: int) -> Iterator[Piece]:
    """If the text is too long, each long run keeps only its two ends, which are next to differences."""
    left = sum(len(raw) for _, raw in runs)
    if left <= longest:
        yield from (_piece(tone, raw) for tone, raw in runs)
        return
    room, end = longest, longest // (2 * min(len(runs), 4))
    for tone, raw in runs:
        if room <= 0:
            yield _gap(left)
            return
        if len(raw) <= 2 * end:
            yield _piece(tone, raw)
        else:
            yield from (_piece(tone, raw[:end]), _gap(len(raw) - 2 * end), _piece(tone, raw[-end:]))
        room, left = room - min(len(raw), 2 * end), left - len(raw)


def _piece(tone: str, raw: str) -> Piece:
    shown = visible(raw) if tone in ("", "found") else Span(raw, Tone.COUNTED).shown
    return (tone, shown) if shown == raw else (tone, shown, raw)


def _gap(length: int) -> Piece:
    return "gap", f"{counted(length, 'character')} left out", "\0"
