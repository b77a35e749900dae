"""Set up a table's join: correct, by their cells, the columns that were guessed from their names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from stemreview.data import Dataset, Position
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.item_index import ItemsBySet
from stemreview.importers.join_columns import JoinColumns
from stemreview.importers.table_join import JoinScope, TableJoin
from stemreview.readers import Table

_FEWEST_ROWS_AS_EVIDENCE = 10


def checked_join(
    dataset: Dataset, path: Path, table: Table, guess: JoinColumns, scope: JoinScope
) -> TableJoin:
    join = TableJoin(dataset, table, guess, scope)
    if not guess.is_export:
        _correct_id_and_question(join, dataset, table)
        _correct_prediction_and_reference(join, dataset)
    if not (join.columns.key or join.columns.id or join.columns.questions or join.columns.reference):
        raise InputError(
            path,
            f"no column says which item a row is about. The columns are: {listed(table.columns)}",
            "Add a column `id`, or `question` with the data's text.",
        )
    return join


def _correct_id_and_question(join: TableJoin, dataset: Dataset, table: Table) -> None:
    """Find the question column by its cells, and drop an id column that mostly disagrees with it."""
    has_contexts = any(any(items.contexts) for items in dataset.sharing)

    def items_with_question(column: str, row: int) -> ItemsBySet:
        return join.index.with_text(table.cell(column, row), in_context=True)

    def holds_questions(column: str) -> bool:
        return 2 * sum(bool(items_with_question(column, row)) for row in join.sample) > len(join.sample)

    questions = join.columns.questions if has_contexts else ()
    if has_contexts and not questions:
        questions = tuple(filter(holds_questions, join.columns.unassigned))[:1]
    join.columns = replace(join.columns, questions=questions)
    if questions and join.columns.id:
        id_agrees = [
            any(
                index in by_question[items]
                for items, indexes in join.find_by_id(row, [*by_question]).items()
                for index in indexes
            )
            for row in join.sample
            if (by_question := items_with_question(questions[0], row))
        ]
        if 2 * sum(id_agrees) < len(id_agrees):
            join.columns = replace(join.columns, id=None)


def _correct_prediction_and_reference(join: TableJoin, dataset: Dataset) -> None:
    """Find the prediction column by its cells, and drop a reference column that matches no reference."""
    columns = join.columns
    sampled = {row: candidates for row in join.sample if (candidates := join.candidates(row))}

    def count_rows(shows: Callable[[str, int, Position], bool], column: str) -> int:
        return sum(any(shows(column, row, at) for at in candidates) for row, candidates in sampled.items())

    count_predictions = partial(count_rows, partial(_shows_wrong_prediction, join, dataset))
    count_references = partial(count_rows, join.shows_references)
    prediction, reference = columns.prediction, columns.reference
    if prediction is None:
        unassigned = [column for column in columns.unassigned if column not in columns.questions]
        prediction = max(filter(count_predictions, unassigned), key=count_predictions, default=None)
    if prediction is None and columns.answer:
        holds_references = _FEWEST_ROWS_AS_EVIDENCE <= len(sampled) == count_references(columns.answer)
        prediction = None if holds_references else columns.answer
    if reference and (reference == prediction or (sampled and not count_references(reference))):
        reference = None
    join.columns = replace(columns, prediction=prediction, reference=reference)


def _shows_wrong_prediction(join: TableJoin, dataset: Dataset, column: str, row: int, at: Position) -> bool:
    """Only a prediction that differs from the references tells the two kinds of column apart."""
    data_row = dataset.row(at)
    if not data_row.prediction or data_row.prediction in data_row.references:
        return False
    return join.shows_prediction(column, row, at)
