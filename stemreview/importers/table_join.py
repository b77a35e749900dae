"""Finding the rows that a table speaks of. Ids point the way, but only the texts are trusted."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from stemreview.data import Dataset, Items, Position, output_key
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers import cell_comparison
from stemreview.importers.join_columns import KEY, Roles
from stemreview.readers import Table
from stemreview.readers.fields import find_object
from stemreview.readers.values import as_text, lookup
from stemreview.scorer import TEXT_FIELD, as_tuple

_SAMPLE_ROWS = 200
_FEWEST_TO_TELL = 10
_MOST_ALIKE = 500
"""An id or a question that more items share, such as a common instruction, points at none of them."""


class Miss(StrEnum):
    """Why a table's row did not join."""

    NO_ITEM = "the data has no such item"
    NO_FIELD = "the item has no such field"
    NO_CONTESTANT = "the data has no such contestant"
    OTHER_QUESTION = "the question is not the data's"
    OTHER_PREDICTION = "the prediction is not the data's"
    OTHER_REFERENCES = "the references are not the data's"
    CHANGED = "the item's text has changed since the export"
    AMBIGUOUS = "several different rows fit"


@dataclass(frozen=True, slots=True)
class Scope:
    """The contestants and fields that a table is about, where its own columns do not say.

    With `whole`, a row is about all of those fields together, and joins only if each of them does.
    """

    contestants: Sequence[int]
    fields: Sequence[str]
    whole: bool = False


