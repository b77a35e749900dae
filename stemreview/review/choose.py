"""What `mark` is asked for: a verdict by any of its names, and rows by item or by cause."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

from stemreview.data import ALL_FIELDS, Position, reference_key
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.review.results import Results
from stemreview.review.rulings import Ruling
from stemreview.scorer import Cause, Row
from stemreview.store import Verdict

VERDICT_NAMES: dict[str, Verdict | None] = {
    **{verdict.value: verdict for verdict in Verdict},
    "clear": None,
    "model-error": Verdict.UNACCEPTABLE,
    "algorithm-error": Verdict.ACCEPTABLE,
}


class _NoRowError(StemreviewError):
    """A contestant has no row that the verdict could go to."""


def verdict_named(name: str) -> Verdict | None:
    """A hyphen, a space and an underscore are all the same, and case is ignored."""
    for known, verdict in VERDICT_NAMES.items():
        if _words(known) == _words(str(name)):
            return verdict
    raise StemreviewError(f"There is no verdict {name!r}. Choose one of: {', '.join(VERDICT_NAMES)}.")


def _words(name: str) -> list[str]:
    return re.split(r"[-_ ]", name.strip().lower())


def chosen_rulings(
    results: Results,
    names: Sequence[str],
    target: Cause | str,
    verdict: Verdict | None,
    note: str | None,
    references: Sequence[str] = (),
) -> list[Ruling]:
    """An item's bad reference is every contestant's, so none need be named to give or withdraw it."""
    if references and verdict is not Verdict.BAD_REFERENCE:
        raise StemreviewError("A corrected reference goes with the verdict bad_reference, and no other.")
    if isinstance(target, Cause):
        if references:
            raise StemreviewError("A corrected reference is for one item. Name the item, and not a cause.")
        rows = chosen_rows(results, names, target, verdict)
        return [Ruling(at, verdict, note, withdraws=False) for at in rows]
    if verdict is None:
        return _clears(results, names, target, note)
    if verdict is not Verdict.BAD_REFERENCE:
        return [Ruling(at, verdict, note) for at in chosen_rows(results, names, target, verdict)]
    rows = _reference_rows(results, names, target, every_field=bool(references))
    if not references:
        return [Ruling(at, verdict, note, corrected=()) for at in rows]
    if len(fields := dict.fromkeys(at.field for at in rows)) > 1:
        raise StemreviewError(
            f"Item {target!r} has the fields {listed(fields, most=10)}. Name the one to correct with --field."
        )
    return [correction(results, at, references, note) for at in rows]


def correction(results: Results, at: Position, references: Iterable[str], note: str | None = None) -> Ruling:
    """Going back to the references in the file withdraws the correction."""
    texts = tuple(dict.fromkeys(references))
    if set(texts) == set(results.dataset.row(at).references):
        return Ruling(at, None, withdraws=True)
    if not texts or not all(text.strip() for text in texts):
        raise StemreviewError("A corrected reference cannot be empty. Give the text of a right answer.")
    return Ruling(at, Verdict.BAD_REFERENCE, note, texts)


def _clears(results: Results, names: Sequence[str], item: str, note: str | None) -> list[Ruling]:
    """A request that names no one output can only mean the item's bad reference, if it has one."""
    try:
        return [Ruling(at, None, note) for at in chosen_rows(results, names, item, None)]
    except StemreviewError:
        rulings = [
            Ruling(at, None, withdraws=True)
            for at in _reference_rows(results, names, item, every_field=True)
            if any(found.verdict is Verdict.BAD_REFERENCE for found in results.marks.standing(at).statements)
        ]
        if not rulings:
            raise
        return rulings


def _reference_rows(
    results: Results, names: Sequence[str], item: str, *, every_field: bool
) -> list[Position]:
    """Unrelated tasks number their items alike, so the id alone does not make the item the same."""
    rows_of = partial(_rows_of_item, results, item, every_field=every_field, key=reference_key)
    if names:
        return _gather(rows_of, results.numbers_of(names), is_any_enough="all" in names)
    dataset, rows = results.dataset, _gather(rows_of, results.numbers, is_any_enough=True)
    firsts = {at.field: at for at in reversed(rows)}
    for at in rows:
        first = firsts[at.field]
        is_same = dataset.counterpart(first, at.contestant) is not None
        if not is_same or set(dataset.row(first).references) != set(dataset.row(at).references):
            one, other = (results.shown_names[row.contestant] for row in (first, at))
            raise StemreviewError(
                f"Item {item!r} has another question or reference in {one} than in {other}. "
                "Name the contestant, or `all` of them."
            )
    return rows


def chosen_rows(
    results: Results, names: Sequence[str], target: Cause | str, verdict: Verdict | None
) -> list[Position]:
    """The named contestants' rows of one cause, or of the item with that id."""
    numbers = results.numbers_of(names)
    if isinstance(target, Cause):
        # A verdict goes to the cause's open rows, so that it overwrites no decision. A clear goes to all.
        found = (at for number in numbers for at in results.positions(number) if results.cause(at) is target)
        return [at for at in found if verdict is None or results.is_open(at)]
    rows_of = partial(_rows_of_item, results, target, every_field=verdict is None, key=lambda row: row)
    return _gather(rows_of, numbers, is_any_enough="all" in names)


def _gather(
    rows_of: Callable[[int], list[Position]], numbers: Sequence[int], *, is_any_enough: bool
) -> list[Position]:
    """`all` means every contestant that has such a row, but one that is named must have it."""
    rows: list[Position] = []
    refusals: list[_NoRowError] = []
    for number in numbers:
        try:
            rows += rows_of(number)
        except _NoRowError as refusal:
            refusals.append(refusal)
    if refusals and not (rows and is_any_enough):
        raise refusals[0]
    return rows


def _rows_of_item(
    results: Results, item: str, contestant: int, *, every_field: bool, key: Callable[[Row], Hashable]
) -> list[Position]:
    """An item by its id, or by its row number where the id is derived: its failing fields, or all."""
    run = results.dataset.contestants[contestant]
    rows = results.item_rows(contestant, _index(results, contestant, item, key))
    if not rows:
        raise _NoRowError(
            f"Item {item!r} of {run.name} has no field {results.field!r}. Choose another with --field."
        )
    if results.field != ALL_FIELDS or len(rows) == 1 or every_field:
        return rows
    if failing := [at for at in rows if not results.passes_corrected(at)]:
        return failing
    raise _NoRowError(f"Every field of item {item!r} passes for {run.name}. Name the one with --field.")


def _index(results: Results, contestant: int, item: str, key: Callable[[Row], Hashable]) -> int:
    """Where an id repeats on rows whose `key` differs, `7@2` is the second item with the id 7."""
    run = results.dataset.contestants[contestant]
    items = run.items
    found = items.find(item)
    row = results.dataset.row
    keys = ({key(row(Position(contestant, index, name))) for index in found} for name in items.fields)
    if any(len(of_field) > 1 for of_field in keys):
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
