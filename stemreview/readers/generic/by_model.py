"""A long table, with a row for each model and item, as a contestant for each model."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, TypeVar

from stemreview.data import Items, Questions, Run
from stemreview.figures import listed
from stemreview.readers import names
from stemreview.readers.columns import Answers
from stemreview.readers.generic.gather import Gathered
from stemreview.readers.syntax import RawTable, Source

_T = TypeVar("_T")
Columns: TypeAlias = Mapping[str, Sequence[str | None]]
_LEAST_MODELS_AN_ITEM = 1.5
_MOST_REFERENCES_AN_ID = 1.25
_MOST_OF_THE_QUESTIONS = 0.6
_LONGEST_NAME = 100


def model_columns(table: RawTable, taken: Sequence[str]) -> list[str]:
    """The columns that may say who answered: the model, and then its method, prompt or the like."""
    free = [name for name in table.top if name not in taken]
    methods = [
        name
        for name in names.among(free, names.METHOD)
        if all(len(str(value)) <= _LONGEST_NAME for value in table.values(name))
    ]
    return names.among(free, names.MODEL)[:1] + methods


def run_columns(
    table: RawTable, taken: Sequence[str], usual: Sequence[str] = names.MODEL + names.TASK
) -> list[str]:
    """The columns that may name the model or the task."""
    free = [name for name in table.leaves if name not in taken]
    found = [name for name in free if names.among([name.rpartition(".")[2]], usual)]
    return [name for name in found if "." not in name or len(set(map(str, table.values(name)))) == 1]


def run_of(table: RawTable, columns: Columns) -> Run:
    """The model and the task, where a column has one value, or a JSON file names them beside its records."""
    named = {
        name.rpartition(".")[2]: set(filter(None, column)) for name, column in reversed([*columns.items()])
    }
    if table.part and table.source.suffix == ".json":
        above = table.source.first_record.items()
        named = {key: {value} for key, value in above if isinstance(value, str)} | named

    def sole(usual: Sequence[str]) -> str | None:
        values = (named[name] for name in names.among(named, usual))
        texts = (text for found in values if len(found) == 1 for text in found)
        return next((text for text in texts if 0 < len(text) <= _LONGEST_NAME), None)

    return Run(model=sole(names.MODEL), task=sole(names.TASK))


def contestant_of_rows(source: Source, items: Sequence[Hashable], columns: Columns) -> list[str] | None:
    """Each row's contestant, from the columns whose values answer the same items, or None without any.

    Values that answer different items make no contestants, since one run may spread over model versions.
    """
    chosen: dict[str, Sequence[str | None]] = {}
    for name, column in _varying(columns).items():
        before = len(set(zip(items, *chosen.values(), strict=True)))
        answers = set(zip(items, *chosen.values(), column, strict=True))
        beside_largest = len(answers) - max(Counter(answer[-1] for answer in answers).values())
        if len(answers) >= _LEAST_MODELS_AN_ITEM * before or len(answers) - before > beside_largest / 2:
            chosen[name] = column
    if not chosen:
        return None
    source.note(f"a contestant for each value of {' and '.join(map(repr, chosen))}")
    return [":".join(value or "unnamed" for value in row) for row in zip(*chosen.values(), strict=True)]


def note_pooled_models(source: Source, columns: Columns) -> None:
    for name in names.among(_varying(columns), names.MODEL):
        models = listed(dict.fromkeys(model or "unnamed" for model in columns[name]), most=3)
        source.note(f"the models in {name!r} ({models}) answer different items, and are scored as one")


def split_by_model(
    source: Source, whole: Gathered, keys: Sequence[str], inputs: Sequence[str], *, ids_are_named: bool
) -> dict[str, Gathered]:
    """The part of each model, or the whole under an empty name."""
    items = whole.items
    columns = _varying({key: whole.extras[key] for key in keys})
    if not columns:
        return {"": whole}
    ids_are_sound = _ids_name_items(items)
    by_id = list(columns) if ids_are_sound else names.among(columns, names.MODEL)
    models = contestant_of_rows(source, items.ids, {key: columns[key] for key in by_id})
    if models is None and not (ids_are_named and ids_are_sound):
        asked = (items.contexts, *(whole.extras[key] for key in inputs), *items.references.values())
        questions = list(zip(*asked, strict=True))
        if any(items.contexts) or inputs:
            usable = [key for key in columns if _answers_most(questions, columns[key])]
        else:
            usable = [key for key in columns if _has_same_references(questions, key, columns[key])]
        models = contestant_of_rows(source, questions, {key: columns[key] for key in usable})
        if models and ids_are_sound and not items.derived:
            source.note("its ids number the rows, so each item goes by the id of its first row")
            whole = whole.amended({}, ids=_first_ids(items.ids, questions, models))
    if models is None:
        note_pooled_models(source, {key: whole.extras[key] for key in keys})
        return {"": whole}
    return {model: _part(whole, rows) for model, rows in _rows_by_value(models).items()}


def _varying(columns: Columns) -> Columns:
    return {name: column for name, column in columns.items() if len(set(column)) > 1}


def _rows_by_value(column: Sequence[_T]) -> dict[_T, list[int]]:
    groups: dict[_T, list[int]] = {}
    for row, value in enumerate(column):
        groups.setdefault(value, []).append(row)
    return groups


def _ids_name_items(items: Items) -> bool:
    """Whether equal ids mean one item. Not if they restart by topic, or derive from the reference alone."""
    if items.derived and not any(items.contexts):
        return False
    pairs = set(zip(items.ids, *items.references.values(), strict=True))
    return len(pairs) <= _MOST_REFERENCES_AN_ID * len(set(items.ids))


def _answers_most(questions: Sequence[Hashable], column: Sequence[str | None]) -> bool:
    """Whether some value has most of the questions, as a contestant does and a car's `model` does not."""
    counts = Counter(value for value, _ in set(zip(column, questions, strict=True)))
    return max(counts.values()) > max(1, _MOST_OF_THE_QUESTIONS * len(set(questions)))


