"""The definition of how a slice of records becomes columns of texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from stemreview.readers import limits
from stemreview.readers.fields import Answers, split_references, split_responses
from stemreview.readers.layout import Layout
from stemreview.readers.replies import reply
from stemreview.readers.source import Source
from stemreview.readers.values import Json, as_id, as_prediction, as_references, as_text, as_texts
from stemreview.scorer import Texts, as_tuple

Column = Callable[[str], Sequence[Json]]
"""The values under a key, one for each record of a slice."""

_TEXT = {str}
_TEXT_OR_NULL = {str, type(None)}


@dataclass
class Block:
    """Consecutive items, with each contestant's answers. An id of None is yet to be derived."""

    ids: list[str | None]
    references: dict[str, list[Texts | None]]
    contexts: list[Texts]
    answers: list[Answers]
    extras: list[list[str | None]]


def read_block(source: Source, layout: Layout, column: Column) -> Block:
    if layout.fields:
        references = split_references(
            column(layout.reference), layout.fields, layout.inner_ids, layout.separator
        )
        references = {layout.only: references[layout.only]} if layout.only else references
        answers = [split_responses(column(key), references, layout.fields) for key in layout.predictions]
    else:
        references = {layout.text_field: _references(layout, column(layout.reference))}
        answers = [
            Answers({layout.text_field: read_predictions(source, column(key))}) for key in layout.predictions
        ]
    return make_block(layout, column, references, answers)


def make_block(
    layout: Layout, column: Column, references: dict[str, list[Texts | None]], answers: list[Answers]
) -> Block:
    extras = [list(map(as_text, column(key))) for key in layout.extras]
    return Block(read_ids(column(layout.id)), references, read_contexts(layout, column), answers, extras)


def read_ids(values: Sequence[Json]) -> list[str | None]:
    kinds = set(map(type, values))
    if kinds == _TEXT and all(values):
        return list(values)
    return list(map(str if kinds == {int} else as_id, values))


def read_predictions(source: Source, values: Sequence[Json]) -> list[str | None]:
    if set(map(type, values)) <= _TEXT_OR_NULL:
        return list(values)
    values = list(map(reply, values))
    if any(isinstance(value, list) and len(value) > 1 for value in values):
        source.note("where a prediction is a list, its first member counts")
    return list(map(as_prediction, values))


def read_contexts(layout: Layout, column: Column) -> list[Texts]:
    if layout.skip_contexts:
        return [()] * len(column(layout.id))
    columns = [column(key) for key in layout.contexts] or [[None] * len(column(layout.id))]
    if layout.blank_is_absent:
        columns = [[value or None for value in values] if any(values) else [] for values in columns]
    present = [_texts(values) for values in columns if values.count(None) < len(values)]
    if len(present) == 1:
        return present[0]
    if not present:
        return [()] * len(column(layout.id))
    return [
        as_texts([text for texts in row for text in as_tuple(texts)]) for row in zip(*present, strict=True)
    ]


def _texts(values: Sequence[Json]) -> list[Texts]:
    kinds = set(map(type, values))
    if kinds == {list} and set(map(len, values)) == {1}:
        members = list(chain.from_iterable(values))
        if set(map(type, members)) == _TEXT:
            return members
    return list(values) if kinds == _TEXT else list(map(as_texts, values))


def _references(layout: Layout, values: Sequence[Json]) -> list[Texts | None]:
    if not layout.separator and set(map(type, values)) == _TEXT:
        if not layout.lists_in_text:
            return list(values)
        return [as_references(text, lists_in_text=True) if "[" in text else text for text in values]
    return [as_references(value, layout.separator, lists_in_text=layout.lists_in_text) for value in values]


def check_lengths(columns: Iterable[Sequence[Texts | None]]) -> None:
    for column in columns:
        texts = list(filter(None, column))
        if tuple in set(map(type, texts)):
            texts = [text for each in texts for text in as_tuple(each)]
        limits.check_text(max(map(len, texts), default=0))


def check_block(block: Block) -> Block:
    predictions = (column for answers in block.answers for column in answers.predictions.values())
    check_lengths([block.ids, block.contexts, *block.references.values(), *predictions])
    return block
