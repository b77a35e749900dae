"""What a format is, and what it may ask of the load that it is part of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from stemreview.data import Contestant, Items, ReadOptions, Recorded, derived_id
from stemreview.errors import InputError
from stemreview.readers.discover import data_files
from stemreview.readers.source import Source
from stemreview.scorer import TEXT_FIELD, Texts, as_tuple


class NotResultsError(InputError):
    """A sound file that holds no results, such as a tool's summary or references on their own.

    In a folder it is passed over in silence. Where the user named it, it is an error like any other.
    """


@dataclass(eq=False)
class Load:
    """One call of `load`: its options and all its files, so that a format can find a file's companions."""

    options: ReadOptions
    sources: Sequence[Source]
    open: Callable[[Path], Source]
    """The source of any path, the same object each time, whether or not it is among `sources`."""
    claimed: dict[Source, None] = field(default_factory=dict)
    memo: dict[object, object] = field(default_factory=dict)
    """For what several files need, such as a parsed reference file. Key it by format and source."""
    _folders: dict[Path, list[Source]] = field(default_factory=dict)

    @property
    def references(self) -> Source | None:
        """The file given with `--references`. It is never read as a contestant."""
        return self.open(self.options.references) if self.options.references else None

    def beside(self, source: Source) -> list[Source]:
        """The other files of the source's folder that could hold data, in name order, named or not."""
        return [other for other in self.within(source.path.parent) if other is not source]

    def within(self, folder: Path) -> list[Source]:
        """The files directly in a folder that could hold data, in name order."""
        if folder not in self._folders:
            self._folders[folder] = [self.open(path) for path in data_files(folder)]
        return self._folders[folder]

    def claim(self, source: Source) -> None:
        """Mark a side file as used: it joins `Dataset.files`, and its warnings are shown.

        Whatever reading it in its own right gives, before or after, is dropped, an error too.
        """
        self.claimed[source] = None


@dataclass(frozen=True)
class Format:
    """One kind of file. The first format whose `recognise` is true reads it.

    `recognise` is cheap: it looks at `Source.preview`, `head`, `is_zip` or `suffix`. `read` returns at least
    one contestant, or raises InputError (NotResultsError to pass the file over). It need not catch
    LimitError. The loader then checks text lengths, tells equal names apart, shares equal `Items`, and
    warns of repeated ids, of items with no reference and of contestants with no items.
    """

    name: str
    recognise: Callable[[Source, Load], bool]
    read: Callable[[Source, Load], Sequence[Contestant]]


def make_items(
    ids: Sequence[str | None],
    references: Mapping[str, Sequence[Texts | None]],
    contexts: Sequence[Texts],
    source: Source | None = None,
) -> Items:
    """Items from parallel columns. An id of None is derived from every field and the context."""
    if all(ids):
        return Items(cast(Sequence[str], ids), references, contexts)
    derived = [index for index, item in enumerate(ids) if item is None]
    filled = [item or "" for item in ids]
    for number, index in enumerate(derived):
        if source and not number % 1000:
            source.advance(0)
        found = (column[index] for column in references.values())
        texts = [text for each in found if each is not None for text in as_tuple(each)]
        filled[index] = derived_id(texts, as_tuple(contexts[index]))
    everywhere = derived and len(derived) == len(ids)
    return Items(filled, references, contexts, range(len(ids)) if everywhere else frozenset(derived))


class Rows:
    """Gathers one contestant whose items have the single field `text`."""

    def __init__(self) -> None:
        self.ids: list[str | None] = []
        self.references: list[Texts] = []
        self.predictions: list[str | None] = []
        self.contexts: list[Texts] = []
        self.full_outputs: list[str | None] = []

    def __len__(self) -> int:
        return len(self.ids)

    def add(
        self,
        item: str | None,
        references: Texts,
        prediction: str | None,
        context: Texts = (),
        full_output: str | None = None,
    ) -> None:
        """Add an item. An id of None is derived, and a prediction of None is missing."""
        self.ids.append(item)
        self.references.append(references)
        self.predictions.append(prediction)
        self.contexts.append(context)
        self.full_outputs.append(full_output)

    def contestant(
        self,
        source: Source,
        part: str | None = None,
        recorded: Sequence[Recorded] = (),
        extras: Mapping[str, Sequence[str | None]] | None = None,
    ) -> Contestant:
        """The finished contestant. `part` goes into its name where the file holds several."""
        return Contestant(
            source.name(part),
            source.path,
            make_items(self.ids, {TEXT_FIELD: self.references}, self.contexts, source),
            {TEXT_FIELD: self.predictions},
            recorded=tuple(recorded),
            full_outputs=self.full_outputs if any(self.full_outputs) else None,
            extras=extras or {},
        )