def _has_same_references(references: Sequence[Hashable], key: str, column: Sequence[str | None]) -> bool:
    """Whether every value has the same references in the same order.

    Groups that are balanced between yes and no do too, so two references are enough only for a model.
    """
    first, *others = (_pick(references, rows) for rows in _rows_by_value(column).values())
    fewest = 2 if names.among([key], names.MODEL) else 3
    return len(set(first)) >= fewest and all(other == first for other in others)


def _first_ids(ids: Sequence[str], questions: Sequence[Hashable], models: Sequence[str]) -> list[str]:
    """A question that each model answers twice is two items."""
    turns: Counter[Hashable] = Counter()
    firsts: dict[Hashable, str] = {}
    found = []
    for item, question, model in zip(ids, questions, models, strict=True):
        turns[question, model] += 1
        found.append(firsts.setdefault((question, turns[question, model]), item))
    return found


def _part(whole: Gathered, rows: Sequence[int]) -> Gathered:
    items = whole.items
    derived = frozenset(new for new, old in enumerate(rows) if old in items.derived)
    answers = [
        Answers(
            {name: _pick(column, rows) for name, column in found.predictions.items()},
            {new for new, old in enumerate(rows) if old in found.unparsed},
        )
        for found in whole.answers
    ]
    return replace(
        whole,
        items=Items(
            tuple(_pick(items.ids, rows)),
            {name: tuple(_pick(column, rows)) for name, column in items.references.items()},
            tuple(_pick(items.contexts, rows)),
            range(len(rows)) if len(derived) == len(rows) else derived,
        ),
        answers=answers,
        extras={name: _pick(column, rows) for name, column in whole.extras.items()},
        questions=Questions._make(column and _pick(column, rows) for column in whole.questions),
        former=whole.former and _part(whole.former, rows),
    )


def _pick(column: Sequence[_T], rows: Sequence[int]) -> list[_T]:
    return [column[at] for at in rows]
