"""The menu of the pipelines that best agree with the verdicts."""

from functools import partial
from typing import Any

from textual.app import App

from stemreview.analysis import Advice, Suggestion, suggest
from stemreview.diff import fit, one_line
from stemreview.figures import counted, percent
from stemreview.review import Confusion
from stemreview.tui.keys import DIGITS
from stemreview.tui.lines import Line
from stemreview.tui.screens.dialogs import Choice, Menu
from stemreview.tui.screens.menus import run_task
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.session import Session

_NAME_CELLS = 30
_SUMMARY_CELLS = 140


class _SuggestionMenu(Menu):
    """Below the list stand the details of the choice under the cursor, and the warnings."""

    def __init__(self, session: Session, advice: Advice) -> None:
        listed = [(suggestion, "") for suggestion in advice.suggestions]
        self._details = [_details(suggestion) for suggestion in advice.suggestions]
        for new in advice.new_stages:
            summary = fit(new.suggestion.pipeline.summary(new.stage.name), _SUMMARY_CELLS).rstrip()
            listed.append((new.suggestion, "new: "))
            self._details.append(
                f"{summary}. {_details(new.suggestion)} Cross-validated: {_errors(new.cross_validated)}."
            )
        self._warnings = advice.warnings
        remark = f"Now: {_errors(advice.current)}, of {counted(advice.judged, 'verdict')}."
        if advice.cross_validated:
            remark += f" Cross-validated, the best gives {_errors(advice.cross_validated)}."
        remark += " A key tries one; f n then lists the unreviewed rows that newly pass."
        choices = [_choice(session, key, *entry) for key, entry in zip(DIGITS, listed, strict=False)]
        super().__init__("Pipelines that best agree with the verdicts", choices, remark=remark)

    def remark(self, text: str, roles: str) -> list[Line]:
        wrap = super().remark
        details = wrap(one_line(self._details[self.cursor]), "")
        return [*details, *wrap(text, roles), *wrap(one_line(" ".join(self._warnings)), "warn")]


def _choice(session: Session, key: str, suggestion: Suggestion, lead: str) -> Choice:
    about = (
        f"{counted(suggestion.false_pass + suggestion.false_fail, 'error')}, "
        f"{suggestion.newly_passing:,} newly pass, {percent(suggestion.chance_pass)} by chance"
    )
    name = fit("(!) " * suggestion.high_chance + lead + suggestion.changes, _NAME_CELLS).rstrip()
    change = f"Trying {suggestion.changes} (w saves, 0 goes back)"
    return Choice(key, name, about, partial(session.set_pipeline, suggestion.pipeline, change))


def _details(suggestion: Suggestion) -> str:
    doubt = " It passes too much by chance to be trusted." if suggestion.high_chance else ""
    return f"{suggestion.changes}: {_errors(suggestion)}; {suggestion.newly_failing:,} newly fail.{doubt}"


def _errors(counts: Suggestion | Confusion) -> str:
    passes = counted(counts.false_pass, "false pass", "false passes")
    return f"{passes}, {counted(counts.false_fail, 'false fail')}"


def open_suggestions(app: App[Any], session: Session) -> None:
    def show(advice: Advice) -> None:
        if advice.suggestions or advice.new_stages:
            app.push_screen(_SuggestionMenu(session, advice))
        else:
            none_yet = "Suggestions come from verdicts. Judge some rows with m and a first."
            session.say("No pipeline agrees better." if advice.judged else none_yet, "warn")

    waiting = Waiting("Searching pipelines", only_reads=True)
    search = session.previewing()(partial(suggest, session.results, tick=waiting.tick))
    run_task(app, session, waiting, search, show)
