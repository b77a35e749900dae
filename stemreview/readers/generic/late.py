"""What a table's first records do not show: a key that is renamed, a new column, or a change of shape."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from stemreview.readers import names
from stemreview.readers.columns import reply
from stemreview.readers.syntax import Batch, RawTable
from stemreview.readers.values import Json

_USUAL = {
    "reference": names.REFERENCE + names.REFERENCE_BESIDE_PREDICTION,
    "prediction": names.PREDICTION + names.PREDICTION_BESIDE_REFERENCE,
}
_ABOUT_A_FAILURE = frozenset(
    {"error", "errors", "err", "failure", "exception", "traceback", "status", "reason", "message"}
)
_MOST_NEW_COLUMNS = 200
_FEWEST_RENAMED_ROWS = 3


class Role(NamedTuple):
    """`name` is `reference` or `prediction`. A key that the user named is never replaced by another."""

    name: str
    key: str
    is_named: bool


def watched(table: RawTable, roles: Sequence[Role], *, fielded: bool) -> RawTable:
    """The table, with the values of a renamed key under its first name, warning of changes as it is read.

    A verdict that was given while such a row had no prediction is about another text, and goes stale.
    """
    rows = copy(table)
    rows.batches = _Watch(table, roles, fielded=fielded).batches
    return rows


class _Watch:
    def __init__(self, table: RawTable, roles: Sequence[Role], *, fielded: bool) -> None:
        self._table, self._roles = table, roles
        self._renamed: set[str] = set()
        filled = zip(table.sample, *(table.values(role.key) for role in roles), strict=True)
        complete = [record for record, *values in filled if not any(map(_is_blank, values))]
        self._known = {key for record in complete for key, value in record.items() if not _is_blank(value)}
        self._known |= {*(role.key for role in roles), *(() if complete else table.top)}
        self._most_known = len(self._known) + len(table.top) + _MOST_NEW_COLUMNS
        self._shapes: dict[Role, set[bool]] = {}
        if not fielded and table.header is None:
            self._shapes = {role: _shapes(table.values(self._holder(role))) for role in roles}

    def batches(self) -> Iterator[Batch]:
        for batch in self._table.batches():
            for role, shapes in self._shapes.items():
                self._check_shape(batch, role, shapes)
            for key in [key for key in batch.columns() if key not in self._known]:
                if len(self._known) < self._most_known:
                    batch = self._with_column(batch, key)
            yield batch

    def _holder(self, role: Role) -> str:
        return role.key if role.key in self._table.top else role.key.partition(".")[0]

    def _check_shape(self, batch: Batch, role: Role, shapes: set[bool]) -> None:
        values = batch.column(holder := self._holder(role))
        if not shapes or not (new := _shapes(values) - shapes):
            return
        shapes |= new
        row = next(row for row, value in enumerate(values) if _shapes([value]) == new)
        if holder == role.key and True in new:
            problem = f"{holder!r} starts to hold objects, which are compared as JSON text"
        elif holder != role.key and False in new:
            problem = f"{holder!r} starts to hold plain values, which lack {role.key!r} and so fail"
        else:
            return
        self._warn(batch, row, f"{problem}. Give every record the same shape, or split the file here.")

    def _with_column(self, batch: Batch, key: str) -> Batch:
        """Looks at a column that has so far had no value beside the reference and the predictions."""
        values = batch.column(key)
        rows = [row for row, value in enumerate(values) if not _is_blank(value)]
        if not rows:
            return batch
        lacking = [role for role in self._roles if _is_blank_in(batch.column(role.key), rows)]
        role = next((role for role in lacking if names.among([key], _USUAL[role.name])), None)
        if role and not role.is_named and sum(other.name == role.name for other in self._roles) == 1:
            if key not in self._renamed:
                self._renamed.add(key)
                self._warn(
                    batch,
                    rows[0],
                    f"{key!r} takes the place of {role.key!r}, and is read as the {role.name} wherever "
                    f"that is blank. To read {role.key!r} alone, pass --{role.name}-key {role.key!r}.",
                )
            records = list(batch.objects())
            for row in rows:
                records[row] = records[row] | {role.key: values[row]}
            return Batch(records, batch.places)
        self._known.add(key)
        if role or (lacking and self._is_renamed(key, values, rows)):
            old = (role or lacking[-1]).key
            problem = (
                f"records have {key!r} and no {old!r}, so they fail. If it is the same column, rename it."
            )
            self._warn(batch, rows[0], problem)
        elif key not in self._table.top:
            self._name_new_column(batch, key, rows[0])
        return batch

    def _is_renamed(self, key: str, values: Sequence[Json], rows: Sequence[int]) -> bool:
        """Whether a key of no usual name holds texts in a run of records, and is no report of an error."""
        is_run = len(rows) >= _FEWEST_RENAMED_ROWS and rows[-1] - rows[0] < len(rows)
        is_text = isinstance(values[rows[0]], str) and _ABOUT_A_FAILURE.isdisjoint(names.words(key))
        return self._table.header is None and is_run and is_text and not names.among([key], names.ID)

    def _name_new_column(self, batch: Batch, key: str, row: int) -> None:
        problem = f"{key!r} first appears here, and is not read."
        if names.among([key], names.MODEL):
            self._warn(batch, row, f"{problem} To tell models apart by it, give it to every record.")
        elif names.owner(key) is not None and not self._roles[-1].is_named:
            self._warn(batch, row, f"{problem} To score it, pass --prediction-key {key!r}.")

    def _warn(self, batch: Batch, row: int, message: str) -> None:
        batch.places = places = list(batch.places)
        self._table.source.warn(message, places[row])


def _is_blank(value: Json) -> bool:
    return value is None or value == ""


def _is_blank_in(column: Sequence[Json], rows: Sequence[int]) -> bool:
    return all(_is_blank(column[row]) for row in rows)


def _shapes(values: Sequence[Json]) -> set[bool]:
    """True is among them if some value is an object, and False if some is anything else but blank."""
    if dict not in map(type, values):
        return {False} if any(values) else set()
    return {isinstance(reply(value), dict) for value in values if not _is_blank(value)}
