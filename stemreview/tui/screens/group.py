"""The preview of a group's open rows, which one key then judges as one action."""

import asyncio
from collections.abc import Iterator

from textual import events
from textual.containers import Horizontal
from textual.widget import Widget

from stemreview.data import Position
from stemreview.diff import fit, one_line
from stemreview.figures import counted
from stemreview.review import Forecast, Mark, Ruling
from stemreview.store import Verdict
from stemreview.tui import judging
from stemreview.tui.background import scoring_steps
from stemreview.tui.lines import Line, adding, cells, clip
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session
from stemreview.tui.views.detail import detail, detail_title
from stemreview.tui.views.diffs import inline
from stemreview.tui.views.names import short_name, widest_name
from stemreview.tui.views.queue import row_id
from stemreview.tui.views.words import verdict_hints
from stemreview.tui.widgets.panels import Pane

_VERDICTS = {
    "m": Verdict.UNACCEPTABLE,
    "a": Verdict.ACCEPTABLE,
    "s": Verdict.UNSURE,
    "r": Verdict.BAD_REFERENCE,
}
_ROWS_A_STEP = 20
_WIDE = 130
_ROWS_FOR_DETAIL = 16


class GroupPreview(ListDialog):
    def __init__(self, session: Session, group: str) -> None:
        super().__init__("full")
        self._session, self._group = session, group
        self._pane = Pane("side")
        self._split = Horizontal(self.listing, self._pane, id="split")
        self._everyone = False
        self._left_out: set[Position] = set()
        self._refusal = ""
        self._gather()

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def chosen(self) -> list[Position]:
        return [at for at in self.rows if at not in self._left_out]

    def body(self) -> list[Widget]:
        return [self._split]

    def _gather(self) -> None:
        self.rows: list[Position] = []
        self._gathered = False
        self.cursor = 0
        self._start(self._gathering())

    def _start(self, job: Iterator[None]) -> None:
        self.effects: dict[str, list[str]] = {}
        self._job = job
        while self._session.small and self.step():
            pass

    def step(self) -> bool:
        return next(self._job, self) is not self

    def _gathering(self) -> Iterator[None]:
        session = self._session
        for number in session.order if self._everyone else [session.worklist.contestant]:
            for rows in session.worklist.open_rows(number, self._group):
                self.rows += rows
                yield
        self._gathered = True
        yield from self._forecasting()

    def _forecasting(self) -> Iterator[None]:
        results = self._session.results
        yield from scoring_steps(results)
        rows = self.chosen
        for key in ("a", "m"):
            forecast = Forecast(results, self._session.review.reviewer, _VERDICTS[key])
            for start in range(0, len(rows), _ROWS_A_STEP):
                forecast.add(rows[start : start + _ROWS_A_STEP])
                yield
            self.effects[key] = forecast.sentences()

    async def take(self, name: str, event: events.Key | None) -> None:
        """A key that acts on rows waits until they are all listed, so that it never hits part of a group."""
        while not self._gathered and name in (*_VERDICTS, "y", "space", "x"):
            self.step()
            await asyncio.sleep(0)
        await super().take(name, event)

    def press(self, name: str) -> None:
        self._refusal = ""
        if name in _VERDICTS:
            verdict, covered = _VERDICTS[name], self._session.review.marks.locator.covered
            spared = {each for at in self._left_out for each in covered(at, verdict)}
            self._apply([Ruling(at, verdict) for at in self.rows if at not in spared])
        elif name == "y":
            self._apply([ruling for at in self.chosen if (ruling := judging.stale_ruling(self._session, at))])
        elif name == "tab":
            self._everyone = not self._everyone
            self._gather()
        elif name in ("space", "x") and self.rows:
            self.picked()
            super().press("down")
        else:
            super().press(name)

    def picked(self) -> None:
        """Rows with the same output share one verdict, so they are left out together."""
        self._left_out ^= set(self._session.review.marks.locator.covered(self.rows[self.cursor]))
        if self._gathered:
            self._start(self._forecasting())

    def _apply(self, rulings: list[Ruling]) -> None:
        if not rulings:
            self._refusal = "That key would judge no row here."
        else:
            judging.judge_many(self._session, rulings)
            self.close()

    def _line(self, number: int, room: int) -> Line:
        if number >= self.count:
            return []
        session, at = self._session, self.rows[number]
        left_out = at in self._left_out
        lead = [("[ ] " if left_out else "[x] ", "accent"), row_id(session, at, 12), ("  ", "")]
        if self._everyone:
            lead.insert(1, (short_name(session, at.contestant, widest_name(session, 14)) + " ", "muted"))
        spare = max(8, room - cells(lead))
        line = clip([*lead, *inline(session.review.pipeline, session.review.dataset.row(at), spare)], room)
        return adding("faint", ((text, "") for text, _ in line)) if left_out else line

    def paint(self) -> None:
        session = self._session
        at = self.rows[self.cursor] if self.rows else None
        chosen = len(self.chosen) if self._left_out else self.count
        scope = "all contestants" if self._everyone else one_line(session.name(session.worklist.contestant))
        size = f"{chosen:,} of {counted(self.count, 'open row')}{'' if self._gathered else ' so far'}"
        extra = at and session.results.extra_text(at)
        self.listing.caption(
            [(one_line(self._group), "bold accent"), (f" · {size} · {scope}", "")],
            [(f"extra text: {one_line(extra)}", "muted")] if extra else [],
        )
        self.listing.show(self.count, self._line, self.cursor if at else None)
        self._arrange()
        if self._pane.display:
            self._pane.caption(detail_title(session, at) if at else [])
            self._pane.show(at, detail(session, at, self._pane.room, self._pane.rows) if at else ())
        verdicts = verdict_hints(at is not None and session.results.passes(at))
        stale = [("y", "reconfirm")] if at and session.review.marks.mark(at) is Mark.STALE else []
        other_scope = "this one only" if self._everyone else "all contestants"
        self.hint(
            *stale,
            *[("space", "leave out"), ("tab", other_scope), ("s", "unsure"), ("r", "bad ref")],
            above=self.said(self._refusal, "fail")
            or [line for each in verdicts for line in self._effect(*each)],
        )

    def _arrange(self) -> None:
        """The row in full goes beside the list on a wide screen, and below a short list on a narrow one."""
        beside = self.size.width >= _WIDE
        stacked = not beside and self.count + _ROWS_FOR_DETAIL <= self.size.height
        self._split.set_class(beside, "beside").set_class(stacked, "stacked")
        self.listing.styles.height = max(1, self.count) + 2 if stacked else "1fr"
        self._pane.display = beside or stacked

    def _effect(self, key: str, caption: str) -> list[Line]:
        """A line for each contestant, changes of rank first. Where room is short, the last is shared."""
        sentences = sorted(self.effects.get(key, ["…"]), key=lambda each: ", now " not in each)
        last = max(1, self.size.height // 8) - 1
        texts = [*sentences[:last], "; ".join(sentences[last:])] if sentences else ["no score moves"]
        lead = [(f" {key} ", f"key @{key}"), (f"{caption:16}", f"bold @{key}")]
        indent = cells(lead)
        return [
            [*([(" " * indent, "")] if number else lead), (fit(text, self.foot.size.width - indent), "muted")]
            for number, text in enumerate(filter(None, texts))
        ]
