"""Join the rows of an imported table to rows of the data: find candidates by id, then check their texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

from stemreview.data import Dataset, Items, Position, contestant_names, output_key
from stemreview.importers.candidates import Candidates, KeyIndex, output_texts
from stemreview.importers.cell_comparison import (
    is_unedited,
    shows_all_references,
    shows_any_reference,
    shows_prediction,
    texts_in_cell,
    without_formula_guard,
)
from stemreview.importers.item_index import ItemIndex, ItemsBySet, comparable
from stemreview.importers.join_columns import OUTPUT_KEY, JoinColumns
from stemreview.readers import Table, as_text, find_object, lookup
from stemreview.scorer import TEXT_FIELD

_SAMPLE_ROWS = 200
_FEW_CANDIDATES = 8

_ItemFinder = Callable[[int, Sequence[Items]], ItemsBySet]
"""From the number of a row of the table to the items that it may be about, in the given sets or in all."""


class JoinFailure(StrEnum):
    """Why a table's row did not join."""

    NO_ITEM = "the data has no such item"
    NO_FIELD = "the item has no such field"
    NO_CONTESTANT = "the data has no such contestant"
    OTHER_QUESTION = "the question is not the data's"
    OTHER_PREDICTION = "the prediction is not the data's"
    OTHER_REFERENCES = "the references are not the data's"
    OTHER_RESPONSE = "the response is not the data's"
    OTHER_RUN = "it names another run, whose response may differ; if it is a loaded one, pass --contestant"
    CHANGED = "the item's text has changed since the export"
    AMBIGUOUS = "several different rows fit"
    SEVERAL_RESPONSES = "several different rows fit, and a column `contestant` or `response` would say which"


@dataclass(frozen=True, slots=True)
class JoinScope:
    """The contestants and fields that a table is about, where its own columns do not say.

    With `whole_items`, a row covers all those fields together, and joins only if every field matches.
    `is_chosen` says that the user named the contestant.
    """

    contestants: Sequence[int]
    fields: Sequence[str]
    whole_items: bool = False
    is_chosen: bool = False


