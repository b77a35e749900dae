"""The words that every layer shares. Data is held as columns, never as an object per row."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

TEXT_FIELD = "text"
DEFAULT_FIELD = "stem"
ALL_FIELDS = "all"
LOG_SUFFIX = ".verdicts.jsonl"
CONFIG_NAME = "stemreview.toml"

_PAIRS_TO_TELL_A_TASK = 200

Texts: TypeAlias = str | tuple[str, ...]
"""Exactly one text as a plain string, which is small and quick to compare; none or several as a tuple."""

Side: TypeAlias = Literal["reference", "prediction"]

Progress: TypeAlias = Callable[[Path, int, int], None]
"""Called while loading, with the current file, the bytes done and the bytes of all files."""


def as_tuple(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


class Verdict(StrEnum):
    """A person's statement about the text. It never depends on the pipeline."""

    ACCEPTABLE = "acceptable"
    UNACCEPTABLE = "unacceptable"
    UNSURE = "unsure"
    BAD_REFERENCE = "bad_reference"


class Label(StrEnum):
    """What an outcome and a verdict mean together."""

    UNREVIEWED = "unreviewed"
    MODEL_ERROR = "model_error"
    ALGORITHM_ERROR = "algorithm_error"
    CONFIRMED_PASS = "confirmed_pass"
    FALSE_PASS = "false_pass"
    UNSURE = "unsure"
    BAD_REFERENCE = "bad_reference"
    CONFLICT = "conflict"


class Cause(StrEnum):
    """The shape of a failure, in the order in which the shapes are tested."""

    MISSING = "missing"
    EXTRA_AFTER = "extra-after"
    EXTRA_BEFORE = "extra-before"
    EXTRA_BOTH = "extra-both"
    TRUNCATED = "truncated"
    EDITED = "edited"
    UNRELATED = "unrelated"


@dataclass(frozen=True, slots=True)
class RegexStage:
    """A stage of the user's, or of another tool's, that replaces every match of a pattern."""

    name: str
    pattern: str
    replace: str = ""
    side: Side | Literal["both"] = "both"


@dataclass(frozen=True, slots=True)
class MappingStage:
    """A stage of the user's that replaces literal texts in one pass, the longest first."""

    name: str
    pairs: tuple[tuple[str, str], ...]
    side: Side | Literal["both"] = "both"


CustomStage: TypeAlias = RegexStage | MappingStage


@dataclass(frozen=True, slots=True)
class Recipe:
    """A pipeline as plain data: stage names in running order, and the custom stages among them."""

    stages: tuple[str, ...]
    match: str = "exact"
    custom: tuple[CustomStage, ...] = ()


@dataclass(frozen=True, eq=False)
class Recorded:
    """The outcomes that another tool wrote down, one for each item, and the recipes likely to give them."""

    tool: str
    metric: str
    outcomes: Sequence[bool | None]
    recipes: tuple[Recipe, ...] = ()


