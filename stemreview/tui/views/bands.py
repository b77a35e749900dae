"""The single lines around the scoreboard and the queue."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from stemreview.analysis import sample_score
from stemreview.diff import one_line, visible
from stemreview.figures import counted
from stemreview.files import short
from stemreview.review import SAMPLE, Confusion, Mark
from stemreview.store import Verdict
from stemreview.tui.lines import Line, cells, hints, hung, joined, spread
from stemreview.tui.session import Session, Status
from stemreview.tui.views.words import verdict_hints

_STATUS_LINES = 4
_SIGNS = {"": "›", "pass": "✓", "warn": "!", "fail": "✗"}


def title(session: Session, room: int) -> Line:
    review = session.review
    paths = review.request.paths
    data = _tail(paths[0], room // 5) + (f" +{len(paths) - 1}" if paths[1:] else "")
    left = [(" stemreview ", "badge"), (f" {data}", "bold"), ("  field ", "faint @F")]
    left.append((one_line(review.results.field), "@F"))
    flags: list[Line] = [
        [("read-only", "bold fail @!")] if review.log.read_only else [],
        [("blind", "warn")] if review.request.blind else [],
        [(f"! {counted(len(session.warnings), 'warning')}", "bold warn @!")] if session.warnings else [],
        [(f"{len(session.done):,} saved", "pass")] if session.done else [],
    ]
    spare = room - cells(left) - cells(joined(flags)) - 4
    folder = _tail(short(review.log.folder), max(12, spare * 2 // 3))
    places: tuple[Line, ...] = (
        [(f"{one_line(review.reviewer)} → {folder}/", "faint @!")],
        [(f"→ {folder}/", "faint @!")],
        [],
    )
    place = next(each for each in places if cells(each) <= max(0, spare))
    return spread(left, joined([place, *flags]), room)


def _tail(path: Path, room: int) -> str:
    """The end of a path says most."""
    parts = list(path.parts)
    while len(parts) > 1 and len("/".join(parts)) > room:
        del parts[0]
    return one_line(str(path) if len(parts) == len(path.parts) else "/".join(["…", *parts]))


def stages(session: Session, room: int) -> Line:
    """The digit keys. Stages that are off give way first. With room, each shows the effect of a toggle."""
    review = session.review
    pipeline, results = review.pipeline, review.results
    if results.progress < 1:
        origin: Line = [(f"scoring {results.progress:.0%}", "warn")]
    elif pipeline == review.saved:
        origin = [(review.origin, "faint @p")]
    else:
        origin = [("w", "key @w"), (" saves", "warn @w")]
    rest = [one_line(name) for name in pipeline.stages if name not in session.digits]
    more: list[Line] = [
        [(f"+{rest[0]}" + ",…" * (len(rest) > 1), "bold @p")] if rest else [],
        [(f"match {pipeline.match}", "bold @p")] if pipeline.match != "exact" else [],
    ]
    right = joined([*more, origin])
    wide = room >= 110
    shown = {name: _stage(session, digit, name, wide) for digit, name in enumerate(session.digits, 1)}
    for name in reversed(session.digits):
        if cells(joined(shown.values())) + cells(right) + 3 > room and name not in pipeline.stages:
            del shown[name]
    others: Line = []
    fitting = len(shown)
    while len(shown) > 1 and cells(joined([*shown.values(), others])) + cells(right) + 2 > room:
        shown.popitem()
        others = [(f"+{fitting - len(shown)} on", "bold @p")]
    return spread([(" ", ""), *joined([*shown.values(), others])], right, room)


def _stage(session: Session, digit: int, name: str, with_effect: bool) -> Line:
    on = name in session.review.pipeline.stages
    line = [(f"{digit} ", "key"), ("● " if on else "○ ", "pass" if on else "faint")]
    line.append((one_line(name), "" if on else "faint"))
    effect = session.if_toggled.get(name)
    if with_effect and effect and (change := effect[session.worklist.contestant]):
        line.append((f" {change:+,}", "pass" if change > 0 else "muted"))
    return [(text, f"{roles} @{digit}") for text, roles in line]


def audit(session: Session, room: int, *, with_counts: bool = True) -> Line:
    """The sample's estimate, or the scorer against the verdicts, and what the adjudicated score assumes."""
    results, worklist = session.results, session.worklist
    if worklist.filter == SAMPLE and results.progress == 1:
        found = sample_score(results, worklist.contestant, worklist.seed)
        return [(" sample: ", "faint"), (str(found), "bold" if found.judged else "muted")]
    tallies = [results.tally_so_far(number) for number in results.numbers]
    checked = f"{sum(each.checked_passes for each in tallies):,}/{sum(each.passes for each in tallies):,}"
    assumption = [(f"“after review” assumes the unchecked passes are right ({checked} checked)", "faint")]
    counts = results.confusion_so_far()
    if not counts.total or not with_counts:
        return [(" ", ""), *assumption]
    left = [(" scorer ", "faint @A"), *confusion(counts)]
    endings: tuple[Line, ...] = (
        assumption,
        [(f"{checked} passes checked", "faint")],
        [(f"{checked} checked", "faint")],
        [],
    )
    return spread(left, next(each for each in endings if not each or cells(left + each) + 2 <= room), room)


def confusion(counts: Confusion) -> Line:
    def pair(true: int, false: int, outcome: str) -> Line:
        wrong = "bold algorithm" if false else "muted"
        return [(f"{outcome}: ", "muted"), (f"{true:,} true, ", "muted"), (f"{false:,} false", wrong)]

    passes = pair(counts.true_pass, counts.false_pass, "passes")
    return joined([passes, pair(counts.true_fail, counts.false_fail, "fails")], " · ")


def status(message: Status, room: int) -> Iterator[Line]:
    lead = [(f" {_SIGNS[message.tone]} ", f"bold {message.tone or 'accent'}")]
    return islice(hung(lead, [(visible(message.text), message.tone or "muted")], room), _STATUS_LINES)


def prompt(session: Session) -> Status:
    """What to do with the current row, for when there is nothing to report."""
    at = session.worklist.current
    if at is None:
        return Status("Nothing is listed. Space looks in the other contestants; f changes the filter.")
    mark = session.review.marks.mark(at)
    if mark is Mark.STALE:
        return Status("The text has changed since its verdict. y reconfirms it; m or a judges anew.")
    if mark is Mark.CONFLICT:
        inside = session.worklist.filter == "conflict"
        return Status(
            "Reviewers disagree. " + ("m or a settles it." if inside else "f c lists it to settle.")
        )
    said = session.review.marks.standing(at).statements
    if {each.reviewer for each in said if each.verdict is Verdict.BAD_REFERENCE} - {session.review.reviewer}:
        return Status("Another reviewer calls the reference bad. To overrule: f r, then m or a.")
    if mark is not Mark.NONE:
        return Status("Judged. Another verdict replaces yours, x clears it, and Space moves on.")
    if session.results.passes(at):
        return Status("The scoring algorithm passed this. Is the prediction really right?")
    return Status("Whose fault is this fail? m: the model's.  a: the scoring algorithm's.")


def keys(session: Session, room: int) -> Line:
    at = session.worklist.current
    pairs = [
        *verdict_hints(at is not None and session.results.passes(at)),
        *[("r", "bad ref"), ("s", "unsure"), ("b", "group"), ("u", "undo"), ("n", "note"), ("f", "filter")],
        *[
            ("p", "pipeline"),
            ("S", "suggest"),
            ("v", "compare"),
            ("e", "export"),
            ("q", "quit"),
            ("?", "help"),
        ],
    ]
    return [(" ", ""), *hints(pairs, room - 1)]
