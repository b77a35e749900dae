"""How a batch of records becomes columns of texts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from stemreview.readers import limits
from stemreview.readers.choices import Choices
from stemreview.readers.columns import (
    Answers,
    Layout,
    checks,
    question_text,
    reply,
    split_references,
    split_responses,
    whole_answers,
)
from stemreview.readers.syntax import Batch, Source
from stemreview.readers.values import (
    Json,
    as_id,
    as_prediction,
    as_references,
    as_text,
    as_texts,
    dig,
    list_in_text,
)
from stemreview.scorer import Meanings, Texts, as_tuple

Column = Callable[[str], Sequence[Json]]
"""The values under a key, one for each record of a batch."""

_TEXT = {str}
_TEXT_OR_NULL = {str, type(None)}


@dataclass
class ItemBlock:
    """The reference side of one batch. An id of None is yet to be derived.

    `origin` is the layout and the batch's fingerprint. A batch with the same origin need not be decoded.
    """

    ids: list[str | None]
    references: dict[str, list[Texts | None]]
    contexts: list[Texts]
    questions: list[str] | None = None
    choices: list[Choices] | None = None
    meanings: list[Meanings] | None = None
    wholes: dict[str, list[str | None]] = field(default_factory=dict)
    origin: tuple[Layout, int] | None = field(default=None, compare=False)


def read_items(layout: Layout, batch: Batch) -> ItemBlock:
    values = batch.column(layout.reference)
    if layout.fields:
        references, wholes = split_references(values, layout.fields, layout.inner_ids, layout.separator)
    else:
        references, wholes = {layout.text_field: _references(layout, values)}, {}
    block = ItemBlock(read_ids(batch.column(layout.id)), references, read_contexts(layout, batch.column))
    block.wholes = wholes
    if batch.may_hold_long_text():
        limits.check_texts([block.ids, block.contexts, *references.values(), *wholes.values()])
    block.questions, block.choices = layout.questions.read_texts(batch), layout.questions.read_choices(batch)
    if layout.lists_are_answers:
        block.meanings = list(map(_whole_list, values))
    return block


def _whole_list(reference: Json) -> Meanings:
    members = list_in_text(reference) if isinstance(reference, str) else None
    return tuple((member, reference) for member in members or ())


def read_answers(
    source: Source,
    layout: Layout,
    batch: Batch,
    key: str,
    references: Mapping[str, Sequence[Json]],
    wholes: Mapping[str, Sequence[str | None]],
) -> Answers:
    """The predictions under a key. Equal texts in a batch share one string, to save memory."""
    if layout.fields:
        answers = split_responses(batch, key, references, layout.fields)
        if wholes:
            answers.wholes = whole_answers(batch.column(key), wholes, layout.fields)
    else:
        answers = Answers({layout.text_field: _predictions(source, batch.column(key))})
    if batch.may_hold_long_text():
        limits.check_texts([*answers.predictions.values(), *answers.wholes.values()])
    share = dict[str | None, str | None]().setdefault
    for name, texts in answers.predictions.items():
        pairs = zip(references[name], texts, strict=True)
        answers.predictions[name] = [
            wanted if wanted == text else share(text, text) for wanted, text in pairs
        ]
    return answers


def read_extra(layout: Layout, batch: Batch, key: str) -> list[str | None]:
    values = batch.column(key)
    if set(map(type, values)) <= _TEXT_OR_NULL:
        return list(values)
    if key in layout.responses:
        return [as_prediction(reply(value)) for value in values]
    is_input = key in layout.inputs
    return [
        question_text(value) if is_input and dig(value, 0, "role") else as_text(value) for value in values
    ]


def read_ids(values: Sequence[Json]) -> list[str | None]:
    kinds = set(map(type, values))
    if kinds == _TEXT and all(values):
        return list(values)
    return list(map(str if kinds == {int} else as_id, values))


def _predictions(source: Source, values: Sequence[Json]) -> list[str | None]:
    if set(map(type, values)) <= _TEXT_OR_NULL:
        return list(values)
    values = list(map(reply, values))
    if any(isinstance(value, list) and len(value) > 1 for value in values):
        source.note(checks.FIRST_MEMBER_COUNTS)
    return list(map(as_prediction, values))


def read_contexts(layout: Layout, column: Column) -> list[Texts]:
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
