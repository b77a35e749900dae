"""The single lines around the scoreboard and the queue."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from stemreview.data import Position
from stemreview.diff import fit, one_line, visible
from stemreview.figures import counted
from stemreview.files import short
from stemreview.review import SAMPLE, Mark
from stemreview.store import Verdict
from stemreview.tui.lines import Line, cells, first_fitting, hanging, joined, spread
from stemreview.tui.session import Session, Status
from stemreview.tui.stage_keys import answer_stages
from stemreview.tui.views.words import rule_name, scorer_errors, switch, toggle_effect

_STATUS_LINES = 4
_SIGNS = {"": "›", "pass": "✓", "warn": "!", "fail": "✗"}
_WIDTH_FOR_EFFECTS = 110
_WIDTH_FOR_PATH_AND_LABEL = 150


def title(session: Session, room: int) -> Line:
    review = session.review
    paths = review.request.paths
    data = _tail(paths[0], room // 5) + (f" +{len(paths) - 1}" if paths[1:] else "")
    contestant = session.worklist.contestant
    if (label := session.name(contestant)) != review.results.names[contestant]:
        # The board may cut a label short, and it says more than the name of a tool's file.
        data = f"{data}  " * (room >= _WIDTH_FOR_PATH_AND_LABEL) + fit(label, max(1, room // 2 - 2)).rstrip()
    left = [(" stemreview ", "badge"), (f" {data}", "bold")]
    if len(session.dataset.fields) > 1:
        left += [("  field ", "faint @F"), (one_line(review.results.field), "@F")]
    flags: list[Line] = [
        [("read-only", "bold fail @!")] if review.log.read_only_reason else [],
        [("blind", "warn")] if review.request.blind else [],
        [(f"! {counted(len(session.warnings), 'warning')}", "bold warn @!")] if session.warnings else [],
        [(f"{saved:,} saved", "pass")] if (saved := session.counts.saved) else [],
    ]
    spare = room - cells(left) - cells(joined(flags)) - 4
    folder = _tail(short(review.log.folder), max(12, spare * 2 // 3))
    places = (f"{one_line(review.reviewer)} → {folder}/", f"→ {folder}/")
    return spread(left, joined([_first_fitting(places, spare, "faint @!"), *flags]), room)


def _first_fitting(texts: Iterable[str], room: int, roles: str) -> Line:
    return first_fitting(([(text, roles)] for text in texts), room)


def _tail(path: Path, room: int) -> str:
    """Shorten a path by dropping its first folders."""
    parts = list(path.parts)
    while len(parts) > 1 and len("/".join(parts)) > room:
        del parts[0]
    return one_line(str(path) if len(parts) == len(path.parts) else "/".join(["…", *parts]))


def stages(session: Session, room: int) -> Line:
    """The stages on the digit keys. Where room is short, those that are off are dropped first."""
    review = session.review
    pipeline = review.pipeline
    if pipeline == review.saved:
        origin = [(one_line(review.origin), "faint @p")]
    else:
        origin = [("w", "key @w"), (" saves", "warn @w")]
    keyless = [one_line(name) for name in pipeline.stages if name not in session.stage_keys]
    more: list[Line] = [
        [(f"+{keyless[0]}" + ",…" * (len(keyless) > 1), "bold @p")] if keyless else [],
        [] if pipeline.is_exact else [(rule_name(pipeline), "bold @p")],
    ]
    right = joined([*more, progress(session) or origin])
    shown = {name: _stage(session, name, room >= _WIDTH_FOR_EFFECTS) for name in session.stage_keys}
    wanted = {*pipeline.stages, *session.pipeline.stages, *answer_stages(pipeline)}
    for name in reversed(session.stage_keys):
        if cells(joined(shown.values())) + cells(right) + 3 > room and name not in wanted:
            del shown[name]
    hidden: Line = []
    on = shown.keys() & pipeline.stages
    while len(shown) > 1 and cells(joined([*shown.values(), hidden])) + cells(right) + 2 > room:
        shown.popitem()
        hidden = [(f"+{len(on - shown.keys())} on", "bold @p")] if on - shown.keys() else []
    return spread([(" ", ""), *joined([*shown.values(), hidden])], right, room)


def progress(session: Session) -> Line:
    """How far the scoring has come. It is empty once the pipeline chosen last is in force, and scored."""
    results = session.change.results if session.change else session.results
    if left := results.pending_count:
        return [(f"{'switching' if session.change else 'scoring'}, {left:,} left", "warn")]
    return [(f"scoring {results.progress:.0%}", "warn")] if results.progress < 1 else []


def _stage(session: Session, name: str, with_effect: bool) -> Line:
    key, on = session.stage_keys[name], name in session.review.pipeline.stages
    line = [*switch(key, on, name in session.pipeline.stages), (one_line(name), "" if on else "faint")]
    effects = session.scoring.toggle_effects.get(name)
    if with_effect and effects and (change := effects[session.worklist.contestant]):
        line = joined([line, [toggle_effect(change, on)]], " ")
    return [(text, f"{roles} @{key}") for text, roles in line]


def audit(session: Session, room: int) -> Line:
    """The sample's estimate, or the scorer against the verdicts, and what the adjudicated score assumes."""
    results, worklist = session.results, session.worklist
    if worklist.filter == SAMPLE and results.progress == 1:
        estimate = session.scoring.estimate.now()
        return [(" sample: ", "faint"), (str(estimate), "bold" if estimate.judged else "muted")]
    if not any(session.counts.judged):
        return []
    tallies = [results.tally_so_far(number) for number in results.numbers]
    checked = f"{sum(tally.checked_passes for tally in tallies):,}/{sum(tally.passes for tally in tallies):,}"
    assumption = f"“after review” takes unchecked passes as right ({checked} checked)"
    counts = results.confusion_so_far()
    if not counts.total:
        return [(f" {assumption}", "faint")]
    left = [(" ", ""), *scorer_errors(counts)]
    if counts.errors and room >= _WIDTH_FOR_EFFECTS:
        false_passes = counted(counts.false_pass, "false pass", "false passes")
        left.append((f": {counted(counts.false_fail, 'false fail')}, {false_passes}", "muted @A"))
    endings = (assumption, f"{checked} passes checked", f"{checked} checked")
    return spread(left, _first_fitting(endings, room - cells(left) - 2, "faint"), room)


