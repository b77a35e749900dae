"""The column that `--by` names: finding it in a record, and taking it out of the contestants."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from stemreview.data import GROUP_COLUMN, Breakdown, Contestant, Dataset, Value
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.readers import names
from stemreview.readers.values import Json, lookup

_DEEPEST = 4
_MOST_COLUMNS_LISTED = 60


def nested_value(record: Json, key: str) -> Json:
    """The value at a dotted path, or else in the nearest nested object, so `level` finds `doc.level`."""
    objects = [record]
    for _ in range(_DEEPEST):
        for member in objects:
            if (value := lookup(member, key)) is not None:
                return value
        objects = [inner for member in objects for inner in member.values() if isinstance(inner, dict)]
    return None


def nested_column(columns: Collection[str], key: str) -> str | None:
    """As `nested_value`, among the dotted names of a table's columns."""
    found = (column for column in columns if names.among([column.rpartition(".")[2]], [key]))
    return min(found, key=lambda column: column.count("."), default=None)


def with_breakdown(dataset: Dataset, key: str, columns: Collection[str]) -> Dataset:
    """`columns` are those that the files have. A contestant without this one borrows another's values."""
    found = {
        contestant: cells
        for contestant in dataset.contestants
        if any(cells := contestant.extras.get(GROUP_COLUMN, ()))
    }
    groups = _groups(set().union(*found.values()))
    holders = {contestant: tuple(map(groups.__getitem__, cells)) for contestant, cells in found.items()}
    if not holders:
        problem = f"The column {key!r} has no values" if key in columns else f"The data has no column {key!r}"
        known = listed(sorted(columns, key=lambda column: column.count(".")), _MOST_COLUMNS_LISTED)
        remedy = f"Pass one of these with --by: {known}" if columns else "It has none, so leave out --by"
        raise StemreviewError(f"{problem}. {remedy}.")
    values = [holders.get(one) or _borrowed(one, holders) for one in dataset.contestants]
    warnings = dataset.warnings
    if lacking := [one.name for one, own in zip(dataset.contestants, values, strict=True) if not any(own)]:
        warnings += (f"The column {key!r} has no values for {listed(lacking, most=5)}.",)
    return replace(dataset, breakdown=Breakdown(key, values), warnings=warnings)


def _groups(cells: set[str | None]) -> dict[str | None, Value]:
    """Outer spaces make no group, nor does the 2.0 that pandas writes for 2 in a column with blanks."""
    texts = {cell: (cell or "").strip() for cell in cells}
    whole = {f"{text}.0": text for text in texts.values() if text.removeprefix("-").isdecimal()}
    return {cell: whole.get(text, text) or None for cell, text in texts.items()}


def _borrowed(contestant: Contestant, holders: dict[Contestant, tuple[Value, ...]]) -> Sequence[Value]:
    items = contestant.items
    for holder, values in holders.items():
        if items.is_mostly_in(holder.items):
            partners = (items.partner(index, holder.items) for index in range(len(items)))
            return tuple([None if partner is None else values[partner] for partner in partners])
    return (None,) * len(items)
