"""The layouts in which pandas writes a frame as JSON, other than plain records, and objects of lists."""

from collections.abc import Sequence
from itertools import islice, product, zip_longest

from stemreview.readers import limits, names
from stemreview.readers.syntax.header import count_asked, count_usual_names, numbered_columns
from stemreview.readers.syntax.levels import MODEL_COLUMN, is_role, levels_of
from stemreview.readers.syntax.raw_table import KEY_COLUMN
from stemreview.readers.syntax.source import Source
from stemreview.readers.values import Json, as_list, as_object, as_text, dig

_NAMES_COMPARED = 200


def is_split(top: dict[str, Json]) -> bool:
    return isinstance(top.get("columns"), list) and top.keys() <= {"columns", "index", "data"}


def split_records(source: Source, top: dict[str, Json]) -> list[Json]:
    """The index is a column only on request, since ids from it would change the verdict keys."""
    header, rows = [str(name) for name in top["columns"]], top.get("data")
    if not isinstance(rows, list) or any(
        not isinstance(row, list) or len(row) != len(header) for row in rows
    ):
        raise source.error("the rows under `data` do not fit `columns`", "Save the table again.")
    records, index = [dict(zip(header, row, strict=True)) for row in rows], as_list(top.get("index"))
    for record, label in zip(records, index if "index" in source.asked else (), strict=False):
        record.setdefault("index", label)
    return with_model_level(source, records, list(map(str, index)))


def with_model_level(source: Source, records: list[Json], labels: Sequence[str]) -> list[Json]:
    """These layouts leave an index's levels unnamed. One is the model if the other decides the reference."""
    if not labels or len(labels) != len(records) or len(levels_of(labels[0])) != 2:
        return records
    pairs, columns = list(map(levels_of, labels)), as_object(records[0])
    keys = names.among(columns, [*source.asked, *names.REFERENCE])
    if names.among(columns, names.MODEL) or any(len(pair) != 2 for pair in pairs):
        return records
    for key, level in product(keys, (0, 1)):
        references = [as_text(dig(record, key)) for record in records]
        items = [pair[1 - level] for pair in pairs]
        is_decided = len({*zip(items, references, strict=True)}) == len({*items}) < len(items)
        if is_decided and len({*references}) > 1 and not pairs[0][level].isdecimal():
            rows = zip(map(as_object, records), pairs, strict=True)
            return [record | {MODEL_COLUMN: pair[level]} for record, pair in rows]
    source.note("its index has levels with no names; if one is the model, save it after reset_index()")
    return records


def is_grid(rows: list[Json]) -> bool:
    """Whether these are equally long lists, as in the layout `values`."""
    widths = {len(row) if isinstance(row, list) else 0 for row in rows}
    return len(widths) == 1 and widths.pop() > 1


def grid_header(source: Source, first: list[Json]) -> list[str] | None:
    """The names that the first row of a grid gives, or that the user's keys do."""
    numbered = numbered_columns(len(first))
    if set(numbered).intersection(source.asked):
        return numbered
    if len({cell for cell in first if isinstance(cell, str)}) < len(first):
        return None
    return first if max(count_usual_names(first), count_asked(first, source.asked)) > 1 else None


def column_keys(source: Source, top: dict[str, Json]) -> list[str]:
    """The keys that are usual names of columns, or that the user gave."""
    if len(top) > limits.MAX_COLUMNS:
        return []
    return [
        key for key in top if any(names.is_usual(name) or name in source.asked for name in levels_of(key))
    ]


def orientation(source: Source, top: dict[str, Json]) -> str | None:
    """`columns` or `index` for an object of objects with equal keys, by which level names the columns."""
    first = next(iter(top.values()), None)
    if not (first and isinstance(first, dict) and len(top) > 1):
        return None
    if any(not isinstance(inner, dict) or inner.keys() != first.keys() for inner in top.values()):
        return None
    outer, inner = (_evidence(source, dict(islice(level.items(), _NAMES_COMPARED))) for level in (top, first))
    # An exam's record has its `qid` among the members of both its reference and its response.
    return "index" if inner > outer else "columns" if outer > inner and "qid" not in first else None


def _evidence(source: Source, keys: dict[str, Json]) -> tuple[int, float, bool]:
    """Labels of rows may be usual names by chance, but few of them are, and columns are seldom numbers."""
    asked = sum(any(name in source.asked for name in levels_of(key)) for key in keys)
    usual = len(column_keys(source, keys))
    return asked, usual * usual / len(keys), not all(map(str.isdecimal, keys))


def transposed(source: Source, top: dict[str, Json]) -> list[Json]:
    """The records of an object whose keys are columns: lists, or objects from the rows' labels to values."""
    lists = {key: value for key, value in top.items() if isinstance(value, list)}
    if not lists:
        columns = {key: value for key, value in top.items() if isinstance(value, dict)}
        rows = dict.fromkeys(row for column in columns.values() for row in column)
        records = [
            {KEY_COLUMN: row} | {key: cells.get(row) for key, cells in columns.items()} for row in rows
        ]
        return with_model_level(source, records, list(rows))
    lengths = {key: len(lists[key]) for key in column_keys(source, lists)}
    if len(set(lengths.values())) > 1 and sum(is_role(key, source.asked) for key in lengths) > 1:
        sizes = ", ".join(f"{key} has {length}" for key, length in lengths.items())
        raise source.error(f"the lists differ in length ({sizes})", "Give each item one entry in each.")
    lists = {key: value for key, value in lists.items() if len(value) in lengths.values()}
    return [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]