class Join:
    """One table against the data. `roles` starts from the columns' names and is corrected by their cells."""

    def __init__(self, dataset: Dataset, path: Path, table: Table, roles: Roles, scope: Scope) -> None:
        self._dataset, self._table, self.scope = dataset, table, scope
        self._numbers = {each.name: number for number, each in enumerate(dataset.contestants)}
        self._indexes: dict[tuple[Items, bool], dict[str, list[int]]] = {}
        count = len(table.places)
        self.sample = range(0, count, max(count // _SAMPLE_ROWS, 1))
        self.roles = roles
        if not roles.ours:
            self._settle_item_columns()
            self._settle_text_columns()
        if not (self.roles.key or self.roles.id or self.roles.questions or self.roles.reference):
            raise InputError(
                path,
                f"no column says which item a row is about. The columns are: {listed(table.columns)}",
                "Add a column `id`, or `question` with the data's text.",
            )

    def rows(self, row: int) -> list[Position] | Miss:
        """The rows that a row of the table is about. Several differ in nothing that the table shows."""
        key = self._cell(self.roles.key, row).strip()
        if KEY.fullmatch(key):
            return self._by_key(row, key)
        found: list[Position] | Miss = Miss.NO_ITEM
        for find in (self._with_id, self._with_text):
            if any(len(find(row, items)) > _MOST_ALIKE for items in self._dataset.sharing):
                return Miss.AMBIGUOUS if found is Miss.NO_ITEM else found
            attempt = self._checked(row, find)
            if not isinstance(attempt, Miss):
                return attempt if self._alike(attempt) else Miss.AMBIGUOUS
            found = found if attempt is Miss.NO_ITEM else attempt
        return found

    def _cell(self, column: str | None, row: int) -> str:
        values = self._table.columns.get(column or "")
        return (values and values[row]) or ""

    def _by_key(self, row: int, key: str) -> list[Position] | Miss:
        """The key finds a row whose id a spreadsheet has retyped. An edited text still keeps it out."""
        dataset, roles = self._dataset, self.roles
        near = list(self._positions(row, self._with_id, self.scope.contestants))
        found = [at for at in near if output_key(dataset.row(at)) == key] or self._keys.get(key)
        if not found:
            return Miss.CHANGED if near else Miss.NO_ITEM
        ours = dataset.row(found[0])
        if roles.prediction and not cell_comparison.survived(
            self._cell(roles.prediction, row), ours.prediction
        ):
            return Miss.OTHER_PREDICTION
        if roles.reference and not cell_comparison.are_references(
            self._cell(roles.reference, row), ours.references
        ):
            return Miss.OTHER_REFERENCES
        named = self._named(row)
        return [at for at in found if at.contestant == named] or found

    @cached_property
    def _keys(self) -> dict[str, list[Position]]:
        """Hashing every row is slow, so this waits until a key is not found by its id."""
        wanted = {cell.strip() for cell in self._table.columns[self.roles.key or ""] if cell}
        found: dict[str, list[Position]] = {}
        for number in self.scope.contestants:
            items = self._dataset.contestants[number].items
            every = (Position(number, index, name) for name in items.fields for index in range(len(items)))
            for at in filter(self._dataset.has_row, every):
                if (key := output_key(self._dataset.row(at))) in wanted:
                    found.setdefault(key, []).append(at)
        return found

    def _named(self, row: int) -> int | None:
        return self._numbers.get(cell_comparison.unguarded(self._cell(self.roles.contestant, row).strip()))

    def _checked(self, row: int, find: Callable[[int, Items], Sequence[int]]) -> list[Position] | Miss:
        named, numbers = self._named(row), self.scope.contestants
        if named is not None and named in numbers:
            numbers = [named]
        elif self.roles.contestant and not self.roles.prediction:
            return Miss.NO_CONTESTANT
        found = list(self._positions(row, find, numbers))
        if not found:
            known = any(find(row, self._dataset.contestants[number].items) for number in numbers)
            return Miss.NO_FIELD if known else Miss.NO_ITEM
        for miss, fits in (
            (Miss.OTHER_QUESTION, self._question_fits),
            (Miss.OTHER_PREDICTION, self.prediction_fits),
            (Miss.OTHER_REFERENCES, self._references_fit),
        ):
            wrong = {at[:2] if self.scope.whole else at for at in found if not fits(row, at)}
            found = [at for at in found if at not in wrong and at[:2] not in wrong]
            if not found:
                return miss
        return found

    def _positions(
        self, row: int, find: Callable[[int, Items], Sequence[int]], numbers: Iterable[int]
    ) -> Iterator[Position]:
        field = self._cell(self.roles.field, row).strip()
        for number in numbers:
            items = self._dataset.contestants[number].items
            fields = (
                [field] if field else items.fields if items.fields == (TEXT_FIELD,) else self.scope.fields
            )
            for index in find(row, items)[:_MOST_ALIKE]:
                yield from filter(self._dataset.has_row, (Position(number, index, name) for name in fields))

    def candidates(self, row: int) -> list[Position]:
        """The rows of the item that a row of the table names, whatever their predictions."""
        by_id, by_text = (
            self._positions(row, find, self.scope.contestants) for find in (self._with_id, self._with_text)
        )
        return list(by_id) or list(by_text)

    def _with_id(self, row: int, items: Items) -> Sequence[int]:
        cell = self._cell(self.roles.id, row)
        return items.find(cell) or items.find(cell_comparison.unguarded(cell.strip()).removesuffix(".0"))

    def _with_text(self, row: int, items: Items) -> Sequence[int]:
        """By the question. The reference stands in only where no id is to be had."""
        if self.roles.questions:
            return self._having(self._cell(self.roles.questions[0], row), items, context=True)
        if self.roles.id and not items.derived:
            return ()
        return self._having(self._cell(self.roles.reference, row), items, context=False)

    def _having(self, cell: str, items: Items, *, context: bool) -> Sequence[int]:
        if not cell.strip():
            return ()
        if (items, context) not in self._indexes:
            index = self._indexes[items, context] = {}
            for column in [items.contexts] if context else items.references.values():
                for at, texts in enumerate(column):
                    for text in as_tuple(texts or ()):
                        holders = index.setdefault(_trimmed(text), [])
                        holders += [] if holders[-1:] == [at] else [at]
        index = self._indexes[items, context]
        found = (index.get(_trimmed(text)) for text in (cell, *cell_comparison.members(cell)))
        return next(filter(None, found), ())

    def _question_fits(self, row: int, at: Position) -> bool:
        """A table may show the whole prompt around the question, or only a part of the question."""
        ours = [_trimmed(text) for text in self._dataset.row(at).context if text.strip()]
        for column in self.roles.questions if ours else ():
            cell = self._cell(column, row)
            theirs = [_trimmed(text) for text in (cell, *cell_comparison.members(cell))]
            if not any(_within(one, other) or _within(other, one) for one in theirs for other in ours):
                return False
        return True

    def prediction_fits(self, row: int, at: Position) -> bool:
        ours = self._dataset.contestants[at.contestant].predictions[at.field][at.item]
        return not self.roles.prediction or self._fits(self.roles.prediction, row, at, ours)

    def _fits(self, column: str, row: int, at: Position, ours: str | None) -> bool:
        return any(cell_comparison.is_prediction(text, ours) for text in self._texts(column, row, at.field))

    def _references_fit(self, row: int, at: Position) -> bool:
        column, fits = (
            self.roles.reference,
            cell_comparison.are_references if self.roles.ours else cell_comparison.is_among_references,
        )
        if not column:
            return True
        ours = self._dataset.row(at).references
        return any(fits(text, ours) for text in self._texts(column, row, at.field))

    def _texts(self, column: str, row: int, field: str) -> Iterator[str | None]:
        """A field's text stands in a column of its own, alone in the cell, or in JSON within the cell."""
        cell = self._cell(f"{column}.{field}", row) or self._cell(column, row)
        yield cell
        if field != TEXT_FIELD and (record := find_object(cell, self._dataset.fields)) is not None:
            yield as_text(lookup(record, field))

    def _alike(self, found: Sequence[Position]) -> bool:
        """Whether whoever wrote the table's row has in effect seen each of these."""
        if len(found) == 1:
            return True
        forms: dict[str | None, set[object]] = {}
        for row in map(self._dataset.row, found):
            unseen = None if self.roles.prediction else row.prediction
            form = (row.field, frozenset(row.references), row.context, unseen)
            forms.setdefault(row.field if self.scope.whole else None, set()).add(form)
        return all(len(each) == 1 for each in forms.values())

    def _settle_item_columns(self) -> None:
        """Find the question under any name, and drop an id that numbers something else than our items."""
        sides = [items for items in self._dataset.sharing if any(items.contexts)]

        def asked(column: str, row: int) -> list[tuple[Items, Sequence[int]]]:
            cell = self._cell(column, row)
            return [(items, found) for items in sides if (found := self._having(cell, items, context=True))]

        questions = self.roles.questions if sides else ()
        if sides and not questions:
            found = (
                column
                for column in self.roles.spare
                if 2 * sum(bool(asked(column, row)) for row in self.sample) > len(self.sample)
            )
            questions = tuple(found)[:1]
        self.roles = replace(self.roles, questions=questions)
        if questions and self.roles.id:
            agreeing = [
                any(index in found for items, found in known for index in self._with_id(row, items))
                for row in self.sample
                if (known := asked(questions[0], row))
            ]
            if 2 * sum(agreeing) < len(agreeing):
                self.roles = replace(self.roles, id=None)

    def _settle_text_columns(self) -> None:
        """Find the prediction under any name. `answer` is the prediction unless it holds the references."""
        roles = self.roles
        near = {row: found for row in self.sample if (found := self.candidates(row))}

        def referring(column: str) -> int:
            self.roles = replace(roles, reference=column)
            return sum(any(self._references_fit(row, at) for at in found) for row, found in near.items())

        def predicting(column: str) -> int:
            """Rows where the cell is a prediction and no reference, which a column of references never is."""
            return sum(
                any(
                    ours.prediction
                    and ours.prediction not in ours.references
                    and self._fits(column, row, at, ours.prediction)
                    for at, ours in zip(found, map(self._dataset.row, found), strict=True)
                )
                for row, found in near.items()
            )

        prediction, reference = roles.prediction, roles.reference
        if prediction is None:
            spare = [column for column in roles.spare if column not in roles.questions]
            prediction = max(filter(predicting, spare), key=predicting, default=None)
        if (
            prediction is None
            and roles.answer
            and not _FEWEST_TO_TELL <= len(near) == referring(roles.answer)
        ):
            prediction = roles.answer
        if reference and (reference == prediction or (near and not referring(reference))):
            reference = None
        self.roles = replace(roles, prediction=prediction, reference=reference)


def _trimmed(text: str) -> str:
    return unicodedata.normalize("NFC", cell_comparison.plain_lines(text).strip())


def _within(part: str, whole: str) -> bool:
    """A few characters are found in any text by chance."""
    return part == whole or (len(part) >= 10 and part in whole)
