"""OpenCompass's output folder: `predictions/MODEL/DATASET.json`, with `results/` and `summary/`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile

from stemreview.data import Contestant, Headline, Run
from stemreview.readers import names
from stemreview.readers.columns import question_text
from stemreview.readers.discovery import discover
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, choices_of, contestant, extras_of, former_of
from stemreview.readers.tools.scores import is_number
from stemreview.readers.values import Json, as_id, as_list, as_object, as_prediction, as_text, as_texts, dig
from stemreview.scorer import as_tuple

_MARKS = frozenset({"origin_prompt", "in-context examples", "testing input"})
_OUTCOMES = ("correct", "is_correct", "cascade_correct", "passed", "pass")
_REFERENCES = ("references", "answer", "refr", "ref", "gold")
_PART = re.compile(r"(.+)_\d+")
_MAIN_METRIC = re.compile(r"(?:score|accuracy)(?: \(.*)?")
_SHARE = re.compile(r"(?i)acc|pass|exact")
_REMEDY = "Open the predictions folder that OpenCompass wrote with it."


def _is_predictions(source: Source, load: LoadState) -> bool:
    top = as_object(dig(source.preview, 0))
    key = next(iter(top), "")
    first = as_object(top.get(key))
    is_predictions = key.isdecimal() and "prediction" in first and not _MARKS.isdisjoint(first)
    return is_predictions and not runs.is_picked(source, load, joins=True)


def _read_predictions(source: Source, load: LoadState) -> Sequence[Contestant]:
    task, files = _task(source, load)
    if files[0] is not source:
        runs.open_instead(source, load, files[:1], _REMEDY)
    records: list[tuple[str, str, Json]] = []
    for file in files:
        start = len(records)
        with file.borrowed():
            for key, record in as_object(file.document()).items():
                if not (key.isdecimal() and len(key) < 10 and isinstance(record, dict)):
                    raise file.error("this is no OpenCompass prediction", "Mend or remove it.", f"key {key}")
                records.append((str(start + int(key)), key, record))
    evaluated = runs.files_in(load, runs.twin(source, "predictions", "results")).get(task)
    result = runs.read_companion(load, evaluated)
    details = _details(result)
    if evaluated and details and not all(_fits(record, details.get(item)) for item, _, record in records):
        evaluated.warn("its details are not those of these predictions, and were not used.")
        details = {}
    # OpenCompass writes no `gold` that is false, as option 0 is.
    is_numbered = {type(record["gold"]) for *_, record in records if "gold" in record} == {int}
    samples = [
        _sample(item, key, record, details.get(item, {}), 0 if is_numbered else None, load)
        for item, key, record in sorted(records, key=lambda entry: int(entry[0]))
    ]
    if not any(sample.references or sample.scores for sample in samples):
        remedy = "Evaluate them with --dump-eval-details, or pass a file of references with --references."
        run = Run("OpenCompass", runs.model_of(source, "predictions"), task)
        return runs.read_as_table(source, load, run, "these OpenCompass predictions have no `gold`", remedy)
    for file in files[1:]:
        load.claim(file)
        source.note(f"joined with the other parts of {task}, {len(files)} in all")
    found = _contestant(source, load, task, samples, result, details)
    if details:
        rows = [
            one._replace(former=_detail_as_table(dig(result, "details"), one.item, load)) for one in samples
        ]
        found = replace(found, companion_former=former_of(source, load.options, rows))
    return [replace(found, name=task) if len(files) > 1 else found]


def _task(source: Source, load: LoadState) -> tuple[str, list[Source]]:
    """The dataset and its files. Workers write `name_0.json`, `name_1.json` and so on, each keyed from 0."""
    files = runs.files_in(load, source.folder)
    results = runs.files_in(load, runs.twin(source, "predictions", "results"))
    part = _PART.fullmatch(source.stem)
    if part and source.stem not in results and runs.model_of(source, "predictions"):
        stems = list(takewhile(files.__contains__, (f"{part[1]}_{number}" for number in count())))
        if source.stem in stems:
            return part[1], [files[stem] for stem in ([part[1]] if part[1] in files else stems)]
        if f"{part[1]}_0" in files:
            source.warn(f"an earlier part of {part[1]} is missing, so this one is read on its own.")
    return source.stem, [source]


def _details(result: Json) -> dict[str, dict[str, Json]]:
    """What the evaluator wrote about each prediction, by the prediction's number."""
    details = dig(result, "details")
    if isinstance(details, dict):
        return {
            key: detail for key, detail in details.items() if key.isdecimal() and isinstance(detail, dict)
        }
    found = {}
    for index, detail in enumerate(as_list(details)):
        for run, one in enumerate(_runs(as_object(detail))):
            found[str(run * len(details) + index)] = as_object(one)
    return found


