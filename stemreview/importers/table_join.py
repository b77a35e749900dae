"""Join the rows of an imported table to rows of the data: find candidates by id, then check their texts."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path

from stemreview.data import Dataset, Items, Position, output_key
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_comparison import (
    is_unedited,
    shows_all_references,
    shows_any_reference,
    shows_prediction,
    texts_in_cell,
    with_lf_endings,
    without_formula_guard,
)
from stemreview.importers.join_columns import OUTPUT_KEY, JoinColumns
from stemreview.readers import Table, as_text, find_object, lookup
from stemreview.scorer import TEXT_FIELD, as_tuple

_SAMPLE_ROWS = 200
_FEWEST_ROWS_AS_EVIDENCE = 10
_MOST_CANDIDATES = 500
"""An id or a question that more items share, such as a common instruction, is too ambiguous to join on."""

_ItemFinder = Callable[[int, Items], Sequence[int]]
"""From the number of a row of the table to the indexes of the items that the row may be about."""


class JoinFailure(StrEnum):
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
class JoinScope:
    """The contestants and fields that a table is about, where its own columns do not say.

    With `whole_items`, a row covers all those fields together, and joins only if every field matches.
    """

    contestants: Sequence[int]
    fields: Sequence[str]
    whole_items: bool = False


class TableJoin:
    """One table against the data. `columns` starts as a guess from the names, and is corrected by the cells.

    Here `row` is always the number of a row of the table, and `at` is the position of a row of the data.
    """

    def __init__(
        self, dataset: Dataset, path: Path, table: Table, columns: JoinColumns, scope: JoinScope
    ) -> None:
        self._dataset, self._table, self.columns, self.scope = dataset, table, columns, scope
        self._numbers = {contestant.name: number for number, contestant in enumerate(dataset.contestants)}
        self._text_indexes: dict[tuple[Items, bool], dict[str, list[int]]] = {}
        count = len(table.places)
        self.sample = range(0, count, max(count // _SAMPLE_ROWS, 1))
        if not columns.is_export:
            self._correct_id_and_question()
            self._correct_prediction_and_reference()
        if not (self.columns.key or self.columns.id or self.columns.questions or self.columns.reference):
            raise InputError(
                path,
                f"no column says which item a row is about. The columns are: {listed(table.columns)}",
                "Add a column `id`, or `question` with the data's text.",
            )

    def positions(self, row: int) -> list[Position] | JoinFailure:
        """The data rows that a table row is about. There are several if the table cannot tell them apart."""
        key = self._table.cell(self.columns.key, row).strip()
        if OUTPUT_KEY.fullmatch(key):
            return self._join_by_key(row, key)
        failure = JoinFailure.NO_ITEM
        for find in (self._find_by_id, self._find_by_text):
            if any(len(find(row, items)) > _MOST_CANDIDATES for items in self._dataset.sharing):
                return JoinFailure.AMBIGUOUS if failure is JoinFailure.NO_ITEM else failure
            joined = self._join_and_check(row, find)
            if not isinstance(joined, JoinFailure):
                return joined if self._are_interchangeable(joined) else JoinFailure.AMBIGUOUS
            if joined is not JoinFailure.NO_ITEM:
                failure = joined
        return failure

    def candidates(self, row: int) -> list[Position]:
        """The data rows of the item that a table row names, whatever their predictions."""
        by_id = list(self._candidates(row, self._find_by_id, self.scope.contestants))
        return by_id or list(self._candidates(row, self._find_by_text, self.scope.contestants))

    def _join_by_key(self, row: int, key: str) -> list[Position] | JoinFailure:
        """The key finds a row even if a spreadsheet has retyped its id. A row with edited text is refused."""
        dataset, columns = self._dataset, self.columns
        with_id = list(self._candidates(row, self._find_by_id, self.scope.contestants))
        found = [at for at in with_id if output_key(dataset.row(at)) == key] or self._key_index.get(key)
        if not found:
            return JoinFailure.CHANGED if with_id else JoinFailure.NO_ITEM
        data_row = dataset.row(found[0])
        prediction = self._table.cell(columns.prediction, row)
        references = self._table.cell(columns.reference, row)
        if columns.prediction and not is_unedited(prediction, data_row.prediction):
            return JoinFailure.OTHER_PREDICTION
        if columns.reference and not shows_all_references(references, data_row.references):
            return JoinFailure.OTHER_REFERENCES
        named = self._named_contestant(row)
        return [at for at in found if at.contestant == named] or found

    @cached_property
    def _key_index(self) -> dict[str, list[Position]]:
        """Hashing every data row is slow, so the index is built only when an id fails to find a key."""
        wanted = {cell.strip() for cell in self._table.columns[self.columns.key or ""] if cell}
        found: dict[str, list[Position]] = {}
        for number in self.scope.contestants:
            items = self._dataset.contestants[number].items
            every = (Position(number, index, name) for name in items.fields for index in range(len(items)))
            for at in filter(self._dataset.has_row, every):
                if (key := output_key(self._dataset.row(at))) in wanted:
                    found.setdefault(key, []).append(at)
        return found

    def _named_contestant(self, row: int) -> int | None:
        name = self._table.cell(self.columns.contestant, row).strip()
        return self._numbers.get(without_formula_guard(name))

    def _join_and_check(self, row: int, find: _ItemFinder) -> list[Position] | JoinFailure:
        """The candidates whose question, prediction and references match the table row's."""
        named, numbers = self._named_contestant(row), self.scope.contestants
        if named is not None and named in numbers:
            numbers = [named]
        elif self.columns.contestant and not self.columns.prediction:
            return JoinFailure.NO_CONTESTANT
        found = list(self._candidates(row, find, numbers))
        if not found:
            has_item = any(find(row, self._dataset.contestants[number].items) for number in numbers)
            return JoinFailure.NO_FIELD if has_item else JoinFailure.NO_ITEM
        for failure, matches in (
            (JoinFailure.OTHER_QUESTION, self._question_matches),
            (JoinFailure.OTHER_PREDICTION, self.prediction_matches),
            (JoinFailure.OTHER_REFERENCES, self._references_match),
        ):
            # `at[:2]` is the contestant and the item, without the field.
            wrong = {at[:2] if self.scope.whole_items else at for at in found if not matches(row, at)}
            found = [at for at in found if at not in wrong and at[:2] not in wrong]
            if not found:
                return failure
        return found

    def _candidates(self, row: int, find: _ItemFinder, numbers: Iterable[int]) -> Iterator[Position]:
        field = self._table.cell(self.columns.field, row).strip()
        for number in numbers:
            items = self._dataset.contestants[number].items
            in_scope = items.fields if items.fields == (TEXT_FIELD,) else self.scope.fields
            fields = [field] if field else in_scope
            for index in find(row, items)[:_MOST_CANDIDATES]:
                yield from filter(self._dataset.has_row, (Position(number, index, name) for name in fields))

    def _find_by_id(self, row: int, items: Items) -> Sequence[int]:
        cell = self._table.cell(self.columns.id, row)
        return items.find(cell) or items.find(without_formula_guard(cell.strip()).removesuffix(".0"))

    def _find_by_text(self, row: int, items: Items) -> Sequence[int]:
        """Find items by their question. The reference is used only if the table or the data lacks ids."""
        if self.columns.questions:
            question = self._table.cell(self.columns.questions[0], row)
            return self._items_with_text(question, items, in_context=True)
        if self.columns.id and not items.derived:
            return ()
        return self._items_with_text(self._table.cell(self.columns.reference, row), items, in_context=False)

    def _items_with_text(self, cell: str, items: Items, *, in_context: bool) -> Sequence[int]:
        """The items that have the cell's text in their context, or else among their references."""
        if not cell.strip():
            return ()
        if (items, in_context) not in self._text_indexes:
            index = self._text_indexes[items, in_context] = {}
            for column in [items.contexts] if in_context else items.references.values():
                for item, texts in enumerate(column):
                    for text in as_tuple(texts or ()):
                        holders = index.setdefault(_comparable(text), [])
                        if holders[-1:] != [item]:
                            holders.append(item)
        index = self._text_indexes[items, in_context]
        found = (index.get(_comparable(text)) for text in (cell, *texts_in_cell(cell)))
        return next(filter(None, found), ())

    def _question_matches(self, row: int, at: Position) -> bool:
        """A table may show the whole prompt around the question, or only a part of the question."""
        contexts = [_comparable(text) for text in self._dataset.row(at).context if text.strip()]
        for column in self.columns.questions if contexts else ():
            cell = self._table.cell(column, row)
            shown = [_comparable(text) for text in (cell, *texts_in_cell(cell))]
            if not any(_one_contains_other(text, context) for text in shown for context in contexts):
                return False
        return True

    def prediction_matches(self, row: int, at: Position) -> bool:
        return not self.columns.prediction or self._shows_prediction(self.columns.prediction, row, at)

    def _shows_prediction(self, column: str, row: int, at: Position) -> bool:
        prediction = self._dataset.contestants[at.contestant].predictions[at.field][at.item]
        return any(shows_prediction(text, prediction) for text in self._field_texts(column, row, at.field))

    def _references_match(self, row: int, at: Position) -> bool:
        return not self.columns.reference or self._shows_references(self.columns.reference, row, at)

    def _shows_references(self, column: str, row: int, at: Position) -> bool:
        shows = shows_all_references if self.columns.is_export else shows_any_reference
        references = self._dataset.row(at).references
        return any(shows(text, references) for text in self._field_texts(column, row, at.field))

    def _field_texts(self, column: str, row: int, field: str) -> Iterator[str | None]:
        """A field's text may be in a column `column.field`, alone in `column`, or in a JSON object there."""
        cell = self._table.cell(f"{column}.{field}", row) or self._table.cell(column, row)
        yield cell
        if field != TEXT_FIELD and (record := find_object(cell, self._dataset.fields)) is not None:
            yield as_text(lookup(record, field))

    def _are_interchangeable(self, found: Sequence[Position]) -> bool:
        """Whether these data rows have the same texts, so that judging one of them judges them all."""
        if len(found) == 1:
            return True
        texts_by_field: dict[str | None, set[object]] = {}
        for data_row in map(self._dataset.row, found):
            # A prediction that the table shows has been matched already.
            prediction = None if self.columns.prediction else data_row.prediction
            texts = (data_row.field, frozenset(data_row.references), data_row.context, prediction)
            texts_by_field.setdefault(data_row.field if self.scope.whole_items else None, set()).add(texts)
        return all(len(distinct) == 1 for distinct in texts_by_field.values())

    def _correct_id_and_question(self) -> None:
        """Find the question column by its cells, and drop an id column that mostly disagrees with it."""
        item_sets = [items for items in self._dataset.sharing if any(items.contexts)]

        def items_asking(column: str, row: int) -> list[tuple[Items, Sequence[int]]]:
            cell = self._table.cell(column, row)
            found = ((items, self._items_with_text(cell, items, in_context=True)) for items in item_sets)
            return [(items, indexes) for items, indexes in found if indexes]

        def holds_questions(column: str) -> bool:
            return 2 * sum(bool(items_asking(column, row)) for row in self.sample) > len(self.sample)

        questions = self.columns.questions if item_sets else ()
        if item_sets and not questions:
            questions = tuple(filter(holds_questions, self.columns.unassigned))[:1]
        self.columns = replace(self.columns, questions=questions)
        if questions and self.columns.id:
            id_agrees = [
                any(index in indexes for items, indexes in asking for index in self._find_by_id(row, items))
                for row in self.sample
                if (asking := items_asking(questions[0], row))
            ]
            if 2 * sum(id_agrees) < len(id_agrees):
                self.columns = replace(self.columns, id=None)

    def _correct_prediction_and_reference(self) -> None:
        """Find the prediction column by its cells, and drop a reference column that matches no reference."""
        columns = self.columns
        sampled = {row: found for row in self.sample if (found := self.candidates(row))}

        def count_rows(shows: Callable[[str, int, Position], bool], column: str) -> int:
            return sum(any(shows(column, row, at) for at in found) for row, found in sampled.items())

        count_predictions = partial(count_rows, self._shows_wrong_prediction)
        count_references = partial(count_rows, self._shows_references)
        prediction, reference = columns.prediction, columns.reference
        if prediction is None:
            unassigned = [column for column in columns.unassigned if column not in columns.questions]
            prediction = max(filter(count_predictions, unassigned), key=count_predictions, default=None)
        if prediction is None and columns.answer:
            holds_references = _FEWEST_ROWS_AS_EVIDENCE <= len(sampled) == count_references(columns.answer)
            prediction = None if holds_references else columns.answer
        if reference and (reference == prediction or (sampled and not count_references(reference))):
            reference = None
        self.columns = replace(columns, prediction=prediction, reference=reference)

    def _shows_wrong_prediction(self, column: str, row: int, at: Position) -> bool:
        """Only a prediction that differs from the references tells the two kinds of column apart."""
        data_row = self._dataset.row(at)
        if not data_row.prediction or data_row.prediction in data_row.references:
            return False
        return self._shows_prediction(column, row, at)


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", with_lf_endings(text).strip())


def _one_contains_other(first: str, second: str) -> bool:
    """A text under 10 characters must be equal, because it could occur in any other by chance."""
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) >= 10 and shorter in longer)
