"""A table inside a file, whatever its syntax, delivered in slices that are read column by column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from stemreview.readers import limits
from stemreview.readers.source import Source
from stemreview.readers.values import Json, flatten, lookup

SLICE_ROWS = 250
SAMPLE_ROWS = 250
_SLICES_SEARCHED = 400
KEY_COLUMN, VALUE_COLUMN = "id", "value"
"""The columns made of an object's keys, and of those of its values that are not objects."""


@dataclass
class Slice:
    """Some consecutive records, each with its place. A record that is not an object has no columns."""

    records: Sequence[Json]
    places: Iterable[str]

    def column(self, key: str) -> Sequence[Json]:
        get = lookup if "." in key else dict.get
        return [get(record, key) if isinstance(record, dict) else None for record in self.records]

    def objects(self) -> Sequence[Json]:
        return self.records


@dataclass
class CellSlice(Slice):
    """Rows of cells, all as long as the header."""

    header: Sequence[str]

    def column(self, key: str) -> Sequence[Json]:
        if key not in self.header:
            return [None] * len(self.records)
        index = self.header.index(key)
        return [row[index] for row in self.records]

    def objects(self) -> Sequence[Json]:
        return [dict(zip(self.header, row, strict=True)) for row in self.records]


def in_slices(records: Iterable[tuple[str, Json]]) -> Iterator[Slice]:
    records = iter(records)
    while batch := list(islice(records, SLICE_ROWS)):
        yield Slice([record for _, record in batch], [place for place, _ in batch])


@dataclass(eq=False)
class Sheet:
    """A JSON array or the like, a delimited file or a worksheet. `part` names it among several in a file.

    `header` is set for a table of cells, where a blank is the only way to leave a value out. `plain_json`
    marks JSONL or a top-level array, which can be cut into slices without being parsed.
    """

    source: Source
    slices: Callable[[], Iterator[Slice]]
    part: str | None = None
    header: Sequence[str] | None = None
    plain_json: bool = False

    @cached_property
    def sample(self) -> list[dict[str, Json]]:
        """The first records that are objects. Columns are guessed from these."""
        objects = (
            each
            for part in islice(self.slices(), _SLICES_SEARCHED)
            for each in part.objects()
            if isinstance(each, dict)
        )
        return list(islice(objects, SAMPLE_ROWS))

    @cached_property
    def top(self) -> list[str]:
        """The names of the columns, without those nested in them."""
        names = list(self.header or dict.fromkeys(key for record in self.sample for key in record))
        limits.check_columns(len(names))
        return names

    @cached_property
    def leaves(self) -> list[str]:
        """The names of the columns, with dotted names in place of each object."""
        return list(self.header or dict.fromkeys(key for record in self.sample for key in flatten(record)))

    @property
    def is_bare(self) -> bool:
        """Whether this is an object from keys straight to values, as settings and summaries are too."""
        return self.top == [KEY_COLUMN, VALUE_COLUMN]

    def values(self, key: str) -> list[Json]:
        return list(Slice(self.sample, ()).column(key))

    def has(self, key: str) -> bool:
        if key in self.top or "." not in key:
            return key in self.top
        return any(lookup(record, key) is not None for record in self.sample)

    def holds_objects(self, key: str) -> bool:
        return any(isinstance(value, dict) for value in self.values(key))
