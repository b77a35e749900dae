"""What a reader is, what it may ask of the load that it is part of, and helpers to build its result."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, cast

from stemreview.data import Contestant, Items, ReadOptions, derived_id
from stemreview.errors import InputError
from stemreview.readers.discovery import data_files
from stemreview.readers.syntax import Source
from stemreview.scorer import Texts, as_tuple

_T = TypeVar("_T")


class NotResultsError(InputError):
    """A sound file that holds no results, such as a tool's summary or references on their own.

    In a folder it is passed over in silence. Where the user named it, it is an error like any other.
    """


class CompanionError(NotResultsError):
    """A tool's file that describes a run whose answers are not there. It is shown if nothing else loads."""


@dataclass(eq=False)
class LoadState:
    """One call of `load`: its options and all its files, so that a reader can find a file's companions."""

    options: ReadOptions
    sources: Sequence[Source]
    open: Callable[[Path], Source]
    """The source of any path, the same object each time, whether or not it is among `sources`."""
    claimed: dict[Source, None] = field(default_factory=dict)
    without_choices: dict[Source, InputError] = field(default_factory=dict)
    """The files that lack the column of `--choices-key`. That is an error only if no file has it."""
    faults: list[InputError] = field(default_factory=list)
    """The companion files that could not be read."""
    included: dict[Source, None] = field(default_factory=dict)
    """The files to read after `sources`, since one of those stands for them."""
    columns: dict[str, None] = field(default_factory=dict)
    """The names of the files' columns, to offer if `--by` names none of them."""
    _cache: dict[Hashable, object] = field(default_factory=dict)

    def cached(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """Make what several files need only once, such as a parsed reference file."""
        if key not in self._cache:
            self._cache[key] = make()
        return cast(_T, self._cache[key])

    @property
    def references(self) -> Source | None:
        """The file given with `--references`. It is never read as a contestant."""
        return self.open(self.options.references) if self.options.references else None

    def beside(self, source: Source) -> list[Source]:
        """The other files of the source's folder that could hold data, in name order, named or not."""
        return [other for other in self.within(source.folder) if other is not source]

    def within(self, folder: Path | None) -> list[Source]:
        """The files directly in a folder that could hold data, in name order. For None, no files."""
        if folder is None:
            return []
        # A folder within a zip archive is not on disk.
        packed = (source for source in self.sources if source.folder == folder)
        return self.cached(folder, lambda: list(map(self.open, data_files(folder))) or list(packed))

    def includes(self, source: Source) -> bool:
        return source in self.included or source in self.cached("sources", lambda: set(self.sources))

    def include(self, source: Source) -> None:
        """Have a file read as if it had been given."""
        if not self.includes(source):
            self.included[source] = None

    def to_read(self) -> Iterator[Source]:
        """The sources, and then the files that reading them includes."""
        yield from self.sources
        done = 0
        while waiting := list(self.included)[done:]:
            yield from waiting
            done += len(waiting)

    def claim(self, source: Source) -> None:
        """Mark a side file as used: it joins `Dataset.files`, and its warnings are shown.

        The loader then drops any contestants or error that the file gave when it was read alone.
        """
        self.claimed[source] = None


@dataclass(frozen=True)
class Reader:
    """One kind of file. The first reader whose `recognise` is true reads it.

    `recognise` looks at `Source.first_record`, `preview`, `head`, `is_zip` or `suffix`. `read` returns at
    least one contestant, or raises InputError (NotResultsError to pass the file over). It need not catch
    LimitError. The loader then checks text lengths, tells equal names apart, shares equal `Items`, and
    warns of repeated ids, of items with no reference and of contestants with no items.
    """

    recognise: Callable[[Source, LoadState], bool]
    read: Callable[[Source, LoadState], Sequence[Contestant]]


def make_items(
    ids: Sequence[str | None],
    references: Mapping[str, Sequence[Texts | None]],
    contexts: Sequence[Texts],
    source: Source | None = None,
) -> Items:
    """Items from parallel columns. An id of None is derived from every field and the context."""
    if all(ids):
        return Items(tuple(cast(Sequence[str], ids)), as_tuples(references), tuple(contexts))
    derived = [index for index, item in enumerate(ids) if item is None]
    filled = [item or "" for item in ids]
    for number, index in enumerate(derived):
        if source and not number % 1000:
            source.advance()
        found = (column[index] for column in references.values())
        texts = [text for cell in found if cell is not None for text in as_tuple(cell)]
        filled[index] = derived_id(texts, as_tuple(contexts[index]))
    indexes = range(len(ids)) if len(derived) == len(ids) else frozenset(derived)
    return Items(tuple(filled), as_tuples(references), tuple(contexts), indexes)


def as_tuples(columns: Mapping[str, Sequence[_T]]) -> dict[str, Sequence[_T]]:
    """Python's garbage collector walks every list, which would delay keys, but skips tuples of texts."""
    return {name: tuple(column) for name, column in columns.items()}
