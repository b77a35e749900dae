"""The rows that `mark` names, by item or by cause."""

from collections.abc import Sequence

from stemreview.data import ALL_FIELDS, Position
from stemreview.errors import StemreviewError
from stemreview.review.results import Results
from stemreview.scorer import Cause
from stemreview.store import Verdict

CLEAR = "clear"
"""What users give in place of a verdict, to withdraw their own."""


class _NoRowError(StemreviewError):
    """A contestant has no row that the verdict could go to."""


def chosen_rows(
    results: Results, names: Sequence[str], target: Cause | str, verdict: Verdict | None
) -> list[Position]:
    """The named contestants' rows of one cause, or of the item with that id."""
    numbers = results.numbers_of(names)
    if isinstance(target, Cause):
        # A verdict goes to the cause's open rows, so that it overwrites no decision. A clear goes to all.
        found = (at for number in numbers for at in results.positions(number) if results.cause(at) is target)
        return [at for at in found if verdict is None or results.is_open(at)]
    rows: list[Position] = []
    refusals: list[_NoRowError] = []
    for number in numbers:
        try:
            rows += _rows_of_item(results, number, target, verdict)
        except _NoRowError as refusal:
            refusals.append(refusal)
    # `all` means every contestant that has such a row, but one that is named must have it.
    if refusals and (not rows or "all" not in names):
        raise refusals[0]
    return rows


def _rows_of_item(results: Results, contestant: int, item: str, verdict: Verdict | None) -> list[Position]:
    """An item by its id, or by its row number where the id is derived.

    Of several fields, a verdict goes to the failing ones alone, and a clear to all.
    """
    run = results.dataset.contestants[contestant]
    rows = results.item_rows(contestant, _index(results, contestant, item))
    if not rows:
        raise _NoRowError(
            f"Item {item!r} of {run.name} has no field {results.field!r}. Choose another with --field."
        )
    if results.field != ALL_FIELDS or len(rows) == 1 or verdict is None:
        return rows
    if failing := [at for at in rows if not results.passes(at)]:
        return failing
    raise _NoRowError(f"Every field of item {item!r} passes for {run.name}. Name the one with --field.")


def _index(results: Results, contestant: int, item: str) -> int:
    """Where an id repeats, `7@2` is the second item with the id 7."""
    run = results.dataset.contestants[contestant]
    items = run.items
    found = items.find(item)
    row = results.dataset.row
    if any(len({row(Position(contestant, index, name)) for index in found}) > 1 for name in items.fields):
        raise StemreviewError(
            f"{run.name} has {len(found)} different items with the id {item!r}. "
            f"Name one, from {item}@1 to {item}@{len(found)}."
        )
    if found:
        return found[0]
    name, _, number = item.rpartition("@")
    if number.isdecimal() and len(number) < 12:
        if 0 < int(number) <= len(repeats := items.find(name)):
            return repeats[int(number) - 1]
        if number == item and int(number) - 1 in items.derived:
            return int(number) - 1
    raise _NoRowError(f"{run.name} has no item {item!r}. Its ids look like {items.shown_id(0)!r}.")
