"""One row in full: its verdicts, its diff, what would change its outcome, and its context."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from stemreview.data import Position
from stemreview.diff import ELLIPSIS, one_line, word_errors
from stemreview.review import Results
from stemreview.scorer import Cause, Row
from stemreview.tui.lines import Line, cells, clip, joined, paragraph
from stemreview.tui.session import Session
from stemreview.tui.views.answers import pair_lines, reading_of
from stemreview.tui.views.diffs import row_diff, side_lines
from stemreview.tui.views.entries import caution, cut, entries
from stemreview.tui.views.findings import findings, opinion_lines
from stemreview.tui.views.layout import Part, share_rows
from stemreview.tui.views.question import is_copied_by_references, likeliest_question, question_lines
from stemreview.tui.views.response import response_window, whole_response
from stemreview.tui.views.verdicts import verdict_lines
from stemreview.tui.views.words import outcome

_LEAST_PAIR_ROWS = 4
_LEAST_TEXT_ROWS = 5
"""The question, and a label and a line for each text. Verdicts that leave fewer rows go below them."""
_LEAST_RESPONSE_ROWS = 2
_REFERENCES = "references:"
_ROOMY_ROWS = 16
_ONE_SIDED = (Cause.EXTRA_BEFORE, Cause.EXTRA_AFTER, Cause.EXTRA_BOTH, Cause.TRUNCATED)


def detail_title(session: Session, at: Position, room: int) -> Line:
    results = session.results
    line = [(" ", ""), outcome(results.passes(at))]
    if results.passes_corrected(at) != results.passes(at):
        line += [(" → ", "muted"), outcome(results.passes_corrected(at)), (" as corrected", "")]
    elif at.item in session.dataset.contestants[at.contestant].unparsed:
        line.append((" the response is not valid JSON", ""))
    elif cause := results.cause(at):
        extra = results.extra_text(at) or ("letters" if _is_within_word(results, at, cause) else "")
        line.append((f" {cause}" + (f": {one_line(extra)}" if extra else ""), ""))
    elif results.is_risky(at) and not results.corrected_references(at):
        line.append((" risky", "warn"))
    return [*clip([(one_line(session.item(at)), "bold")], max(room // 2, room - cells(line) - 2)), *line]


def _is_within_word(results: Results, at: Position, cause: Cause) -> bool:
    """Causes go by characters, so `louis` against `louise` has extra text and yet no extra word."""
    if cause not in _ONE_SIDED or not results.has_sentences(at.contestant):
        return False
    edits = row_diff(results, at).word_edits
    return edits is not None and not edits.deletions + edits.insertions


def legend(session: Session, more: bool, room: int, *, zoomed: bool) -> Line:
    """The keys that show more, as far as there is room for them, and what the highlights mean."""
    view = ("normalized", "warn") if session.normalized else ("forgiven", "forgiven")
    marks = [("missing", "missing"), ("extra", "extra"), view]
    if session.results.pipeline.compares_answers:
        marks = [("answer", "found"), *[view] * session.normalized]
    keys = [[("J", "key"), (" more", "muted")]] * more
    keys.append([("Enter", "key"), (" back" if zoomed else " zoom", "muted")])
    while cells(line := joined([*keys, joined(([mark] for mark in marks), " ")])) > room and keys:
        keys.pop()
    return line


def detail(session: Session, at: Position, room: int, rows: int, back: int = 0) -> Iterator[Line]:
    """Unless the session is expanded, both sides of the first difference are within the first `rows` lines.

    `back` is how many lines the reader has scrolled a response back from its answer.
    """
    gap: list[Line] = [[]] if rows >= _ROOMY_ROWS else []
    above = list(verdict_lines(session, at, room))
    notes = list(opinion_lines(session, at, room, rows))
    if not session.expanded and len(above) > max(1, rows - _LEAST_TEXT_ROWS):
        above, notes = [clip([*above[0], (ELLIPSIS, "faint")], room)], [*notes, *above]
    yield from (above := above and above + gap)
    if session.results.pipeline.compares_answers:
        yield from _answer_detail(session, at, room, rows - len(above), back, gap, notes)
    else:
        yield from _diff_detail(session, at, room, rows - len(above), gap, notes)


def _diff_detail(
    session: Session, at: Position, room: int, rows: int, gap: list[Line], opinions: list[Line]
) -> Iterator[Line]:
    """The two texts, the question and the notes share the rows. The context takes what they leave."""
    row = session.results.corrected_row(at)
    label = "corrected reference" if session.results.corrected_references(at) else "reference"
    diff = row_diff(session.results, at, session.normalized)
    question, context = _question_and_context(session, at, row, room)
    cautions = [*diff.remarks, *["The texts are long, so part of this diff is coarse."] * diff.cut_short]
    notes = [*chain(*(caution(text, room) for text in cautions)), *opinions, *findings(session, at, room)]
    if diff.word_edits:
        counts = word_errors(diff.word_edits)
        lines = [counts] if len(counts) <= room else counts.replace(": ", ":\n").splitlines()
        notes[:0] = chain(*(paragraph(line, room, "muted") for line in lines))
    empty = "empty after normalization" if session.normalized else "empty"
    no_reference = empty if row.references else "none given"
    no_prediction = "no output" if row.prediction is None else empty
    parts: list[Part] = [
        partial(side_lines, diff.side("reference"), "reference", room, empty=no_reference),
        partial(side_lines, diff.side("prediction"), "prediction", room, empty=no_prediction),
        question,
        lambda _: [*notes, *entries({_REFERENCES: context[_REFERENCES]}, room, 1)],
    ]
    left = rows - 2 - len(gap) * (2 + bool(question(1)) + bool(notes))
    lengths = (sum(len(span.text) for span in side) for side in (diff.reference, diff.prediction))
    long = [index for index, length in enumerate(lengths) if length > room * left]
    reference, prediction, question_block, _ = share_rows(parts, None if session.expanded else left, long)
    several = f" (closest of {len(row.references)})" if len(row.references) > 1 else ""
    texts = chain(
        [[(label, "bold muted"), (several, "faint")]],
        reference,
        [*gap, [("prediction", "bold muted")]],
        prediction,
    )
    # In a pane too low for all three, the question makes way for the texts.
    question_block = list(question_block)
    is_first = question_block and (session.expanded or len(question_block) + 2 <= left)
    for line in chain(question_block + gap, texts) if is_first else chain(texts, question_block):
        rows -= 1
        yield line
    yield from (notes := gap + (notes and notes + gap))
    yield from entries(context, room, None if session.expanded else rows - len(notes))


def _answer_detail(
    session: Session, at: Position, room: int, rows: int, back: int, gap: list[Line], opinions: list[Line]
) -> Iterator[Line]:
    """The question and the response share the rows that the reference and the answer leave between them."""
    results, is_folded = session.results, not session.expanded
    reading = reading_of(results, at)
    row, response = reading.row, reading.row.prediction or ""
    has_response = response.strip().removesuffix(".") != (reading.answer or "").strip().removesuffix(".")
    question_rows = len(question_lines(row.question, room, max(1, rows // 4)))
    spare = rows - 1 - question_rows - len(gap) - len(opinions)
    most_pair_rows = min(spare, rows // 3 if has_response else rows)
    pair_rows = max(min(_LEAST_PAIR_ROWS, rows - 3), most_pair_rows, 2) if is_folded else None
    pair: Iterable[Line] = pair_lines(reading, room, pair_rows, normalized=session.normalized)
    if opinions and pair_rows:
        pair = cut(pair, room, max(pair_rows + 1, rows - 1 - len(gap) - len(opinions)))
    parts, part_rows = _context_parts(session, at, row), pair_rows and pair_rows // 2
    references = entries({_REFERENCES: parts.pop(_REFERENCES)}, room, part_rows)
    rest = chain(opinions, findings(session, at, room), references)
    if is_folded:
        middle = [*pair, *rest]
        left = rows - len(middle) - 2 * len(gap)
        question = question_lines(row.question, room, max(1, left // 2 if has_response else left))
        left = max(_LEAST_RESPONSE_ROWS, left - len(question) - 1)
        yield from [*question, *(question and gap), *middle]
        ending = response_window(response, reading.span, room, left, back)
    else:
        question = question_lines(row.question, room, None)
        yield from chain(question, question and gap, pair, rest)
        ending = whole_response(response, reading.span, room)
    if has_response:
        yield from chain(gap, ending)
    unseen = {name: text for name, text in parts.items() if text not in row.question.text}
    yield from entries(unseen, room, part_rows)


def _question_and_context(session: Session, at: Position, row: Row, room: int) -> tuple[Part, dict[str, str]]:
    """What to show before the texts, and the rest of the context by its labels."""
    contestant, parts = session.dataset.contestants[at.contestant], _context_parts(session, at, row)
    text = likeliest_question(session.dataset, at)
    if is_copied_by_references(text, session.dataset.row(at).references):
        text = ""
    own = row.question.text if contestant.questions.texts else ""
    if own != text and not any(own in part for part in parts.values()):
        parts["question:"] = own
    parts["context:"] = "\n".join(part for part in row.context if part not in text)
    inputs = {value: f"{one_line(name)}:" for name, value in contestant.inputs_of(at.item).items()}
    question = partial(
        question_lines, row.question._replace(text=text), room, label=inputs.get(text, "question")
    )
    return question, {name: part * (part != text) for name, part in parts.items()}


def _context_parts(session: Session, at: Position, row: Row) -> dict[str, str]:
    contestant = session.dataset.contestants[at.contestant]
    return {
        _REFERENCES: " | ".join(row.references) if len(row.references) > 1 else "",
        **{f"{one_line(name)}:": text for name, text in contestant.inputs_of(at.item).items()},
        "context:": "\n".join(row.context),
        "full output:": row.response or "",
    }
