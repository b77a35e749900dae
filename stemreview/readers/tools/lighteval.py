"""lighteval's `details/MODEL/TIME/details_TASK_TIME.parquet`, with `results/MODEL/results_TIME.json`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stemreview.data import Contestant, Headline, Run
from stemreview.readers.literals import container_in_text
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import RawTable, Source
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, choices_of, extras_of
from stemreview.readers.tools.scores import is_number, mean_of
from stemreview.readers.values import Json, as_id, as_list, as_object, as_prediction, as_text, as_texts, dig
from stemreview.scorer import as_tuple

_COLUMNS = frozenset({"doc", "model_response", "metric"})
_COLUMNS_BEFORE_0_11 = frozenset({"example", "full_prompt", "predictions", "metrics"})
_NAME = re.compile(r"details_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+)")
_OVER_SAMPLES = re.compile("@|_at_")
_LENGTHS: tuple[Callable[[str, Json], int], ...] = (
    lambda text, tokens: 1,
    lambda text, tokens: len(text.removeprefix(" ")),
    lambda text, tokens: len(text),
    lambda text, tokens: len(as_list(tokens)),
)
"""What lighteval's metrics may divide an option's log-likelihood by."""


class _Detail(NamedTuple):
    """An item with each of its responses, or else with the log-likelihood and the tokens of each option."""

    sample: Sample
    texts: Sequence[tuple[str | None, str | None]]
    options: Sequence[tuple[str, float, Json]]


def _is_details(source: Source, load: LoadState) -> bool:
    columns = set(runs.column_names(source))
    if not (columns >= _COLUMNS or columns >= _COLUMNS_BEFORE_0_11) or runs.is_picked(source, load):
        return False
    # Other tables use these names too, but not for a score by the name of each metric.
    table = runs.first_table(source)
    scores = table.values("metric" if columns >= _COLUMNS else "metrics") if table else ()
    return all(isinstance(_decoded(cell), dict) for cell in scores if cell)


def _read_details(source: Source, load: LoadState) -> Sequence[Contestant]:
    table, named = runs.first_table(source), _NAME.fullmatch(source.stem)
    details = list(_details(table, load)) if table else []
    if not details:
        raise source.empty_error()
    result = runs.read_companion(load, _result_file(source, load, named["time"])) if named else None
    task = named["task"] if named else None
    results = {_plain(name): figures for name, figures in as_object(dig(result, "results")).items()}
    figures = as_object(results.get(_plain(task or "")))
    scored = dict.fromkeys(name for detail in details for name in detail.sample.scores)
    main = next((name for name in (*figures, *scored) if name in scored), "")
    values = [detail.sample.scores.get(main) for detail in details]
    length = _length(source, details, values)
    samples = [sample for detail in details for sample in _samples(detail, main, length)]
    if not any(sample.prediction is not None for sample in samples):
        raise source.error("this task has no answers, only likelihoods", "Open the details of another task.")
    figure, basis = figures.get(main), "the one in the results file"
    if len(samples) > len(details):
        figure, basis = mean_of(values), "lighteval's, which scores each item's responses together"
    reported = Headline(main, float(figure), basis) if is_number(figure) else None
    model = as_text(dig(result, "config_general", "model_name")) or _model_folder(source)
    return [runs.scored_contestant(source, load, samples, Run("lighteval", model, task), main, reported)]


def _plain(task: str) -> str:
    """Versions and file systems differ in the marks between the parts of a task's name."""
    return re.sub(r"[\W_]+", "_", task)


def _model_folder(source: Source) -> str | None:
    folders = runs.folders_of(source)[-4:-1]
    return "/".join(folders[folders.index("details") + 1 :]) or None if "details" in folders else None


def _result_file(source: Source, load: LoadState, time: str) -> Source | None:
    """It is in `results/MODEL/`. On the Hugging Face Hub it is in the folder above the details."""
    twin = runs.twin(source, "details", "results")
    folders = [twin and twin.parent, source.folder, source.folder and source.folder / ".."]
    return next(
        filter(None, (runs.files_in(load, folder).get(f"results_{time}") for folder in folders)), None
    )


def _details(table: RawTable, load: LoadState) -> Iterator[_Detail]:
    for batch in table.batches():
        names = [name for name in batch.columns() if not name.endswith(("_tokens", "_logits"))]
        for cells in zip(*map(batch.column, names), strict=True):
            row = dict(zip(names, cells, strict=True))
            yield _detail(row, load) if "doc" in names else _detail_before_0_11(row, load)


def _detail(row: dict[str, Json], load: LoadState) -> _Detail:
    doc, response = as_object(_decoded(row["doc"])), as_object(_decoded(row.get("model_response")))
    raw = list(map(as_text, as_list(response.get("text"))))
    # The processed text is the response without its reasoning.
    final = list(map(as_text, as_list(response.get("text_post_processed")))) or raw
    sample = _sample(row, doc, None, doc.get("query"), row.get("metric"), load)
    options = _options(doc.get("choices"), response.get("logprobs"), response.get("output_tokens"))
    return _Detail(sample._replace(item=as_id(doc.get("id"))), list(zip(final, raw, strict=False)), options)


