"""Any table as plain columns of text, for verdicts and opinions that come from elsewhere."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from stemreview.readers import limits
from stemreview.readers.columns import guess
from stemreview.readers.discovery import is_folder
from stemreview.readers.sources import open_source
from stemreview.readers.syntax import RawTable, check_encoding, count_usual_names, tables_in
from stemreview.readers.values import as_text, flatten

_Filter = Callable[[Mapping[str, object]], bool]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by dotted name, with lists as JSON text and None for null or absent, and each row's place.

    `roles` names the column of the `id`, `reference`, `prediction` and `context`, where the name is clear.
    """

    columns: dict[str, list[str | None]]
    places: list[str]
    warnings: tuple[str, ...]
    roles: dict[str, str]
    is_delimited: bool = False

    def cell(self, column: str | None, row: int) -> str:
        """The text of a cell. It is empty for null, and for a column that the table lacks."""
        return (self.columns[column][row] or "") if column in self.columns else ""


def read_table(path: Path, encoding: str | None = None) -> Table:
    """Of several tables, the first with usual names is read."""
    is_folder(path)
    source = open_source(path, check_encoding(encoding))
    with source.reading():
        found = [table for table in tables_in(source) if table.sample]
        if not found:
            raise source.error("there are no records", "Give a table with a header and at least one row.")
        table = next((table for table in found if count_usual_names(table.top) > 1), found[0])
        if len(found) > 1:
            source.warn(f"of its {len(found)} tables, only {table.part!r} was read.")
        return _as_text(table, lambda _: True)


def read_every_table(path: Path, encoding: str | None, keep: _Filter) -> list[Table]:
    """Each table of the file that has records, with only those that pass `keep`."""
    source = open_source(path, check_encoding(encoding))
    with source.reading():
        return [_as_text(table, keep) for table in tables_in(source) if table.sample]


def _as_text(table: RawTable, keep: _Filter) -> Table:
    source, (columns, places) = table.source, _columns(table, keep)
    roles = {role: name for role, name in guess.clear_roles(table).items() if name in columns}
    return Table(columns, places, tuple(source.warnings), roles, bool(table.header) and not source.is_zip)


def _columns(table: RawTable, keep: _Filter) -> tuple[dict[str, list[str | None]], list[str]]:
    columns: dict[str, list[str | None]] = {}
    places: list[str] = []
    not_objects = []
    for batch in table.batches():
        rows = []
        for place, record in zip(batch.places, batch.objects(), strict=True):
            if not isinstance(record, dict):
                not_objects.append(place)
            elif keep(record):
                rows.append(flatten(record))
                places.append(place)
        for name in dict.fromkeys(name for row in rows for name in row):
            if name not in columns:
                columns[name] = [None] * (len(places) - len(rows))
                limits.check_columns(len(columns))
        for name, column in columns.items():
            column += [as_text(row.get(name)) for row in rows]
    if not_objects:
        table.source.warn(
            f"left out {len(not_objects):,} that are not objects, from here on.", not_objects[0]
        )
    return columns, places
