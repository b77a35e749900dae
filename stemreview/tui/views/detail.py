"""One row in full: its verdicts, its diff, what would change its outcome, and its context."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from stemreview.data import Position, row_versions
from stemreview.diff import one_line, visible
from stemreview.review import MARKS, Mark, label_of
from stemreview.scorer import Row
from stemreview.store import Statement, Verdict, what_changed
from stemreview.tui.lines import Line, Piece, cells, clip, hanging, joined
from stemreview.tui.session import Session
from stemreview.tui.views.answers import pair_lines, reading_of
from stemreview.tui.views.diffs import compared_lines, diff_of, side_lines
from stemreview.tui.views.question import choice_lines, question_lines
from stemreview.tui.views.response import response_window, whole_response
from stemreview.tui.views.words import cause_name, judge_name, labelled, outcome

_LEAST_OPINION_ROWS = 3
_LEAST_PAIR_ROWS = 7
"""A reference, what it is read as and an answer take two rows each, and the reason one."""
_LEAST_RESPONSE_ROWS = 2
_OPINION_CELLS = 38
"""What the first line of a folded opinion needs beside the name."""
_REFERENCES = "references:"
_ROOMY_ROWS = 16
_INDENT: Line = [("  ", "")]


def detail_title(session: Session, at: Position, room: int) -> Line:
    results = session.results
    line = [(" ", ""), outcome(results.passes(at))]
    if at.item in session.dataset.contestants[at.contestant].unparsed:
        line.append((" the response is not valid JSON", ""))
    elif cause := results.cause(at):
        extra = results.extra_text(at)
        line.append(
            (f" {cause_name(results.pipeline, cause)}" + (f": {one_line(extra)}" if extra else ""), "")
        )
    elif results.is_risky(at):
        line.append((" risky", "warn"))
    return [*clip([(one_line(session.item(at)), "bold")], max(room // 2, room - cells(line) - 2)), *line]


def legend(session: Session, more: bool) -> Line:
    view = ("normalized", "warn") if session.normalized else ("forgiven", "forgiven")
    marks = [("lacking", "wanted"), ("extra", "unwanted"), view]
    if session.results.pipeline.compares_answers:
        marks = [("answer", "found"), *[view] * session.normalized]
    pieces = [("J more", "accent")] * more + marks
    return joined(([piece] for piece in pieces), " ")


def detail(session: Session, at: Position, room: int, rows: int, back: int = 0) -> Iterator[Line]:
    """Unless the session is expanded, the texts are folded and the context takes what rows are left.

    `back` is how many lines the reader has scrolled a response back from its answer.
    """
    row = session.dataset.row(at)
    gap: list[Line] = [[]] if rows >= _ROOMY_ROWS else []
    verdicts = list(_verdicts(session, at, row, room))
    opinions = list(_opinions(session, at, room, rows))
    if session.results.pipeline.compares_answers:
        yield from (above := verdicts and verdicts + gap)
        yield from _answer_detail(session, at, room, rows - len(above), back, gap, opinions)
        return
    text_rows = max(2 if opinions else 3, (rows - 4 - len(opinions)) // 2)
    texts = _texts(session, row, room, None if session.expanded else text_rows, gap)
    findings = [*opinions, *_findings(session, at, room)]
    used = 0
    for line in chain(verdicts and verdicts + gap, texts, gap, findings and findings + gap):
        used += 1
        yield line
    yield from _context(session, at, row, room, None if session.expanded else rows - used)


def _answer_detail(
    session: Session, at: Position, room: int, rows: int, back: int, gap: list[Line], opinions: list[Line]
) -> Iterator[Line]:
    """The question and the response share the rows that the reference and the answer leave between them."""
    results, row, is_folded = session.results, session.dataset.row(at), not session.expanded
    response, reading = row.prediction or "", reading_of(results, at)
    has_response = response.strip().removesuffix(".") != (reading.answer or "").strip().removesuffix(".")
    most_pair_rows = (rows - len(opinions)) // 3 if opinions else rows * 3 // 5
    pair_rows = max(2, rows // 6 if has_response else most_pair_rows) if is_folded else None
    pair: Iterable[Line] = pair_lines(results, at, room, pair_rows, normalized=session.normalized)
    if opinions and is_folded:
        pair = _cut(pair, room, max(_LEAST_PAIR_ROWS, rows - 1 - len(gap) - len(opinions)))
    parts = _context_parts(session, at, row)
    references = _entries({_REFERENCES: parts.pop(_REFERENCES)}, room, pair_rows)
    rest = chain(opinions, _findings(session, at, room), references)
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
    yield from _entries(unseen, room, pair_rows)


def _texts(session: Session, row: Row, room: int, rows: int | None, gap: list[Line]) -> Iterator[Line]:
    diff = diff_of(session.review.pipeline, row, session.normalized)
    empty = "empty after normalization" if session.normalized else "empty"
    no_reference = empty if row.references else "none given"
    no_prediction = "no output" if row.prediction is None else empty
    several = f" (closest of {len(row.references)})" if len(row.references) > 1 else ""
    if diff.cut_short:
        yield from _caution("The texts are long, so this diff is cut short.", room)
    yield [("reference", "bold muted"), (several, "faint")]
    yield from side_lines(diff.reference, "reference", room, rows, no_reference, diff.prediction)
    yield from [*gap, [("prediction", "bold muted")]]
    yield from side_lines(diff.prediction, "prediction", room, rows, no_prediction, diff.reference)
    for remark in diff.remarks:
        yield from _caution(remark, room)


def _caution(text: str, room: int) -> Iterator[Line]:
    return hanging([("! ", "bold warn")], [(visible(text), "warn")], room)


def _entry(name: str, body: Iterable[Piece], room: int) -> Iterator[Line]:
    return hanging([], [(f"{name} ", "faint"), *body], room, _INDENT)


def _verdicts(session: Session, at: Position, row: Row, room: int) -> Iterator[Line]:
    standing, passed = session.review.marks.standing(at), session.results.passes(at)
    if standing.mark is Mark.CONFLICT:
        yield [labelled(label_of(passed, Mark.CONFLICT))]
    for statement in standing.statements:
        source = statement.subject.contestant
        borrowed = source != row.contestant and statement.verdict is not Verdict.BAD_REFERENCE
        about = (
            f" on the same output of {one_line(session.results.shown_name(source or ''))}"
            if borrowed and source
            else ""
        )
        yield from _statement(statement, passed, about, room)
    for statement in standing.stale:
        yield from _stale(session, at, statement, room)


def _stale(session: Session, at: Position, statement: Statement, room: int) -> Iterator[Line]:
    (part, row), old = what_changed(statement, row_versions(session.dataset, at)), statement.subject
    why, about = f"the {part} changed after this verdict", ""
    if part == "response" and old.predates_responses:
        why = "this verdict may be on another response"
        about = f" on {one_line(session.results.shown_name(old.contestant))}" if old.contestant else ""
    yield [(f"↻ stale: {why}", "bold warn")]
    yield from _statement(statement, session.results.passes(at), about, room)
    if part in ("prediction", "references"):
        was = old.prediction if part == "prediction" else " | ".join(old.references)
        now = row.prediction if part == "prediction" else " | ".join(row.references)
        was_lines, now_lines = compared_lines(was or "", now or "", room)
        yield from [[("was", "faint")], *was_lines, [("now", "faint")], *now_lines]
    elif part == "id":
        yield from _entry("was", [(one_line(old.item), "")], room)
    elif part == "response":
        # Reconfirming judges this response, whose answer is usually at its end.
        response = session.dataset.row(at).response or row.prediction or ""
        ending = "…" * (len(response) > room) + one_line(response[-room:])
        yield from _entry("response now:", [(ending, "")], room)
    else:
        yield [("The log keeps only a hash of the earlier context.", "faint")]


def _statement(statement: Statement, passed: bool, about: str, room: int) -> Iterator[Line]:
    verdict = statement.verdict
    text, roles = labelled(label_of(passed, MARKS[verdict])) if verdict else ("note", "muted")
    line = [(text, f"bold {roles}"), (f" by {one_line(statement.reviewer)}{about}", "muted")]
    if statement.note:
        line.append((f"  “{visible(statement.note)}”", ""))
    return hanging([], line, room, _INDENT)


def _hint(session: Session, at: Position, room: int) -> Iterator[Line]:
    pipeline, passed = session.review.pipeline, session.results.passes(at)
    stages, rules, preset = session.hints.of(at)
    # That a pass needs its answer to be found goes without saying.
    options = [
        _stage(session, name, passed) for name in stages if not (passed and pipeline.stage(name).find_answer)
    ]
    if rules and not options:
        options = [[(f"match {' or '.join(rules[:2])}", "muted")]]
    if preset and not any(name in session.stage_keys for name in stages):
        options.insert(0, [("P ", "key @P"), (f"preset {preset}", "@P")])
    if options:
        yield from _entry("passes thanks to:" if passed else "would pass with:", joined(options, ", "), room)


def _findings(session: Session, at: Position, room: int) -> Iterator[Line]:
    review, results = session.review, session.results
    passed = results.passes(at)
    if risk := results.risk(at):
        yield from _caution(f"risky: {one_line(str(risk))}", room)
    yield from _hint(session, at, room)
    recorded = review.dataset.contestants[at.contestant].recorded
    outcomes = [
        [(f"{one_line(score.metric)} ", "muted"), *_other_outcome(score.outcomes[at.item], passed, "differs")]
        for score in recorded
        if score.outcomes[at.item] is not None
    ]
    if outcomes:
        yield from _entry(f"{one_line(recorded[0].tool)} recorded:", joined(outcomes, ", "), room)


def _opinions(session: Session, at: Position, room: int, rows: int) -> Iterator[Line]:
    """Those that disagree come first. Folded, they share a quarter of the rows."""
    passed, opinions = session.results.passes(at), session.review.opinions_on(at)
    for opinion, remark in sorted(opinions, key=lambda pair: pair[1].passed in (None, passed)):
        name = judge_name(opinion.name, room if session.expanded else max(12, room - _OPINION_CELLS))
        said = _other_outcome(remark.passed, passed, "disagrees")
        if opinion.model is None:
            score = f" {remark.score:.3g}" if remark.score is not None else ""
            lead = [(f"opinion ({name}): ", "faint"), *said, (f"{score} ", "")]
        else:
            said = [(" says ", "faint"), *said] if said else [(" has no opinion", "warn")]
            lead = [("LLM judge ", "faint"), (name, "muted"), *said, (": " * bool(remark.feedback), "faint")]
        share = None if session.expanded else max(1, max(_LEAST_OPINION_ROWS, rows // 4) // len(opinions))
        yield from _folded(lead, remark.feedback or "", room, share)


def _other_outcome(other: bool | None, passed: bool, verb: str) -> Line:
    """Another scorer's outcome, with `verb` after it where it is not this scorer's."""
    return [] if other is None else [outcome(other), (f" ({verb})" * (other != passed), "warn")]


def _stage(session: Session, name: str, passed: bool) -> Line:
    key = session.stage_keys.get(name)
    off = not passed and name in session.review.pipeline.stages
    return [(f"{key} " if key else "", "key"), (one_line(name) + " off" * off, "")]


def _context(session: Session, at: Position, row: Row, room: int, rows: int | None) -> Iterator[Line]:
    parts = _context_parts(session, at, row)
    if session.dataset.contestants[at.contestant].questions.texts and not any(
        row.question.text in text for text in parts.values()
    ):
        parts["question:"] = row.question.text
    choices = choice_lines(row.question.choices, room, None if rows is None else max(1, rows // 2))
    yield from _entries(parts, room, None if rows is None else rows - len(choices))
    yield from choices


def _context_parts(session: Session, at: Position, row: Row) -> dict[str, str]:
    contestant = session.dataset.contestants[at.contestant]
    return {
        _REFERENCES: " | ".join(row.references) if len(row.references) > 1 else "",
        **{f"{one_line(name)}:": text for name, text in contestant.inputs_of(at.item).items()},
        "context:": "\n".join(row.context),
        "full output:": row.response or "",
    }


def _entries(parts: dict[str, str], room: int, rows: int | None) -> Iterator[Line]:
    present = {name: text for name, text in parts.items() if text}
    for name, text in present.items():
        share = None if rows is None else max(1, rows // len(present))
        yield from _folded([(f"{name} ", "faint")], text, room, share)


def _folded(lead: Line, text: str, room: int, rows: int | None) -> Iterable[Line]:
    """If the text overruns its rows, its line breaks become marks. If it still does, it is cut."""
    if rows is None:
        return hanging([], [*lead, (visible(text), "muted")], room, _INDENT)
    for shown in (visible, one_line):
        body = [*lead, (shown(text[: room * (rows + 1)]), "muted")]
        lines = list(islice(hanging([], body, room, _INDENT), rows + 1))
        if len(lines) <= rows:
            break
    return _cut(lines, room, rows)


def _cut(lines: Iterable[Line], room: int, rows: int) -> list[Line]:
    if len(first := list(islice(lines, rows + 1))) <= rows:
        return first
    *whole, last, overflow = first
    return [*whole, [*clip(last + overflow[1:], room - 6), (" c", "key"), (" all", "faint")]]
