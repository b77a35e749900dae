"""The menu of the pipelines that best agree with the verdicts."""

from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import App

from stemreview.analysis import Advice, Suggestion, suggest
from stemreview.diff import one_line
from stemreview.figures import counted, percent
from stemreview.review import Confusion
from stemreview.tui.keys import DIGITS
from stemreview.tui.lines import Line, indented, pad, paragraph
from stemreview.tui.screens.dialogs import Choice, Menu
from stemreview.tui.screens.menus import run_task
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.session import Session

_LEAST_CELLS = 80
_FRAME_CELLS = 6
"""The border, the scrollbar, the cursor and the key."""
_LEAST_NAME_CELLS = 20
_LEAST_LIST_ROWS = 6


class _SuggestionMenu(Menu):
    """A long name wraps. Below the list stand the details of the cursor's choice, and the warnings."""

    def __init__(self, session: Session, advice: Advice) -> None:
        listed = [(suggestion, "") for suggestion in advice.suggestions]
        self._details = [_details(suggestion) for suggestion in advice.suggestions]
        for new in advice.new_stages:
            summary = new.suggestion.pipeline.summary(new.stage.name)
            listed.append((new.suggestion, "new: "))
            self._details.append(
                f"{_details(new.suggestion)} Cross-validated: {_errors(new.cross_validated)}. {summary}"
            )
        self._warnings = " ".join(advice.warnings)
        remark = f"Now: {_errors(advice.current)}, of {counted(advice.judged, 'verdict')}."
        if advice.cross_validated:
            remark += f" Cross-validated, the best gives {_errors(advice.cross_validated)}."
        remark += " A key tries one; f n then lists the unreviewed rows that newly pass."
        choices = [_choice(session, key, *entry) for key, entry in zip(DIGITS, listed, strict=False)]
        super().__init__("Pipelines that best agree with the verdicts", choices, remark=remark)
        self._about_cells = max(len(choice.about) for choice in choices) + 2
        self._lines: list[tuple[int, Line]] = []

    def press(self, name: str) -> None:
        kind, _, line = name.partition(":")
        if kind != "line":
            super().press(name)
        elif int(line) < len(self._lines):
            super().press(f"line:{self._lines[int(line)][0]}")

    def _wrapped(self, choice: Choice, room: int) -> list[Line]:
        """The figures stand beside the name, or under it where the terminal is narrow."""
        name_cells = min(self._widest, room - self._about_cells)
        if name_cells < min(self._widest, _LEAST_NAME_CELLS):
            return [*paragraph(choice.name, room), *paragraph(choice.about, room, "muted")]
        first, *rest = paragraph(choice.name, name_cells)
        return [[*pad(first, name_cells), (f"  {choice.about}", "muted")], *rest]

    def paint(self) -> None:
        wanted = max(_LEAST_CELLS, self._widest + self._about_cells + _FRAME_CELLS)
        self.query_one("#box").styles.width = cells = min(wanted, self.size.width)
        lines = self._lines = [
            (number, line)
            for number, choice in enumerate(self.entries)
            for line in indented([(f"{choice.key} ", "key")], self._wrapped(choice, cells - _FRAME_CELLS))
        ]
        notes = [*self.remark(self._remark, "muted"), *self.remark(one_line(self._warnings), "warn")]
        details = self.remark(one_line(self._details[self.cursor]), "")
        spare = max(2, self.size.height - min(len(lines) + 2, _LEAST_LIST_ROWS) - len(notes) - 1)
        if len(details) > spare:
            details[spare - 1 :] = self.remark("… Once it is on, p then e shows the whole stage.", "faint")
        self.show_hints({"enter": "choose"}, [*details, *notes])
        self.listing.styles.height = max(3, min(len(lines) + 2, self.size.height - len(self.foot.lines)))
        self.listing.caption([(self._heading, "bold")])
        cursor = [number for number, _ in lines].index(self.cursor)
        self.listing.show(len(lines), lambda line, _room: lines[line][1], cursor)


def _choice(session: Session, key: str, suggestion: Suggestion, lead: str) -> Choice:
    about = (
        f"{counted(suggestion.false_pass + suggestion.false_fail, 'error')}, "
        f"{suggestion.now_passing:,} newly pass, "
        + f"{suggestion.now_failing:,} fail, " * bool(suggestion.now_failing)
        + f"{percent(suggestion.chance_pass)} by chance"
    )
    name = "(!) " * suggestion.high_chance + lead + suggestion.changes
    change = f"Trying {suggestion.changes} (w saves, 0 goes back)"
    return Choice(key, name, about, partial(session.set_pipeline, suggestion.pipeline, change))


def _details(suggestion: Suggestion) -> str:
    doubt = " It passes too much by chance to be trusted." if suggestion.high_chance else ""
    flips = suggestion.now_passing + suggestion.now_failing
    unreviewed = suggestion.newly_passing + suggestion.newly_failing
    return (
        f"It leaves {_errors(suggestion)}, and changes the outcome of {counted(flips, 'row')} "
        f"({unreviewed:,} unreviewed).{doubt}"
    )


def _errors(counts: Suggestion | Confusion) -> str:
    passes = counted(counts.false_pass, "false pass", "false passes")
    return f"{passes}, {counted(counts.false_fail, 'false fail')}"


def open_suggestions(app: App[Any], session: Session) -> None:
    def show(advice: Advice) -> None:
        current = session.results.pipeline
        changes = tuple(suggestion for suggestion in advice.suggestions if suggestion.pipeline != current)
        if changes or advice.new_stages:
            app.push_screen(_SuggestionMenu(session, replace(advice, suggestions=changes)))
        elif not advice.judged:
            session.say("Suggestions come from verdicts. Judge some rows with m and a first.", "warn")
        elif advice.current.errors:
            errors = f"{advice.current.errors:,} of {counted(advice.judged, 'judged row')}"
            session.say(f"The scorer is wrong on {errors}, but no pipeline agrees better. N writes a stage.")
        else:
            session.say("The scorer agrees with every verdict, so there is nothing to suggest.", "pass")

    waiting = Waiting("Searching pipelines", only_reads=True)
    search = session.previewing()(partial(suggest, session.results, tick=waiting.tick))
    run_task(app, session, waiting, search, show)