@dataclass(frozen=True, eq=False)
class Items:
    """The reference side. Contestants with equal items in equal order share one instance.

    A reference of None means that the item lacks the field, so there is no row. An empty tuple is a row
    with no reference, which fails. `derived` holds the indexes whose id is a hash and not the file's own.
    """

    ids: Sequence[str]
    references: Mapping[str, Sequence[Texts | None]]
    contexts: Sequence[Texts]
    derived: range | frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.references)

    def find(self, item: str) -> Sequence[int]:
        """The indexes of an id, in order. A repeated id has several."""
        first, repeated = self._index
        if item not in first:
            return ()
        return repeated.get(item) or (first[item],)

    def partner(self, index: int, other: "Items") -> int | None:
        """The same item among others. Repeated ids pair by order.

        Unrelated tasks number their items alike, so the context must be equal too, or else some reference.
        As multiple-choice answers are often equal by chance, a reference counts only where most are.
        """
        if other is self:
            return index
        there = self._namesake(index, other)
        if there is None or (self.contexts[index] and self.contexts[index] == other.contexts[there]):
            return there
        return there if self._shares_reference(index, other, there) and self._is_same_task(other) else None

    def _namesake(self, index: int, other: "Items") -> int | None:
        item = self.ids[index]
        occurrence, candidates = bisect_left(self.find(item), index), other.find(item)
        return candidates[occurrence] if occurrence < len(candidates) else None

    def _shares_reference(self, index: int, other: "Items", there: int) -> bool:
        fields = self.references.keys() & other.references.keys()
        return not fields or any(
            {*as_tuple(self.references[name][index] or "")} & {*as_tuple(other.references[name][there] or "")}
            for name in fields
        )

    def _is_same_task(self, other: "Items") -> bool:
        if other not in self._same_task:
            pairs = ((index, self._namesake(index, other)) for index in range(len(self)))
            alike = (
                self._shares_reference(index, other, there) for index, there in pairs if there is not None
            )
            first = list(islice(alike, _PAIRS_TO_TELL_A_TASK))
            self._same_task[other] = first.count(False) <= max(1, len(first) / 3)
        return self._same_task[other]

    @cached_property
    def _same_task(self) -> dict["Items", bool]:
        return {}

    def shown_id(self, index: int) -> str:
        """What people call the item: its id, or its row number where the id is derived."""
        return str(index + 1) if index in self.derived else self.ids[index]

    @cached_property
    def _index(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        first = dict(zip(reversed(self.ids), range(len(self.ids) - 1, -1, -1), strict=True))
        repeated: dict[str, list[int]] = {}
        if len(first) < len(self.ids):
            for index, item in enumerate(self.ids):
                if first[item] != index:
                    repeated.setdefault(item, [first[item]]).append(index)
        return first, repeated


@dataclass(frozen=True, eq=False)
class Contestant:
    """One model and prompt's outputs. Every column runs parallel to `items`, with the same fields.

    `unparsed` holds the indexes whose response could not be split into fields: each field's prediction is
    then the raw response, and the row fails under any pipeline. `full_outputs` is the text from which a
    tool extracted the prediction. `extras` holds the columns asked for by `ReadOptions.extra_keys`, and
    those named in `inputs`, which are shown with the context but are no part of any key.
    """

    name: str
    path: Path
    items: Items
    predictions: Mapping[str, Sequence[str | None]]
    unparsed: frozenset[int] = frozenset()
    recorded: tuple[Recorded, ...] = ()
    full_outputs: Sequence[str | None] | None = None
    extras: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()

    def inputs_of(self, item: int) -> dict[str, str]:
        return {name: text for name in self.inputs if (text := self.extras[name][item])}


class Position(NamedTuple):
    """Where a row stands in a dataset. It means nothing once the data is loaded again."""

    contestant: int
    item: int
    field: str


class Row(NamedTuple):
    """The raw texts of one contestant, item and field. Built on demand."""

    references: tuple[str, ...]
    prediction: str | None
    item: str = ""
    field: str = TEXT_FIELD
    context: tuple[str, ...] = ()
    contestant: str = ""
    unparsed: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Everything loaded, with contestants in name order.

    `files` lists each file read, references and side files too, and `refused` each that could not be.
    `warnings` are faults that the user should know of; `notes` say what was chosen, such as columns.
    """

    contestants: tuple[Contestant, ...]
    files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    refused: tuple[Path, ...] = ()

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.contestants for name in each.items.fields))

    @cached_property
    def sharing(self) -> Mapping[Items, Sequence[int]]:
        """The numbers of the contestants that share each reference side."""
        found: dict[Items, list[int]] = {}
        for number, contestant in enumerate(self.contestants):
            found.setdefault(contestant.items, []).append(number)
        return found

    @cached_property
    def cohorts(self) -> Sequence[Sequence[int]]:
        """The contestants, parted by the set of items they answered. Only one cohort makes a ranking."""
        if len(self.sharing) == 1:
            return list(self.sharing.values())
        found: dict[tuple[int, int], list[int]] = {}
        for items, numbers in self.sharing.items():
            # A sum of hashes does not depend on the order of the items, and needs no second copy of them.
            columns = (items.references[name] for name in sorted(items.fields))
            fingerprint = sum(map(hash, zip(items.ids, *columns, strict=True)))
            found.setdefault((len(items), fingerprint), []).extend(numbers)
        return [sorted(numbers) for numbers in found.values()]

    def has_row(self, at: Position) -> bool:
        column = self.contestants[at.contestant].items.references.get(at.field)
        return column is not None and column[at.item] is not None

    def row(self, at: Position) -> Row:
        contestant = self.contestants[at.contestant]
        items = contestant.items
        references = items.references[at.field][at.item]
        return Row(
            () if references is None else as_tuple(references),
            contestant.predictions[at.field][at.item],
            items.ids[at.item],
            at.field,
            as_tuple(items.contexts[at.item]),
            contestant.name,
            at.item in contestant.unparsed,
        )

    def counterpart(self, at: Position, contestant: int) -> Position | None:
        """The same item and field in another contestant."""
        index = self.contestants[at.contestant].items.partner(at.item, self.contestants[contestant].items)
        if index is None:
            return None
        there = Position(contestant, index, at.field)
        return there if self.has_row(there) else None


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read the data, from flags and the config. What is unset is guessed.

    `only_field` is a hint from a command that needs one field: a reader may leave out the others where
    the file has this one. `extra_keys` names further columns to keep where they exist. `keys_from` is the
    config, where that and no flag names the reference or the prediction. `skip_contexts` is a hint too, from
    a command that neither shows a context nor needs a key.
    """

    references: Path | None = None
    id_key: str | None = None
    reference_key: str | None = None
    prediction_keys: tuple[str, ...] = ()
    context_keys: tuple[str, ...] = ()
    split_references: str | None = None
    encoding: str | None = None
    extra_keys: tuple[str, ...] = ()
    only_field: str | None = None
    skip_contexts: bool = False
    keys_from: Path | None = None


@dataclass(frozen=True, slots=True)
class OpinionRequest:
    """Another scorer's results: `source` is a file, a folder, or a column of the data."""

    source: str
    key: str | None = None
    threshold: float | None = None
    field: str | None = None