def status(message: Status, room: int) -> Iterator[Line]:
    lead = [(f" {_SIGNS[message.tone]} ", f"bold {message.tone or 'accent'}")]
    return islice(hanging(lead, [(visible(message.text), message.tone or "muted")], room), _STATUS_LINES)


def prompt(session: Session) -> Status:
    """What to do with the current row, for when there is nothing to report."""
    at = session.worklist.current
    if at is None and session.results.pending_count:
        return Status("Rows join the queue as they are scored.")
    if at is None:
        return Status("Nothing is listed. Space tries the other contestants; f changes the filter.")
    if session.results.mark(at) is not Mark.NONE:
        return Status(_prompt_after_verdict(session, at))
    if session.results.passes(at):
        return Status("The scorer passed this. Is the prediction really right?")
    return Status("Whose fault? m: the model's. a: the scorer's. r: the reference's. s: unsure")


def _prompt_after_verdict(session: Session, at: Position) -> str:
    standing = session.results.standing(at)
    if standing.has_rival_corrections:
        return "Reviewers corrected this differently. E settles it."
    if standing.mark is Mark.STALE:
        return "The verdict was on another text. y reconfirms it; m or a judges anew."
    if standing.mark is Mark.CONFLICT:
        remedy = "m or a settles it." if session.worklist.filter == "conflict" else "f c lists it to settle."
        return f"Reviewers disagree. {remedy}"
    if standing.mark is Mark.BAD_REFERENCE:
        objectors = {
            statement.reviewer
            for statement in standing.statements
            if statement.verdict is Verdict.BAD_REFERENCE
        }
        if objectors - {session.review.reviewer}:
            return "Another reviewer calls the reference bad. To overrule: f r, then m or a."
        return "Left out as a bad reference. E corrects it, and x clears it."
    if standing.mark is not Mark.CORRECTED:
        return "Judged. Another verdict replaces yours, x clears it, and Space moves on."
    if session.results.passes_corrected(at):
        return "It passes the corrected reference. E edits that, and x withdraws it."
    return "It fails the corrected reference. m: the model's fault. a: the scorer's."
