"""The reader for files that no tool's reader recognises: any table of results, and the exam's four shapes."""

from collections.abc import Sequence
from dataclasses import replace

from stemreview.data import Contestant, ReadOptions, Recipe, Recorded
from stemreview.errors import ColumnsError, InputError
from stemreview.readers import names
from stemreview.readers.columns import checks, guess
from stemreview.readers.columns import layout as plan
from stemreview.readers.generic.by_model import split_by_model
from stemreview.readers.generic.gather import Gathered, gather
from stemreview.readers.generic.join import join
from stemreview.readers.generic.reference_file import find_references, given_references
from stemreview.readers.reader import LoadState, NotResultsError, Reader
from stemreview.readers.recorded_column import note_likely_column
from stemreview.readers.syntax import SAMPLE_ROWS, VALUE_COLUMN, RawTable, Source, is_table, tables_in

_EXPORT_COLUMNS = frozenset({"contestant", "item", "field", "prediction", "passed", "label_source"})
_LOG_KEYS = frozenset({"v", "id", "reviewer", "op"})
_STANDARD_PAIRS = {"reference": "prediction", plan.EXAM_REFERENCE: "response"}
_PUBLISHED_RECIPE = Recipe(("nfkc", "lower", "punct", "space"))


def read_tables(source: Source, load: LoadState) -> list[Contestant]:
    """The contestants of each table in the file. A table of notes or totals beside them is passed over."""
    tables: list[tuple[str | None, dict[str, Contestant]]] = []
    faults: list[InputError] = []
    options = load.options
    for table in tables_in(source, [key for key in (options.reference_key, *options.prediction_keys) if key]):
        try:
            tables.append((table.part, _read_table(table, load)))
        except (ColumnsError, NotResultsError) as error:
            faults.append(error)
    serious = [fault for fault in faults if not isinstance(fault, plan.UnclearColumnsError | NotResultsError)]
    if not tables:
        raise (serious or faults or [source.empty_error()])[0]
    source.warnings |= dict.fromkeys(map(str, serious))
    contestants = []
    for part, columns in tables:
        for key, contestant in columns.items():
            parts = [part] * (len(tables) > 1) + [key] * (len(columns) > 1)
            contestants.append(replace(contestant, name=source.name(":".join(filter(None, parts)) or None)))
    return contestants


TABLES = Reader(lambda source, _: is_table(source), read_tables)


def _read_table(table: RawTable, load: LoadState) -> dict[str, Contestant]:
    """A contestant for each prediction column."""
    _refuse_non_results(table)
    options = load.options
    keys = plan.prediction_keys(table, options)
    reference = None if options.references else plan.reference_key(table, options, keys)
    keys = keys or _late_prediction(table, reference)
    guessing = not (options.references or options.reference_key or options.prediction_keys)
    if guessing and not reference and (reference := guess.output_as_reference(table, keys)):
        keys = [key for key in keys if key != reference]
    if keys and reference:
        return _read_whole(table, load, keys, reference)
    outputs = keys or _unnamed_outputs(table, load)
    file = (given_references(load) or find_references(table, load)) if outputs else None
    if file is None:
        raise _unclear(table, load, keys, reference)
    texts = plan.plan_predictions(table, options, outputs, fielded=bool(file.layout.fields))
    if not options.prediction_keys and texts not in (("prediction",), ("response",), (VALUE_COLUMN,)):
        table.source.note(f"prediction from {', '.join(map(repr, texts))}")
    inputs = guess.guess_inputs(table, texts, has_context=any(map(file.table.has, file.layout.contexts)))
    note_likely_column(table, options, texts)
    gathered = join(table, texts, inputs, file, load)
    _check_named_choices([file.table, table], gathered, load)
    extras = _kept(file.table, options, file.gathered) | _kept(table, options, gathered)
    return _contestants(table, texts, gathered, extras, inputs)


def _kept(table: RawTable, options: ReadOptions, gathered: Gathered) -> dict[str, list[str | None]]:
    """The columns to carry along that the table has, under the names that the user gave."""
    return {
        name: gathered.extras[key]
        for name, key in plan.extra_keys(table, options).items()
        if table.has(key) or any(text is not None for text in gathered.extras[key])
    }


def _read_whole(
    table: RawTable, load: LoadState, keys: Sequence[str], reference: str
) -> dict[str, Contestant]:
    """A table that holds its own references."""
    options = load.options
    layout = plan.plan_items(table, options, reference, keys)
    if _is_settings(table, layout):
        raise NotResultsError(
            table.source.path, "this looks like settings", "Name the file to read it anyway."
        )
    texts = plan.plan_predictions(table, options, keys, fielded=bool(layout.fields))
    has_context = any(map(table.has, layout.contexts))
    inputs = guess.guess_inputs(
        table, (layout.id, reference, *texts, *layout.contexts), has_context=has_context
    )
    extras = plan.extra_keys(table, options).values()
    outcome = [plan.PUBLISHED_OUTCOME] if plan.is_published(table) else []
    model = [] if outcome or len(texts) > 1 else names.among(table.top, names.MODEL)[:1]
    layout = replace(layout, predictions=texts, extras=(*extras, *inputs, *outcome, *model))
    plan.describe(table, layout, options)
    questions = plan.plan_questions(
        table, options, reference, [layout.id, *texts], [*inputs, *layout.contexts]
    )
    if not layout.fields:
        checks.warn_if_other_column_matches(table, options, reference, texts)
    if not has_context and not table.has(layout.id):
        checks.note_duplicate_rows(table, reference, inputs)
    if not outcome:
        note_likely_column(table, options, [reference, *texts])
    gathered = gather(table, replace(layout, questions=questions), load)
    _check_named_choices([table], gathered, load)
    found = _contestants(table, texts, gathered, _kept(table, options, gathered), inputs)
    if model and (parts := split_by_model(found[texts[0]], gathered.extras[model[0]])):
        table.source.note(f"a contestant for each value of {model[0]!r}")
        return parts
    if outcome:
        return {key: _published(found[key], gathered.extras[plan.PUBLISHED_OUTCOME]) for key in found}
    return found


