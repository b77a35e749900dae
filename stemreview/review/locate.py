"""Finding the rows that a logged statement is about, by its item id, so that few rows need hashing."""

from functools import cached_property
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

_ByPrediction: TypeAlias = dict[str | None, list[Position]]

FEW_ROWS = 8
"""An id with more rows than this is indexed, so that each verdict on it does not go through them all."""


class Locator:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._formers = [(number, run.former) for number, run in enumerate(dataset.contestants) if run.former]
        self._by_id: dict[tuple[str, str], _ByPrediction] = {}
        self._by_key: dict[tuple[str, str, bool, str | None], dict[str, Matches]] = {}

    def covered(self, at: Position, verdict: Verdict | None = None) -> list[Position]:
        """The rows that a verdict on this row also applies to, itself included."""
        row = self._dataset.row(at)
        on_reference = verdict is Verdict.BAD_REFERENCE
        key = reference_key(row) if on_reference else output_key(row)
        return self.matches(key, row, on_reference).get(key, [])

    def matches(self, key: str, like: Subject | Row, on_reference: bool) -> Matches:
        """`like` has the texts behind the key."""
        place = (like.item, like.field, on_reference, None if on_reference else like.prediction)
        if (index := self._by_key.get(place)) is None:
            if on_reference:
                rows = self.with_id(like.item, like.field)
            else:
                rows = self._by_prediction(like.item, like.field).get(like.prediction, [])
            index = {}
            for at in rows:
                keys = list(
                    map(reference_key if on_reference else output_key, row_versions(self._dataset, at))
                )
                for known in dict.fromkeys(keys):
                    index.setdefault(known, {}).setdefault(keys[0], []).append(at)
            if len(rows) > FEW_ROWS:
                self._by_key[place] = index
        return index.get(key, {})

    def with_id(self, item: str, field: str) -> list[Position]:
        """The rows that have this id and field, or had them formerly."""
        return sorted({at for rows in self._by_prediction(item, field).values() for at in rows})

    def _by_prediction(self, item: str, field: str) -> _ByPrediction:
        if (found := self._by_id.get((item, field))) is not None:
            return found
        dataset, contestants = self._dataset, self._dataset.contestants
        rows = [
            (contestants[number].predictions[field][index], Position(number, index, field))
            for items, numbers in dataset.sharing.items()
            if field in items.references
            for index in items.find(item)
            for number in numbers
        ]
        for number, (items, predictions) in self._formers:
            if field in predictions and (name := same_field(field, items, contestants[number].items)):
                rows += [(predictions[field][at], Position(number, at, name)) for at in items.find(item)]
        found = {}
        for prediction, at in dict.fromkeys(rows) if self._formers else rows:
            if dataset.has_row(at):
                found.setdefault(prediction, []).append(at)
        if len(rows) > FEW_ROWS:
            self._by_id[item, field] = found
        return found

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
