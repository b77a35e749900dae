"""The menu of the pipelines that best agree with the verdicts."""

from functools import partial
from typing import Any

from textual.app import App

from stemreview.analysis import Advice, Suggestion, suggest
from stemreview.figures import counted
from stemreview.review import Confusion
from stemreview.tui.keys import DIGITS
from stemreview.tui.screens.dialogs import Choice, Menu
from stemreview.tui.screens.menus import run_task
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.session import Session


def _errors(counts: Suggestion | Confusion) -> str:
    passes = counted(counts.false_pass, "false pass", "false passes")
    return f"{passes}, {counted(counts.false_fail, 'false fail')}"


def open_suggestions(app: App[Any], session: Session) -> None:
    def choice(key: str, suggestion: Suggestion) -> Choice:
        about = f"{_errors(suggestion)}; {suggestion.newly_passing:,} newly pass"
        if suggestion.newly_failing:
            about += f", {suggestion.newly_failing:,} newly fail"
        change = f"Trying {suggestion.changes} (w saves, 0 goes back)"
        return Choice(
            key, suggestion.changes, about, partial(session.set_pipeline, suggestion.pipeline, change)
        )

    def show(advice: Advice) -> None:
        if not advice.suggestions:
            none_yet = "Suggestions come from verdicts. Judge some rows with m and a first."
            session.say("No pipeline agrees better." if advice.judged else none_yet, "warn")
            return
        remark = f"Now: {_errors(advice.current)}, of {counted(advice.judged, 'verdict')}."
        if advice.cross_validated:
            remark += f" Cross-validated, the best gives {_errors(advice.cross_validated)}."
        remark += " A key tries one; f n then lists the unreviewed rows that newly pass."
        choices = list(map(choice, DIGITS, advice.suggestions))
        app.push_screen(Menu("Pipelines that best agree with the verdicts", choices, remark=remark))

    waiting = Waiting("Searching pipelines", only_reads=True)
    search = session.previewing()(partial(suggest, session.results, tick=waiting.tick))
    run_task(app, session, waiting, search, show)
