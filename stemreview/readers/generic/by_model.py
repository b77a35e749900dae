"""A long table, with a row for each model and item, as a contestant for each model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from stemreview.data import Contestant, Questions
from stemreview.readers.reader import make_items

_T = TypeVar("_T")
_LEAST_MODELS_AN_ITEM = 1.5


def split_by_model(whole: Contestant, models: Sequence[str | None]) -> dict[str, Contestant]:
    """Empty unless the models answer the same items, since one run may also spread over model versions."""
    if len(set(models)) < 2:
        return {}
    groups: dict[str, list[int]] = {}
    for index, model in enumerate(models):
        groups.setdefault(model or "unnamed", []).append(index)
    ids = whole.items.ids
    answered = sum(len(set(_pick(ids, rows))) for rows in groups.values())
    if answered < _LEAST_MODELS_AN_ITEM * len(set(ids)):
        return {}
    return {model: _part(whole, rows) for model, rows in groups.items()}


def _part(whole: Contestant, rows: Sequence[int]) -> Contestant:
    items = whole.items
    return replace(
        whole,
        items=make_items(
            [None if at in items.derived else items.ids[at] for at in rows],
            {name: _pick(column, rows) for name, column in items.references.items()},
            _pick(items.contexts, rows),
        ),
        predictions={name: _pick(column, rows) for name, column in whole.predictions.items()},
        unparsed=frozenset(new for new, old in enumerate(rows) if old in whole.unparsed),
        extras={name: _pick(column, rows) for name, column in whole.extras.items()},
        questions=Questions._make(column and _pick(column, rows) for column in whole.questions),
    )


def _pick(column: Sequence[_T], rows: Sequence[int]) -> list[_T]:
    return [column[at] for at in rows]
