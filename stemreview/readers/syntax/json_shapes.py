"""The tables in a JSON file: its lines, an array, arrays under keys, an object keyed by id, or columns."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from stemreview.readers import limits, names
from stemreview.readers.syntax import frame_layouts as layouts
from stemreview.readers.syntax.header import numbered_columns
from stemreview.readers.syntax.json_records import record_batches
from stemreview.readers.syntax.raw_table import KEY_COLUMN, SAMPLE_ROWS, VALUE_COLUMN, RawTable, in_batches
from stemreview.readers.syntax.source import LINE_SUFFIXES, RepeatedKeys, Source
from stemreview.readers.syntax.text_file import HEAD_BYTES
from stemreview.readers.values import Json, as_object, numbered

_DEEPEST_TABLE = 3
_MOST_SECTIONS = 20
_LONGEST_TABLE_LINE = HEAD_BYTES - 4
"""In bytes. The head may lack up to one character of its full size."""

Keys: TypeAlias = tuple[str, ...]


def json_tables(source: Source) -> list[RawTable]:
    top = source.preview[0] if len(source.preview) == 1 else None
    if isinstance(top, list) and (table := _table_of_values(source, top)):
        return [table]
    if top is None and source.preview and all(map(_is_long_keyed_run, source.preview)):
        return [_keyed(source, [pair for _, run in source.records() for pair in _pairs(as_object(run))])]
    if isinstance(top, dict) and (table := _frame(source, top)):
        return [table]
    if not isinstance(top, dict) or _is_record(source, top) or _is_jsonl(source, top):
        return [RawTable(source, lambda: record_batches(source))]
    return _tables_of_object(source, source.document())


def _table_of_values(source: Source, first: list[Json]) -> RawTable | None:
    """The table of an array that has no objects: rows of cells, or an output for each item."""
    is_grid = layouts.is_grid(first)
    header = layouts.grid_header(source, first[0]) if is_grid else None
    if not header and _holds_texts(first):
        return _listed(source, [{VALUE_COLUMN: value} for _, value in source.records()])
    if not is_grid:
        return None
    rows = [row for _, row in source.records()]
    if not layouts.is_grid(rows):
        raise source.error("its rows differ in length", "Give each row a value for each column.")
    keys = header or numbered_columns(len(rows[0]))
    return _listed(source, [dict(zip(keys, row, strict=True)) for row in rows[rows[0] == header :]])


def _frame(source: Source, top: dict[str, Json]) -> RawTable | None:
    """The table of pandas' layout `columns`, whatever its rows' labels are."""
    if layouts.orientation(source, top) != "columns" or any(map(_is_keyed_results, top.values())):
        return None
    roles = [key for key in layouts.column_keys(source, top) if not names.among([key], names.CONTEXT)]
    # Answers by id beside their questions have keys without the questions.
    is_answers = (
        len(roles) == 1 and roles == _answers_by_id(top) and len(layouts.column_keys(source, top)) == len(top)
    )
    if is_answers and not _is_columns(source, top):
        return None
    if len(roles) == len(top) == 2 and not _is_columns(source, top):
        if source.suffix in LINE_SUFFIXES:
            return None
        source.note("its two objects are read as columns; for one item with fields, name the file .jsonl")
    return _listed(source, layouts.transposed(source, source.document()))


def _tables_of_object(source: Source, top: dict[str, Json]) -> list[RawTable]:
    if layouts.is_split(top):
        return [_listed(source, layouts.split_records(source, top))]
    if _is_columns(source, top):
        return [_listed(source, layouts.transposed(source, top))]
    if arrays := _result_arrays(top):
        return [_listed(source, array, ".".join(keys)) for keys, array in arrays.items()]
    if len(top) <= _MOST_SECTIONS:
        if sections := [key for key in top if _is_keyed_results(top[key])]:
            return [_keyed(source, _records_only(top[key]), key) for key in sections]
        if len(sections := _answers_by_id(top)) == 1:
            return [_keyed(source, _pairs(top[sections[0]]), sections[0])]
    keys = [key for key, _ in _pairs(top)]
    records = layouts.with_model_level(source, [record for _, record in _pairs(top)], keys)
    return [_keyed(source, list(zip(keys, records, strict=True)))]


def _listed(source: Source, records: list[Json], part: str | None = None) -> RawTable:
    return RawTable(source, lambda: in_batches(source, numbered("record", records)), part)


def _keyed(source: Source, pairs: list[tuple[str, Json]], part: str | None = None) -> RawTable:
    def placed() -> Iterator[tuple[str, Json]]:
        for key, value in pairs:
            record = value if isinstance(value, dict) else {VALUE_COLUMN: value}
            yield f"key {key}", {KEY_COLUMN: key} | record

    return RawTable(source, lambda: in_batches(source, placed()), part)


def _pairs(members: dict[str, Json]) -> list[tuple[str, Json]]:
    return members.pairs if isinstance(members, RepeatedKeys) else list(members.items())


def _records_only(section: dict[str, Json]) -> list[tuple[str, Json]]:
    """A section of results may also hold settings, which are not objects."""
    return [(key, value) for key, value in _pairs(section) if isinstance(value, dict)]


def _holds_texts(values: Iterable[Json]) -> bool:
    """Whether there are texts, or lists of texts, and no object."""
    flat = [member for value in values for member in (value if isinstance(value, list) else [value])]
    return str in map(type, flat) and not any(isinstance(member, dict | list) for member in flat)


def _answers_by_id(top: dict[str, Json]) -> list[str]:
    """The keys such as `answer` that hold an object from ids straight to texts."""
    named = {key: value for key, value in top.items() if names.is_compared(key) and isinstance(value, dict)}
    return [key for key, value in named.items() if _holds_texts(value.values())]


def _is_jsonl(source: Source, top: dict[str, Json]) -> bool:
    """A file named as JSONL is read by line, unless it is one short line that is clearly a whole table."""
    if source.suffix not in LINE_SUFFIXES:
        return False
    if "\n" in source.head.strip() or len(source.head.encode(errors="ignore")) >= _LONGEST_TABLE_LINE:
        return True
    if _is_columns(source, top):
        return not names.among(top, names.ID)
    if KEY_COLUMN in top and sum(map(names.is_compared, top)) > 1:
        return True
    arrays = (array for _, array in _arrays_of_objects(top, ()))
    return not (
        layouts.is_split(top) or any(map(_is_array_of_results, arrays)) or all(map(_is_result, top.values()))
    )


def _is_record(source: Source, top: dict[str, Json]) -> bool:
    """Whether the object is itself one item, and not a table."""
    if len(top) > limits.MAX_COLUMNS:
        return False
    compared = [value for key, value in top.items() if names.is_compared(key)]
    if source.suffix not in LINE_SUFFIXES and layouts.orientation(source, top) == "index":
        return False
    if _is_columns(source, top) or any(map(_is_array_of_results, top.values())):
        return len([value for value in compared if isinstance(value, str)]) > 1
    return len(compared) > 1 or any(isinstance(value, str) or KEY_COLUMN in top for value in compared)


def _is_columns(source: Source, top: dict[str, Json]) -> bool:
    """Whether each key is a column: a list of values, or an object from row numbers to values."""
    usual = [top[key] for key in layouts.column_keys(source, top)]
    if not usual or any(map(_is_array_of_results, top.values())):
        return False
    return all(
        isinstance(value, list | None) or (isinstance(value, dict) and all(map(str.isdecimal, value)))
        for value in usual
    )


def _is_result(record: Json) -> bool:
    return isinstance(record, dict) and any(map(names.is_compared, record))


def _is_array_of_results(value: Json) -> bool:
    return isinstance(value, list) and any(map(_is_result, value[:100]))


def _is_keyed_results(value: Json) -> bool:
    if not isinstance(value, dict) or _is_result(value):
        return False
    return sum(map(_is_result, value.values())) > len(value) / 2


def _is_long_keyed_run(value: Json) -> bool:
    """Several of these in a row are files that were joined with `cat`, and not the records of JSONL."""
    return _is_keyed_results(value) and len(value) > SAMPLE_ROWS


def _result_arrays(top: dict[str, Json]) -> dict[Keys, list[Json]]:
    """The arrays of results by their keys, or else the longest array of objects. Keyed results have none."""
    results = [value for value in top.values() if _is_result(value)]
    members = (member for result in results for member in result.values())
    if len(results) > len(top) / 2 and not any(map(_is_array_of_results, members)):
        return {}
    arrays = dict(_arrays_of_objects(top, ()))
    first = next((keys for keys, array in arrays.items() if _is_array_of_results(array)), None)
    shallow = [keys for keys in arrays if len(keys) == 1]
    first = first or max(shallow, key=lambda keys: len(arrays[keys]), default=None)
    others = {keys: array for keys, array in arrays.items() if _is_result(array[0])}
    return {first: arrays[first]} | others if first else {}


def _arrays_of_objects(parent: dict[str, Json], above: Keys) -> Iterator[tuple[Keys, list[Json]]]:
    for key, value in parent.items():
        if isinstance(value, list) and any(isinstance(element, dict) for element in value):
            yield (*above, key), value
        elif isinstance(value, dict) and len(above) + 1 < _DEEPEST_TABLE:
            yield from _arrays_of_objects(value, (*above, key))
