"""One row in full: its verdicts, its diff, what would change its outcome, and its context."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from stemreview.data import Position
from stemreview.diff import fit, one_line, visible
from stemreview.review import MARKS, Mark, label_of
from stemreview.scorer import Pipeline, Row, deciding_stages, would_pass_under, would_pass_with
from stemreview.store import Statement, Verdict, changed_part
from stemreview.tui.lines import Line, Piece, clip, hung, joined
from stemreview.tui.session import Session
from stemreview.tui.views.diffs import diff_of, side_lines
from stemreview.tui.views.words import CAUSES, labelled, outcome

_LONGEST_TRIED = 5000
"""Trying every stage on longer texts would be felt at each key."""
_ROOMY_ROWS = 16
_INDENT: Line = [("  ", "")]


def detail_title(session: Session, at: Position) -> Line:
    results = session.results
    line = [(one_line(session.item(at)), "bold"), (" ", ""), outcome(results.passes(at))]
    if at.item in session.review.dataset.contestants[at.contestant].unparsed:
        line.append((" the response is not valid JSON", ""))
    elif cause := results.cause(at):
        extra = results.extra_text(at)
        line.append((f" {CAUSES[cause]}" + (f": {one_line(extra)}" if extra else ""), ""))
    elif results.is_risky(at):
        line.append((" risky", "warn"))
    return line


def legend(session: Session, more: bool) -> Line:
    view: Line = [("normalized", "warn")] if session.normalized else [("forgiven", "forgiven")]
    return joined(
        [[("J more", "accent")] if more else [], [("lacking", "wanted")], [("extra", "unwanted")], view], " "
    )


def detail(session: Session, at: Position, room: int, rows: int) -> Iterator[Line]:
    """Unless the session is expanded, the texts are folded and the context takes what rows are left."""
    row = session.review.dataset.row(at)
    gap: list[Line] = [[]] if rows >= _ROOMY_ROWS else []
    verdicts = list(_verdicts(session, at, row, room))
    texts = _texts(session, row, room, None if session.expanded else max(3, (rows - 4) // 2), gap)
    findings = list(_findings(session, at, row, room))
    used = 0
    for line in chain(verdicts and verdicts + gap, texts, gap, findings and findings + gap):
        used += 1
        yield line
    yield from _surroundings(session, at, row, room, None if session.expanded else rows - used)


def _texts(session: Session, row: Row, room: int, rows: int | None, gap: list[Line]) -> Iterator[Line]:
    diff = diff_of(session.review.pipeline, row, session.normalized)
    nothing = "empty after normalization" if session.normalized else "empty"
    several = f" (closest of {len(row.references)})" if len(row.references) > 1 else ""
    if diff.cut_short:
        yield from _caution("The texts are long, so this diff is cut short.", room)
    yield [("reference", "bold muted"), (several, "faint")]
    yield from side_lines(
        diff.reference, "reference", room, rows, nothing if row.references else "none given", diff.prediction
    )
    yield from gap
    yield [("prediction", "bold muted")]
    yield from side_lines(
        diff.prediction,
        "prediction",
        room,
        rows,
        "no output" if row.prediction is None else nothing,
        diff.reference,
    )
    for remark in diff.remarks:
        yield from _caution(remark, room)


def _caution(text: str, room: int) -> Iterator[Line]:
    return hung([("! ", "bold warn")], [(visible(text), "warn")], room)


def _entry(name: str, body: Iterable[Piece], room: int) -> Iterator[Line]:
    return hung([], [(f"{name} ", "faint"), *body], room, _INDENT)


def _verdicts(session: Session, at: Position, row: Row, room: int) -> Iterator[Line]:
    standing, passed = session.review.marks.standing(at), session.results.passes(at)
    if standing.mark is Mark.CONFLICT:
        yield [labelled(label_of(passed, Mark.CONFLICT))]
    for statement in standing.statements:
        source = statement.subject.contestant
        borrowed = source != row.contestant and statement.verdict is not Verdict.BAD_REFERENCE
        about = f" on the same output of {one_line(source or '')}" if borrowed and source else ""
        yield from _statement(statement, passed, about, room)
    for statement in standing.stale:
        part, old = changed_part(statement, row), statement.subject
        yield [(f"↻ stale: the {part} changed after this verdict", "bold warn")]
        yield from _statement(statement, passed, "", room)
        if part == "context":
            yield [("The log keeps only a hash of the earlier context.", "faint")]
        else:
            was = old.prediction if part == "prediction" else " | ".join(old.references)
            now = row.prediction if part == "prediction" else " | ".join(row.references)
            diff = diff_of(Pipeline(()), Row((was or "",), now))
            yield [("was", "faint")]
            yield from side_lines(diff.reference, "reference", room, 3, "empty")
            yield [("now", "faint")]
            yield from side_lines(diff.prediction, "prediction", room, 3, "empty")


def _statement(statement: Statement, passed: bool, about: str, room: int) -> Iterator[Line]:
    said = labelled(label_of(passed, MARKS[statement.verdict])) if statement.verdict else ("note", "muted")
    line = [(said[0], f"bold {said[1]}"), (f" by {one_line(statement.reviewer)}{about}", "muted")]
    if statement.note:
        line.append((f"  “{visible(statement.note)}”", ""))
    return hung([], line, room, _INDENT)


@lru_cache(maxsize=256)
def _what_would_change(pipeline: Pipeline, row: Row, passed: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The stages that decide a pass, or the stages and match rules that would mend a fail."""
    if sum(map(len, (*row.references, row.prediction or ""))) > _LONGEST_TRIED:
        return (), ()
    if passed:
        return deciding_stages(pipeline, row), ()
    return would_pass_with(pipeline, row), would_pass_under(pipeline, row)


