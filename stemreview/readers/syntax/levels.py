"""Pivot tables, whose columns have two levels: one for `reference` or `prediction`, and one for the model.

Such a column is named as pandas names it in JSON and Parquet, `('prediction', 'small')`, whatever the file.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from stemreview.readers import names
from stemreview.readers.syntax.raw_table import Batch, RawTable
from stemreview.readers.values import STRING, Json, as_object, string_literal

_LABEL = rf"({STRING.pattern}|-?[\d.]+)"
_PAIR = re.compile(rf"[(\[]{_LABEL}, ?{_LABEL}[)\]]")
MODEL_COLUMN = "model"


def levels_of(name: str) -> list[str]:
    """The two labels in a name, or else the name alone."""
    pair = _PAIR.fullmatch(name)
    try:
        return (
            [string_literal(label) if label[0] in "'\"" else label for label in pair.groups()]
            if pair
            else [name]
        )
    except (SyntaxError, ValueError):
        return [name]


def is_role(name: str, asked: Sequence[str]) -> bool:
    return names.is_compared(name) or name in asked


def two_levels(rows: Sequence[Sequence[str]], at: int, asked: Sequence[str]) -> tuple[list[str], int] | None:
    """The titles and the first row of a header of two rows. `at` is one of them, or the index's names."""
    for first in (at, at - 1, at - 2):
        if not 0 <= first < len(rows) - 1:
            continue
        upper, lower = list(rows[first]), rows[first + 1]
        for column in range(1, len(upper)):
            # A merged cell has its text in its first column only.
            if lower[column] and not upper[column]:
                upper[column] = upper[column - 1]
        has_index = bool(index_names(upper, rows[first + 2 : first + 3], is_likely=False))
        if first == at - 2 and not index_names(upper, rows[at : at + 1], is_likely=True):
            continue
        if first == at and not _is_second_level(upper, lower, has_index=has_index):
            continue
        for roles, models in ((upper, lower), (lower, upper)):
            groups = _groups(roles, models)
            are_labels = all("" not in group and len({*group}) == len(group) for group in groups.values())
            if are_labels and any(is_role(name, asked) for name in (roles if has_index else groups)):
                pairs = zip(roles, models, strict=True)
                return [_title(role, model, groups) for role, model in pairs], first
    return None


def _groups(roles: Sequence[str], models: Sequence[str]) -> dict[str, list[str]]:
    """For each name that one row repeats, the other row's cells."""
    groups: dict[str, list[str]] = {}
    for role, model in zip(roles, models, strict=True):
        groups.setdefault(role, []).append(model)
    return {role: group for role, group in groups.items() if role and len(group) > 1}


def _is_second_level(upper: Sequence[str], lower: Sequence[str], *, has_index: bool) -> bool:
    """Whether the row below the header is more header. A row of data has an id, or some other plain cell."""
    groups = _groups(upper, lower)
    others = [(above, below) for above, below in zip(upper, lower, strict=True) if above not in groups]
    if has_index and names.among(lower, names.MODEL):
        return True
    is_grid = len(groups) > 1 and len({frozenset(group) for group in groups.values()}) == 1
    has_level_name = is_grid or has_index or any(above and not below for above, below in others)
    return bool(groups and (others or is_grid)) and all(
        below in ("", above) or (not above and (has_level_name or names.is_usual(below)))
        for above, below in others
    )


def _title(role: str, model: str, groups: dict[str, list[str]]) -> str:
    """Above the index, pandas writes the names of the levels, which are no column's."""
    return repr((role, model)) if role in groups else role or (model if names.is_usual(model) else "")


def index_names(titles: Sequence[str], below: Sequence[Sequence[str]], *, is_likely: bool) -> dict[int, str]:
    """The names by column, if the next row is the one in which pandas names the index and nothing else."""
    found = {column: cell for row in below for column, cell in enumerate(row) if cell}
    if any(titles[column] or cell.isdigit() for column, cell in found.items()):
        return {}
    return found if is_likely or names.among(found.values(), names.ID) else {}


def stacked(table: RawTable) -> RawTable:
    """A pivot table as a row for each item and model. Any other table is returned as it is."""
    labels, asked = {name: levels_of(name) for name in table.top}, table.source.asked
    pairs = [pair for pair in labels.values() if len(pair) == 2]
    counts = [sum(is_role(pair[level], asked) for pair in pairs) for level in (0, 1)]
    if not any(counts):
        return table
    step = 1 if counts[0] >= counts[1] else -1
    columns = {name: [*filter(None, pair[::step]), "", ""][:2] for name, pair in labels.items()}
    models: dict[str, dict[str, str]] = {
        model: {} for role, model in columns.values() if model and is_role(role, asked)
    } or {"": {}}
    shared = {}
    for name, (role, model) in columns.items():
        if model in models and model:
            models[model][role] = name
        else:
            shared[f"{role}.{model}" if model else role] = name
    roles = dict.fromkeys(role for own in models.values() for role in own)

    def records(record: dict[str, Json]) -> Iterator[Json]:
        common = {role: record.get(name) for role, name in shared.items()}
        for model, own in models.items():
            cells = {role: record.get(name) for role, name in own.items()}
            # A model that has no cell at all, not even a reference, was not asked this item.
            if len(cells) < 2 or any(cell not in (None, "") for cell in cells.values()):
                yield common | cells | {MODEL_COLUMN: model}

    def batches() -> Iterator[Batch]:
        for batch in table.batches():
            placed = zip(batch.places, map(as_object, batch.objects()), strict=True)
            rows = [(place, row) for place, record in placed for row in records(record)]
            yield Batch([row for _, row in rows], [place for place, _ in rows])

    def former() -> RawTable | None:
        earlier = table.former()
        return earlier and stacked(earlier)

    header = table.header and list(dict.fromkeys([*shared, *roles, MODEL_COLUMN]))
    return replace(table, batches=batches, header=header, former=former)
