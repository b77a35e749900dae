"""What the scorer, other scorers and judges say about a row, and what would change its outcome."""

from collections.abc import Iterator

from stemreview.data import Position
from stemreview.diff import one_line
from stemreview.tui.lines import Line, joined
from stemreview.tui.session import Session
from stemreview.tui.views.entries import caution, entry, folded_entry
from stemreview.tui.views.words import judge_name, outcome

_LEAST_OPINION_ROWS = 3
_OPINION_CELLS = 38
"""What the first line of a folded opinion needs beside the name."""


def _hint(session: Session, at: Position, room: int) -> Iterator[Line]:
    pipeline, passed = session.review.pipeline, session.results.passes(at)
    stages, rules, preset = session.hints.of(at)
    # Every pass needs the stages that find its answer, so those are not named.
    options = [
        _stage(session, name, passed) for name in stages if not (passed and pipeline.stage(name).find_answer)
    ]
    if rules and not options:
        options = [[(f"match {' or '.join(rules[:2])}", "muted")]]
    if preset and not any(name in session.stage_keys for name in stages):
        options.insert(0, [("P ", "key @P"), (f"preset {preset}", "@P")])
    if options:
        yield from entry("passes thanks to:" if passed else "would pass with:", joined(options, ", "), room)


def findings(session: Session, at: Position, room: int) -> Iterator[Line]:
    review, results = session.review, session.results
    passed = results.passes(at)
    # A risk and a hint are about the file's references.
    if not results.corrected_references(at):
        if risk := results.risk(at):
            yield from caution(f"risky: {one_line(str(risk))}", room)
        yield from _hint(session, at, room)
    recorded = review.dataset.contestants[at.contestant].recorded
    outcomes = [
        [(f"{one_line(score.metric)} ", "muted"), *_other_outcome(score.outcomes[at.item], passed, "differs")]
        for score in recorded
        if score.outcomes[at.item] is not None
    ]
    if outcomes:
        yield from entry(f"{one_line(recorded[0].tool)} recorded:", joined(outcomes, ", "), room)


def opinion_lines(session: Session, at: Position, room: int, rows: int) -> Iterator[Line]:
    """Opinions that disagree with the scorer come first. Folded, all share a quarter of the rows."""
    passed, opinions = session.results.passes(at), session.review.opinions_on(at)
    for opinion, remark in sorted(opinions, key=lambda pair: pair[1].passed in (None, passed)):
        name = judge_name(opinion.name, room if session.expanded else max(12, room - _OPINION_CELLS))
        says = _other_outcome(remark.passed, passed, "disagrees")
        if opinion.model is None:
            score = f" {remark.score:.3g}" if remark.score is not None else ""
            lead = [(f"opinion ({name}): ", "faint"), *says, (f"{score} ", "")]
        else:
            says = [(" says ", "faint"), *says] if says else [(" has no opinion", "warn")]
            lead = [("LLM judge ", "faint"), (name, "muted"), *says, (": " * bool(remark.feedback), "faint")]
        share = None if session.expanded else max(1, max(_LEAST_OPINION_ROWS, rows // 4) // len(opinions))
        yield from folded_entry(lead, remark.feedback or "", room, share)


def _other_outcome(other: bool | None, passed: bool, verb: str) -> Line:
    """Another scorer's outcome, with `verb` after it where it is not this scorer's."""
    return [] if other is None else [outcome(other), (f" ({verb})" * (other != passed), "warn")]


def _stage(session: Session, name: str, passed: bool) -> Line:
    key = session.stage_keys.get(name)
    off = not passed and name in session.review.pipeline.stages
    return [(f"{key} " if key else "", "key"), (one_line(name) + " off" * off, "")]
