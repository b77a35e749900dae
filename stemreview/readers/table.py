"""Any table as plain columns of text, for verdicts and opinions that come from elsewhere."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from stemreview.readers import guess, limits
from stemreview.readers.decode import check_encoding
from stemreview.readers.discover import is_folder
from stemreview.readers.header import usual_names
from stemreview.readers.sheet import Sheet
from stemreview.readers.source import Source
from stemreview.readers.syntax import sheets
from stemreview.readers.values import as_text, flatten

Role: TypeAlias = Literal["id", "reference", "prediction", "context"]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by dotted name, with lists as JSON text and None for null or absent, and each row's place."""

    columns: dict[str, list[str | None]]
    places: list[str]
    warnings: tuple[str, ...]
    roles: dict[str, str]

    def guess(self, role: Role) -> str | None:
        """The one column that has this role by its name, if there is one."""
        return self.roles.get(role)


def read_table(path: Path, encoding: str | None = None) -> Table:
    """Read a JSON, JSONL, CSV, TSV or XLSX table. Of several, the first with usual names is read."""
    is_folder(path)
    source = Source(path, check_encoding(encoding))
    with source.reading():
        found = [sheet for sheet in sheets(source) if sheet.sample]
        if not found:
            raise source.error("there are no records", "Give a table with a header and at least one row.")
        sheet = next((each for each in found if usual_names(each.top) > 1), found[0])
        if len(found) > 1:
            source.warn(f"of its {len(found)} tables, only {sheet.part!r} was read.")
        columns, places = _columns(sheet)
        roles = {role: name for role, name in guess.clear_roles(sheet).items() if name in columns}
        return Table(columns, places, tuple(source.warnings), roles)


def _columns(sheet: Sheet) -> tuple[dict[str, list[str | None]], list[str]]:
    columns: dict[str, list[str | None]] = {}
    places: list[str] = []
    strays = []
    for part in sheet.slices():
        rows = []
        for place, record in zip(part.places, part.objects(), strict=True):
            if isinstance(record, dict):
                rows.append(flatten(record))
                places.append(place)
            else:
                strays.append(place)
        for name in dict.fromkeys(name for row in rows for name in row):
            if name not in columns:
                columns[name] = [None] * (len(places) - len(rows))
                limits.check_columns(len(columns))
        for name, column in columns.items():
            column += [as_text(row.get(name)) for row in rows]
    if strays:
        sheet.source.warn(f"left out {len(strays):,} that are not objects, from here on.", strays[0])
    return columns, places
