"""The menus and short flows that the main screen opens: filter, field, suggestions, agreement, export."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from stemreview.analysis import Advice, Agreement, Suggestion, measure_agreement, suggest
from stemreview.data import ALL_FIELDS
from stemreview.errors import StemreviewError
from stemreview.export import FORMATS, export, refuse_protected, refuse_wrong_kind
from stemreview.figures import counted
from stemreview.review import FILTERS, SAMPLE, Confusion
from stemreview.tui.keys import DIGITS
from stemreview.tui.screens.dialogs import Choice, Menu, Page, Prompt
from stemreview.tui.screens.surface import Surface
from stemreview.tui.screens.waiting import Waiting
from stemreview.tui.session import Session, Status
from stemreview.tui.views.pages import agreement_page

T = TypeVar("T")

FILTER_KEYS = {
    "fails": "f", "open": "o", "passes": "p", "risky": "!", "all": "*", SAMPLE: "z", "stale": "t",
    "conflict": "c", "differs": "d", "disagrees": "i", "newly-passing": "n", "unreviewed": "u",
    "model_error": "m", "algorithm_error": "a", "false_pass": "M", "confirmed_pass": "A", "unsure": "s",
    "bad_reference": "r",
}  # fmt: skip
_EXPORT_STEMS = {"html": "report", "markdown": "scoreboard", "result": "results"}


def filter_menu(session: Session) -> Menu:
    review, worklist = session.review, session.worklist
    unused = {
        "differs": not any(each.recorded for each in review.dataset.contestants),
        "disagrees": review.opinion is None,
    }
    names = [name for name in FILTER_KEYS if not unused.get(name) or name == worklist.filter]
    rows = list(review.results.positions(worklist.contestant)) if session.small else []

    def choice(name: str) -> Choice:
        about = FILTERS.get(name, "random order, to estimate the true score")
        size = f"{sum(map(review.selector('all' if name == SAMPLE else name), rows)):4}  " if rows else ""
        return Choice(FILTER_KEYS[name], name.replace("_", " "), size + about, partial(worklist.show, name))

    return Menu(
        f"Filter {session.name(worklist.contestant)}",
        [choice(name) for name in names],
        names.index(worklist.filter),
    )


def field_menu(session: Session) -> Menu:
    fields = session.review.dataset.fields
    if len(fields) == 1:
        raise StemreviewError(f"This data has only the field {fields[0]!r}.")
    keys = [*DIGITS, *[""] * len(fields)]
    choices = [
        Choice(key, name, "", partial(session.set_field, name))
        for key, name in zip(keys, fields, strict=False)
    ]
    choices.append(
        Choice(
            "a", ALL_FIELDS, "an item passes when every field does", partial(session.set_field, ALL_FIELDS)
        )
    )
    return Menu("Field", choices, [*fields, ALL_FIELDS].index(session.results.field))


def _run(
    screen: Surface,
    session: Session,
    heading: str,
    job: Callable[[Callable[[], None]], T],
    then: Callable[[T], None],
) -> None:
    """Short work is done at once, so that the keys after it keep their meaning. Long work gets a thread."""

    def done(result: T | StemreviewError | None) -> None:
        if isinstance(result, StemreviewError):
            screen.complain(result)
        elif result is None:
            session.status = Status("Cancelled.")
        else:
            then(result)

    if session.small:
        then(job(lambda: None))
    else:
        screen.app.push_screen(Waiting(heading, lambda waiting: job(waiting.tick), done))


def _errors(counts: Suggestion | Confusion) -> str:
    passes = counted(counts.false_pass, "false pass", "false passes")
    return f"{passes}, {counted(counts.false_fail, 'false fail')}"


def open_suggestions(screen: Surface, session: Session) -> None:
    def try_it(suggestion: Suggestion) -> None:
        session.set_pipeline(suggestion.pipeline, f"Trying {suggestion.changes} (w saves, 0 goes back)")

    def show(advice: Advice) -> None:
        if not advice.suggestions:
            none_yet = "Suggestions come from verdicts. Judge some rows with m and a first."
            session.status = Status("No pipeline agrees better." if advice.judged else none_yet, "warn")
            return
        choices = [
            Choice(
                key,
                each.changes,
                f"{_errors(each)}; {each.newly_passing:,} newly pass"
                + f", {each.newly_failing:,} newly fail" * bool(each.newly_failing),
                partial(try_it, each),
            )
            for key, each in zip(DIGITS, advice.suggestions, strict=False)
        ]
        now, held_out = advice.current, advice.cross_validated
        remark = f"Now: {_errors(now)}, of {counted(advice.judged, 'verdict')}."
        if held_out:
            remark += f" Cross-validated, the best gives {_errors(held_out)}."
        remark += " A key tries one; f n then lists the unreviewed rows that newly pass."
        screen.app.push_screen(Menu("Pipelines that best agree with the verdicts", choices, remark=remark))

    _run(screen, session, "Searching pipelines", lambda tick: suggest(session.results, tick=tick), show)


def open_agreement(screen: Surface, session: Session) -> None:
    def show(found: Agreement) -> None:
        screen.app.push_screen(Page("Agreement", partial(agreement_page, found), "A"))

    _run(
        screen,
        session,
        "Comparing",
        lambda _: measure_agreement(session.results, session.review.opinion),
        show,
    )


def export_menu(screen: Surface, session: Session) -> Menu:
    push = screen.app.push_screen

    def write(name: str, path: Path) -> None:
        warnings: list[str] = []

        def job(tick: Callable[[], None]) -> int:
            return export(session.review, name, path, tick=tick, warn=warnings.append)

        def report(rows: int) -> None:
            text = " ".join([f"Exported {counted(rows, 'row')} to {path}", *warnings])
            session.status = Status(text, "warn" if warnings else "pass")

        _run(screen, session, f"Exporting {path}", job, report)

    def confirm(name: str, typed: str) -> Callable[[], object]:
        if not typed.strip():
            raise StemreviewError("Type a path for the export.")
        path = Path(os.path.expanduser(typed.strip()))  # noqa: PTH111 (never raises)
        refuse_wrong_kind(path, FORMATS[name].suffix)
        refuse_protected(session.review, [path])
        if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
            raise StemreviewError(f"There is no folder {path.parent}. Check the path.")
        if not os.path.lexists(path):
            return partial(screen.attempt, partial(write, name, path))
        choices = [
            Choice("n", "Keep it", "", partial(ask, name)),
            Choice("y", "Replace it", "", partial(write, name, path)),
        ]
        return lambda: push(Menu(f"{path} exists", choices))

    def ask(name: str) -> None:
        stem, suffix = _EXPORT_STEMS.get(name, "labels"), FORMATS[name].suffix
        free = next(
            path for n in count(1) if not os.path.lexists(path := f"{stem}{f'-{n}' * (n > 1)}{suffix}")
        )
        push(Prompt(f"Export {name} to", free, "export", partial(confirm, name)))

    choices = [
        Choice(key, name, FORMATS[name].summary, partial(ask, name))
        for key, name in zip(DIGITS, FORMATS, strict=False)
    ]
    return Menu("Export every row", choices)