def _check_named_choices(tables: Sequence[RawTable], gathered: Gathered, load: LoadState) -> None:
    """`tables` ends with the results, after any reference file."""
    keys, source = list(filter(None, load.options.choices_keys)), tables[-1].source
    if not keys or gathered.questions.choices:
        return
    if missing := [key for key in keys if not any(plan.find_key(table, key) for table in tables)]:
        problem = f"there is no column {missing[0]!r}. The columns are: {plan.listed_columns(tables[-1])}"
        for table in tables[:-1]:
            problem += f"; in {table.source.title}: {plan.listed_columns(table)}"
        load.without_choices[source] = source.error(problem, "Pass one of them with --choices-key.")
    else:
        source.warn(
            f"no row has choices in {', '.join(map(repr, keys))}. Save each row's options as a list, or "
            "repeat --choices-key with a column for each option."
        )


def _late_prediction(table: RawTable, reference: str | None) -> list[str]:
    """The standard prediction key, where the first records all lack it and a later one has it."""
    key = _STANDARD_PAIRS.get(reference or "")
    if key is None or table.header is not None or len(table.sample) < SAMPLE_ROWS:
        return []
    return [key] if any(any(batch.column(key)) for batch in table.batches()) else []


def _unnamed_outputs(table: RawTable, load: LoadState) -> list[str]:
    """With the references in another file, `answer` or the only text column may be the prediction."""
    if load.references and (found := names.among(table.top, names.PREDICTION_BESIDE_REFERENCE)):
        return found[:1]
    return guess.sole_text(table) if table.is_key_value or (load.references and table.source.explicit) else []


def _is_settings(table: RawTable, layout: plan.Layout) -> bool:
    """Whether a JSON file holds settings: they may have a `reference` and an `output`, but only once."""
    source = table.source
    if source.explicit or source.suffix != ".json" or source.is_array or table.part:
        return False
    records = zip(table.values(layout.id), table.values(layout.reference), strict=True)
    ids = [str(item) for item, reference in records if reference is not None]
    return len(ids) == 1 and not any(map(str.isdigit, ids[0]))


def _refuse_non_results(table: RawTable) -> None:
    path = table.source.path
    if _EXPORT_COLUMNS.issubset(table.top):
        remedy = "Open the results that it was made from, or take in its verdicts with `stemreview import`."
        raise NotResultsError(path, "this is an export from stemreview, not results", remedy)
    if _LOG_KEYS.issubset(table.top):
        raise NotResultsError(
            path, "this is a log of verdicts, not results", "Pass its folder with --annotations."
        )
    if not table.sample:
        if table.part is None and next(table.batches(), None) is None:
            raise table.source.empty_error()
        raise NotResultsError(path, "there are no records", "Give each item as a row or a JSON object.")


def _unclear(
    table: RawTable, load: LoadState, predictions: Sequence[str], reference: str | None
) -> InputError:
    if predictions:
        asked = load.options.reference_key
        problem = f"there is no column {asked!r}" if asked else "no column is clearly the reference"
        remedy = "Pass one with --reference-key, or a file of references with --references."
        return plan.columns_error(
            table, problem, remedy, serious=table.header is not None or len(table.sample) > 1
        )
    if reference or load.options.references:
        return plan.columns_error(
            table, "no column is clearly the prediction", "Pass one with --prediction-key."
        )
    problem = "no columns are clearly the reference and the prediction"
    remedy = "Pass them with --reference-key and --prediction-key."
    if VALUE_COLUMN in table.top and len(table.top) == 1 + table.is_key_value:
        remedy = "If it holds predictions alone, pass a file of references with --references."
    elif table.header and not table.source.is_zip and not any(map(names.is_usual, table.header)):
        remedy += " If the first line is no header, call them 'column 1', 'column 2' and so on."
    return plan.columns_error(table, problem, remedy)


def _contestants(
    table: RawTable,
    keys: Sequence[str],
    gathered: Gathered,
    extras: dict[str, list[str | None]],
    inputs: Sequence[str],
) -> dict[str, Contestant]:
    return {
        key: Contestant(
            "",
            table.source.path,
            gathered.items,
            answers.predictions,
            frozenset(answers.unparsed),
            extras=extras | {name: gathered.extras[name] for name in inputs},
            inputs=tuple(inputs),
            questions=gathered.questions,
        )
        for key, answers in zip(keys, gathered.answers, strict=True)
    }


def _published(contestant: Contestant, outcomes: Sequence[str | None]) -> Contestant:
    """The exam's results write a missing prediction as "", and have their own outcome for each item."""
    truths = {"true": True, "1": True, "false": False, "0": False}
    passes = [truths.get((outcome or "").lower()) for outcome in outcomes]
    predictions = {name: [text or None for text in texts] for name, texts in contestant.predictions.items()}
    recorded = Recorded("result file", plan.PUBLISHED_OUTCOME, passes, (_PUBLISHED_RECIPE,))
    return replace(contestant, predictions=predictions, recorded=(recorded,))