def _runs(detail: dict[str, Json]) -> list[Json]:
    """Since 0.4 a detail covers each run of its item, as a list of details or with a list under each key."""
    if "example_abbr" not in detail:
        return [detail]
    if isinstance(dig(detail, "predictions", 0), dict):
        return as_list(detail["predictions"])
    columns = {key: values for key, values in detail.items() if isinstance(values, list)}
    size = max(map(len, columns.values()), default=0)
    return [
        {key: values[run] for key, values in columns.items() if len(values) == size} for run in range(size)
    ]


def _fits(record: dict[str, Json], detail: dict[str, Json] | None) -> bool:
    response = dig(detail, "origin_prediction")
    return detail is not None and (not isinstance(response, str) or response == record.get("prediction"))


def _first(detail: dict[str, Json], keys: Sequence[str]) -> Json:
    return next((detail[key] for key in keys if detail.get(key) is not None), None)


def _sample(
    item: str, key: str, record: dict[str, Json], detail: dict[str, Json], no_gold: Json, load: LoadState
) -> Sample:
    """The prediction is the whole response, so that a row stays the same once the run is evaluated."""
    response = as_prediction(record.get("prediction"))
    named = _first(record, names.among(record, ("gold", *names.REFERENCE, "refr")))
    gold = no_gold if named is None else named
    correct = _first(detail, _OUTCOMES)
    if isinstance(correct, list) and len(correct) == 1:
        # Some versions of 0.4 key their details by number, and still have a list for each value.
        correct = correct[0]
    return Sample(
        item,
        runs.table_references(_first(detail, _REFERENCES) if gold is None else gold, response, load),
        as_text(record.get("pred_label")) or response,
        _prompt(record) or (),
        {"correct": correct} if isinstance(correct, int | float) else {},
        extras_of(record | {"details": detail}, load),
        choices=choices_of(record, load.options, ()),
        former=_as_table(record, key, load),
    )


def _prompt(record: dict[str, Json]) -> str:
    """The last turn of the user. A PPL task has a prompt for each option, and they start alike."""
    options = [as_object(value) for key, value in record.items() if key.startswith("label: ")]
    if options:
        return os.path.commonprefix([_turn(option.get("testing input")) for option in options])  # noqa: RUF071
    return _turn(record.get("origin_prompt") or record.get("testing input"))


def _turn(prompt: Json) -> str:
    asked = [dig(turn, "prompt") for turn in as_list(prompt) if dig(turn, "role") == "HUMAN"]
    return question_text(asked[-1] if asked else prompt)


def _as_table(record: dict[str, Json], key: str | None, load: LoadState) -> Sample:
    """A prediction or a detail as the row of a plain table, which is how earlier verdicts name it."""
    prediction = as_prediction(_first(record, ("prediction", "predictions", "pred")))
    references = runs.table_references(_first(record, names.among(record, names.REFERENCE)), prediction, load)
    context = [
        text for name in names.among(record, names.CONTEXT) for text in as_tuple(as_texts(record[name]))
    ]
    return Sample(as_id(record.get("id", key)), references, prediction, as_texts(context), {}, ())


