"""lm-evaluation-harness: the `samples_*.jsonl` that `--log_samples` writes, and the summary beside them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from stemreview.data import Contestant, Run
from stemreview.errors import InputError
from stemreview.readers.columns import question_in
from stemreview.readers.reader import LoadState, NotResultsError, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.lm_choices import (
    Choice,
    Reading,
    choice_of,
    is_likelihood,
    question_of,
    target_reading,
)
from stemreview.readers.tools.lm_summary import Task, task_of
from stemreview.readers.tools.lm_targets import corrected_references, logged_references
from stemreview.readers.tools.samples import Sample, contestant, extras_of, left_out_without, recipe
from stemreview.readers.tools.scores import headline, outcomes_of
from stemreview.readers.values import (
    Json,
    as_id,
    as_list,
    as_object,
    as_prediction,
    as_references,
    as_text,
    as_texts,
    dig,
    lookup,
    numbered,
)
from stemreview.scorer import Texts

# The context feeds the verdict keys, so these names and their order never change.
_INPUT_KEYS = (
    *("question", "input", "query", "problem", "prompt", "instruction"),
    *("options", "choices", "context", "passage"),
)
_NOT_METRICS = frozenset(
    {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
)
_BOOLEANS = {"True": 1, "False": 0}
_LIKELIHOOD_METRICS = frozenset({"perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte"})


def _is_samples(source: Source, load: LoadState) -> bool:
    first = source.first_record
    # A sample that lacks its responses is still recognised, so that the error can say what is missing.
    likely = "doc" in first and ("arguments" in first or source.stem.startswith("samples_"))
    # A user who picks other texts of the samples, such as `resps.0.0`, has them read as a plain table.
    picked = [key for key in (load.options.reference_key, *load.options.prediction_keys) if key]
    if picked and all(lookup(first, key) is not None for key in picked):
        return False
    return "doc_id" in first and ("filtered_resps" in first or likely)


def _read_samples(source: Source, load: LoadState) -> Sequence[Contestant]:
    return _contestants(source, load, task_of(source, load), source.records)


def _contestants(
    source: Source,
    load: LoadState,
    task: Task,
    records: Callable[[], Iterable[tuple[str, Json]]],
    part: str | None = None,
) -> list[Contestant]:
    """A contestant for each filter of a task. `part` names the task if the file holds several."""
    names = [as_text(dig(entry, "name")) for entry in as_list(task.config.get("filter_list"))]
    filters: defaultdict[str, list[Sample]] = defaultdict(list)
    seen: Counter[str | None] = Counter()
    reading = target_reading(source, (record for _, record in records()))
    has_lists = None
    for place, record in records():
        if not {"doc_id", "target", "filtered_resps"} <= as_object(record).keys():
            problem = "an lm-eval sample needs doc_id, target and filtered_resps"
            raise source.error(problem, "Mend or remove this record.", place)
        if has_lists is None:
            # The tool decides by the first document whether a task has several targets.
            has_lists = (as_text(record["target"]) or "").startswith("[")
        if reading and (choice := choice_of(record)):
            sample = _chosen(load, task, record, choice, reading)
        else:
            sample = _generated(source, load, task, record, has_lists=has_lists)
        name = as_text(record.get("filter"))
        if name is None:
            # Older versions log every document once for each filter, in the config's order, unnamed.
            name = dig(names, seen[sample.item]) or f"filter-{seen[sample.item] + 1}"
            seen[sample.item] += 1
        filters[name].append(sample)
    if not filters:
        raise source.error("it holds no complete sample", "Open it again when the run has ended.")
    found = []
    for name, samples in filters.items():
        main, figures = _main_metric(samples), task.figures(name) or task.figures("none")
        figure = None
        if main is None:
            source.note("lm-eval recorded no scores, as under --predict_only")
        else:
            figure = headline(main, figures.get(main), [sample.scores.get(main) for sample in samples])
        own = recipe() if reading else next(task.own_recipes(), None)
        run = Run("lm-eval", task.model(source), task.name, figure, own)
        whole = ":".join(filter(None, [part, name])) if len(filters) > 1 else part
        scored = _scored_by(source, main, samples) if main else samples
        found.append(contestant(source, load, scored, run, task.recipes, whole, figures))
    return found


def _main_metric(samples: Sequence[Sample]) -> str | None:
    """The first that passes or fails every row, or else some rows, or else the first of all."""
    metrics = dict.fromkeys(name for sample in samples for name in sample.scores)
    columns = {metric: [sample.scores.get(metric) for sample in samples] for metric in metrics}
    return min(
        columns, key=lambda name: (not outcomes_of(columns[name]), None in columns[name]), default=None
    )


def _scored_by(source: Source, main: str, samples: Sequence[Sample]) -> Sequence[Sample]:
    """The first sample decides the order of the metrics."""
    first = samples[0]._replace(scores={main: None, **samples[0].scores})
    return left_out_without(main, [first, *samples[1:]], source, "lm-eval")


def _chosen(load: LoadState, task: Task, record: Json, choice: Choice, reading: Reading) -> Sample:
    return Sample(
        as_id(record["doc_id"]),
        as_references([choice.options[at] for at in reading(choice)]),
        None if choice.picked is None else choice.options[choice.picked],
        _context(record.get("doc"), record["target"]),
        _scores(record, choice.metric),
        extras_of(record, load),
        None,
        *question_of(record, task.config, load.options, choice.options if choice.is_ranked else ()),
        model_input=_model_input(record),
    )


def _generated(source: Source, load: LoadState, task: Task, record: Json, *, has_lists: bool) -> Sample:
    responses, config = record["filtered_resps"], task.config
    if is_likelihood(dig(responses, 0)) or _LIKELIHOOD_METRICS & record.keys():
        raise source.error(
            "this lm-eval task only measures log-likelihoods, so it has no answers to review",
            "Open a task whose output_type is generate_until or multiple_choice.",
        )
    if len(as_list(dig(responses, 0))) > 1:
        source.note("a filter kept several responses for one document, and the first is compared")
    prediction, output = as_prediction(responses), _response(record)
    sample = Sample(
        as_id(record["doc_id"]),
        logged_references(record, config),
        prediction,
        _context(record.get("doc"), record["target"]),
        _scores(record, "exact_match"),
        extras_of(record, load),
        None if output == prediction else output,
        *question_of(record, config, load.options),
        model_input=_model_input(record),
    )
    corrected = corrected_references(source, record, config, has_lists=has_lists)
    if corrected is None or corrected == sample.references:
        return sample
    return sample._replace(references=corrected, former=sample)


def _response(record: dict[str, Json]) -> str | None:
    """The text before filtering. A majority vote, which is named as in `maj@8`, draws on all the repeats."""
    repeats = as_list(dig(record, "resps", 0))
    if len(repeats) > 1 and "maj" in (as_text(record.get("filter")) or ""):
        return "\n\n".join(f"[{number}] {as_text(text)}" for number, text in enumerate(repeats, 1))
    return as_prediction(record.get("resps"))


def _scores(record: dict[str, Json], main: str) -> dict[str, Json]:
    """Each metric's value, `main` first. Older versions do not list which of the keys are metrics."""
    scores: dict[str, Json] = {}
    for name in [main, *(name for name in record if name not in _NOT_METRICS)]:
        if (value := record.get(name)) is None or name.endswith("_hash"):
            continue
        if isinstance(value, str):
            # The tool writes NumPy's booleans and small floats with `str`.
            with suppress(ValueError):
                value = _BOOLEANS[value] if value in _BOOLEANS else float(value)
        if name == "perplexity":
            # A sample's value is a log-likelihood, whose mean is not the figure.
            scores[name] = [value]
        elif isinstance(value, int | float | list) or name in as_list(record.get("metrics")):
            scores[name] = value
    return scores


