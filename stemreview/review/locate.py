"""Finding the rows that a logged statement is about, by its item id, so that few rows need hashing."""

from collections.abc import Collection
from functools import cached_property
from itertools import compress, count
from typing import TypeAlias

from stemreview.data import (
    Dataset,
    Items,
    Position,
    context_digest,
    output_key,
    reference_key,
    row_versions,
    same_field,
)
from stemreview.scorer import Row, as_tuple
from stemreview.store import Subject, Verdict

Matches: TypeAlias = dict[str, list[Position]]
"""Rows that have one key, now or in an earlier version, by the key that they have now."""

_Entry: TypeAlias = tuple[str | None, tuple[int, int, str]]
"""A prediction and its position."""

FEW_ROWS = 8
"""An id with more rows than this is indexed, so that each verdict on it does not go through them all."""


class Locator:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._formers = [
            (number, former) for number, run in enumerate(dataset.contestants) for former in run.formers
        ]
        self._by_id: dict[tuple[str, str], dict[str | None, list[_Entry]]] = {}
        self._by_key: dict[tuple[str, str, bool, str | None], dict[str, Matches]] = {}

    def covered(self, at: Position, verdict: Verdict | None = None) -> list[Position]:
        """The rows that a verdict on this row also applies to, itself included."""
        row = self._dataset.row(at)
        on_reference = verdict is Verdict.BAD_REFERENCE
        key = reference_key(row) if on_reference else output_key(row)
        return self.matches(key, row, on_reference).get(key, [])

    def corrected_with(self, at: Position) -> list[Position]:
        """The rows that a correction of this row applies to. Some tools give each sample its own id."""
        dataset, rows = self._dataset, dict.fromkeys(self.covered(at, Verdict.BAD_REFERENCE))
        for number, index in {row.contestant: row.item for row in rows}.items():
            run = dataset.contestants[number]
            if run.sample_of:
                references = run.items.references[at.field]
                for other in compress(count(), map(run.sample_of[index].__eq__, run.sample_of)):
                    sample = Position(number, other, at.field)
                    if (
                        sample not in rows
                        and references[other] == references[index]
                        and dataset.has_row(sample)
                    ):
                        rows |= dict.fromkeys(self.covered(sample, Verdict.BAD_REFERENCE))
        return list(rows)

    def matches(self, key: str, like: Subject | Row, on_reference: bool) -> Matches:
        """`like` has the texts behind the key."""
        place = (like.item, like.field, on_reference, None if on_reference else like.prediction)
        if (index := self._by_key.get(place)) is None:
            key_of = reference_key if on_reference else output_key
            rows = self.with_id(like.item, like.field, None if on_reference else (like.prediction,))
            index = {}
            for at in rows:
                keys = [key_of(row) for row in row_versions(self._dataset, at)]
                for known in set(keys):
                    index.setdefault(known, {}).setdefault(keys[0], []).append(at)
            if len(rows) > FEW_ROWS:
                self._by_key[place] = index
        return index.get(key, {})

    def with_id(
        self, item: str, field: str, predictions: Collection[str | None] | None = None
    ) -> list[Position]:
        """The rows that have this id and field and any of the predictions, or had them formerly."""
        index = self._by_id.get((item, field))
        if index is None and len(entries := self._entries(item, field)) > FEW_ROWS:
            index = self._by_id[item, field] = {}
            for entry in entries:
                index.setdefault(entry[0], []).append(entry)
        if index is not None:
            wanted = index if predictions is None else predictions
            entries = [entry for prediction in wanted for entry in index.get(prediction, ())]
        rows = {Position(*at) for text, at in entries if predictions is None or text in predictions}
        return sorted(filter(self._dataset.has_row, rows))

    def _entries(self, item: str, field: str) -> list[_Entry]:
        contestants = self._dataset.contestants
        entries = [
            (contestants[number].predictions[field][index], (number, index, field))
            for items, numbers in self._dataset.sharing.items()
            if field in items.references
            for index in items.find(item)
            for number in numbers
        ]
        for number, (items, predictions, _) in self._formers:
            if field in predictions and (name := same_field(field, items, contestants[number].items)):
                entries += [(predictions[field][index], (number, index, name)) for index in items.find(item)]
        return entries

    def derived(self, context: str | None, field: str) -> list[Position]:
        """The rows with this context whose id is derived. Such an id changes with the references."""
        sharing = self._dataset.sharing
        found = self._derived.get(context, ()) if context else ()
        rows = (Position(number, index, field) for items, index in found for number in sharing[items])
        return list(filter(self._dataset.has_row, rows))

    def has_derived(self, context: str) -> bool:
        return context in self._derived

    @cached_property
    def _derived(self) -> dict[str | None, list[tuple[Items, int]]]:
        found: dict[str | None, list[tuple[Items, int]]] = {}
        for items in self._dataset.sharing:
            for index in items.derived:
                found.setdefault(context_digest(as_tuple(items.contexts[index])), []).append((items, index))
        return found