def _detail_as_table(details: Json, item: str | None, load: LoadState) -> Sample:
    if isinstance(details, dict):
        return _as_table(as_object(details.get(item)), item, load)
    return _as_table(as_object(details[int(item or 0) % len(details)]), None, load)


def _contestant(
    source: Source,
    load: LoadState,
    task: str,
    samples: Sequence[Sample],
    result: Json,
    details: dict[str, dict[str, Json]],
) -> Contestant:
    figures = {name: figure for name, figure in as_object(result).items() if is_number(figure)}
    metric = next(filter(_MAIN_METRIC.fullmatch, figures), next(iter(figures), ""))
    if details and metric and not any(sample.scores for sample in samples):
        # The accuracy evaluator records only the two texts that it compared.
        equal = {key: one.get("predictions") == one.get("references", ()) for key, one in details.items()}
        if _SHARE.search(metric) and abs(100 * sum(equal.values()) / len(equal) - figures[metric]) < 1e-6:
            samples = [sample._replace(scores={"correct": equal[sample.item or ""]}) for sample in samples]
    has_outcomes = any(sample.scores for sample in samples)
    headline = None
    if metric:
        is_share = (has_outcomes or bool(_SHARE.search(metric))) and 0 <= figures[metric] <= 100
        basis = "the one in the results file" + (
            "" if has_outcomes else ", which has no outcome for each item"
        )
        headline = Headline(metric, figures[metric] / (100 if is_share else 1), basis, not is_share)
    run = Run("OpenCompass", runs.model_of(source, "predictions", "results"), task, headline)
    return contestant(source, load, _with_repeats(samples), run, figures=figures)


def _with_repeats(samples: Sequence[Sample]) -> Sequence[Sample]:
    """A dataset that is run n times is listed n times over, with nothing to mark the runs."""
    questions = [(sample.context, sample.references) for sample in samples]
    size = len(samples) // min(Counter(questions).values())
    if (
        size == len(samples)
        or not samples[0].context
        or questions != questions[:size] * (len(samples) // size)
    ):
        return samples
    return [sample._replace(sample_of=str(index % size)) for index, sample in enumerate(samples)]


def _predictions_of(source: Source, load: LoadState) -> Source | None:
    files = runs.files_in(load, runs.twin(source, "results", "predictions"))
    return files.get(source.stem) or files.get(f"{source.stem}_0")


def _is_result(source: Source, load: LoadState) -> bool:
    top = as_object(dig(source.preview, 0))
    if not isinstance(dig(top, "details", "0", "origin_prediction"), str):
        is_figures = any(map(is_number, top.values())) or "error" in top
        file = _predictions_of(source, load) if is_figures and runs.model_of(source, "results") else None
        if file is None or not any(f'"{mark}"' in _head(file) for mark in _MARKS):
            return False
    return not runs.is_picked(source, load)


def _head(file: Source) -> str:
    with file.borrowed():
        return file.head


def _read_result(source: Source, load: LoadState) -> Sequence[Contestant]:
    """Details that quote each response open without the predictions."""
    if file := _predictions_of(source, load):
        runs.open_instead(source, load, [file], _REMEDY)
    result, samples = source.document(), []
    for item, detail in (details := _details(result)).items():
        record = {"origin_prompt": detail.get("prompt"), "prediction": detail.get("origin_prediction")}
        sample = _sample(item, item, record, detail, None, load)
        samples.append(sample._replace(former=_as_table(detail, item, load)))
    return [_contestant(source, load, source.stem, samples, result, details)]


def _is_summary(source: Source, load: LoadState) -> bool:
    return source.stem.startswith("summary") and "dataset,version,metric,mode" in source.head


def _read_summary(source: Source, load: LoadState) -> Sequence[Contestant]:
    folder = runs.twin(source, "summary", "predictions")
    paths = discover([folder]).files if folder and os.path.isdir(folder) else {}  # noqa: PTH112
    runs.open_instead(source, load, map(load.open, paths), _REMEDY)


READERS = (
    Reader(_is_predictions, _read_predictions),
    Reader(_is_result, _read_result),
    Reader(_is_summary, _read_summary),
)
