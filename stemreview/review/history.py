"""The actions in the logs, as people and programs read them."""

from collections.abc import Iterator
from typing import Any

from stemreview.figures import counted
from stemreview.review.marks import Marks
from stemreview.store import Event, Verdict

_ITEMS_NAMED = 4


def log_entries(marks: Marks) -> Iterator[dict[str, Any]]:
    """Each event as its log has it, oldest first, with whether it is `undone` or on `other_data`."""
    for event in marks.ledger.actions():
        undone = event.id in marks.ledger.undone
        yield {**event.to_json(), "undone": undone, "other_data": is_on_other_data(marks, event)}


def is_on_other_data(marks: Marks, event: Event) -> bool:
    subjects = marks.ledger.events.get(event.undoes or "", event).subjects
    return bool(subjects) and not any(map(marks.unmatched.is_about_data, subjects))


def describe_action(event: Event) -> str:
    if event.op == "undo":
        return f"undo {event.undoes}"
    if event.via == "import":
        return "import"
    verdict: str = event.verdict or ("note" if event.note else "clear")
    if _corrections_in(event):
        verdict = "correction"
    return f"resolve: {verdict}" if event.op == "resolve" else verdict


def _corrections_in(event: Event) -> list[tuple[str, ...]]:
    return [
        subject.corrected_references
        for subject in event.subjects
        if subject.corrected_references and (subject.verdict or event.verdict) is Verdict.BAD_REFERENCE
    ]


def describe_rows(event: Event) -> str:
    """Such as `careful #28 stem`, `56 rows: #1 #2 #4 #5 …`, or for a correction `#3 text → “Lyon”`."""
    items = list(dict.fromkeys((subject.item, subject.field) for subject in event.subjects))
    if event.via == "single" and len(corrections := set(_corrections_in(event))) == 1:
        item, field = items[0]
        more = f" and {counted(len(items) - 1, 'more id')}" * (len(items) > 1)
        return f"#{item} {field}{more} → " + ", ".join(f"“{text}”" for text in corrections.pop())
    rows = list(
        dict.fromkeys((subject.contestant, subject.item, subject.field) for subject in event.subjects)
    )
    if len(rows) == 1:
        [(contestant, item, field)] = rows
        return f"{contestant} #{item} {field}"
    named = " ".join(f"#{item}" for _, item, _ in rows[:_ITEMS_NAMED])
    return f"{counted(len(rows), 'row')}: {named}{' …' * (len(rows) > _ITEMS_NAMED)}" if rows else ""
