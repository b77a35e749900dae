"""Which columns of someone's table of verdicts or opinions say what a row is about, by their names."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from stemreview.data import Dataset, ReadOptions
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers import cell_values
from stemreview.readers import Table, names

KEY = re.compile(r"[0-9a-f]{32}")
_EXPORT_SIGNS = frozenset({"key", "label_source", "reviewers", "stages", "stale", "passed"})
_ANSWER = ("answer", "答案")


@dataclass(frozen=True, slots=True)
class Roles:
    """`prediction` and `reference` may each head several columns, such as `response.stem` and `response.A`.

    `ours` marks our own export. `answer` could be either side's text, and `spare` columns have no role yet.
    """

    id: str | None = None
    questions: tuple[str, ...] = ()
    prediction: str | None = None
    reference: str | None = None
    contestant: str | None = None
    field: str | None = None
    key: str | None = None
    ours: bool = False
    answer: str | None = None
    spare: tuple[str, ...] = ()

    @property
    def joined_on(self) -> tuple[str, ...]:
        used = (
            self.key or self.id,
            *self.questions,
            self.contestant,
            self.field,
            self.prediction,
            self.reference,
        )
        return tuple(filter(None, used))


def is_export(table: Table) -> bool:
    """Users delete the columns that they do not need, so a few of ours are enough."""
    if "item" in table.columns and len(_EXPORT_SIGNS.intersection(table.columns)) > 1:
        return True
    keyed = any(KEY.fullmatch(cell or "") for cell in table.columns.get("key", ())[:10])
    return keyed and table.guess("id") in (None, "item")


def find_roles(
    dataset: Dataset, path: Path, table: Table, taken: Collection[str | None], reading: ReadOptions
) -> Roles:
    """`taken` holds the columns of what the table has to say. The data's own keys come before any guess."""
    free = [name for name in table.columns if name not in taken]
    heads = list(dict.fromkeys([*free, *(name.rpartition(".")[0] for name in free if "." in name)]))

    def first(*choices: str | None) -> str | None:
        return next((name for name in choices if name in heads), None)

    def holding(known: Collection[str], *usual: str) -> str | None:
        found = names.among(free, usual)
        return next((name for name in found if any(cell in known for cell in table.columns[name])), None)

    if is_export(table):
        return Roles(
            *(first("item"), ("context",) if "context" in free else (), first("prediction")),
            *(first("references"), first("contestant"), first("field"), first("key")),
            ours=True,
        )
    contestants = {each.name for each in dataset.contestants}
    item = first(reading.id_key, table.guess("id"), *names.among(free, names.ID))
    questions = [key for key in reading.context_keys if key in free] or names.among(free, names.CONTEXT)
    chosen = reading.prediction_keys if len(reading.prediction_keys) == 1 else ()
    prediction = first(*chosen, table.guess("prediction"), *names.among(heads, names.PREDICTION))
    by_model = [name for name in free if names.model_word(name)]
    if prediction is None and len(by_model) > 1:
        problem = f"the prediction could be in {listed(map(repr, by_model))}"
        raise InputError(path, problem, "Keep only the column that was judged.")
    prediction = prediction or first(*by_model)
    references = names.among(heads, names.REFERENCE_PROPER + names.REFERENCE)
    reference = first(reading.reference_key, *(name for name in references if name != prediction))
    contestant = first(*names.among(free, ["contestant"])) or holding(contestants, "model", "system")
    field = holding(dataset.fields, "field")
    spare = [
        name
        for name in free
        if name not in (item, *questions, prediction, contestant, field)
        and not cell_values.mostly(
            table.columns[name][:200], lambda cell: cell_values.outcome(cell) is not None
        )
    ]
    answer = first(*names.among(free, _ANSWER))
    return Roles(
        item, tuple(questions), prediction, reference, contestant, field, None, False, answer, (*spare,)
    )


def column_named(path: Path, table: Table, name: str, flag: str) -> str:
    """A column of the user's as this table spells it."""
    for found in [name] if name in table.columns else names.among(table.columns, [name]):
        return found
    problem = f"there is no column {name!r}. The columns are: {listed(table.columns)}"
    raise InputError(path, problem, f"Pass one of them with {flag}.")
