"""Another scorer's results on the loaded rows. An opinion is a scorer, never a reviewer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from stemreview.data import Dataset, Position
from stemreview.store import JudgeRecord


@dataclass(frozen=True, slots=True)
class ItemOpinion:
    """What the other scorer says of one item. `passed` is None where it was asked and did not decide."""

    passed: bool | None
    score: float | None = None
    feedback: str | None = None


class Opinion(ABC):
    """`model` is set for a stored judge. `field` is set if only that field was judged.

    `threshold` is None unless a score decides.
    """

    name: str
    model: str | None = None
    field: str | None = None
    threshold: float | None = None

    @property
    @abstractmethod
    def contestants(self) -> Sequence[int]:
        """The numbers of the contestants that it may say something of."""

    @property
    @abstractmethod
    def is_on_whole_items(self) -> bool: ...

    @abstractmethod
    def on(self, at: Position) -> ItemOpinion | None: ...

    def passes(self, at: Position) -> bool | None:
        remark = self.on(at)
        return remark.passed if remark else None


@dataclass(frozen=True, eq=False)
class ImportedOpinion(Opinion):
    """From `--opinion`. `remarks` has a column for each contestant covered, parallel to its items."""

    name: str
    remarks: Mapping[int, Sequence[ItemOpinion | None]]
    field: str | None = None
    threshold: float | None = None
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def contestants(self) -> Sequence[int]:
        return list(self.remarks)

    @property
    def is_on_whole_items(self) -> bool:
        return self.field is None

    def on(self, at: Position) -> ItemOpinion | None:
        if at.contestant not in self.remarks or self.field not in (None, at.field):
            return None
        return self.remarks[at.contestant][at.item]


class JudgeOpinion(Opinion):
    """An LLM judge's stored opinions. Like a verdict, each is on one field's text, whoever wrote it."""

    def __init__(self, dataset: Dataset, record: JudgeRecord) -> None:
        self.id = record.judge
        self.name, self.model = self.id.name, self.id.model
        self._dataset, self._record = dataset, record

    @property
    def contestants(self) -> Sequence[int]:
        return range(len(self._dataset.contestants))

    @property
    def is_on_whole_items(self) -> bool:
        return False

    @property
    def has_loaded_row(self) -> bool:
        """An annotations folder may also serve other data, whose judges are of no concern here."""
        rows = (
            Position(number, index, field)
            for items, numbers in self._dataset.sharing.items()
            for item in self._record.items
            for index in items.find(item)
            for number in numbers
            for field in items.fields
        )
        return any(map(self.on, filter(self._dataset.has_row, rows)))

    def on(self, at: Position) -> ItemOpinion | None:
        if self._dataset.contestants[at.contestant].items.ids[at.item] not in self._record.items:
            return None
        stored = self._record.on(self._dataset.row(at))
        return None if stored is None else ItemOpinion(stored.passed, None, stored.reason or None)