def _detail_before_0_11(row: dict[str, Json], load: LoadState) -> _Detail:
    """Up to version 0.8 every cell is the text that Python prints for its value."""
    cells = {
        key: _decoded(row.get(key)) for key in ("choices", "gold", "gold_index", "predictions", "metrics")
    }
    sample = _sample(row, cells, cells["gold"], row.get("example"), cells["metrics"], load)
    given = as_list(cells["predictions"])
    scores = [dig(one, 0) if isinstance(one, list) else one for one in given]
    options = _options(cells["choices"], scores, None) if not cells["gold"] else []
    flat = [text for one in given for text in (one if isinstance(one, list) else [one])]
    texts = [(text, text) for text in flat if isinstance(text, str) and not options]
    prediction = as_prediction(row.get("predictions"))
    former = Sample(None, runs.table_references(row.get("gold"), prediction, load), prediction, (), {}, ())
    return _Detail(sample._replace(former=former), texts, options)


def _decoded(cell: Json) -> Json:
    return container_in_text(cell) if isinstance(cell, str) else cell


def _number(value: Json) -> Json:
    with suppress(ValueError):
        return float({"True": "1", "False": "0"}.get(value, value)) if isinstance(value, str) else value
    return None


def _sample(
    row: Json, doc: dict[str, Json], gold: Json, query: Json, scores: Json, load: LoadState
) -> Sample:
    choices, indexes = as_list(doc.get("choices")), doc.get("gold_index")
    numbers = map(_number, indexes if isinstance(indexes, list) else [indexes])
    golds = as_list(gold) or [choices[int(number)] for number in numbers if number in range(len(choices))]
    texts = tuple((as_text(choice) or "").strip() for choice in choices)
    # A generative task lists its right answers as its choices, and many others list bare letters.
    are_options = len(texts) > len(golds) and any(len(text) > 1 for text in texts)
    return Sample(
        None,
        as_texts([text for one in golds for text in (one if isinstance(one, list) else [one])]),
        None,
        as_text(query) or (),
        {name: number for name, value in as_object(scores).items() if is_number(number := _number(value))},
        extras_of(row, load),
        choices=choices_of(row, load.options, texts if are_options else ()),
    )


def _options(choices: Json, likelihoods: Json, tokens: Json) -> list[tuple[str, float, Json]]:
    pairs = zip(as_list(choices), map(_number, as_list(likelihoods)), strict=False)
    return [
        (as_text(choice) or "", likelihood, dig(tokens, index))
        for index, (choice, likelihood) in enumerate(pairs)
        if is_number(likelihood)
    ]


def _chosen(detail: _Detail, length: Callable[[str, Json], int]) -> str | None:
    best = max(detail.options, key=lambda one: one[1] / (length(one[0], one[2]) or 1), default=None)
    return best and best[0]


def _length(source: Source, details: Sequence[_Detail], values: Sequence[Json]) -> Callable[[str, Json], int]:
    """The details do not name the chosen option. It is found in the way that gives the main metric."""
    judged = [pair for pair in zip(details, values, strict=True) if pair[1] in (0, 1) and not pair[0].texts]
    for length in _LENGTHS:
        if all((_chosen(one, length) in as_tuple(one.sample.references)) == was for one, was in judged):
            return length
    source.warn("each prediction is the likeliest option, which is not always the one that the metric chose.")
    return _LENGTHS[0]


def _samples(detail: _Detail, main: str, length: Callable[[str, Json], int]) -> Iterator[Sample]:
    """A metric such as pass@k scores an item's responses together, so none of them has an outcome."""
    sample = detail.sample
    is_sampled = len(detail.texts) > 1 and _OVER_SAMPLES.search(main)
    if not detail.texts:
        yield sample._replace(prediction=_chosen(detail, length))
    for number, (text, raw) in enumerate(detail.texts if is_sampled else detail.texts[:1], 1):
        one = sample._replace(prediction=text, full_output=None if raw == text else raw)
        if is_sampled:
            item = f"{sample.item}#{number}" if sample.item and number > 1 else sample.item
            one = one._replace(item=item, scores={}, sample_of=sample.item or str(sample.context))
        yield one


def _is_result(source: Source, load: LoadState) -> bool:
    return {"config_general", "results"} <= source.first_record.keys()


def _read_result(source: Source, load: LoadState) -> Sequence[Contestant]:
    time = source.stem.removeprefix("results_")
    folders: list[Path | None] = [runs.twin(source, "results", "details"), source.folder]
    files = [file for folder in filter(None, folders) for file in load.within(folder / time)]
    runs.open_instead(source, load, files, "Run lighteval with --save-details, and open its details folder.")


READERS = (Reader(_is_details, _read_details), Reader(_is_result, _read_result))
