"""The menus and short flows that the main screen opens: field, agreement, export, note."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count, filterfalse
from pathlib import Path
from typing import Any, TypeVar

from textual.app import App

from stemreview.analysis import Agreement, measure_agreement
from stemreview.data import ALL_FIELDS
from stemreview.errors import StemreviewError
from stemreview.export import FORMATS, export, loss_on_replacing, refuse_protected, refuse_wrong_kind
from stemreview.figures import counted
from stemreview.review import NotScoredError, Results
from stemreview.tui import judging
from stemreview.tui.background import is_small, run_long_task
from stemreview.tui.keys import with_digits
from stemreview.tui.screens.dialogs import Choice, Menu, Page, Prompt
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.session import SavedAction, Session
from stemreview.tui.views.pages import agreement_page

T = TypeVar("T")

_MOST_CHARACTERS_AT_ONCE = 500_000
_EXPORT_STEMS = {"html": "report", "markdown": "scoreboard", "result": "results"}


def earlier_undo_menu(session: Session) -> Menu:
    """An undo cannot be undone, so reaching back to before the app opened takes a second key."""
    if (event := judging.earlier_action(session)) is None:
        raise StemreviewError("There is nothing of yours to undo.")
    undo = partial(judging.undo, session, SavedAction(event.id, None))
    what = judging.described(session, event)
    choices = [Choice("n", "Keep it", "", lambda: None), Choice("y", "Undo it", what, undo)]
    return Menu(f"Your last action is from {event.at}", choices)


def field_menu(session: Session) -> Menu:
    fields, choose = session.dataset.fields, session.set_field
    if len(fields) == 1:
        raise StemreviewError(f"This data has only the field {fields[0]!r}.")
    choices = [Choice(key, name, "", partial(choose, name)) for key, name in with_digits(fields)]
    choices.append(
        Choice("a", ALL_FIELDS, "an item passes when every field does", partial(choose, ALL_FIELDS))
    )
    return Menu("Field", choices, [*fields, ALL_FIELDS].index(session.results.field))


def run_task(
    app: App[Any], session: Session, waiting: Waiting, task: Callable[[], T], done: Callable[[T], None]
) -> None:
    def failed(error: StemreviewError | None) -> None:
        if error:
            session.report(error)
        else:
            session.say("Cancelled.")

    results = session.results
    if results.pending_count:
        raise NotScoredError
    at_once = (
        is_small(results) and not results.is_deferred and _characters(results) <= _MOST_CHARACTERS_AT_ONCE
    )
    run_long_task(app, waiting, task, done, failed, at_once=at_once)


def _characters(results: Results) -> int:
    columns = (
        column for contestant in results.dataset.contestants for column in contestant.predictions.values()
    )
    return sum(len(text or "") for column in columns for text in column)


def open_agreement(app: App[Any], session: Session) -> None:
    def show(agreement: Agreement) -> None:
        app.push_screen(Page("Agreement", partial(agreement_page, agreement), "A"))

    measure = partial(measure_agreement, session.results, session.review.opinions)
    run_task(app, session, Waiting("Comparing"), measure, show)


def export_menu(app: App[Any], session: Session) -> Menu:
    def ask(name: str) -> None:
        stem, suffix = _EXPORT_STEMS.get(name, "labels"), FORMATS[name].suffix
        paths = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
        unused = next(filterfalse(os.path.lexists, paths))
        app.push_screen(Prompt(f"Export {name} to", unused, "export", partial(confirm, name)))

    def confirm(name: str, typed: str) -> Callable[[], object]:
        if not typed.strip():
            raise StemreviewError("Type a path for the export.")
        path = Path(os.path.expanduser(typed.strip()))  # noqa: PTH111 (never raises)
        refuse_wrong_kind(path, FORMATS[name].suffix)
        refuse_protected(session.review, [path])
        if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
            raise StemreviewError(f"There is no folder {path.parent}. Check the path.")
        if not os.path.lexists(path):
            return partial(write, name, path)
        check = partial(loss_on_replacing, session.review, path)
        return partial(run_task, app, session, Waiting(f"Reading {path}"), check, partial(offer, name, path))

    def offer(name: str, path: Path, loss: str | None) -> None:
        keep = Choice("n", "Keep it", "", partial(ask, name))
        replace = Choice("y", "Replace it", "", partial(write, name, path))
        # The key is not `y`, so that pressing `y` out of habit cannot lose verdicts.
        force = Choice("f", "Force", "replace it, and lose them", partial(write, name, path, force=True))
        remark = f"{loss} Run `stemreview import` on it first." if loss else ""
        app.push_screen(Menu(f"{path} exists", [keep, force if loss else replace], remark=remark))

    def write(name: str, path: Path, *, force: bool = False) -> None:
        waiting, warnings = Waiting(f"Exporting {path}"), list[str]()

        def report(rows: int) -> None:
            text = " ".join([f"Exported {counted(rows, 'row')} to {path}", *warnings])
            session.say(text, "warn" if warnings else "pass")

        task = partial(
            export, session.review, name, path, tick=waiting.tick, warn=warnings.append, force=force
        )
        run_task(app, session, waiting, task, report)

    choices = [
        Choice(key, name, FORMATS[name].summary, partial(ask, name)) for key, name in with_digits(FORMATS)
    ]
    return Menu("Export every row", choices)


def note_prompt(session: Session) -> Prompt:
    at = judging.current_row(session)
    own, save = judging.own_statement(session, at), partial(judging.note, session, at)
    return Prompt(f"Note on {session.item(at)}", own.note if own else "", "save", save)
