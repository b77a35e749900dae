"""EvalScope's output folder: `reviews/MODEL/DATASET_SUBSET.jsonl`, with `predictions/` and `reports/`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from stemreview.data import Contestant, Headline, Run, natural_order
from stemreview.figures import counted
from stemreview.readers.columns import choices_in, question_in, question_text
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, choices_of, extras_of
from stemreview.readers.tools.scores import is_number
from stemreview.readers.values import Json, as_id, as_list, as_object, as_text, as_texts, content_text, dig

_UNUSABLE = ("transport_error", "parse_error", "invalid_session", "excluded")
# The context feeds the verdict keys, so these names and their order never change.
_INPUT_KEYS = ("question", "Question", "problem", "input", "query", "prompt", "ctx", "text")
# Only the report says where the dataset's name ends. Without it, these words are taken to belong to the name.
_DATASET = re.compile(
    r".+(?=_(?:default|main)$)|[^_]*"
    r"(?:_(?:v?\d+|pro|redux|plus|diamond|hard|lite|mini|verified|\w?mcq|[a-z]*qa|if|math|code|bench|eval)(?=_))*"
)


class _Dataset(NamedTuple):
    """One model's files for one dataset: the review file of each subset, and the report."""

    name: str
    subsets: dict[str, Source]
    report: Json = None


def _is_review(source: Source, load: LoadState) -> bool:
    first = source.first_record
    is_before_1_0 = "reviewed" in first and isinstance(first.get("raw_input"), dict)
    is_review = is_before_1_0 or isinstance(dig(first, "sample_score", "score"), dict)
    return is_review and not runs.is_picked(source, load, joins=True)


def _read_reviews(source: Source, load: LoadState) -> Sequence[Contestant]:
    """One contestant from this file and the dataset's other subsets that are being opened."""
    dataset = _datasets(source, load).get(source) or _Dataset(source.stem, {source.stem: source})
    model = runs.model_of(source, "reviews") or dig(dataset.report, "model_name")
    model = as_text(model or source.first_record.get("model"))
    read = partial(_samples, load=load, dataset=dataset)
    own = read(source)
    subsets = {
        name: own if file is source else runs.read_companion(load, file, read) or []
        for name, file in dataset.subsets.items()
        if load.includes(file)
    }
    samples = [sample for found in subsets.values() for sample in found]
    if not samples:
        raise source.empty_error()
    if left_out := sum(sample.is_left_out for sample in samples):
        source.warn(f"{counted(left_out, 'sample')} with no score left out, as EvalScope leaves them out.")
    if len(subsets) > 1:
        source.note(f"one contestant with the other subsets of {dataset.name}, {len(subsets)} in all")
    reported = _reported(source, dataset.report, [name for name in subsets if subsets[name]])
    main = next((name for sample in samples for name in sample.scores), None)
    run = Run("EvalScope", model, dataset.name)
    found = runs.scored_contestant(source, load, samples, run, main, reported)
    return [replace(found, name=dataset.name) if len(subsets) > 1 else found]


def _datasets(source: Source, load: LoadState) -> Mapping[Source, _Dataset]:
    """The dataset of each file in a model's folder of reviews, whether or not that file is being opened."""

    def group() -> dict[Source, _Dataset]:
        files = runs.files_in(load, runs.twin(source, "reviews", "reports"))
        reports = {name: runs.read_companion(load, file) for name, file in files.items()}
        named = {
            f"{name}_{subset}": name
            for name, report in reports.items()
            for metric in as_list(dig(report, "metrics"))
            for subset in _subset_scores(metric)
        }
        subsets: defaultdict[str, dict[str, Source]] = defaultdict(dict)
        reviews = runs.files_in(load, source.folder, ".jsonl")
        for stem in sorted(reviews, key=natural_order):
            name = named.get(stem) or _DATASET.findall(stem)[0]
            subsets[name][stem.removeprefix(f"{name}_")] = reviews[stem]
        datasets = [_Dataset(name, files, reports.get(name)) for name, files in subsets.items()]
        return {file: dataset for dataset in datasets for file in dataset.subsets.values()}

    return load.cached((_Dataset, source.folder), group) if "reviews" in runs.folders_of(source)[-2:] else {}


def _samples(source: Source, load: LoadState, dataset: _Dataset) -> list[Sample]:
    """In the dataset's order. Of two reviews of one sample the last counts, as it does in a resumed run.

    Each subset numbers its samples from 0, so where there are several the file's name goes into the id.
    """
    prefix = f"{source.stem}/" if len(dataset.subsets) > 1 else ""
    subset = {"subset": source.stem.removeprefix(f"{dataset.name}_")}
    reviews: dict[str, list[Sample]] = {}
    for place, record in source.records():
        index = as_id(dig(record, "index"))
        if isinstance(dig(record, "sample_score", "score"), dict):
            found = [_sample(subset | record, prefix, load)]
        elif isinstance(dig(record, "raw_input"), dict):
            found = list(_samples_before_1_0(subset | record, index and prefix + index, prefix + place, load))
        else:
            raise source.error("this is not an EvalScope review", "Mend or remove it.", place)
        reviews[index or place] = found
    return [sample for index in sorted(reviews, key=natural_order) for sample in reviews[index]]


