"""The preview of a stage that is being written: one row before and after it, and the rows that flip."""

from collections.abc import Iterator

from stemreview.analysis import Example, Flip, StagePreview
from stemreview.diff import Span, Tone, fit, one_line, width
from stemreview.figures import counted
from stemreview.review import Mark
from stemreview.scorer import Pipeline, Row
from stemreview.tui.lines import Line, cells, clip, hanging, indented
from stemreview.tui.session import Session
from stemreview.tui.views.answers import Reading
from stemreview.tui.views.diffs import diff_of, side_lines
from stemreview.tui.views.names import short_name, widest_name
from stemreview.tui.views.words import judge_name, outcome

_LEAD_CELLS = 12
_NAME_CELLS = 16
_ITEM_CELLS = 14
_VERDICT_CELLS = 14


def example_lines(example: Example, room: int, rows: int) -> Iterator[Line]:
    """Each text in `rows` lines before the stage and as many after it, with the change marked."""
    room -= _LEAD_CELLS
    for label, before, after in zip(("ref", "pred"), *example, strict=True):
        if before == after:
            texts = {label: side_lines([Span(before, Tone.EQUAL)], "reference", room, 2 * rows)}
        else:
            diff = diff_of(Pipeline(()), Row((before,), after))
            texts = {
                f"{label} before": side_lines(diff.reference, "reference", room, rows),
                f"{label} after": side_lines(diff.prediction, "prediction", room, rows),
            }
        for lead, lines in texts.items():
            yield from indented([(fit(lead, _LEAD_CELLS), "faint")], lines)


def effect_lines(session: Session, preview: StagePreview, room: int) -> Iterator[Line]:
    """The counts, how they agree with the verdicts, and then the rows."""
    flips = preview.flips[:]
    for sentence in (_counts(preview), _agreement(preview)):
        yield from hanging([], sentence, room)
    if (pipeline := preview.results.pipeline).rule.is_recorded:
        rule = f"match {pipeline.without_recorded.match}"
        yield from hanging([], [(f"With any stage, {rule} replaces the recorded outcomes.", "warn")], room)
    item_cells = min(_ITEM_CELLS, max((width(session.item(at)) for at, _ in flips[:50]), default=0))
    yield from (_flip_line(session, flip, item_cells, room) for flip in flips)
    if (rest := preview.now_passing + preview.now_failing - len(flips)) and preview.progress == 1:
        yield [(f"and {rest:,} more", "faint")]


def _counts(preview: StagePreview) -> Line:
    passing, failing = preview.now_passing, preview.now_failing
    return [
        ("So far " * (preview.progress < 1), "warn"),
        (f"{passing:,} would pass", "bold pass" if passing else "muted"),
        (", ", "muted"),
        (f"{failing:,} would fail", "bold fail" if failing else "muted"),
        (f" ({preview.unreviewed:,} of these unreviewed)" * bool(passing or failing), "muted"),
        (f". It rewrites {counted(preview.changed, 'row')}.", "muted"),
    ]


def _agreement(preview: StagePreview) -> Line:
    results = preview.results
    if min(results.progress, preview.progress) < 1:
        return [("The agreement with the verdicts shows once every row is scored.", "faint")]
    now = results.confusion_so_far()
    if not now.total:
        return [("There are no verdicts to check it against yet.", "faint")]
    then = preview.confusion(now)
    role = "fail" if then.errors > now.errors else "pass" if then.errors < now.errors else ""
    more = then.false_pass - now.false_pass
    return [
        ("The scorer would be wrong on ", "muted"),
        (f"{then.errors:,}", f"bold {role}"),
        (f" of {counted(now.total, 'judged row')} (now {now.errors:,})", "muted"),
        (". ", "muted"),
        (f"False passes: {more:+,}." * (more > 0), "fail"),
    ]


def _flip_line(session: Session, flip: Flip, item_cells: int, room: int) -> Line:
    at, compared, passes = *flip, flip.compared.passed
    mark = session.results.mark(at)
    agrees = {Mark.ACCEPTABLE: passes, Mark.UNACCEPTABLE: not passes}.get(mark)
    verdict = "unreviewed" if mark is Mark.NONE else mark.name.lower().replace("_", " ")
    sign, role = {True: ("✓ ", "pass"), False: ("✗ ", "fail"), None: ("  ", "faint")}[agrees]
    line = [outcome(passes), (" " + fit(sign + verdict, _VERDICT_CELLS + 1), role)]
    if len(session.order) > 1:
        line.append((short_name(session, at.contestant, widest_name(session, _NAME_CELLS)) + " ", "muted"))
    line.append((fit(judge_name(session.item(at), item_cells), item_cells) + "  ", "bold"))
    row = session.dataset.row(at)
    texts = row.prediction or "", compared.reference
    if session.pipeline.compares_answers:
        texts = compared.normal_prediction, Reading(session.pipeline, row, compared).short_reference
    spare = room - cells(line)
    prediction = fit(texts[0], spare - min(spare // 3, width(one_line(texts[1][:room]))) - 6).rstrip()
    return clip([*line, (prediction, ""), ("  ref ", "faint"), (one_line(texts[1][:room]), "muted")], room)
