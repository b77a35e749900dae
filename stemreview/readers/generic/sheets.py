"""The tables of one file: those that could not be read alone, and the former readings of the rest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from stemreview.data import Contestant, Former
from stemreview.errors import InputError
from stemreview.readers import names
from stemreview.readers.columns import guess
from stemreview.readers.syntax import RawTable

Found = dict[str, Contestant]


def renamed_prediction(table: RawTable, read: Sequence[RawTable]) -> str | None:
    """The column that stands where another table, alike in all else, has its prediction."""
    for other in read:
        if len(other.top) == len(table.top):
            changed = [(old, new) for old, new in zip(other.top, table.top, strict=True) if old != new]
            if len(changed) == 1 and [changed[0][0]] == guess.guess_predictions(other):
                return None if names.is_about_item(changed[0][1]) else changed[0][1]
    return None


def report_unread(table: RawTable, read: Sequence[RawTable]) -> None:
    """Name a table that has columns of its own beside those of an item. Notes and totals have none such."""
    known = {name for other in read for name in other.top}
    own = [name for name in table.top if name not in known and not names.is_about_item(name)]
    if not (own and table.sample):
        return
    message = f"{table.part!r} was left out, since none of its columns is clearly the prediction"
    outputs = list(filter(names.is_written_by_model, own))
    if outputs or any(names.is_compared(name) or name in table.source.asked for name in table.top):
        table.source.warn(f"{message}. If {(outputs or own)[0]!r} is, name it as the other tables do.")
    elif any(name in known and names.is_usual(name) for name in table.top):
        table.source.note(message)


def with_former(table: RawTable, found: Found, read: Callable[[RawTable], Found]) -> Found:
    """The contestants, with the texts that the first release took from the same rows under another header."""
    if (former := table.former()) is None:
        return found
    source = table.source
    said = dict(source.warnings), dict(source.notes)
    with suppress(InputError):
        for part, earlier in read(former).items():
            if part in found and len(earlier.items) == len(found[part].items):
                texts = earlier.former or Former(earlier.items, earlier.predictions)
                found[part] = replace(found[part], former=texts)
    source.warnings, source.notes = said
    return found
