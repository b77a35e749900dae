"""The dialogs for asking a judge: naming the model, and confirming before anything is sent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from typing import Any

from textual.app import App

from stemreview.data import Position
from stemreview.diff import one_line
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.files import short
from stemreview.tui.asking import Batch
from stemreview.tui.judging import current_row
from stemreview.tui.screens.dialogs import Choice, Menu, Prompt
from stemreview.tui.session import Session

_MOST_ROWS = 1000
"""The prompts are built on the event loop, so more rows would delay the next key."""


def ask_about_row(app: App[Any], session: Session) -> None:
    at = current_row(session)
    _AskFlow(app, session, [at], session.item(at)).start()


def ask_about_group(app: App[Any], session: Session) -> None:
    """The rows from the cursor down go first, since they are read next."""
    current_row(session)
    worklist, line = session.worklist, session.worklist.cursor_line or 0
    below, above = (
        takewhile(lambda entry: isinstance(entry, Position), map(worklist.line, lines))
        for lines in (range(line, worklist.line_count), range(line - 1, 0, -1))
    )
    rows = [at for at in islice(chain(below, above), _MOST_ROWS + 1) if isinstance(at, Position)]
    remark = f"The group lists {counted(len(rows), 'row')}."
    if len(rows) > _MOST_ROWS or not worklist.complete:
        del rows[_MOST_ROWS:]
        remark = (
            f"That is for only the next {counted(len(rows), 'row')}. `stemreview judge` takes any number."
        )
    group = one_line(worklist.group or "")
    _AskFlow(app, session, rows, f"the group “{group}”", remark).start()


@dataclass(frozen=True)
class _AskFlow:
    """One request to ask about `rows`. With a `remark`, the user always has to confirm it."""

    app: App[Any]
    session: Session
    rows: Sequence[Position]
    subject: str
    remark: str = ""

    def start(self) -> None:
        session, asking = self.session, self.session.asking
        if model := asking.model if asking.is_confirmed else session.named_model:
            self._plan(model)()
        else:
            stored = (judge.model for judge in session.review.opinions.judges)
            self._name_model(asking.model or next(stored, None) or "")

    def _name_model(self, model: str) -> None:
        self.app.push_screen(
            Prompt("Model to ask (--model names it at the start)", model, "go on", self._plan)
        )

    def _plan(self, model: str) -> Callable[[], object]:
        session, asking = self.session, self.session.asking
        if not model.strip():
            raise StemreviewError("Type the model's name, as its server knows it.")
        batch = asking.plan(session.review, model, self.rows)
        if not batch.plan.prompts:
            has = "is already being asked about" if batch.under_way else "has already given its opinion on"
            return partial(session.say, f"{batch.judge.id.name} {has} {self.subject}.")
        if asking.is_confirmed and asking.model == model and not self.remark:
            return partial(self._send, batch)
        return partial(self._confirm, batch)

    def _confirm(self, batch: Batch) -> None:
        judge, plan, under_way = batch
        model, prompt, known = judge.id.model, judge.prompt, plan.cached + under_way
        remarks = [
            f"This sends {judge.client.forecast(plan.prompts)}.",
            self.remark,
            f"Asked already: {known:,}." if known else "",
            f"The prompt is from {short(prompt.path)}." if prompt.path else "",
            *prompt.warnings,
            "" if self.remark else "From then on, i sends a row at once.",
        ]
        choices = [
            Choice("n", "Send nothing", "", lambda: None),
            Choice("y", "Send", f"to {model}", partial(self._send, batch)),
            Choice("o", "Other model", "", partial(self._name_model, model)),
        ]
        remark = " ".join(filter(None, remarks))
        self.app.push_screen(Menu(f"Ask the judge about {self.subject}", choices, remark=remark))

    def _send(self, batch: Batch) -> None:
        self.session.asking.send(batch)
        self.session.say(f"Sending {batch.judge.client.forecast(batch.plan.prompts)}.")
