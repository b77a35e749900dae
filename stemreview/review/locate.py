"""Finding the rows that a logged statement is about, by its item id, so that few rows need hashing."""

from collections.abc import Iterator, Sequence

from stemreview.data import Dataset, Items, Position, context_digest, output_key, reference_key
from stemreview.scorer import Row, as_tuple
from stemreview.store import Statement, Subject, Verdict, changed_part


class Locator:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._by_context: dict[Items, dict[str | None, list[int]]] = {}

    def rows(self, statement: Statement) -> list[Position]:
        """The rows that have the statement's key."""
        subject = statement.subject
        on_reference = statement.verdict is Verdict.BAD_REFERENCE
        return self._rows_with_key(subject.key, subject, on_reference)

    def covered(self, at: Position, verdict: Verdict | None = None) -> list[Position]:
        """The rows that a verdict on this row also applies to, itself included."""
        row = self._dataset.row(at)
        on_reference = verdict is Verdict.BAD_REFERENCE
        return self._rows_with_key(reference_key(row) if on_reference else output_key(row), row, on_reference)

    def _rows_with_key(self, key: str, like: Subject | Row, on_reference: bool) -> list[Position]:
        key_of = reference_key if on_reference else output_key
        contestants, field = self._dataset.contestants, like.field
        found: list[Position] = []
        for items, numbers in self._dataset.sharing.items():
            references = items.references.get(field)
            for index in items.find(like.item):
                if references is None or references[index] is None:
                    continue
                same_text = [
                    Position(number, index, field)
                    for number in numbers
                    if on_reference or contestants[number].predictions[field][index] == like.prediction
                ]
                if same_text and key_of(self._dataset.row(same_text[0])) == key:
                    found += same_text
        return found

    def changed_rows(self, statement: Statement) -> Iterator[Position]:
        """For a statement whose key no row has: the rows whose text has changed since."""
        subject = statement.subject
        for items, numbers in self._dataset.sharing.items():
            if subject.field not in items.references:
                continue
            for index in {*items.find(subject.item), *self._derived_ids_with_context(items, subject.context)}:
                for number in numbers:
                    at = Position(number, index, subject.field)
                    if self._dataset.has_row(at) and changed_part(statement, self._dataset.row(at)):
                        yield at

    def _derived_ids_with_context(self, items: Items, context: str | None) -> Sequence[int]:
        """A derived id changes with the references, so an equal context stands in for it."""
        if context is None:
            return ()
        if items not in self._by_context:
            indexes = self._by_context[items] = {}
            for index in items.derived:
                indexes.setdefault(context_digest(as_tuple(items.contexts[index])), []).append(index)
        return self._by_context[items].get(context, ())
