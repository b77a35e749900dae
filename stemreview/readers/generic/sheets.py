"""The tables of one file: those that could not be read alone, and the former readings of the rest."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from stemreview.data import Contestant, Former, Items
from stemreview.errors import InputError
from stemreview.readers import names
from stemreview.readers.columns import guess
from stemreview.readers.syntax import RawTable

Found = dict[str, Contestant]
_T = TypeVar("_T")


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
    for part, earlier in _read_quietly(table, lambda: read(former)).items():
        if part in found and len(earlier.items) == len(found[part].items):
            texts = earlier.former or Former(earlier.items, earlier.predictions)
            found[part] = replace(found[part], former=texts)
    return found


def with_former_by_id(table: RawTable, found: Found, read: Callable[[], Found]) -> Found:
    """Contestants joined to a reference file, with the texts that the first release read without it."""
    for part, earlier in _read_quietly(table, read).items():
        if part in found:
            found[part] = replace(found[part], former=_in_order_of(found[part].items, earlier))
    return found


def _in_order_of(items: Items, earlier: Contestant) -> Former:
    """An item that has no output had no row."""
    old = earlier.items
    rows = [next(iter(old.find(item)), None) for item in items.ids]

    def pick(column: Sequence[_T]) -> tuple[_T | None, ...]:
        return tuple(None if row is None else column[row] for row in rows)

    references = {field: pick(column) for field, column in old.references.items()}
    contexts = tuple(() if row is None else old.contexts[row] for row in rows)
    predictions = {field: pick(column) for field, column in earlier.predictions.items()}
    return Former(Items(items.ids, references, contexts), predictions)


def _read_quietly(table: RawTable, read: Callable[[], Found]) -> Found:
    """A former reading leaves no message, and its failure is no error."""
    source = table.source
    said = dict(source.warnings), dict(source.notes)
    try:
        return read()
    except InputError:
        return {}
    finally:
        source.warnings, source.notes = said
