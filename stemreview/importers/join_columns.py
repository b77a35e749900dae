"""Guess, from their names, which columns of an imported table identify the judged row of the data."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from stemreview.data import Dataset, ReadOptions
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_values import mostly_outcomes
from stemreview.readers import Table, names

OUTPUT_KEY = re.compile(r"[0-9a-f]{32}")
ROW_NUMBERS = re.compile(r"(unnamed: \d+|column \d+|__index_level_\d+__)?", re.IGNORECASE)
EXPORT_COLUMNS = (
    *("contestant", "item", "field", "references", "prediction", "passed", "cause", "risk", "verdict"),
    *("label", "correct", "label_source", "stale", "note", "reviewers", "stages", "match", "context", "key"),
    *("answer", "response", "opinions", "corrected_references"),
)
_OPINION_PART = re.compile(r"(opinions\..+)\.(passed|reason)", re.DOTALL)
_DISTINCTIVE_COLUMNS = frozenset({"key", "label_source", "reviewers", "stages", "stale", "passed"})
_ANSWER_NAMES = ("answer", "答案")


@dataclass(frozen=True, slots=True)
class JoinColumns:
    """`prediction` and `reference` may be a prefix of several columns, as in `response.stem`, `response.A`.

    `answer` is a column that may hold either predictions or references. `unassigned` columns may turn out,
    by their cells, to hold the questions or the predictions. `response` shows what a prediction came from.
    """

    id: str | None = None
    questions: tuple[str, ...] = ()
    prediction: str | None = None
    reference: str | None = None
    contestant: str | None = None
    field: str | None = None
    key: str | None = None
    is_export: bool = False
    answer: str | None = None
    response: str | None = None
    unassigned: tuple[str, ...] = ()

    def identifying(self) -> set[str | None]:
        """Every column that may tell which row of the data is meant."""
        texts = (*self.questions, self.prediction, self.reference, self.response)
        return {self.key, self.id, self.contestant, self.field, *texts}

    def describe(self) -> str:
        """The columns that the join uses, for messages."""
        identity = (self.key or self.id, *self.questions, self.contestant, self.field)
        return listed(repr(name) for name in (*identity, self.prediction, self.reference) if name)


def is_export(table: Table) -> bool:
    """Whether stemreview exported the table. Users delete columns, so a few of them are enough to tell."""
    if "item" in table.columns and len(_DISTINCTIVE_COLUMNS.intersection(table.columns)) > 1:
        return True
    has_keys = any(OUTPUT_KEY.fullmatch(cell or "") for cell in table.columns.get("key", ())[:10])
    return has_keys and table.roles.get("id") in (None, "item")


def without_opinions(table: Table, wanted: str | None = None) -> Table:
    """The table without the opinions that an export put in it, except the judge's whose column is `wanted`.

    In JSONL they are nested, and so are read as columns such as `opinions.my-judge.passed`.
    """
    judges = {name: match[1] for name in table.columns if (match := _OPINION_PART.fullmatch(name))}
    dropped = {name for name, judge in judges.items() if judge != judges.get(wanted or "")}
    dropped |= {"opinions"} if is_export(table) else set()
    return replace(
        table, columns={name: cells for name, cells in table.columns.items() if name not in dropped}
    )


def guess_join_columns(
    dataset: Dataset, path: Path, table: Table, taken: Collection[str | None], reading: ReadOptions
) -> JoinColumns:
    """`taken` are the columns of verdicts or opinions. A column named in `reading` wins over any guess."""
    free = [name for name in table.columns if name not in taken]
    with_prefixes = list(dict.fromkeys([*free, *(name.rpartition(".")[0] for name in free if "." in name)]))

    def first(*choices: str | None) -> str | None:
        return next((name for name in choices if name in with_prefixes), None)

    def first_holding(values: Collection[str], *usual_names: str) -> str | None:
        named = names.among(free, usual_names)
        return next((name for name in named if any(cell in values for cell in table.columns[name])), None)

    if is_export(table):
        return JoinColumns(
            id=first("item"),
            questions=("context",) if "context" in free else (),
            prediction=first("prediction"),
            reference=first("references"),
            contestant=first("contestant"),
            field=first("field"),
            key=first("key"),
            is_export=True,
            response=first("response"),
        )
    item = first(reading.id_key, table.roles.get("id"), *names.among(free, names.ID))
    questions = [key for key in reading.context_keys if key in free] or names.among(free, names.CONTEXT)
    chosen = reading.prediction_keys if len(reading.prediction_keys) == 1 else ()
    prediction = first(*chosen, table.roles.get("prediction"), *names.among(with_prefixes, names.PREDICTION))
    by_model = [name for name in free if names.model_word(name)]
    if prediction is None and len(by_model) > 1:
        problem = f"the prediction could be in {listed(map(repr, by_model))}"
        raise InputError(path, problem, "Keep only the column that was judged.")
    prediction = prediction or first(*by_model)
    references = names.among(with_prefixes, names.REFERENCE)
    loaded = {contestant.name for contestant in dataset.contestants}
    contestant = first(*names.among(free, ["contestant"])) or first_holding(loaded, "model", "system")
    field = first_holding(dataset.fields, "field")
    unassigned = [name for name in free if name not in (item, *questions, prediction, contestant, field)]
    return JoinColumns(
        id=item,
        questions=tuple(questions),
        prediction=prediction,
        reference=first(reading.reference_key, *(name for name in references if name != prediction)),
        contestant=contestant,
        field=field,
        answer=first(*names.among(free, _ANSWER_NAMES)),
        response=first("response") if prediction != "response" else None,
        unassigned=tuple(name for name in unassigned if not mostly_outcomes(table.columns[name][:200])),
    )


def column_named(path: Path, table: Table, name: str, flag: str) -> str:
    """The column that the user named with `flag`, in the table's own spelling."""
    spellings = [name] if name in table.columns else names.among(table.columns, [name])
    if not spellings:
        problem = f"there is no column {name!r}. The columns are: {listed(table.columns)}"
        raise InputError(path, problem, f"Pass one of them with {flag}.")
    return spellings[0]
