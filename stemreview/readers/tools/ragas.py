"""The table that Ragas's `to_pandas` gives, saved in any format. It is a plain table with scores."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from stemreview.data import Contestant, Headline, Recorded, Run
from stemreview.errors import ColumnsError, InputError
from stemreview.figures import counted
from stemreview.readers import names
from stemreview.readers.generic import TABLES
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import RawTable, Source, is_table
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, contestant, extras_of
from stemreview.readers.tools.scores import GRADED_MEAN, graded_note, is_number, mean_of, outcomes_of
from stemreview.readers.values import Json, as_text

_HEADER_CHARS = 2000
# The second names are those before version 0.2.
_QUESTIONS, _ANSWERS = ("user_input", "question"), ("response", "answer")
# These match names in lower case, without spaces or punctuation.
_OWN_METRIC = re.compile(
    r"answer(?:correctness|accuracy|similarity|relevancy)|factualcorrectness|nvaccuracy|noisesensitivity"
    r"|faithful(?:ness|rate)|context(?:precision|recall|relevanc|entity|utilization)|response(?:grounded|relevanc)"
)
_OTHER_METRIC = re.compile(
    r"(?:bleu|rouge|chrf|summary)score|(?:semantic|string)similarity|exactmatch|stringpresent"
)
_NO_METRIC = re.compile(r"(?:latency|time|duration|elapsed|seconds|tokens|cost|count|index|id)(?:ms|sec|s)?$")
_MAIN_METRICS = ("answercorrectness", "factualcorrectness", "answeraccuracy", "nvaccuracy")
_PASS_OR_FAIL = ("exact_match", "string_present")


def _recognise(source: Source, load: LoadState) -> bool:
    with suppress(InputError):
        # Most tables are told apart without being parsed once more.
        start = re.sub(
            "[ _]", "", "\n".join(runs.column_names(source)) or source.head[:_HEADER_CHARS]
        ).lower()
        if source.is_zip or "userinput" in start or _OWN_METRIC.search(start):
            table = runs.first_table(source) if is_table(source) else None
            return table is not None and bool(_metrics(table))
    return False


def _metrics(table: RawTable) -> list[str]:
    """The columns of scores, the main one first. There are none unless Ragas wrote the table."""
    top = table.top
    if not (names.among(top, _QUESTIONS) and names.among(top, _ANSWERS)):
        return []
    if (
        not names.among(top, _QUESTIONS[:1])
        and names.among(top, _ANSWERS[1:])
        and names.among(top, names.PREDICTION)
    ):
        # Beside a prediction, `answer` is the reference, as it never is in Ragas.
        return []
    texts = names.among(top, (*_QUESTIONS, *_ANSWERS, *names.REFERENCE))
    numeric = [key for key in top if key not in texts and _are_scores(table.values(key))]
    known = [key for key in numeric if _OWN_METRIC.search(names.fold(key))]
    if known or names.among(top, _QUESTIONS[:1]):
        known += [key for key in numeric if _OTHER_METRIC.search(names.fold(key))]
    if "retrieved_contexts" in top:
        # Ragas appends a metric of the user's own under any name.
        later = top[max(map(top.index, texts)) :]
        filled = (key for key in later if key in numeric and any(map(as_text, table.values(key))))
        known += [key for key in filled if not _NO_METRIC.search(names.fold(key))]
    return sorted(dict.fromkeys(known), key=lambda key: not names.fold(key).startswith(_MAIN_METRICS))


def _score(value: Json) -> float | None:
    with suppress(ValueError):
        value = float(value.replace(",", ".")) if isinstance(value, str) else value
    return value if is_number(value) else None


def _are_scores(values: Sequence[Json]) -> bool:
    """A metric's judge often fails, which leaves blanks."""
    scores = [_score(value) for value in values if value not in (None, "", "nan", "NaN")]
    return scores.count(None) <= len(scores) / 2


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    table, options = runs.first_table(source), load.options
    if table is None:
        raise source.empty_error()
    metrics, answer = _metrics(table), names.among(table.top, _ANSWERS)[0]
    # Columns that are carried along as opinions are never taken for predictions.
    scored = replace(load, options=replace(options, opinion_keys=(*options.opinion_keys, *metrics)))
    try:
        found = TABLES.read(source, scored)
    except ColumnsError:
        if (
            options.reference_key
            or options.prediction_keys
            or names.among({*table.top} - {answer}, names.REFERENCE)
        ):
            raise
        found = [_unreferenced(table, answer, scored)]
    return [_with_scores(source, one, metrics, options.kept_keys) for one in found]


def _unreferenced(table: RawTable, answer: str, load: LoadState) -> Contestant:
    """Metrics such as faithfulness need no reference."""
    asked = names.among(table.top, _QUESTIONS)[0]
    rows = (row for batch in table.batches() for row in batch.objects() if isinstance(row, dict))
    samples = [
        Sample(
            None,
            (),
            as_text(row.get(answer)),
            as_text(row.get(asked)) or (),
            {},
            extras_of(row, load),
        )
        for row in rows
    ]
    return contestant(table.source, load, samples, Run("Ragas"))


def _with_scores(
    source: Source, found: Contestant, metrics: Sequence[str], kept: Sequence[str]
) -> Contestant:
    columns = {key: list(map(_score, found.extras[key])) for key in metrics if key in found.extras}
    binary = names.among(columns, _PASS_OR_FAIL)
    recorded = [Recorded("Ragas", key, outcomes) for key in binary if (outcomes := outcomes_of(columns[key]))]
    means = {key: mean_of(values) for key, values in columns.items() if key not in binary}
    graded = {key: mean for key, mean in means.items() if mean is not None}
    headline = None
    if main := next(iter(graded), None):
        size, blanks = len(columns[main]), columns[main].count(None)
        basis = f"{GRADED_MEAN}, which {blanks:,} of {size:,} rows lack" if blanks else GRADED_MEAN
        headline = Headline(main, graded.pop(main), basis, is_graded=True)
    if note := graded_note({}, graded):
        source.note(note)
    blank = [index for main in recorded[:1] for index, outcome in enumerate(main.outcomes) if outcome is None]
    if blank:
        source.warn(f"left out {counted(len(blank), 'row')} with no {recorded[0].metric}, as Ragas does.")
    return replace(
        found,
        left_out=found.left_out.union(blank),
        recorded=(*found.recorded, *recorded),
        extras={key: texts for key, texts in found.extras.items() if key in kept or key not in metrics},
        run=replace(found.run, tool="Ragas", headline=headline),
    )


READER = Reader(_recognise, _read)
