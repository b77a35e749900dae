"""The rows of the data that a table's row may be about, indexed so that many contestants cost no search."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stemreview.data import Dataset, Position, output_key, row_versions
from stemreview.importers.cell_comparison import predictions_in_cell, with_lf_endings
from stemreview.scorer import Row

_MOST_ITEMS = 500
"""An id or a question that more items share, such as a common instruction, is too ambiguous to join on."""


def output_texts(dataset: Dataset, at: Position) -> list[str | None]:
    """What a table may show as the row's output: the prediction, or the response that it came from."""
    contestant = dataset.contestants[at.contestant]
    response = dataset.row(at).response if contestant.full_outputs else None
    return [contestant.predictions[at.field][at.item], *([response] if response else [])]


@dataclass
class KeyedRows:
    """The rows that have one key, by contestant. `is_current` is False for an earlier release's key."""

    texts: Row
    is_current: bool = True
    rows: dict[int, list[Position]] = field(default_factory=dict)

    @cached_property
    def all_rows(self) -> list[Position]:
        return [at for rows in self.rows.values() for at in rows]


class Candidates:
    """The rows of the items that one id or text leads to."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.rows: list[Position] = []
        self.has_item = self.is_crowded = False

    def add(self, contestant: int, items: Sequence[int], fields: Sequence[str]) -> None:
        self.has_item |= bool(items)
        self.is_crowded |= len(items) > _MOST_ITEMS
        rows = (Position(contestant, item, name) for item in items[:_MOST_ITEMS] for name in fields)
        self.rows += filter(self._dataset.has_row, rows)

    def showing(self, cells_of_field: Callable[[str], Iterable[str | None]]) -> list[Position]:
        """The rows whose output is in one of the cells for their field."""
        rows = {
            at
            for name, by_text in self._by_output.items()
            for cell in cells_of_field(name)
            for text in predictions_in_cell(cell or "")
            for at in by_text.get(text, ())
        }
        return sorted(rows)

    @cached_property
    def _by_output(self) -> dict[str, dict[str, list[Position]]]:
        by_field: dict[str, dict[str, list[Position]]] = {}
        for at in self.rows:
            for text in output_texts(self._dataset, at):
                by_field.setdefault(at.field, {}).setdefault(with_lf_endings(text or ""), []).append(at)
        return by_field

    @cached_property
    def by_key(self) -> dict[str, KeyedRows]:
        return _by_key(self._dataset, self.rows, lambda _: True)


class KeyIndex:
    """Hashing every row is slow, so that is done only when an id fails to find one of the table's keys."""

    def __init__(self, dataset: Dataset, contestants: Sequence[int], keys: Sequence[str | None]) -> None:
        self._dataset, self._contestants, self._keys = dataset, contestants, keys

    def find(self, key: str, candidates: Candidates) -> KeyedRows | None:
        # The candidates of an id with too many items are truncated, and may lack some rows with the key.
        return (not candidates.is_crowded and candidates.by_key.get(key)) or self._all.get(key)

    @cached_property
    def _all(self) -> dict[str, KeyedRows]:
        dataset, wanted = self._dataset, {key.strip() for key in self._keys if key}
        every = (
            Position(number, index, name)
            for number in self._contestants
            for name in dataset.contestants[number].items.fields
            for index in range(len(dataset.contestants[number].items))
        )
        return _by_key(dataset, filter(dataset.has_row, every), wanted.__contains__)


def _by_key(
    dataset: Dataset, rows: Iterable[Position], is_wanted: Callable[[str], bool]
) -> dict[str, KeyedRows]:
    by_key: dict[str, KeyedRows] = {}
    for at in rows:
        for age, version in enumerate(row_versions(dataset, at)):
            if is_wanted(key := output_key(version)):
                keyed = by_key.setdefault(key, KeyedRows(version))
                keyed.is_current &= age == 0
                keyed.rows.setdefault(at.contestant, []).append(at)
    return by_key