class TableJoin:
    """One table against the data.

    Here `row` is always the number of a row of the table, and `at` is the position of a row of the data.
    """

    def __init__(self, dataset: Dataset, table: Table, columns: JoinColumns, scope: JoinScope) -> None:
        self._dataset, self._table, self.columns, self.scope = dataset, table, columns, scope
        self._cached_candidates: dict[object, Candidates] = {}
        self._outputs: dict[object, list[Position] | JoinFailure] = {}
        self.index, self._in_scope = ItemIndex(dataset), set(scope.contestants)
        count = len(table.places)
        self.sample = range(0, count, max(count // _SAMPLE_ROWS, 1))

    def positions(self, row: int) -> list[Position] | JoinFailure:
        """The data rows that a table row is about. There are several if the table cannot tell them apart."""
        key = self._table.cell(self.columns.key, row).strip()
        if OUTPUT_KEY.fullmatch(key):
            return self._join_by_key(row, key)
        failure, numbers = JoinFailure.NO_ITEM, self._named_contestants(row)
        if self.columns.contestant and not self.columns.prediction and not numbers:
            return JoinFailure.NO_CONTESTANT
        for find in (self.find_by_id, self._find_by_text):
            candidates = self._candidates(row, find, numbers)
            if candidates.is_crowded:
                return JoinFailure.AMBIGUOUS if failure is JoinFailure.NO_ITEM else failure
            joined = self._check(row, candidates)
            if not isinstance(joined, JoinFailure):
                return self._unambiguous(row, joined, self._are_interchangeable)
            if joined is not JoinFailure.NO_ITEM:
                failure = joined
        return failure

    def outputs(self, row: int) -> list[Position] | JoinFailure:
        """One of the row's `positions` for each output key. Rows with equal texts are joined only once."""
        texts = tuple(column[row] for column in self._identifying_columns)
        if texts not in self._outputs:
            positions = self.positions(row)
            if not isinstance(positions, JoinFailure) and len(positions) > 1:
                by_key = {output_key(self._dataset.row(at)): at for at in reversed(positions)}
                positions = list(by_key.values())
            self._outputs[texts] = positions
        return self._outputs[texts]

    @cached_property
    def _identifying_columns(self) -> list[list[str | None]]:
        named = self.columns.identifying()
        cells = self._table.columns.items()
        return [column for name, column in cells if name in named or name.rpartition(".")[0] in named]

    def candidates(self, row: int) -> list[Position]:
        """The data rows of the item that a table row names, whatever their predictions."""
        return self._candidates(row, self.find_by_id).rows or self._candidates(row, self._find_by_text).rows

    def _join_by_key(self, row: int, key: str) -> list[Position] | JoinFailure:
        """The key finds a row even if a spreadsheet has retyped its id. A row with edited text is refused."""
        columns, named = self.columns, self._named_contestants(row)
        candidates = self._candidates(row, self.find_by_id)
        if (keyed := self._keys.find(key, candidates)) is None:
            return JoinFailure.CHANGED if candidates.rows else JoinFailure.NO_ITEM
        prediction = self._table.cell(columns.prediction, row)
        references = self._table.cell(columns.reference, row)
        if columns.prediction and not is_unedited(prediction, keyed.texts.prediction):
            return JoinFailure.OTHER_PREDICTION
        if columns.reference and not shows_all_references(references, keyed.texts.references):
            return JoinFailure.OTHER_REFERENCES
        positions = [at for number in named for at in keyed.rows.get(number, ())] or keyed.all_rows
        # An earlier key leaves out the response, so several runs may share it.
        return positions if keyed.is_current else self._unambiguous(row, positions, self._have_one_key)

    def _have_one_key(self, positions: Sequence[Position]) -> bool:
        return len({output_key(self._dataset.row(at)) for at in positions}) == 1

    @cached_property
    def _keys(self) -> KeyIndex:
        return KeyIndex(self._dataset, self.scope.contestants, self._table.columns[self.columns.key or ""])

    def _named_contestants(self, row: int) -> tuple[int, ...]:
        name = self._table.cell(self.columns.contestant, row).strip()
        return self._numbers.get(without_formula_guard(name), ()) if name else ()

    @cached_property
    def _numbers(self) -> dict[str, tuple[int, ...]]:
        names = contestant_names(self._dataset).items()
        return {name: tuple(filter(self._in_scope.__contains__, numbers)) for name, numbers in names}

    def _unambiguous(
        self, row: int, positions: list[Position], are_alike: Callable[[Sequence[Position]], bool]
    ) -> list[Position] | JoinFailure:
        joined = self._on_shown_response(row, positions)
        if isinstance(joined, JoinFailure) or are_alike(joined):
            return joined
        responses = {self._dataset.row(at).response for at in joined}
        return JoinFailure.SEVERAL_RESPONSES if len(responses) > 1 else JoinFailure.AMBIGUOUS

    def _on_shown_response(self, row: int, positions: list[Position]) -> list[Position] | JoinFailure:
        """Narrow by response or contestant, since runs share extracted predictions such as `[invalid]`."""
        cell = partial(self._table.cell, row=row)
        shown, named = cell(self.columns.response), self._named_contestants(row)
        names_no_run = self.scope.is_chosen or not cell(self.columns.contestant).strip()

        def fits(at: Position) -> bool:
            if self._dataset.contestants[at.contestant].full_outputs is None:
                return True
            response = self._dataset.row(at).response
            if response is None or shows_prediction(cell(self.columns.prediction), response):
                return True
            return is_unedited(shown, response) if shown else names_no_run or at.contestant in named

        failure = JoinFailure.OTHER_RESPONSE if shown else JoinFailure.OTHER_RUN
        return list(filter(fits, positions)) or failure

    def _check(self, row: int, candidates: Candidates) -> list[Position] | JoinFailure:
        """The candidates whose question, prediction and references match the table row's."""
        positions = candidates.rows
        if not positions:
            return JoinFailure.NO_FIELD if candidates.has_item else JoinFailure.NO_ITEM
        column = self.columns.prediction
        if column and len(positions) > _FEW_CANDIDATES and not self.scope.whole_items:
            # If no candidate has the prediction, keep one so that the checks below report why it fails.
            positions = candidates.showing(partial(self._field_texts, column, row)) or positions[:1]
        for failure, matches in (
            (JoinFailure.OTHER_QUESTION, self._question_matches),
            (JoinFailure.OTHER_PREDICTION, self.prediction_matches),
            (JoinFailure.OTHER_REFERENCES, self._references_match),
        ):
            # `at[:2]` is the contestant and the item, without the field.
            wrong = {at[:2] if self.scope.whole_items else at for at in positions if not matches(row, at)}
            positions = [at for at in positions if at not in wrong and at[:2] not in wrong]
            if not positions:
                return failure
        return positions

    def _candidates(self, row: int, find: _ItemFinder, named: Sequence[int] = ()) -> Candidates:
        """Long lists are cached, since a table may name the same item once for each contestant."""
        columns, cell = self.columns, partial(self._table.cell, row=row)
        field = cell(columns.field).strip()
        column = columns.id if find == self.find_by_id else (*columns.questions, columns.reference)[0]
        cache_key = (find, columns.id, column, cell(column), field, *self.scope.fields)
        if not named and (known := self._cached_candidates.get(cache_key)):
            return known
        dataset, candidates = self._dataset, Candidates(self._dataset)
        holders = find(row, [dataset.contestants[number].items for number in named])
        numbers = (number for items in holders for number in dataset.sharing[items])
        for number in named or sorted(self._in_scope.intersection(numbers)):
            items = dataset.contestants[number].items
            in_scope = items.fields if items.fields == (TEXT_FIELD,) else self.scope.fields
            candidates.add(number, holders.get(items, ()), [field] if field else in_scope)
        if not named and len(candidates.rows) > _FEW_CANDIDATES:
            self._cached_candidates[cache_key] = candidates
        return candidates

    def find_by_id(self, row: int, among: Sequence[Items]) -> ItemsBySet:
        return self.index.with_id(self._table.cell(self.columns.id, row), among)

    def _find_by_text(self, row: int, among: Sequence[Items]) -> ItemsBySet:
        """Find items by their question. The reference is used only if the table or the data lacks ids."""
        columns, cell = self.columns, partial(self._table.cell, row=row)
        if columns.questions:
            return self.index.with_text(cell(columns.questions[0]), among, in_context=True)
        by_set = self.index.with_text(cell(columns.reference), among, in_context=False)
        return {items: indexes for items, indexes in by_set.items() if items.derived or not columns.id}

    def _question_matches(self, row: int, at: Position) -> bool:
        """A table may show the whole prompt around the question, or only a part of the question."""
        contexts = [comparable(text) for text in self._dataset.row(at).context if text.strip()]
        for column in self.columns.questions if contexts else ():
            cell = self._table.cell(column, row)
            shown = [comparable(text) for text in (cell, *texts_in_cell(cell))]
            if not any(_one_contains_other(text, context) for text in shown for context in contexts):
                return False
        return True

    def prediction_matches(self, row: int, at: Position) -> bool:
        return not self.columns.prediction or self.shows_prediction(self.columns.prediction, row, at)

    def shows_prediction(self, column: str, row: int, at: Position) -> bool:
        outputs = output_texts(self._dataset, at)
        cells = self._field_texts(column, row, at.field)
        return any(shows_prediction(cell, output) for cell in cells for output in outputs)

    def _references_match(self, row: int, at: Position) -> bool:
        return not self.columns.reference or self.shows_references(self.columns.reference, row, at)

    def shows_references(self, column: str, row: int, at: Position) -> bool:
        shows = shows_all_references if self.columns.is_export else shows_any_reference
        references = self._dataset.row(at).references
        return any(shows(text, references) for text in self._field_texts(column, row, at.field))

    def _field_texts(self, column: str, row: int, field: str) -> Iterator[str | None]:
        """A field's text may be in a column `column.field`, alone in `column`, or in a JSON object there."""
        cell = self._table.cell(f"{column}.{field}", row) or self._table.cell(column, row)
        yield cell
        if field != TEXT_FIELD and (record := find_object(cell, self._dataset.fields)) is not None:
            yield as_text(lookup(record, field))

    def _are_interchangeable(self, positions: Sequence[Position]) -> bool:
        """Whether these data rows have the same texts, so that judging one of them judges them all."""
        if len(positions) == 1:
            return True
        texts_by_field: dict[str | None, set[object]] = {}
        for data_row in map(self._dataset.row, positions):
            # A prediction that the table shows has been matched already.
            prediction = None if self.columns.prediction else data_row.prediction
            texts = (
                data_row.field,
                frozenset(data_row.references),
                data_row.context,
                prediction,
                data_row.response,
            )
            texts_by_field.setdefault(data_row.field if self.scope.whole_items else None, set()).add(texts)
        return all(len(distinct) == 1 for distinct in texts_by_field.values())


def _one_contains_other(first: str, second: str) -> bool:
    """A text under 10 characters must be equal, because it could occur in any other by chance."""
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) >= 10 and shorter in longer)
