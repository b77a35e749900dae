"""The format of last resort: any table of results, the exam's four shapes among them."""

from collections.abc import Sequence
from dataclasses import replace

from stemreview.data import Contestant, ReadOptions, Recipe, Recorded
from stemreview.errors import ColumnsError, InputError
from stemreview.readers import doubts, guess, names
from stemreview.readers import layout as plan
from stemreview.readers.by_model import split_by_model
from stemreview.readers.format import Format, Load, NotResultsError
from stemreview.readers.gather import Gathered, gather
from stemreview.readers.join import join
from stemreview.readers.reference_file import find_references, given_references
from stemreview.readers.sheet import SAMPLE_ROWS, VALUE_COLUMN, Sheet
from stemreview.readers.source import Source
from stemreview.readers.syntax import is_table, sheets

_EXPORT_COLUMNS = frozenset({"contestant", "item", "field", "prediction", "passed", "label_source"})
_LOG_KEYS = frozenset({"v", "id", "reviewer", "op"})
_STANDARD_PAIRS = {"reference": "prediction", plan.EXAM_REFERENCE: "response"}
_PUBLISHED_RECIPE = Recipe(("nfkc", "lower", "punct", "space"))


def read_tables(source: Source, load: Load) -> list[Contestant]:
    """The contestants of each table in the file. A sheet of notes or totals beside them is passed over."""
    tables: list[tuple[str | None, dict[str, Contestant]]] = []
    faults: list[InputError] = []
    options = load.options
    for sheet in sheets(source, [key for key in (options.reference_key, *options.prediction_keys) if key]):
        try:
            tables.append((sheet.part, _read_sheet(sheet, load)))
        except (ColumnsError, NotResultsError) as error:
            faults.append(error)
    serious = [each for each in faults if not isinstance(each, plan.UnclearColumnsError | NotResultsError)]
    if not tables:
        raise (serious or faults or [_no_records(source)])[0]
    source.warnings |= dict.fromkeys(map(str, serious))
    contestants = []
    for part, columns in tables:
        for key, contestant in columns.items():
            parts = [part] * (len(tables) > 1) + [key] * (len(columns) > 1)
            contestants.append(replace(contestant, name=source.name(":".join(filter(None, parts)) or None)))
    return contestants


TABLES = Format("table", lambda source, _: is_table(source), read_tables)


def _no_records(source: Source) -> InputError:
    return source.error("there are no records", "Check that the run wrote its results.")


def _read_sheet(sheet: Sheet, load: Load) -> dict[str, Contestant]:
    """A contestant for each prediction column."""
    _refuse_non_results(sheet)
    options = load.options
    keys = plan.prediction_keys(sheet, options)
    reference = None if options.references else plan.reference_key(sheet, options, keys)
    keys = keys or _late_prediction(sheet, reference)
    guessing = not (options.references or options.reference_key or options.prediction_keys)
    if guessing and not reference and (reference := guess.output_as_reference(sheet, keys)):
        keys = [key for key in keys if key != reference]
    if keys and reference:
        return _read_whole(sheet, load, keys, reference)
    outputs = keys or _unnamed_outputs(sheet, load)
    file = (given_references(load) or find_references(sheet, load)) if outputs else None
    if file is None:
        raise _unclear(sheet, load, keys, reference)
    texts = plan.plan_predictions(sheet, options, outputs, fielded=bool(file.layout.fields))
    if not options.prediction_keys and texts not in (("prediction",), ("response",), (VALUE_COLUMN,)):
        sheet.source.note(f"prediction from {', '.join(map(repr, texts))}")
    inputs = guess.guess_inputs(sheet, texts, has_context=any(map(file.sheet.has, file.layout.contexts)))
    extras = _extra_keys(sheet, options, inputs)
    gathered = join(sheet, texts, list(extras.values()), file, load)
    return _contestants(sheet, texts, list(extras), inputs, gathered)


def _extra_keys(sheet: Sheet, options: ReadOptions, inputs: Sequence[str]) -> dict[str, str]:
    """The further columns that exist and are wanted, each with its spelling here."""
    asked = {key: found for key in options.extra_keys if (found := plan.find_key(sheet, key))}
    return asked if options.skip_contexts else asked | {key: key for key in inputs}


def _read_whole(sheet: Sheet, load: Load, keys: Sequence[str], reference: str) -> dict[str, Contestant]:
    """A table that holds its own references."""
    options = load.options
    layout = plan.plan_items(sheet, options, reference, keys)
    if _is_settings(sheet, layout):
        raise NotResultsError(
            sheet.source.path, "this looks like settings", "Name the file to read it anyway."
        )
    texts = plan.plan_predictions(sheet, options, keys, fielded=bool(layout.fields))
    has_context = any(map(sheet.has, layout.contexts))
    inputs = guess.guess_inputs(
        sheet, (layout.id, reference, *texts, *layout.contexts), has_context=has_context
    )
    extras = _extra_keys(sheet, options, inputs)
    outcome = [plan.PUBLISHED_OUTCOME] if plan.is_published(sheet) else []
    model = [] if outcome or len(texts) > 1 else names.among(sheet.top, names.MODEL)[:1]
    layout = replace(layout, predictions=texts, extras=(*extras.values(), *outcome, *model))
    plan.describe(sheet, layout, options)
    if not layout.fields:
        doubts.warn_of_rivals(sheet, options, reference, texts)
    if not has_context and not sheet.has(layout.id):
        doubts.note_of_twins(sheet, reference, inputs)
    gathered = gather(sheet, replace(layout, skip_contexts=options.skip_contexts), load)
    found = _contestants(sheet, texts, list(extras), inputs, gathered)
    if model and (parts := split_by_model(found[texts[0]], gathered.extras[-1])):
        sheet.source.note(f"a contestant for each value of {model[0]!r}")
        return parts
    return {key: _published(each, gathered.extras[-1]) for key, each in found.items()} if outcome else found