def _findings(session: Session, at: Position, row: Row, room: int) -> Iterator[Line]:
    review, results = session.review, session.results
    passed = results.passes(at)
    stages, rules = _what_would_change(review.pipeline, row, passed)
    named = [_stage(session, name, passed) for name in stages]
    if risk := results.risk(at):
        yield from _caution(f"risky: {one_line(str(risk))}", room)
    if named or rules:
        options = named or [[(f"match {' or '.join(rules[:2])}", "muted")]]
        yield from _entry("passes thanks to:" if passed else "would pass with:", joined(options, ", "), room)
    recorded = review.dataset.contestants[at.contestant].recorded
    said = [
        [(f"{one_line(each.metric)} ", "muted"), outcome(theirs), (" (differs)" * (theirs != passed), "warn")]
        for each in recorded
        if (theirs := each.outcomes[at.item]) is not None
    ]
    if said:
        yield from _entry(f"{recorded[0].tool} recorded:", joined(said, ", "), room)
    if review.opinion and (remark := review.opinion.on(at)):
        line = (
            []
            if remark.passed is None
            else [outcome(remark.passed), (" (disagrees)" * (remark.passed != passed), "warn")]
        )
        line.append((f" {remark.score:.3g}" if remark.score is not None else "", ""))
        line.append((f" {visible(remark.feedback or '')}", "muted"))
        yield from _entry(f"opinion ({fit(review.opinion.name, 16).rstrip()}):", line, room)


def _stage(session: Session, name: str, passed: bool) -> Line:
    key = str(session.digits.index(name) + 1) if name in session.digits else "p"
    off = not passed and name in session.review.pipeline.stages
    return [(f"{key} " * (key != "p"), "key"), (one_line(name) + " off" * off, "")]


def _surroundings(session: Session, at: Position, row: Row, room: int, rows: int | None) -> Iterator[Line]:
    contestant = session.review.dataset.contestants[at.contestant]
    output = contestant.full_outputs[at.item] if contestant.full_outputs else None
    parts = {
        "references:": " | ".join(row.references) if len(row.references) > 1 else "",
        **{f"{one_line(name)}:": text for name, text in contestant.inputs_of(at.item).items()},
        "context:": "\n".join(row.context),
        "full output:": output if output != row.prediction else "",
    }
    present = {name: text for name, text in parts.items() if text}
    for name, text in present.items():
        if rows is None:
            yield from _entry(name, [(visible(text), "muted")], room)
            continue
        share = max(1, rows // len(present))
        whole = list(islice(_entry(name, [(visible(text[: room * (share + 1)]), "muted")], room), share + 1))
        if len(whole) > share:
            # Line breaks give way to marks, so that more of the text fits.
            whole = list(
                islice(_entry(name, [(one_line(text[: room * (share + 1)]), "muted")], room), share + 1)
            )
        if len(whole) > share:
            whole[share - 1 :] = [
                [
                    *clip([*whole[share - 1], *whole[share][1:]], room - 6),
                    (" c", "key @c"),
                    (" all", "faint @c"),
                ]
            ]
        yield from whole
