"""The preview of a group's open rows, which one key then judges as one action."""

from collections.abc import Callable

from textual.containers import Horizontal

from stemreview.data import Position
from stemreview.diff import fit, one_line
from stemreview.figures import counted
from stemreview.review import Forecast, Grouping, Mark, Ruling, confusions_of
from stemreview.store import Verdict
from stemreview.tui import judging
from stemreview.tui.background import Steps, advance, finish, finish_if_small, scoring_steps
from stemreview.tui.lines import Line, cells, clip, indented
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session
from stemreview.tui.views.answers import summary
from stemreview.tui.views.detail import detail, detail_title
from stemreview.tui.views.names import short_name, widest_name
from stemreview.tui.views.queue import row_id
from stemreview.tui.views.word_errors import error_in_context
from stemreview.tui.views.words import verdict_hints
from stemreview.tui.widgets import Listing, Pane

_VERDICTS = {
    "m": Verdict.UNACCEPTABLE,
    "a": Verdict.ACCEPTABLE,
    "s": Verdict.UNSURE,
    "r": Verdict.BAD_REFERENCE,
}
_ROWS_A_STEP = 20
_WIDTH_FOR_DETAIL = 130
_HEIGHT_FOR_DETAIL = 16


class GroupPreview(ListDialog[Position]):
    """`forward` presses a key on the main screen.

    One real error makes a row wrong, but it is right only if all its errors are harmless. So in a group by
    word confusion, `a` skips the rows that have others.
    """

    def __init__(self, session: Session, group: str, forward: Callable[[str], None]) -> None:
        self.listing, self._pane = Listing("list"), Pane("side")
        self._split = Horizontal(self.listing, self._pane, id="split")
        super().__init__("full", self._split)
        self._session, self._group, self._forward = session, group, forward
        self._is_confusion = False
        self._everyone = False
        self._left_out: set[Position] = set()
        self._refusal = ""
        self._list_rows()

    @property
    def chosen(self) -> list[Position]:
        return [at for at in self.entries if at not in self._left_out]

    def step(self) -> bool:
        return advance(self._gathering) or (
            not self._session.results.pending_count and advance(self._forecasting)
        )

    def _list_rows(self) -> None:
        rows: list[Position] = []
        self._with_other_errors: set[Position] = set()
        self.entries, self.cursor, self._is_complete = rows, 0, False
        self._gathering = finish_if_small(self._gather(rows), self._session.results)
        self._restart_forecast()

    def _gather(self, rows: list[Position]) -> Steps:
        worklist = self._session.worklist
        is_scored = not self._session.results.pending_count
        for number in self._session.order if self._everyone else [worklist.contestant]:
            for block in worklist.open_rows(number, self._group):
                rows += block
                for at in block if worklist.grouping is Grouping.EDITS else ():
                    self._note_confusions(at)
                yield
        self._is_complete = is_scored

    def _note_confusions(self, at: Position) -> None:
        confusions = set(confusions_of(self._session.results, at))
        self._is_confusion |= self._group in map(str, confusions)
        if len(confusions) > 1:
            self._with_other_errors.add(at)

    def _restart_forecast(self) -> None:
        self._effects: dict[str, list[str]] = {}
        self._forecasting = finish_if_small(self._forecast(), self._session.results)

    def _forecast(self) -> Steps:
        results, chosen = self._session.results, self.chosen
        yield from scoring_steps(results)
        for key, rows in (("a", [at for at in chosen if at not in self._with_other_errors]), ("m", chosen)):
            forecast = Forecast(results, self._session.review.reviewer, _VERDICTS[key])
            for start in range(0, len(rows), _ROWS_A_STEP):
                forecast.add(rows[start : start + _ROWS_A_STEP])
                yield
            self._effects[key] = forecast.sentences()

    def press(self, name: str) -> None:
        self._refusal = ""
        if name in (*_VERDICTS, "y", "space", "x"):
            # A key that acts on rows must never act on part of the group.
            finish(self._gathering)
        if name in _VERDICTS:
            verdict, covered = _VERDICTS[name], self._session.review.marks.locator.covered
            skipped = self._with_other_errors.copy() if verdict is Verdict.ACCEPTABLE else set()
            for at in self._left_out:
                skipped.update(() if at in skipped else covered(at, verdict))
            self._judge([Ruling(at, verdict) for at in self.entries if at not in skipped])
        elif name == "M" and self._is_confusion:
            self.close()
            self._forward(name)
        elif name == "y":
            self._judge([ruling for at in self.chosen if (ruling := judging.stale_ruling(self._session, at))])
        elif name == "tab":
            self._everyone = not self._everyone
            self._list_rows()
        elif name in ("space", "x") and self.entries:
            self.pick()
            super().press("down")
        else:
            super().press(name)

    def pick(self) -> None:
        """Leave the row out or put it back, with the rows that share its output and so its verdict."""
        self._left_out ^= set(self._session.review.marks.locator.covered(self.entries[self.cursor]))
        self._restart_forecast()

    def _judge(self, rulings: list[Ruling]) -> None:
        if rulings:
            judging.judge_many(self._session, rulings)
            self.close()
        else:
            self._refusal = "That key would judge no row here."

    def line(self, entry: Position, room: int) -> Line:
        session, is_left_out = self._session, entry in self._left_out
        box = ("[~] ", "warn") if entry in self._with_other_errors else ("[x] ", "accent")
        lead = [("[ ] ", "") if is_left_out else box, row_id(session, entry, 12), ("  ", "")]
        if self._everyone:
            lead.insert(1, (short_name(session, entry.contestant, widest_name(session, 14)) + " ", "muted"))
        results, spare = session.results, max(8, room - cells(lead))
        shown = error_in_context(results, entry, spare, self._group) or summary(results, entry, spare)
        line = clip([*lead, *shown], room)
        return [(text, "faint") for text, _ in line] if is_left_out else line

    def paint(self) -> None:
        session, count = self._session, len(self.entries)
        at = self.entries[self.cursor] if count else None
        size = f"{len(self.chosen) if self._left_out else count:,} of {counted(count, 'open row')}"
        scope = "all contestants" if self._everyone else one_line(session.name(session.worklist.contestant))
        about = f" · {size}{'' if self._is_complete else ' so far'} · {scope}"
        extra = at and session.results.extra_text(at)
        subtitle = [(f"extra text: {one_line(extra)}", "muted")] if extra else []
        self.show_entries([(one_line(self._group), "bold accent"), (about, "")], subtitle)
        self._paint_detail(at)
        verdicts = verdict_hints(at is not None and session.results.passes_corrected(at))
        effects = [line for key, caption in verdicts.items() for line in self._effect_lines(key, caption)]
        if others := len(self._with_other_errors):
            effects[:0] = self.remark(
                f"~ a skips {counted(others, 'row')} with other word errors too.", "warn"
            )
        hints = {"y": "reconfirm"} if at and session.results.mark(at) is Mark.STALE else {}
        hints |= {"M": "forgive everywhere"} if self._is_confusion else {}
        hints |= {"space": "leave out", "tab": "this one only" if self._everyone else "all contestants"}
        self.show_hints(
            hints | {"s": "unsure", "r": "bad ref"}, self.remark(self._refusal, "fail") or effects
        )

    def _paint_detail(self, at: Position | None) -> None:
        """The row in full goes beside the list on a wide screen, and below a short list on a narrow one."""
        pane, count = self._pane, len(self.entries)
        beside = self.size.width >= _WIDTH_FOR_DETAIL
        stacked = not beside and count + _HEIGHT_FOR_DETAIL <= self.size.height
        self._split.set_class(beside, "beside").set_class(stacked, "stacked")
        self.listing.styles.height = max(1, count) + 2 if stacked else "1fr"
        pane.display = beside or stacked
        if pane.display:
            pane.caption(detail_title(self._session, at, pane.room) if at else [])
            pane.show(at, detail(self._session, at, pane.room, pane.rows) if at else ())

    def _effect_lines(self, key: str, caption: str) -> list[Line]:
        """A line for each contestant, changes of rank first. If room is short, the last has several."""
        sentences = sorted(self._effects.get(key, ["…"]), key=lambda sentence: ", now " not in sentence)
        last = max(1, self.size.height // 8) - 1
        texts = [*sentences[:last], "; ".join(sentences[last:])] if sentences else ["no score moves"]
        lead = [(f" {key} ", f"key @{key}"), (f"{caption:16}", f"bold @{key}")]
        room = self.foot.size.width - cells(lead)
        return list(indented(lead, ([(fit(text, room), "muted")] for text in texts if text)))
