"""The pipeline screen: every stage, preset and match rule, beside the row's text after each stage."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from textual.containers import Horizontal

from stemreview.diff import NEWLINE_MARK, fit, one_line
from stemreview.errors import StemreviewError
from stemreview.scorer import (
    CATALOGUE,
    MATCH_RULES,
    PRESET_RULES,
    PRESETS,
    TEXT_RULES,
    Comparison,
    Pipeline,
    Row,
)
from stemreview.tui.keys import DIGITS
from stemreview.tui.lines import Line, clip, indented, paragraph, spread
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session, Status
from stemreview.tui.views import bands
from stemreview.tui.views.answers import reason_lines
from stemreview.tui.views.diffs import compared_lines
from stemreview.tui.views.names import short_name
from stemreview.tui.views.words import outcome, rule_name, switch, toggle_effect
from stemreview.tui.widgets import Listing, Pane

_WIDTH_FOR_STEPS = 50
_HINTS = {"N": "new stage", "w": "save", "tab": "presets, rules", "S": "suggest", "0": "reset"}


class _Entry(NamedTuple):
    kind: Literal["stage", "preset", "match"]
    name: str
    summary: str

    def is_on(self, pipeline: Pipeline) -> bool:
        if self.kind == "preset":
            # Building a preset loads its optional packages, which may be missing.
            needed = {CATALOGUE[name].dependency for name in PRESETS[self.name]} - {None}
            is_loaded = needed <= {stage.dependency for stage in pipeline.running}
            return is_loaded and pipeline == pipeline.with_preset(self.name)
        return self.name in (pipeline.stages if self.kind == "stage" else (pipeline.match,))


class PipelineScreen(ListDialog[_Entry]):
    """`forward` takes the keys that mean the same as on the main screen."""

    def __init__(self, session: Session, forward: Callable[[str], None]) -> None:
        self.listing, self._pane = Listing("list").add_class("narrow"), Pane("steps")
        super().__init__("full", Horizontal(self.listing, self._pane))
        self._session, self._forward = session, forward
        self._list_entries()

    def _list_entries(self) -> None:
        """Stages come and go while this screen is open. The cursor goes to one that is new."""
        session, pipeline, known = self._session, self._session.pipeline, self.entries
        rules = MATCH_RULES if session.dataset.has_recorded else TEXT_RULES
        own_rules = (entry.name for entry in known if entry.kind == "match")
        self.entries = [
            *(_Entry("stage", name, pipeline.summary(name)) for name in pipeline.available),
            *(_Entry("preset", name, _preset_summary(name)) for name in PRESETS),
            *(
                _Entry("match", name, MATCH_RULES.get(name, "your own threshold"))
                for name in dict.fromkeys((*rules, *own_rules, pipeline.match))
            ),
        ]
        if known and known != self.entries:
            wanted = [entry for entry in self.entries if entry not in known] or [known[self.cursor]]
            self.cursor = self.entries.index(wanted[0]) if wanted[0] in self.entries else 0

    def press(self, name: str) -> None:
        self._session.status = None
        self._list_entries()
        if name in ("space", "enter"):
            self.pick()
        elif name == "tab":
            kind, later = self.entries[self.cursor].kind, range(self.cursor, len(self.entries))
            self.cursor = next((number for number in later if self.entries[number].kind != kind), 0)
        elif name in ("J", "K"):
            self._pane.scroll_lines(self._pane.rows // 2 * (1 if name == "J" else -1))
        elif name in (*DIGITS, "0", "w", "P", "N"):
            self._forward(name)
        elif name == "e":
            self._forward(f"edit:{self._own_stage()}")
        elif name == "x":
            self._delete(self._own_stage())
        elif name == "S":
            self.close()
            self._forward(name)
        else:
            super().press("escape" if name == "p" else name)

    def _own_stage(self) -> str:
        kind, name, _ = self.entries[self.cursor]
        if kind != "stage" or not self._session.pipeline.definition(name):
            raise StemreviewError(f"{name} is built in. N writes a stage of your own.")
        return name

    def _delete(self, name: str) -> None:
        session = self._session
        if session.review.saved.definition(name):
            raise StemreviewError(f"Only a stage that is not saved can be deleted. Space turns {name} off.")
        session.set_pipeline(session.pipeline.without_definition(name), f"{name} deleted")

    def pick(self) -> None:
        kind, name, _ = self.entries[self.cursor]
        session = self._session
        if kind == "stage":
            session.toggle(name)
        elif kind == "preset":
            session.set_preset(name)
        else:
            session.set_pipeline(session.pipeline.with_match(name), f"match {name}")

    def show_error(self, error: StemreviewError) -> None:
        self._session.report(error, "fail")

    def line(self, entry: _Entry, room: int) -> Line:
        session, (kind, name, _) = self._session, entry
        on, will_be_on = entry.is_on(session.review.pipeline), entry.is_on(session.pipeline)
        if kind == "stage":
            change = sum(session.scoring.toggle_effects.get(name, ()))
            lead = switch(session.stage_keys.get(name, " "), on, will_be_on)
        else:
            change, lead = 0, [*switch(" ", on, will_be_on), (f"{kind} ", "faint")]
        line = [*lead, (one_line(name), "bold" if on else "muted")]
        return spread(line, [toggle_effect(change, on)], room) if change else clip(line, room)

    def paint(self) -> None:
        self._list_entries()
        session, pane, room = self._session, self._pane, self.foot.size.width
        review, results, at = session.review, session.results, session.worklist.current
        origin = one_line(review.origin) if review.pipeline == review.saved else "not saved"
        self.show_entries([("pipeline", "bold")], bands.progress(session) or [(origin, "muted")])
        pane.display = self.size.width >= _WIDTH_FOR_STEPS
        steps = (
            _steps(review.pipeline, review.dataset.row(at), results.comparison(at), pane.room) if at else ()
        )
        pane.show((at, review.pipeline), steps)
        title = [(f"{one_line(session.item(at))} ", "bold"), outcome(results.passes(at))] if at else []
        pane.caption([*title, (" the text after each stage", "")], [("J more", "accent")] * pane.has_more)
        name_cells = max(8, room // len(session.order) - 5)
        scores = "  ".join(
            f"{short_name(session, number, name_cells).rstrip()} {results.tally_so_far(number).passed:,}"
            for number in session.order
        )
        audit = [bands.audit(session, room)] if results.confusion_so_far().total else []
        kind, name, summary = self.entries[self.cursor]
        own = {"e": "edit"} if kind == "stage" and session.pipeline.definition(name) else {}
        if own and not review.saved.definition(name):
            own["x"] = "delete"
        status = bands.status(session.status or Status(f"{name}: {summary}"), room)
        self.show_hints(
            {"space": "toggle", **own, **_HINTS}, [[(" " + fit(scores, room - 1), "")], *audit, *status]
        )


def _preset_summary(name: str) -> str:
    stages = ", ".join(PRESETS[name]) or "no stages"
    return f"{stages}, and the match rule {PRESET_RULES[name]}" if name in PRESET_RULES else stages


def _steps(pipeline: Pipeline, row: Row, compared: Comparison, room: int) -> Iterator[Line]:
    """Both texts after each stage that changed one, with what still differs marked."""
    before = None
    for step in pipeline.steps(row, compared):
        texts = step.reference, step.prediction
        heading = (one_line(step.stage or "raw text"), "bold accent")
        if texts == before:
            yield [heading, ("  no change", "faint")]
            continue
        before = texts
        yield [heading, ("  now equal" if step.reference == step.prediction else "", "pass")]
        reference, prediction = (text.replace("\n", NEWLINE_MARK) for text in texts)
        reference_lines, prediction_lines = compared_lines(
            reference, prediction, room - 5, plain=pipeline.rule.judge is not None
        )
        yield from indented([("ref  ", "faint")], reference_lines)
        yield from indented([("pred ", "faint")], prediction_lines)
    yield from paragraph(rule_name(pipeline), room, "bold accent")
    if pipeline.rule.judge and pipeline.tolerance is None:
        yield from paragraph("No tolerance is set, so a rounded decimal passes.", room, "faint")
    if pipeline.compares_answers:
        yield from reason_lines(pipeline, row, compared, room)
