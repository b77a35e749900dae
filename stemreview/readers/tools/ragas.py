"""The table that Ragas's `to_pandas` gives, saved in any format. It is a plain table with scores."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stemreview.data import Contestant, Headline, Recorded, Run
from stemreview.errors import InputError
from stemreview.readers import names
from stemreview.readers.generic import TABLES
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import RawTable, Source, is_table
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, contestant, extras_of
from stemreview.readers.tools.scores import GRADED_MEAN, graded_note, is_number, mean_of, outcomes_of
from stemreview.readers.values import Json, as_text

_HEADER_CHARS = 2000
_ANSWERS = {"user_input": "response", "question": "answer"}
"""The column of questions and that of answers, since version 0.2 and before it."""
_OWN_METRIC = re.compile(
    r"answer_(?:correctness|accuracy|similarity|relevancy)|factual_correctness|nv_|faithful|noise_sensitivity"
    r"|(?:\w{1,12}_)?context_(?:precision|recall|relevanc|entity|utilization)|response_(?:grounded|relevanc)"
)
_OTHER_METRIC = re.compile(r"\w*(?:_score|_similarity|_accuracy|_rubrics)\b|exact_match|string_present")
_PASS_OR_FAIL = ("exact_match", "string_present")
_SAMPLE_COLUMNS = ("response", "answer", "reference", "ground_truth", "ground_truths", "contexts")
_MAIN_METRICS = ("exact_match", "answer_correctness", "factual_correctness", "answer_accuracy", "nv_accuracy")


def _recognise(source: Source, load: LoadState) -> bool:
    with suppress(InputError):
        # Most tables are told apart without being parsed once more.
        start = " ".join(runs.column_names(source)) or source.head[:_HEADER_CHARS]
        if source.is_zip or "user_input" in start or _OWN_METRIC.search(start):
            return is_table(source) and bool(_metrics(runs.first_table(source, load)))
    return False


def _metrics(table: RawTable | None) -> list[str]:
    """The columns of scores, the main one first. There are none unless Ragas wrote the table."""
    top = table.top if table else []
    asked = next((key for key, answer in _ANSWERS.items() if key in top and answer in top), None)
    if table is None or asked is None:
        return []
    numeric = [key for key in top if key not in _SAMPLE_COLUMNS and _are_scores(table.values(key))]
    known = [key for key in numeric if _OWN_METRIC.match(key)]
    if known or asked == "user_input":
        known += [key for key in numeric if _OTHER_METRIC.match(key) and key not in known]
    if "retrieved_contexts" in top:
        # Ragas appends a metric of the user's own under any name.
        last = max(top.index(key) for key in _SAMPLE_COLUMNS if key in top)
        known += [key for key in numeric if top.index(key) > last and key not in known]
    return sorted(known, key=lambda key: not key.startswith(_MAIN_METRICS))


def _score(value: Json) -> Json:
    """A number, None for a blank or NaN, or else the value as it is."""
    with suppress(ValueError):
        value = float(value or "nan") if isinstance(value, str) else value
    return None if value != value else value


def _are_scores(values: Sequence[Json]) -> bool:
    return all(score is None or is_number(score) for score in map(_score, values))


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    table, options = runs.first_table(source, load), load.options
    metrics = _metrics(table)
    asked = "user_input" if table and "user_input" in table.top else "question"
    has_references = options.references or options.reference_key or (table and _references(table, asked))
    # Columns that are carried along as opinions are never taken for predictions.
    scored = replace(load, options=replace(options, opinion_keys=(*options.opinion_keys, *metrics)))
    found = (
        TABLES.read(source, scored) if has_references or not table else [_unreferenced(table, asked, scored)]
    )
    return [_with_scores(source, one, metrics, options.kept_keys) for one in found]


def _references(table: RawTable, asked: str) -> list[str]:
    return names.among([key for key in table.top if key != _ANSWERS[asked]], names.REFERENCE)


def _unreferenced(table: RawTable, asked: str, load: LoadState) -> Contestant:
    """Metrics such as faithfulness need no reference."""
    samples = [
        Sample(
            None,
            (),
            as_text(row.get(_ANSWERS[asked])),
            as_text(row.get(asked)) or (),
            {},
            extras_of(row, load.options),
        )
        for batch in table.batches()
        for row in batch.objects()
        if isinstance(row, dict)
    ]
    return contestant(table.source, load, samples, Run("Ragas"))


def _with_scores(
    source: Source, found: Contestant, metrics: Sequence[str], kept: Sequence[str]
) -> Contestant:
    columns = {key: [_score(text) for text in found.extras[key]] for key in metrics if key in found.extras}
    means = {key: figure for key, values in columns.items() if (figure := mean_of(values)) is not None}
    recorded = [
        Recorded("Ragas", key, outcomes)
        for key in _PASS_OR_FAIL
        if (outcomes := outcomes_of(columns.get(key, ())))
    ]
    graded = {key: figure for key, figure in means.items() if key not in _PASS_OR_FAIL}
    headline = None
    if main := next(iter(graded), None):
        size, blanks = len(columns[main]), columns[main].count(None)
        basis = f"{GRADED_MEAN}, which {blanks:,} of {size:,} rows lack" if blanks else GRADED_MEAN
        headline = Headline(main, graded.pop(main), basis, is_graded=True)
    if note := graded_note({}, graded):
        source.note(note)
    return replace(
        found,
        recorded=(*found.recorded, *recorded),
        extras={key: texts for key, texts in found.extras.items() if key in kept or key not in metrics},
        run=replace(found.run, tool="Ragas", headline=headline),
    )


READER = Reader(_recognise, _read)