def _sample(record: dict[str, Json], prefix: str, load: LoadState) -> Sample:
    scored, index = record["sample_score"], as_id(record.get("index"))
    score = scored["score"]
    scores = {} if score.get("status") in _UNUSABLE else _scores(score.get("value"))
    if (main := as_text(score.get("main_score_name"))) in scores:
        scores = {main: None} | scores
    response, extracted = as_text(score.get("prediction")), as_text(score.get("extracted_prediction"))
    references = runs.table_references(record.get("target"), response, load)
    # Later versions log the chat in place of `input`.
    given, group = as_texts(record.get("input")), as_id(scored.get("group_id"))
    asked = question_text(record.get("input") or record.get("messages"))
    return Sample(
        index and prefix + index,
        # A task that is scored by its own code, as IFEval is, logs an empty target.
        references or (),
        response if extracted is None else extracted,
        given or asked or (),
        scores,
        extras_of(record, load),
        full_output=None if extracted is None else response,
        question=asked.rpartition("**User**: \n")[2],
        choices=choices_of(record, load.options, choices_in(as_object(scored.get("sample_metadata")))),
        sample_of=group and prefix + group,
        is_left_out=not scores,
        former=Sample(index, references, response, given, {}, ()),
    )


def _samples_before_1_0(
    record: dict[str, Json], item: str | None, place: str, load: LoadState
) -> Iterator[Sample]:
    """A sample for each of the model's replies, whose reviews are inside them."""
    given = record["raw_input"]
    context = next((given[key] for key in _INPUT_KEYS if isinstance(given.get(key), str)), ())
    for number, reply in enumerate(as_list(record.get("choices")) or [None], 1):
        review = as_object(dig(reply, "review"))
        gold, extracted = review.get("gold"), as_text(review.get("pred"))
        scores = _scores(review.get("result"))
        yield Sample(
            f"{item}#{number}" if item and number > 1 else item,
            () if gold == "*Same as Input*" else as_texts(gold),
            extracted,
            context,
            scores,
            extras_of(record | {"review": review}, load),
            full_output=content_text(dig(reply, "message", "content")),
            question=question_in(given),
            choices=choices_of(record, load.options, choices_in(given)),
            sample_of=item or place,
            is_left_out=not scores,
        )


def _scores(value: Json) -> dict[str, Json]:
    scores = value if isinstance(value, dict) else {"score": value}
    return {name: score for name, score in scores.items() if score is not None}


def _subset_scores(metric: Json) -> dict[str, tuple[float, float]]:
    """The score and the number of samples of each subset, for one metric of a report."""
    categories = as_list(dig(metric, "categories"))
    subsets = (as_object(subset) for category in categories for subset in as_list(dig(category, "subsets")))
    return {
        str(subset.get("name")): (subset["score"], subset["num"])
        for subset in subsets
        if is_number(subset.get("score")) and is_number(subset.get("num")) and subset["num"] > 0
        if not subset.get("is_aggregate")
    }


def _reported(source: Source, report: Json, opened: Sequence[str]) -> Headline | None:
    """The report's main figure for the subsets that are open."""
    metrics, primary = as_list(dig(report, "metrics")), dig(report, "primary_metric_identity")
    metric = next((metric for metric in metrics if dig(metric, "identity") == primary), dig(metrics, 0))
    scores, figure = _subset_scores(metric), dig(metric, "score")
    if not is_number(figure) or not scores.keys() >= set(opened):
        return None
    size = sum(scores[subset][1] for subset in opened)
    if len(opened) < len(scores):
        source.note(f"{len(opened)} of the report's {len(scores)} subsets, which together score {figure:.4f}")
        figure = sum(scores[subset][0] * scores[subset][1] for subset in opened) / size
    identity = as_object(metric.get("identity"))
    words = [
        identity.get("aggregation"),
        identity.get("name"),
        *as_object(identity.get("dimensions")).values(),
    ]
    name = as_text(metric.get("name")) or " ".join(filter(None, map(as_text, words)))
    return Headline(name, float(figure), f"the report's, over {counted(int(size), 'sample')}")


def _is_predictions(source: Source, load: LoadState) -> bool:
    keys = source.first_record.keys()
    is_current = {"index", "model", "model_output", "messages"} <= keys and not isinstance(
        source.first_record["model_output"], str
    )
    is_predictions = is_current or ({"answer_id", "raw_input", "choices"} <= keys and "reviewed" not in keys)
    return is_predictions and not runs.is_picked(source, load, joins=True)


def _read_predictions(source: Source, load: LoadState) -> Sequence[Contestant]:
    reviews = runs.files_in(load, runs.twin(source, "predictions", "reviews"), ".jsonl")
    if source.stem in reviews:
        runs.open_instead(source, load, [reviews[source.stem]], "Open its reviews.")
    run = Run("EvalScope", as_text(source.first_record.get("model")), source.stem)
    remedy = "Let EvalScope review them, or pass --references, or --reference-key and --prediction-key."
    return runs.read_as_table(source, load, run, "these EvalScope predictions have no reviews", remedy)


def _is_report(source: Source, load: LoadState) -> bool:
    return {"dataset_name", "model_name", "metrics"} <= source.first_record.keys() and bool(
        _subset_scores(dig(source.first_record, "metrics", 0))
    )


def _read_report(source: Source, load: LoadState) -> Sequence[Contestant]:
    reviews = runs.files_in(load, runs.twin(source, "reports", "reviews"), ".jsonl")
    stems = [f"{source.stem}_{name}" for name in _subset_scores(dig(source.first_record, "metrics", 0))]
    files = [reviews[stem] for stem in stems if stem in reviews]
    runs.open_instead(source, load, files, "Open the reviews folder that EvalScope wrote with it.")


READERS = (
    Reader(_is_review, _read_reviews),
    Reader(_is_predictions, _read_predictions),
    Reader(_is_report, _read_report),
)
