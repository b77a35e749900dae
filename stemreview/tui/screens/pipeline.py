"""The pipeline screen: every stage, preset and match rule, beside the row's text after each stage."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from textual.containers import Horizontal
from textual.widget import Widget

from stemreview.diff import NEWLINE_MARK, fit, one_line
from stemreview.errors import StemreviewError
from stemreview.scorer import MATCH_RULES, PRESETS, Pipeline, Row
from stemreview.tui.keys import DIGITS
from stemreview.tui.lines import Line, clip, paragraph, spread
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session, Status
from stemreview.tui.views import bands
from stemreview.tui.views.diffs import diff_of, side_lines
from stemreview.tui.views.names import short_name
from stemreview.tui.views.words import outcome
from stemreview.tui.widgets.panels import Pane

_WIDTH_FOR_STEPS = 50


class _Entry(NamedTuple):
    kind: Literal["stage", "preset", "match"]
    name: str


class PipelineScreen(ListDialog):
    """`forward` takes the keys that mean the same as on the main screen."""

    def __init__(self, session: Session, forward: Callable[[str], None]) -> None:
        super().__init__("full")
        self._session, self._forward = session, forward
        self._pane = Pane("steps")
        pipeline = session.review.pipeline
        self._entries = [
            *(_Entry("stage", name) for name in pipeline.available),
            *(_Entry("preset", name) for name in PRESETS),
            *(_Entry("match", name) for name in dict.fromkeys((*MATCH_RULES, pipeline.match))),
        ]
        self.listing.add_class("narrow")

    @property
    def count(self) -> int:
        return len(self._entries)

    def body(self) -> list[Widget]:
        return [Horizontal(self.listing, self._pane)]

    def press(self, name: str) -> None:
        self._session.status = None
        if name in ("space", "enter"):
            self.picked()
        elif name == "tab":
            kinds = [entry.kind for entry in self._entries]
            self.cursor = next(
                (n for n in range(self.cursor, self.count) if kinds[n] != kinds[self.cursor]), 0
            )
        elif name in ("J", "K"):
            self._pane.scroll_lines(self._pane.rows // 2 * (1 if name == "J" else -1))
        elif name in (*DIGITS, "0", "w"):
            self._forward(name)
        elif name == "S":
            self.close()
            self._forward(name)
        else:
            super().press("escape" if name == "p" else name)

    def picked(self) -> None:
        session, (kind, name) = self._session, self._entries[self.cursor]
        pipeline = session.review.pipeline
        if kind == "stage":
            session.toggle(name)
        else:
            chosen = pipeline.with_stages(PRESETS[name]) if kind == "preset" else pipeline.with_match(name)
            session.set_pipeline(chosen, f"{kind} {name}")

    def complain(self, error: StemreviewError) -> None:
        self._session.status = Status(str(error), "fail")

    def _line(self, number: int, room: int) -> Line:
        session, (kind, name) = self._session, self._entries[number]
        pipeline = session.review.pipeline
        if kind == "stage":
            on, key = (
                name in pipeline.stages,
                str(session.digits.index(name) + 1) if name in session.digits else " ",
            )
        else:
            on, key = pipeline.stages == PRESETS[name] if kind == "preset" else pipeline.match == name, " "
        line = [(f"{key} ", "key"), ("● " if on else "○ ", "pass" if on else "faint")]
        line += [
            ("" if kind == "stage" else f"{kind} ", "faint"),
            (one_line(name), "bold" if on else "muted"),
        ]
        change = sum(session.if_toggled.get(name, ())) if kind == "stage" else 0
        return (
            spread(line, [(f"{change:+,}", "pass" if change > 0 else "muted")], room)
            if change
            else clip(line, room)
        )

    def paint(self) -> None:
        session = self._session
        review, at = session.review, session.worklist.current
        self.listing.caption(
            [("pipeline", "bold")],
            [(review.origin if review.pipeline == review.saved else "not saved", "muted")],
        )
        self.listing.show(self.count, self._line, self.cursor)
        row = at and review.dataset.row(at)
        self._pane.display = self.size.width >= _WIDTH_FOR_STEPS
        self._pane.show((row, review.pipeline), _steps(review.pipeline, row, self._pane.room) if row else ())
        heading = (
            [(f"{one_line(session.item(at))} ", "bold"), outcome(session.results.passes(at))] if at else []
        )
        self._pane.caption(
            [*heading, (" the text after each stage", "")], [("J more", "accent")] * self._pane.has_more
        )
        room = self.foot.size.width
        each = max(8, room // len(session.order) - 5)
        scores = "  ".join(
            f"{short_name(session, n, each).rstrip()} {session.results.tally_so_far(n).passed:,}"
            for n in session.order
        )
        self.hint(
            *[
                ("space", "toggle"),
                ("tab", "presets, rules"),
                ("w", "save"),
                ("S", "suggest"),
                ("0", "reset"),
            ],
            above=[
                [(" " + fit(scores, room - 1), "")],
                *([bands.audit(session, room)] if session.results.confusion_so_far().total else []),
                *bands.status(session.status or Status(self._summary()), room),
            ],
        )

    def _summary(self) -> str:
        kind, name = self._entries[self.cursor]
        if kind == "stage":
            return f"{name}: {self._session.review.pipeline.summary(name)}"
        if kind == "preset":
            return f"{name}: {', '.join(PRESETS[name]) or 'no stages'}"
        return f"{name}: {MATCH_RULES.get(name, 'your own threshold')}"


def _steps(pipeline: Pipeline, row: Row, room: int) -> Iterator[Line]:
    """Both texts after each stage that changed one, with what still differs marked."""
    before = None
    for step in pipeline.steps(row):
        texts = step.reference, step.prediction
        heading = (one_line(step.stage or "raw text"), "bold accent")
        if texts == before:
            yield [heading, ("  no change", "faint")]
            continue
        before = texts
        yield [heading, ("  now equal", "pass") if texts[0] == texts[1] else ("", "")]
        reference, prediction = (text.replace("\n", NEWLINE_MARK) for text in texts)
        diff = diff_of(Pipeline(()), Row((reference,), prediction))
        for name, lines in (
            ("ref  ", side_lines(diff.reference, "reference", room - 5, 3, "empty")),
            ("pred ", side_lines(diff.prediction, "prediction", room - 5, 3, "empty")),
        ):
            yield from ([("     " if number else name, "faint"), *line] for number, line in enumerate(lines))
    yield from paragraph(f"match {pipeline.match}", room, "bold accent")
