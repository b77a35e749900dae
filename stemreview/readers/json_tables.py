"""The tables in a JSON file: its lines, an array, arrays under keys, an object keyed by id, or columns."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from stemreview.readers import names
from stemreview.readers.cursor import Cursor, Keys
from stemreview.readers.sheet import KEY_COLUMN, VALUE_COLUMN, Sheet, in_slices
from stemreview.readers.source import LINE_SUFFIXES, Source
from stemreview.readers.values import Json

_DEEPEST_TABLE = 3
_MOST_SECTIONS = 20


def json_sheets(source: Source) -> Iterator[Sheet]:
    """Further arrays come to light while the first is read, so read each sheet before asking for the next."""
    top = _top(source)
    if isinstance(top, list) and _holds_texts(top):
        yield Sheet(source, lambda: in_slices(_bare(source)))
    elif not isinstance(top, dict) or _is_record(top) or _is_lines(source, top):
        yield Sheet(source, lambda: in_slices(source.records()), plain_json=True)
    elif _is_split(top) or _is_columns(top):
        records = _transposed(source)
        yield Sheet(source, lambda: in_slices((f"record {n}", each) for n, each in enumerate(records, 1)))
    elif keys := _table_keys(top):
        yield from _arrays(source, keys)
    elif len(top) <= _MOST_SECTIONS and (sections := [key for key in top if _is_keyed_results(top[key])]):
        yield from (_section(source, key) for key in sections)
    elif len(top) <= _MOST_SECTIONS and len(sections := _answers_by_id(top)) == 1:
        yield _section(source, sections[0], bare=True)
    else:
        yield Sheet(source, lambda: in_slices(_keyed(source)))


def _holds_texts(values: Iterable[Json]) -> bool:
    """Whether there are texts, or lists of them, and no object."""
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return str in map(type, flat) and not any(isinstance(each, dict | list) for each in flat)


def _answers_by_id(top: dict[str, Json]) -> list[str]:
    """The keys such as `answer` that hold an object from ids straight to texts."""
    named = {key: value for key, value in top.items() if names.is_compared(key) and isinstance(value, dict)}
    return [key for key, value in named.items() if _holds_texts(value.values())]


def _top(source: Source) -> Json:
    """Enough of a file's one value to tell its shape. A head with no results in it is not enough."""
    top = source.preview[0] if len(source.preview) == 1 else None
    if not isinstance(top, dict) or source.head_is_all or source.suffix in LINE_SUFFIXES:
        return top
    arrays = (array for _, array in _arrays_of_objects(top, ()))
    is_keyed = len(top) > _MOST_SECTIONS or any(map(_is_result, top.values()))
    if is_keyed or any(map(_is_array_of_results, arrays)):
        return top
    with source.reading():
        return Cursor(source.pieces()).outline(_DEEPEST_TABLE)


def _is_lines(source: Source, top: dict[str, Json]) -> bool:
    """A file named as JSONL is that, unless it is one short line that is clearly a whole table."""
    if source.suffix not in LINE_SUFFIXES:
        return False
    if "\n" in source.head.strip() or not source.head_is_all:
        return True
    if _is_columns(top):
        return not names.among(top, names.ID)
    if KEY_COLUMN in top and sum(map(names.is_compared, top)) > 1:
        return True
    arrays = (array for _, array in _arrays_of_objects(top, ()))
    return not (
        _is_split(top) or any(map(_is_array_of_results, arrays)) or all(map(_is_result, top.values()))
    )


def _is_record(top: dict[str, Json]) -> bool:
    compared = [value for key, value in top.items() if names.is_compared(key)]
    if _is_columns(top) or any(map(_is_array_of_results, top.values())):
        return len([value for value in compared if isinstance(value, str)]) > 1
    return len(compared) > 1 or any(isinstance(value, str) or KEY_COLUMN in top for value in compared)


def _is_split(top: dict[str, Json]) -> bool:
    return isinstance(top.get("columns"), list) and top.keys() <= {"columns", "index", "data"}


def _is_columns(top: dict[str, Json]) -> bool:
    """Whether each key is a column: a list of values, or an object from row numbers to values."""
    if any(map(_is_array_of_results, top.values())) or not any(map(names.is_usual, top)):
        return False
    usual = [value for key, value in top.items() if names.is_usual(key) and value is not None]
    return all(
        isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdecimal, value)))
        for value in usual
    )


