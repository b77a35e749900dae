"""Outputs that come without their references, joined to a reference file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, repeat
from typing import TypeVar

from stemreview.data import Items, ReadOptions
from stemreview.errors import InputError
from stemreview.readers import names
from stemreview.readers.choices import Choices
from stemreview.readers.columns import Answers, Layout, QuestionKeys
from stemreview.readers.columns import layout as plan
from stemreview.readers.generic.by_model import contestant_of_rows, note_pooled_models
from stemreview.readers.generic.cells import read_answers, read_contexts, read_extra, read_ids
from stemreview.readers.generic.gather import Gathered
from stemreview.readers.generic.reference_file import ReferenceFile, contexts_differ, id_key, shared_contexts
from stemreview.readers.reader import LoadState, NotResultsError
from stemreview.readers.syntax import Batch, RawTable, Source
from stemreview.scorer import Texts

_T = TypeVar("_T")
_MOST_MODELS = 1000


def join(
    table: RawTable, layout: Layout, file: ReferenceFile, models: Sequence[str], load: LoadState
) -> dict[str, Gathered]:
    """Every item of the reference file, with its output where there is one, for each model of the table.

    `layout` is the reference file's, with the outputs' predictions and extras. `models` are the columns that
    may tell contestants apart. Where none does, the one result has an empty name.
    """
    items, given = file.items, file.gathered
    load.claim(file.table.source)
    pairing = _Pairing(table, file, load.options)
    parts = {
        model: Gathered(
            items,
            [
                Answers(_blank(items.fields, items), wholes=_blank(given.wholes, items))
                for _ in layout.predictions
            ],
            _blank(layout.extras, items),
            given.questions,
            given.wholes,
        )
        for model in pairing.find_models(table, models)
    }
    asking = _own_questions(table, layout.predictions, layout.inputs, file, load.options)
    questions: list[str] = []
    choices: list[Choices] = []
    for whole_batch in table.batches():
        for model, pairs in pairing.pairs(whole_batch).items():
            batch, targets = whole_batch.only(pairs), list(pairs.values())
            _put_outputs(parts[model], table.source, layout, batch, targets)
            if asked := asking.read_texts(batch):
                _put(questions := questions or [""] * len(items), targets, asked)
            if options := asking.read_choices(batch):
                _put(choices := choices or [()] * len(items), targets, options)
    pairing.report(len(parts))
    both = given.questions._replace(
        texts=given.questions.texts or questions or None, choices=given.questions.choices or choices or None
    )
    return {model: replace(part, questions=both) for model, part in parts.items()}


def _blank(keys: Iterable[str], items: Items) -> dict[str, list[str | None]]:
    return {key: [None] * len(items) for key in keys}


def _put_outputs(
    part: Gathered, source: Source, layout: Layout, batch: Batch, targets: Sequence[int]
) -> None:
    references = {name: [column[at] for at in targets] for name, column in part.items.references.items()}
    wholes = {name: [column[at] for at in targets] for name, column in part.wholes.items()}
    for found, key in zip(part.answers, layout.predictions, strict=True):
        new = read_answers(source, layout, batch, key, references, wholes)
        found.unparsed.update(targets[row] for row in new.unparsed)
        for name, texts in new.predictions.items():
            _put(found.predictions[name], targets, texts)
        for name, texts in new.wholes.items():
            _put(found.wholes[name], targets, texts)
    for key, column in part.extras.items():
        _put(column, targets, read_extra(layout, batch, key))


def _own_questions(
    table: RawTable,
    predictions: Sequence[str],
    inputs: Sequence[str],
    file: ReferenceFile,
    options: ReadOptions,
) -> QuestionKeys:
    """The outputs supply only what the reference file lacks, since its letters refer to its own choices."""
    keys = plan.plan_questions(table, options, None, predictions, inputs)
    contexts = filter(file.table.has, file.layout.contexts)
    if file.gathered.questions.texts or names.among(contexts, names.QUESTION):
        keys = replace(keys, texts=(), instruction=())
    return replace(keys, choices=()) if file.gathered.questions.choices else keys


def _put(column: list[_T], targets: Sequence[int], texts: Sequence[_T]) -> None:
    for at, text in zip(targets, texts, strict=True):
        column[at] = text


class _Pairing:
    """Finds each output's item: by id, else by context, else by position. Repeats pair by order."""

    def __init__(self, table: RawTable, file: ReferenceFile, options: ReadOptions) -> None:
        self._source, self._file = table.source, file
        self._seen: defaultdict[str, dict[object, int]] = defaultdict(dict)
        self._is_key_value = table.is_key_value
        self._models: Iterator[str] = repeat("")
        self._paired = 0
        self._unpaired: list[str] = []
        self._other_context: list[str] = []
        self._labels: Callable[[Batch], Sequence[Texts | None]]
        self._find: Callable[..., Sequence[int]]
        items = file.items
        if options.id_key and not plan.find_key(file.table, options.id_key):
            plan.require_key(table, options.id_key, "--id-key")
        key = id_key(table, options, file.layout.reference)
        contexts = list(filter(file.table.has, file.layout.contexts))
        shared = shared_contexts(table, file)
        self._layout = replace(file.layout, contexts=shared, blank_is_absent=table.header is not None)
        if key and len(items.derived) < len(items):
            self._by, self._labels, self._find = "id", lambda batch: read_ids(batch.column(key)), items.find
        elif shared and len(shared) == len(contexts):
            index: dict[Texts, list[int]] = {}
            for at, context in enumerate(items.contexts):
                index.setdefault(context, []).append(at)
            self._by, self._find = "context", lambda context: index.get(context, ())
            self._labels = lambda batch: read_contexts(self._layout, batch.column)
        else:
            rows = map(str, count(1))
            self._by, self._labels = "position", lambda batch: [next(rows) for _ in batch.records]
            self._find = lambda row: range(len(items))[int(row) - 1 : int(row)]

    def find_models(self, table: RawTable, keys: Sequence[str]) -> list[str]:
        """The contestants that the columns tell apart. From now on, each pairs with the items by itself."""
        if not keys or self._by == "position":
            return [""]
        columns: dict[str, list[str | None]] = {key: [] for key in keys}
        for batch in table.batches():
            for key, column in columns.items():
                column += read_extra(self._layout, batch, key)
        if all(len(set(column)) == 1 for column in columns.values()):
            return [""]
        labels = [label for batch in table.batches() for label in self._labels(batch)]
        models = contestant_of_rows(self._source, labels, columns)
        if models is None:
            note_pooled_models(self._source, columns)
            return [""]
        if len(set(models)) > _MOST_MODELS:
            problem = f"its columns {', '.join(map(repr, keys))} name over {_MOST_MODELS:,} contestants"
            raise self._source.error(problem, "Split the file, or rename a column that names no contestant.")
        self._models = iter(models)
        return list(dict.fromkeys(models))

    def pairs(self, batch: Batch) -> dict[str, dict[int, int]]:
        """For each model, the index of the item of each row in the batch that has one."""
        asked = read_contexts(self._layout, batch.column) if self._layout.contexts else None
        pairs: dict[str, dict[int, int]] = {}
        for row, (label, place) in enumerate(zip(self._labels(batch), batch.places, strict=True)):
            model = next(self._models)
            # A run marks a failed call with its bare id, which leaves the item missing.
            if isinstance(batch.records[row], int) and self._by != "position":
                continue
            seen = self._seen[model]
            found, turn = self._find(label), seen.get(label, 0)
            seen[label] = turn + 1
            if turn < len(found):
                self._paired += 1
                if asked and contexts_differ(asked[row], self._file.items.contexts[found[turn]]):
                    self._other_context.append(place)
                pairs.setdefault(model, {})[row] = found[turn]
            else:
                again = " again" if found else ""
                self._unpaired.append(f"id {label}{again}" if label and self._by == "id" else place)
        return pairs

    def report(self, models: int) -> None:
        name, total = self._file.table.source.title, len(self._file.items) * models
        outputs = self._paired + len(self._unpaired)
        if self._by == "position" and outputs != total:
            problem = (
                f"there are {outputs:,} outputs for the {total:,} items of {name}, and no ids to join by"
            )
            raise self._source.error(problem, "Give both files an id column, and name it with --id-key.")
        examples = ", ".join(self._unpaired[:3]) + (", …" if len(self._unpaired) > 3 else "")
        if not self._paired:
            problem = f"no output has the {self._by} of an item in {name} ({examples})"
            fault = NotResultsError if self._is_key_value else InputError
            raise fault(self._source.path, problem, "Check --references and --id-key.")
        self._source.note(f"joined by {self._by} to the references in {name}")
        if self._unpaired:
            amount = f"{len(self._unpaired):,} of {outputs:,} outputs"
            self._source.warn(f"left out {amount}, with no item of their own in {name} ({examples}).")
        if places := self._other_context:
            self._source.warn(
                f"{len(places):,} of {outputs:,} outputs have another context than the item of their "
                f"{self._by} in {name}. Check that the two files belong together.",
                places[0],
            )
        if self._paired < total:
            self._source.note(
                f"no output for {total - self._paired:,} of {total:,} items, which count as missing"
            )
