"""Values that a data frame spells differently in each kind of file, read so that every kind scores alike."""

import datetime
import re
from collections.abc import Callable, Sequence
from operator import eq
from typing import NamedTuple

from stemreview.readers.columns import Layout
from stemreview.readers.generic.gather import Gathered
from stemreview.readers.syntax import RawTable
from stemreview.scorer import Texts

_Column = Sequence[Texts | None]
_EPOCH = datetime.datetime(1970, 1, 1)


class _Spelling(NamedTuple):
    """A way to write a whole column. It is undone if that adds at least `gain` exact matches."""

    pattern: re.Pattern[str]
    plain: Callable[[str], str]
    gain: int
    note: str


def _date(moment: datetime.datetime) -> str:
    return moment.isoformat(" ").removesuffix(" 00:00:00")


_WIDENED = _Spelling(
    re.compile(r"-?\d{1,16}\.0"),
    lambda text: text.removesuffix(".0"),
    0,
    "4.0 is read as 4 in a column of whole numbers that has missing values",
)
_ISO_DATE = _Spelling(
    re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000"),
    lambda text: text.removesuffix(".000").replace("T", " ").removesuffix(" 00:00:00"),
    1,
    "2024-03-05T00:00:00.000 is read as 2024-03-05",
)
_EPOCH_DATE = _Spelling(
    re.compile(r"0|-?\d{1,10}000"),
    lambda text: _date(_EPOCH + datetime.timedelta(milliseconds=int(text))),
    1,
    "milliseconds since 1970 are read as dates",
)


def with_frame_values(
    gathered: Gathered, layout: Layout, references: RawTable, outputs: RawTable
) -> Gathered:
    field = layout.text_field
    if references.header:
        gathered = _without_blank_references(gathered, field, references)
    places = [(references, layout.reference), *((outputs, key) for key in layout.predictions)]
    for spelling in (_WIDENED, _ISO_DATE, _EPOCH_DATE):
        before = [gathered.items.references[field], *(found.predictions[field] for found in gathered.answers)]
        after = [
            [cell and spelling.plain(str(cell)) for cell in column]
            if _is_spelled(spelling, column, *place)
            else column
            for column, place in zip(before, places, strict=True)
        ]
        changes = [{} if new is old else {field: new} for old, new in zip(before, after, strict=True)]
        if any(changes) and _matches(after) >= _matches(before) + spelling.gain:
            outputs.source.note(spelling.note)
            gathered = gathered.amended(changes[0], changes[1:])  # type: ignore[arg-type]
    return gathered


def _without_blank_references(gathered: Gathered, field: str, table: RawTable) -> Gathered:
    """A blank cell is how a missing value is saved, and two missing values are no match."""
    column = gathered.items.references[field]
    if "" not in column:
        return gathered
    table.source.note('a blank reference is missing; where silence is the right answer, give "" in JSON')
    return gathered.amended({field: [() if cell == "" else cell for cell in column]})


def _is_spelled(spelling: _Spelling, column: _Column, table: RawTable, key: str) -> bool:
    """Only delimited text cannot say whether `4.0` is a number or the model's own words."""
    fits = (isinstance(cell, str) and spelling.pattern.fullmatch(cell) for cell in filter(None, column))
    if not (any(column) and all(fits)):
        return False
    has_numbers = not any(isinstance(value, str) for value in table.values(key))
    if spelling is _WIDENED:
        return not all(column) and (has_numbers or bool(table.header and not table.source.is_zip))
    return not table.header and has_numbers == (spelling is _EPOCH_DATE)


def _matches(columns: Sequence[_Column]) -> int:
    return sum(sum(map(eq, columns[0], predictions)) for predictions in columns[1:])
