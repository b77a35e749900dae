"""The reader for files that no tool's reader recognises: any table of results, and the exam's four shapes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stemreview.data import Contestant
from stemreview.errors import ColumnsError, InputError
from stemreview.readers import names
from stemreview.readers.columns import answer_is_response, guess
from stemreview.readers.columns import layout as plan
from stemreview.readers.generic import sheets
from stemreview.readers.generic.contestants import read_joined, read_whole
from stemreview.readers.generic.reference_file import ReferenceFile, find_references, given_references
from stemreview.readers.reader import LoadState, NotResultsError, Reader
from stemreview.readers.syntax import VALUE_COLUMN, RawTable, Source, is_table, tables_in

_EXPORT_COLUMNS = frozenset({"contestant", "item", "field", "prediction", "passed", "label_source"})
_LOG_KEYS = frozenset({"v", "id", "reviewer", "op"})
_STANDARD_PAIRS = {"reference": "prediction", plan.EXAM_REFERENCE: "response"}


def read_tables(source: Source, load: LoadState) -> list[Contestant]:
    """The contestants of each table in the file. A table of notes or totals beside them is passed over."""
    tables: dict[RawTable, sheets.Found] = {}
    faults: dict[RawTable, InputError] = {}
    for table in tables_in(source):
        try:
            tables[table] = _read_with_former(table, load)
        except (ColumnsError, NotResultsError) as error:
            faults[table] = error
    serious = [
        fault
        for fault in faults.values()
        if not isinstance(fault, plan.UnclearColumnsError | NotResultsError)
    ]
    if not tables:
        raise (serious or [*faults.values()] or [source.empty_error()])[0]
    read = list(tables)
    for table, fault in faults.items():
        if (
            not load.options.prediction_keys
            and table.sample
            and (key := sheets.renamed_prediction(table, read))
        ):
            source.warn(f"{table.part!r} has no usual name for its prediction, so {key!r} is taken for it.")
            tables[table] = _read_with_former(
                table, replace(load, options=replace(load.options, prediction_keys=(key,)))
            )
        elif fault in serious:
            source.warn(str(fault).removeprefix(f"{source.path}: "), f"in {table.part!r}")
        elif isinstance(fault, ColumnsError):
            sheets.report_unread(table, read)
    contestants = []
    for table, columns in tables.items():
        for key, contestant in columns.items():
            parts = [table.part] * (len(tables) > 1) + [key] * (len(columns) > 1)
            contestants.append(replace(contestant, name=source.name(":".join(filter(None, parts)) or None)))
    return contestants


TABLES = Reader(lambda source, _: is_table(source), read_tables)


def _read_with_former(table: RawTable, load: LoadState) -> sheets.Found:
    return sheets.with_former(table, _read_table(table, load), lambda former: _read_table(former, load))


def _read_table(table: RawTable, load: LoadState) -> dict[str, Contestant]:
    """A contestant for each model and prediction column."""
    _refuse_non_results(table)
    options = load.options
    keys = plan.prediction_keys(table, options)
    reference = None if options.references else plan.reference_key(table, options, keys)
    if options.reference_key and not options.references:
        reference = reference or plan.late_key(table, options.reference_key)
    keys = keys or _unusual_predictions(table, reference)
    guessing = not (options.references or options.reference_key or options.prediction_keys)
    if guessing and not reference and (reference := guess.output_as_reference(table, keys)):
        keys = [key for key in keys if key != reference]
    if keys and reference:
        layout = plan.plan_items(table, options, reference, keys)
        if file := _references_instead(table, load, keys, reference):
            joined = read_joined(table, load, keys, file)
            return sheets.with_former_by_id(table, joined, lambda: read_whole(table, load, keys, layout))
        if _is_settings(table, layout):
            raise NotResultsError(
                table.source.path, "this looks like settings", "Name the file to read it anyway."
            )
        return read_whole(table, load, keys, layout)
    outputs = keys or _unnamed_outputs(table, load)
    file = (given_references(load) or find_references(table, load)) if outputs else None
    if file:
        return read_joined(table, load, outputs, file)
    spoken, heard = guess.transcript_columns(table, reference) if guessing else (None, [])
    if spoken and (heard or (keys and names.among([spoken], names.TRUE_TRANSCRIPT))):
        return read_whole(table, load, keys or heard, plan.plan_items(table, options, spoken, keys or heard))
    raise _unclear(table, load, keys, reference)


def _references_instead(
    table: RawTable, load: LoadState, keys: Sequence[str], reference: str
) -> ReferenceFile | None:
    """The file of references, where `answer` is the model's response and not the reference."""
    if load.options.reference_key or not answer_is_response(table, reference, keys):
        return None
    with suppress(InputError):
        if (file := find_references(table, load)) and not plan.find_key(file.table, reference):
            return file
    table.source.note(
        f"{reference!r} nearly always holds {keys[0]!r}; if it is the model's response, pass --references"
    )
    return None


def _unusual_predictions(table: RawTable, reference: str | None) -> list[str]:
    """The standard key where only later records have it, or else columns that resemble the reference."""
    if reference is None:
        return []
    key = _STANDARD_PAIRS.get(reference)
    return [key] if key and plan.late_key(table, key) else guess.predictions_by_likeness(table, reference)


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
        if all(isinstance(value, list) for value in table.values(VALUE_COLUMN)):
            remedy += " If each list is a row, pass --reference-key 'column 1' and the like."
    elif table.header and not table.source.is_zip and not any(map(names.is_usual, table.header)):
        remedy += " If the first line is no header, call them 'column 1', 'column 2' and so on."
    return plan.columns_error(table, problem, remedy)
