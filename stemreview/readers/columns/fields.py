"""Items of several fields: splitting an object reference, and a response, into a column for each field."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, compress, count, repeat
from operator import is_not
from types import NoneType

from stemreview.readers import limits
from stemreview.readers.syntax import Batch
from stemreview.readers.values import (
    DECODER,
    Json,
    as_object,
    as_prediction,
    as_references,
    as_text,
    flatten,
    lookup,
)
from stemreview.scorer import TEXT_FIELD, Texts

NULL = "null"
_OBJECT_START = re.compile(r'\{\s*"')
_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
_MOST_ATTEMPTS = 50


@dataclass
class Answers:
    """One contestant's predictions for some items, by field, and the indexes of its unparsed responses.

    `wholes` has the predictions, with lists and nulls as JSON text, for the references of `whole_members`.
    """

    predictions: dict[str, list[str | None]]
    unparsed: set[int] = field(default_factory=set)
    wholes: dict[str, list[str | None]] = field(default_factory=dict)


def reference_fields(reference: dict[str, Json], ids: Collection[str]) -> dict[str, Json]:
    """The fields of an object reference: its members by dotted name, without its id and the nulls."""
    return {
        name: value for name, value in flatten(reference).items() if value is not None and name not in ids
    }


def split_references(
    column: Sequence[Json], usual: Sequence[str], ids: Collection[str], separator: str | None
) -> tuple[dict[str, list[Texts | None]], dict[str, list[str | None]]]:
    """A column for each field, and the `whole_members`.

    An item with no reference gets an empty one in each of the usual fields.
    """
    if not separator and (plain := _plain_members(column, usual, ids)):
        return plain, {}
    columns: dict[str, list[Texts | None]] = {name: [None] * len(column) for name in usual}
    for index, reference in enumerate(column):
        if isinstance(reference, dict):
            found = reference_fields(reference, ids)
        else:
            found = dict.fromkeys(usual) if reference in (None, "") else {TEXT_FIELD: reference}
        for name, value in found.items():
            if name not in columns:
                columns[name] = [None] * len(column)
                limits.check_fields(len(columns))
            columns[name][index] = as_references(value, separator)
    return columns, whole_members(column, ids)


def whole_members(column: Sequence[Json], ids: Collection[str]) -> dict[str, list[str | None]]:
    """The members that are lists or null, as JSON text, in a column for each field that has any."""
    columns: dict[str, list[str | None]] = {}
    for index, reference in enumerate(column):
        for name, value in flatten(as_object(reference)).items():
            if (value is None or isinstance(value, list)) and name not in ids:
                if name not in columns:
                    columns[name] = [None] * len(column)
                    limits.check_fields(len(columns))
                columns[name][index] = as_text(_in_key_order(value)) or NULL
    return columns


def whole_answers(
    responses: Sequence[Json], wholes: Mapping[str, Sequence[str | None]], known: Collection[str]
) -> dict[str, list[str | None]]:
    """What each response gives for the `whole_members`. A member that it lacks is null."""
    columns: dict[str, list[str | None]] = {name: [None] * len(responses) for name in wholes}
    for index, response in enumerate(responses):
        if wanted := [name for name, column in wholes.items() if column[index]]:
            found = _parsed(response, {*known, *wanted})
            for name in wanted:
                text = as_text(_in_key_order(lookup(found, name))) if isinstance(found, dict) else found
                columns[name][index] = NULL if text is None and found else text
    return columns


def _in_key_order(value: Json, depth: int = 0) -> Json:
    """Objects that differ only in the order of their keys are one answer."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    if isinstance(value, dict):
        return {key: _in_key_order(value[key], depth + 1) for key in sorted(value)}
    return [_in_key_order(member, depth + 1) for member in value] if isinstance(value, list) else value


def _plain_members(
    column: Sequence[Json], usual: Sequence[str], ids: Collection[str]
) -> dict[str, list[Json]] | None:
    """The columns in bulk, in the common case that every reference is an object of the usual texts."""
    if set(map(type, column)) != {dict} or not set().union(*column) <= {*usual, *ids}:
        return None
    if any(dict in map(type, _members(column, name)) for name in ids):
        return None
    columns = {name: _members(column, name) for name in usual}
    return columns if all(set(map(type, texts)) == {str} for texts in columns.values()) else None


def _members(objects: Sequence[Json], name: str) -> list[Json]:
    return list(map(dict.get, objects, repeat(name)))


def split_responses(
    batch: Batch, key: str, references: Mapping[str, Sequence[Texts | None]], known: Collection[str]
) -> Answers:
    """Members that are text are taken in bulk, and the other responses are read one by one.

    `known` holds the file's usual fields, of which `references` may have only some.
    """
    objects = list(batch.draft(key))
    others = {row: objects[row] for row in compress(count(), map(is_not, map(type, objects), repeat(dict)))}
    for row in others:
        objects[row] = {}
    columns = {name: _members(objects, name) for name in references}
    kinds = set(map(type, chain(others.values(), *columns.values())))
    if not kinds <= {str, NoneType} or any("." in name for name in columns):
        others = dict(enumerate(batch.column(key)))
        columns = {name: [None] * len(objects) for name in references}
    answers = Answers(columns)
    for row, response in others.items():
        _put_response(answers, row, response, references, known)
    return answers


def _put_response(
    answers: Answers,
    index: int,
    response: Json,
    references: Mapping[str, Sequence[Texts | None]],
    known: Collection[str],
) -> None:
    """Fill in one item's predictions, which start as None. Only the fields that the item has are filled."""
    wanted = {name: texts for name, column in references.items() if (texts := column[index]) is not None}
    if not wanted or (response := _parsed(response, {*known, *wanted})) is None:
        return
    if isinstance(response, str):
        for name in wanted:
            answers.predictions[name][index] = response
        if list(wanted) != [TEXT_FIELD] or (TEXT_FIELD in known and len(known) > 1):
            answers.unparsed.add(index)
        return
    for name, texts in wanted.items():
        value = response[name] if name in response else lookup(response, name)
        answers.predictions[name][index] = value if isinstance(value, str) else _field_text(value, texts)


def _parsed(response: Json, fields: Collection[str]) -> dict[str, Json] | str | None:
    """The response's object, or its text if it holds none, or None if it is empty."""
    while isinstance(response, list):
        response = response[0] if response else None
    if isinstance(response, dict):
        return response
    text = as_text(response) or ""
    if not text.strip():
        return None
    found = find_object(text, fields)
    return text if found is None else found


def _field_text(value: Json, references: Texts) -> str | None:
    """A list in a field is one answer, not candidates, so a matching first member is not enough to pass."""
    if isinstance(value, list) and (len(value) < 2 or as_references(value) == references):
        return as_prediction(value)
    return as_text(value)


def find_object(text: str, fields: Collection[str]) -> dict[str, Json] | None:
    """The JSON object in a response: all of it, or in a fence or amid chatter, after any reasoning.

    Of several, the last with the most of the fields counts, since drafts and echoed examples come first.
    """
    with suppress(ValueError, RecursionError):
        whole = DECODER.decode(text)
        if isinstance(whole, dict):
            return whole
        text = whole if isinstance(whole, str) else text
    text = _THOUGHTS.sub("", text)
    best, most, at = None, 1, 0
    for _ in range(_MOST_ATTEMPTS):
        start = _OBJECT_START.search(text, at)
        if start is None:
            break
        at = start.end()
        with suppress(ValueError, RecursionError):
            found, at = DECODER.raw_decode(text, start.start())
            count = sum(name in found or lookup(found, name) is not None for name in fields)
            if count >= most:
                best, most = found, count
    return best