def _late_prediction(sheet: Sheet, reference: str | None) -> list[str]:
    """The standard prediction key, where the first records all lack it and a later one has it."""
    key = _STANDARD_PAIRS.get(reference or "")
    if key is None or not sheet.plain_json or len(sheet.sample) < SAMPLE_ROWS:
        return []
    mentioned = any(f'"{key}"'.encode() in chunk for chunk in sheet.source.chunks())
    return [key] if mentioned and any(any(part.column(key)) for part in sheet.slices()) else []


def _unnamed_outputs(sheet: Sheet, load: Load) -> list[str]:
    """Where the references are known to be elsewhere, a column needs less of a name to be the prediction."""
    if load.references and (found := names.among(sheet.top, names.PREDICTION_BESIDE_REFERENCE)):
        return found[:1]
    return guess.sole_text(sheet) if sheet.is_bare or (load.references and sheet.source.explicit) else []


def _is_settings(sheet: Sheet, layout: plan.Layout) -> bool:
    """A run's settings may name a `reference` and an `output`, but only once, and under no id."""
    source = sheet.source
    if source.explicit or source.suffix != ".json" or source.is_array or sheet.part:
        return False
    records = zip(sheet.values(layout.id), sheet.values(layout.reference), strict=True)
    ids = [str(item) for item, reference in records if reference is not None]
    return len(ids) == 1 and not any(map(str.isdigit, ids[0]))


def _refuse_non_results(sheet: Sheet) -> None:
    path = sheet.source.path
    if _EXPORT_COLUMNS.issubset(sheet.top):
        remedy = "Open the results that it was made from, or take in its verdicts with `stemreview import`."
        raise NotResultsError(path, "this is an export from stemreview, not results", remedy)
    if _LOG_KEYS.issubset(sheet.top):
        raise NotResultsError(
            path, "this is a log of verdicts, not results", "Pass its folder with --annotations."
        )
    if not sheet.sample:
        if sheet.part is None and next(sheet.slices(), None) is None:
            raise _no_records(sheet.source)
        raise NotResultsError(path, "there are no records", "Give each item as a row or a JSON object.")


def _unclear(sheet: Sheet, load: Load, predictions: Sequence[str], reference: str | None) -> InputError:
    if predictions:
        asked = load.options.reference_key
        problem = f"there is no column {asked!r}" if asked else "no column is clearly the reference"
        remedy = "Pass one with --reference-key, or a file of references with --references."
        return plan.columns_error(
            sheet, problem, remedy, named=sheet.header is not None or len(sheet.sample) > 1
        )
    if reference or load.options.references:
        return plan.columns_error(
            sheet, "no column is clearly the prediction", "Pass one with --prediction-key."
        )
    problem = "no columns are clearly the reference and the prediction"
    remedy = "Pass them with --reference-key and --prediction-key."
    if VALUE_COLUMN in sheet.top and len(sheet.top) == 1 + sheet.is_bare:
        remedy = "If it holds predictions alone, pass a file of references with --references."
    elif sheet.header and not sheet.source.is_zip and not any(map(names.is_usual, sheet.header)):
        remedy += " If the first line is no header, call them 'column 1', 'column 2' and so on."
    return plan.columns_error(sheet, problem, remedy)


def _contestants(
    sheet: Sheet, keys: Sequence[str], extras: Sequence[str], inputs: Sequence[str], gathered: Gathered
) -> dict[str, Contestant]:
    kept = dict(zip(extras, gathered.extras, strict=False))
    return {
        key: Contestant(
            "",
            sheet.source.path,
            gathered.items,
            each.predictions,
            frozenset(each.unparsed),
            extras=kept,
            inputs=tuple(filter(kept.__contains__, inputs)),
        )
        for key, each in zip(keys, gathered.answers, strict=True)
    }


def _published(contestant: Contestant, outcomes: Sequence[str | None]) -> Contestant:
    """That shape writes a missing prediction as "", and has its own outcome for each item."""
    truths = {"true": True, "1": True, "false": False, "0": False}
    passes = [truths.get((outcome or "").lower()) for outcome in outcomes]
    predictions = {name: [text or None for text in texts] for name, texts in contestant.predictions.items()}
    recorded = Recorded("result file", plan.PUBLISHED_OUTCOME, passes, (_PUBLISHED_RECIPE,))
    return replace(contestant, predictions=predictions, recorded=(recorded,))
