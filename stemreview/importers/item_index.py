"""Find the items that a cell names, by id or by text, in all sets of items at once."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from stemreview.data import Dataset, Items
from stemreview.importers.cell_comparison import texts_in_cell, with_lf_endings, without_formula_guard
from stemreview.scorer import Texts, as_tuple

ItemsBySet: TypeAlias = Mapping[Items, Sequence[int]]
"""The indexes of the items, for each set of items that has any."""

_FEW_SETS = 8


def comparable(text: str) -> str:
    return unicodedata.normalize("NFC", with_lf_endings(text).strip())


class ItemIndex:
    """`among` limits a search to some sets of items. Each index is built on first use."""

    def __init__(self, dataset: Dataset) -> None:
        self._sets = list(dataset.sharing)

    def with_id(self, cell: str, among: Sequence[Items]) -> ItemsBySet:
        retyped = without_formula_guard(cell.strip()).removesuffix(".0")
        if not among and len(self._sets) > _FEW_SETS:
            among = [*self._sets_by_id.get(cell, ()), *self._sets_by_id.get(retyped, ())]
        else:
            among = among or self._sets
        return {items: indexes for items in among if (indexes := items.find(cell) or items.find(retyped))}

    def with_text(self, cell: str, among: Sequence[Items] = (), *, in_context: bool) -> ItemsBySet:
        """The items that have the cell's text in their context, or else among their references."""
        by_set: dict[Items, Sequence[int]] = {}
        for text in (cell, *texts_in_cell(cell)) if cell.strip() else ():
            holders = (self._by_context if in_context else self._by_reference).get(comparable(text), {})
            for items in filter(holders.__contains__, among or holders):
                by_set.setdefault(items, holders[items])
        return by_set

    @cached_property
    def _sets_by_id(self) -> dict[str, list[Items]]:
        by_id: dict[str, list[Items]] = {}
        for items in self._sets:
            for item in set(items.ids):
                by_id.setdefault(item, []).append(items)
        return by_id

    @cached_property
    def _by_context(self) -> dict[str, dict[Items, list[int]]]:
        return _by_text((items, items.contexts) for items in self._sets)

    @cached_property
    def _by_reference(self) -> dict[str, dict[Items, list[int]]]:
        return _by_text((items, column) for items in self._sets for column in items.references.values())


def _by_text(columns: Iterable[tuple[Items, Sequence[Texts | None]]]) -> dict[str, dict[Items, list[int]]]:
    by_text: dict[str, dict[Items, list[int]]] = {}
    for items, column in columns:
        for item, texts in enumerate(column):
            for text in as_tuple(texts or ()):
                holders = by_text.setdefault(comparable(text), {}).setdefault(items, [])
                if holders[-1:] != [item]:
                    holders.append(item)
    return by_text