def _context(document: Json, target: Json) -> Texts:
    """The document's own input. The prompt in `arguments` changes with the few-shot examples and template."""
    fields = {name.lower(): value for name, value in as_object(document).items()}
    values = [fields[name] for name in _INPUT_KEYS if name in fields]
    if not values:
        values = [value for _, value in sorted(fields.items()) if isinstance(value, str) and value != target]
    return as_texts([part for value in values for part in (value if isinstance(value, list) else [value])])


def _model_input(record: Json) -> Texts | None:
    """The prompt, where the context is all the document's strings, which may include a solution."""
    document = as_object(record.get("doc"))
    if any(name.lower() in _INPUT_KEYS for name in document):
        return None
    arguments = record.get("arguments")
    prompts = {as_text(dig(request, 0)) for request in as_list(arguments)}
    prompts |= {as_text(dig(request, "arg_0")) for request in as_object(arguments).values()}
    # Prompts differ where each holds one of the options.
    return (len(prompts) == 1 and prompts.pop()) or question_in(document)


def _is_summary(source: Source, load: LoadState) -> bool:
    top = as_object(dig(source.preview, 0))
    task = next(iter(as_object(top.get("results")).values()), None)
    return isinstance(task, dict) and ("alias" in task or "versions" in top or "configs" in top)


def _read_summary(source: Source, load: LoadState) -> Sequence[Contestant]:
    """What `simple_evaluate` returns is a summary with the samples inside."""
    summary = source.document()
    tasks = {name: rows for name, rows in as_object(dig(summary, "samples")).items() if as_list(rows)}
    if not tasks:
        raise NotResultsError(
            source.path,
            "this is lm-eval's summary, which holds no outputs",
            "Open the samples_*.jsonl files that lm-eval writes with --log_samples.",
        )
    found: list[Contestant] = []
    for task, samples in tasks.items():
        records = list(numbered(f"{task}, sample", samples))
        part = task if len(tasks) > 1 else None
        try:
            found += _contestants(source, load, Task(task, summary), records.copy, part)
        except InputError as error:
            if part is None:
                raise
            source.warn(f"left out {task}: {error}")
    if not found:
        raise source.error("no task has samples that can be compared", "Run one that generates text.")
    return found


SAMPLES = Reader(_is_samples, _read_samples)
SUMMARY = Reader(_is_summary, _read_summary)