def _transposed(source: Source) -> list[dict[str, Json]]:
    top = source.document()
    if _is_split(top):
        header = [str(name) for name in top["columns"]]
        rows = top.get("data")
        if not isinstance(rows, list) or any(not isinstance(r, list) or len(r) != len(header) for r in rows):
            raise source.error("the rows under `data` do not fit `columns`", "Save the table again.")
        return [dict(zip(header, row, strict=True)) for row in rows]
    lists = {key: value for key, value in top.items() if isinstance(value, list)}
    if not lists:
        columns = {key: value for key, value in top.items() if isinstance(value, dict)}
        rows = dict.fromkeys(row for column in columns.values() for row in column)
        return [{KEY_COLUMN: row} | {key: column.get(row) for key, column in columns.items()} for row in rows]
    lengths = {key: len(value) for key, value in lists.items() if names.is_usual(key)}
    if len(set(lengths.values())) > 1 and sum(map(names.is_compared, lengths)) > 1:
        sizes = ", ".join(f"{key} has {length}" for key, length in lengths.items())
        raise source.error(f"the lists differ in length ({sizes})", "Give each item one entry in each.")
    lists = {key: value for key, value in lists.items() if len(value) in lengths.values()}
    return [dict(zip(lists, row, strict=True)) for row in zip_longest(*lists.values())]


def _is_result(record: Json) -> bool:
    return isinstance(record, dict) and any(map(names.is_compared, record))


def _is_array_of_results(value: Json) -> bool:
    return isinstance(value, list) and any(map(_is_result, value[:100]))


def _is_keyed_results(value: Json) -> bool:
    if not isinstance(value, dict) or _is_result(value):
        return False
    return sum(map(_is_result, value.values())) > len(value) / 2


def _table_keys(top: dict[str, Json]) -> Keys | None:
    """The keys of the first array of results, or else of the longest array of objects."""
    if sum(map(_is_result, top.values())) > len(top) / 2 and not any(
        _is_array_of_results(inner) for value in top.values() if _is_result(value) for inner in value.values()
    ):
        return None
    arrays = dict(_arrays_of_objects(top, ()))
    results = (keys for keys, array in arrays.items() if _is_array_of_results(array))
    shallow = [keys for keys in arrays if len(keys) == 1]
    return next(results, None) or max(shallow, key=lambda keys: len(arrays[keys]), default=None)


def _arrays_of_objects(parent: dict[str, Json], above: Keys) -> Iterator[tuple[Keys, list[Json]]]:
    for key, value in parent.items():
        if isinstance(value, list) and any(isinstance(each, dict) for each in value):
            yield (*above, key), value
        elif isinstance(value, dict) and len(above) + 1 < _DEEPEST_TABLE:
            yield from _arrays_of_objects(value, (*above, key))


def _arrays(source: Source, first: Keys) -> Iterator[Sheet]:
    tables = [first]

    def passed(keys: Keys, element: Json) -> None:
        if len(keys) <= _DEEPEST_TABLE and _is_result(element) and keys not in tables:
            tables.append(keys)

    def sheet(keys: Keys) -> Sheet:
        return Sheet(source, lambda: in_slices(source.records(*keys, passed=passed)), ".".join(keys))

    return map(sheet, tables)


def _bare(source: Source) -> Iterator[tuple[str, Json]]:
    return ((place, {VALUE_COLUMN: value}) for place, value in source.records())


def _keyed(source: Source) -> Iterator[tuple[str, Json]]:
    with source.reading():
        cursor = Cursor(source.pieces())
        while cursor.peek() == "{":
            for key in cursor.members():
                value = cursor.value()
                record = value if isinstance(value, dict) else {VALUE_COLUMN: value}
                yield f"key {key}", {KEY_COLUMN: key} | record
        cursor.finish()


def _section(source: Source, section: str, *, bare: bool = False) -> Sheet:
    """The records keyed by id under one key, less the settings among them. `bare` ones are only a value."""

    def records() -> Iterator[tuple[str, Json]]:
        with source.reading():
            cursor = Cursor(source.pieces())
            for outer in cursor.members() if cursor.peek() == "{" else ():
                if outer != section or cursor.peek() != "{":
                    cursor.value()
                    continue
                for key in cursor.members():
                    record = {VALUE_COLUMN: cursor.value()} if bare else cursor.value()
                    if isinstance(record, dict):
                        yield f"key {key}", {KEY_COLUMN: key} | record
            cursor.finish()

    return Sheet(source, lambda: in_slices(records()), section)
