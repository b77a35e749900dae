"""A table inside a file, whatever its syntax. Its rows come in batches that are read column by column."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Self

from stemreview.readers import limits
from stemreview.readers.syntax.source import PREVIEW_VALUES, Source
from stemreview.readers.values import Json, as_object, flatten, lookup

BATCH_ROWS = SAMPLE_ROWS = PREVIEW_VALUES
_BATCHES_SEARCHED = 400
KEY_COLUMN, VALUE_COLUMN = "id", "value"
"""The columns made of an object's keys, and of those of its values that are not objects."""


@dataclass
class Batch:
    """Consecutive records, each with its place. A record that is not an object has null in every column."""

    records: Sequence[Json]
    places: Iterable[str]

    def column(self, key: str) -> Sequence[Json]:
        get = lookup if "." in key else dict.get
        return [get(record, key) if isinstance(record, dict) else None for record in self.records]

    def columns(self) -> Collection[str]:
        """The top-level keys. Every key of any record is among them."""
        return dict.fromkeys(chain.from_iterable(map(as_object, self.objects())))

    def draft(self, key: str) -> Sequence[Json]:
        """A column in which numbers may have lost their spelling. It can be quicker to get."""
        return self.column(key)

    def objects(self) -> Sequence[Json]:
        return self.records

    def fingerprint(self, keys: Iterable[str]) -> int | None:
        """A hash of some columns, if the batch can give one without decoding them."""
        return None

    def may_hold_long_text(self) -> bool:
        """False if no column read so far can hold a text past the limit."""
        return True

    def only(self, rows: Iterable[int]) -> Self:
        return replace(self, records=[self.records[row] for row in rows], places=())


@dataclass
class CellBatch(Batch):
    """Rows of cells, all as long as the header."""

    header: Sequence[str]

    def column(self, key: str) -> Sequence[Json]:
        if key not in self.header:
            return [None] * len(self.records)
        index = self.header.index(key)
        return [row[index] for row in self.records]

    def columns(self) -> Collection[str]:
        return self.header

    def objects(self) -> Sequence[Json]:
        return [dict(zip(self.header, row, strict=True)) for row in self.records]


def in_batches(source: Source, records: Iterable[tuple[str, Json]]) -> Iterator[Batch]:
    records = iter(records)
    while batch := list(islice(records, BATCH_ROWS)):
        source.advance()
        yield Batch([record for _, record in batch], [place for place, _ in batch])


@dataclass(eq=False)
class RawTable:
    """A JSON array or the like, a delimited file or a worksheet. `part` names it among several in a file.

    `header` is set for a table of cells, where a blank is the only way to leave a value out. Once the
    table is read, `former` gives the same rows as the first release read them, where that differs.
    """

    source: Source
    batches: Callable[[], Iterator[Batch]]
    part: str | None = None
    header: Sequence[str] | None = None
    former: Callable[[], "RawTable | None"] = lambda: None

    @cached_property
    def sample(self) -> list[dict[str, Json]]:
        """The first records that are objects. Columns are guessed from these."""
        batches = islice(self.batches(), _BATCHES_SEARCHED)
        objects = (record for batch in batches for record in batch.objects() if isinstance(record, dict))
        return list(islice(objects, SAMPLE_ROWS))

    @cached_property
    def top(self) -> list[str]:
        """The names of the top-level columns."""
        names = list(self.header or dict.fromkeys(key for record in self.sample for key in record))
        limits.check_columns(len(names))
        return names

    @cached_property
    def leaves(self) -> list[str]:
        """The names of the columns, with dotted names in place of each object."""
        return list(self.header or dict.fromkeys(key for record in self.sample for key in flatten(record)))

    @property
    def is_key_value(self) -> bool:
        """Whether the table is an object from keys straight to values, as settings and summaries are too."""
        return self.top == [KEY_COLUMN, VALUE_COLUMN]

    def values(self, key: str) -> list[Json]:
        """A column of the sample."""
        return list(Batch(self.sample, ()).column(key))

    def has(self, key: str) -> bool:
        if key in self.top or "." not in key:
            return key in self.top
        return any(lookup(record, key) is not None for record in self.sample)

    def holds_objects(self, key: str) -> bool:
        return any(isinstance(value, dict) for value in self.values(key))
