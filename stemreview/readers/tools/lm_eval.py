"""lm-evaluation-harness: the `samples_*.jsonl` that `--log_samples` writes, and the summary beside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from stemreview.data import Contestant, Recipe, Run
from stemreview.errors import InputError
from stemreview.readers.reader import LoadState, NotResultsError, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.lm_choices import Reading, choice_of, is_likelihood, question_of, target_reading
from stemreview.readers.tools.samples import SQUAD_STAGES, Sample, contestant, extras_of, is_pattern, recipe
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
from stemreview.scorer import RegexStage, Texts

# The context feeds the verdict keys, so these names and their order never change.
_INPUT_KEYS = (
    *("question", "input", "query", "problem", "prompt", "instruction"),
    *("options", "choices", "context", "passage"),
)
_NOT_METRICS = frozenset(
    {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
)
# The tool writes NumPy's booleans and small floats with `str`.
_SCORES_AS_TEXT = {"True": 1, "1.0": 1, "1": 1, "False": 0, "0.0": 0, "0": 0}
_LIKELIHOOD_METRICS = frozenset({"perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte"})
_SAMPLES_NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+)")
_NUMBER_LIST = re.compile(r"\[-?[0-9.]+(?:, -?[0-9.]+)*\]")

_GSM8K_PATTERNS = (",", r"\$", "(?s).*#### ", r"\.$")
_ARTICLES_PATTERN = r"\b(?:The |the |An |A |The |a |an )"
_NAMED_PATTERNS = {
    ",": RegexStage("drop-commas", ","),
    r"\$": RegexStage("drop-dollars", r"\$"),
    # The anchor changes no result, and spares a search from every position of a text with no marker.
    "(?s).*#### ": RegexStage("final-answer", r"(?s)\A.*#### "),
    r"\.$": RegexStage("drop-final-stop", r"\.$"),
    _ARTICLES_PATTERN: RegexStage("drop-articles", _ARTICLES_PATTERN),
}
_SWITCHES: Mapping[str, str | RegexStage] = {
    "ignore_numbers": RegexStage("drop-digits", "[0-9]"),
    "ignore_case": "lower",
    "ignore_punctuation": "ascii-punct",
}
_GSM8K = recipe(*(_NAMED_PATTERNS[pattern] for pattern in _GSM8K_PATTERNS), "lower")
_NQ_OPEN = recipe(_NAMED_PATTERNS[_ARTICLES_PATTERN], "lower", "ascii-punct")
_COMMON = (
    recipe(),
    recipe("lower"),
    recipe("lower", "ascii-punct"),
    _GSM8K,
    _NQ_OPEN,
    recipe(*SQUAD_STAGES),
    recipe("boxed", "space"),
)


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
    return _contestants(source, load, *_task(source, load), source.records)


def _contestants(
    source: Source,
    load: LoadState,
    task: str,
    config: dict[str, Json],
    records: Callable[[], Iterable[tuple[str, Json]]],
    part: str | None = None,
) -> list[Contestant]:
    """A contestant for each filter of a task. `part` names the task if the file holds several."""
    names = [as_text(dig(entry, "name")) for entry in as_list(config.get("filter_list"))]
    filters: defaultdict[str, list[Sample]] = defaultdict(list)
    seen: Counter[str | None] = Counter()
    reading = target_reading(record for _, record in records())
    for place, record in records():
        sample = _chosen(source, load, config, record, reading) or _sample(
            source, load, config, place, record
        )
        name = as_text(record.get("filter"))
        if name is None:
            # Older versions log every document once for each filter, in the config's order, unnamed.
            name = dig(names, seen[sample.item]) or f"filter-{seen[sample.item] + 1}"
            seen[sample.item] += 1
        filters[name].append(sample)
    if not filters:
        raise source.error("it holds no complete sample", "Open it again when the run has ended.")
    recipes = partial(_recipes, task, config)
    prefix = f"{part}:" if part else ""
    parts = {name: prefix + name if len(filters) > 1 else part for name in filters}
    return [contestant(source, load, filters[name], Run("lm-eval"), recipes, parts[name]) for name in filters]


def _chosen(
    source: Source, load: LoadState, config: dict[str, Json], record: Json, reading: Reading | None
) -> Sample | None:
    if reading is None or (choice := choice_of(record)) is None:
        return None
    source.note(f"a multiple-choice task: the prediction is the likeliest option, as for {choice.metric}")
    scores = _scores(record)
    return Sample(
        as_id(record.get("doc_id")),
        as_references([choice.options[at] for at in reading(choice)]),
        choice.options[choice.picked],
        _context(record.get("doc"), record.get("target")),
        {choice.metric: scores.get(choice.metric)} | scores,
        extras_of(record, load.options),
        None,
        *question_of(record, config, load.options, choice.options),
    )


def _sample(source: Source, load: LoadState, config: dict[str, Json], place: str, record: Json) -> Sample:
    if not {"doc_id", "target", "filtered_resps"} <= as_object(record).keys():
        problem = "an lm-eval sample needs doc_id, target and filtered_resps"
        raise source.error(problem, "Mend or remove this record.", place)
    responses = record["filtered_resps"]
    if is_likelihood(dig(responses, 0)) or _LIKELIHOOD_METRICS & record.keys():
        raise source.error(
            "this lm-eval task scores log-likelihoods, and no choice of an option explains its scores",
            "Run a variant of the task whose output_type is generate_until.",
        )
    if len(as_list(dig(responses, 0))) > 1:
        source.note("a filter kept several responses for one document, and the first is compared")
    references = _references(source, record, config)
    prediction, output = as_prediction(responses), as_prediction(record.get("resps"))
    return Sample(
        as_id(record["doc_id"]),
        references,
        prediction,
        _context(record.get("doc"), record["target"]),
        _scores(record),
        extras_of(record, load.options),
        None if output == prediction else output,
        *question_of(record, config, load.options),
    )


def _scores(record: dict[str, Json]) -> dict[str, Json]:
    scores = {}
    for name in sorted(record, key=lambda name: name != "exact_match"):
        value = _SCORES_AS_TEXT.get(record[name]) if isinstance(record[name], str) else record[name]
        if isinstance(value, int | float) and name not in _NOT_METRICS:
            scores[name] = value
    return scores


def _references(source: Source, record: dict[str, Json], config: dict[str, Json]) -> Texts:
    """The target, which the tool writes with Python's `str` even where it is a list or an index."""
    target, document = record["target"], as_object(record.get("doc"))
    choices = config.get("doc_to_choice")
    if choices and (index := as_text(target) or "").isdecimal() and len(index) < 10:
        field = choices.strip("{} ") if isinstance(choices, str) else None
        if (choice := dig(document.get(field) if field else choices, int(index))) is not None:
            return as_references(choice)
        source.warn("the targets are indexes into choices that the log lacks, and are compared as numbers.")
    # A target that is also a string in the document is plain text, even if it looks like a list.
    if not isinstance(target, str) or target in document.values():
        return as_references(target)
    if _NUMBER_LIST.fullmatch(target):
        return as_references(target[1:-1].split(", "))
    return as_references(target, lists_in_text=True)


def _context(document: Json, target: Json) -> Texts:
    """The document's own input. The prompt in `arguments` changes with the few-shot examples and template."""
    fields = {name.lower(): value for name, value in as_object(document).items()}
    values = [fields[name] for name in _INPUT_KEYS if name in fields]
    if not values:
        values = [value for _, value in sorted(fields.items()) if isinstance(value, str) and value != target]
    return as_texts([part for value in values for part in (value if isinstance(value, list) else [value])])


def _task(source: Source, load: LoadState) -> tuple[str, dict[str, Json]]:
    """The task's name, and its config from the summary of the same run, where that is beside the samples."""
    named = _SAMPLES_NAME.fullmatch(source.stem)
    task = named["task"] if named else source.stem
    pattern = f"*_{named['time']}.json*" if named else "results.json*"
    for path in sorted(source.folder.glob(pattern)) if source.folder else ():
        if not path.is_file() or (summary := load.open(path)).suffix != ".json":
            continue
        configs = load.cached((_configs, summary), partial(_configs, summary))
        if configs is None:
            source.warn(f"{summary.path.name} cannot be read, so the task's options are guessed.")
            continue
        # Older versions name the file by the model's arguments and then the task, with no time.
        found = [name for name in configs if name == task or (not named and task.endswith(f"_{name}"))]
        if found:
            load.claim(summary)
            name = max(found, key=len)
            return name, as_object(configs[name])
    return task, {}


def _configs(summary: Source) -> dict[str, Json] | None:
    with suppress(InputError), summary.borrowed():
        return as_object(dig(summary.document(), "configs"))
    return None


def _recipes(task: str, config: dict[str, Json], metric: str) -> Iterator[Recipe]:
    for options in as_list(config.get("metric_list")):
        if metric == dig(options, "metric") == "exact_match":
            yield _configured(options)
    if task.startswith("gsm8k"):
        yield _GSM8K
    if task.startswith("nq_open"):
        yield _NQ_OPEN
    yield from _COMMON


def _configured(options: dict[str, Json]) -> Recipe:
    """The options of `exact_match`. The tool drops digits last, which gives the same text."""
    patterns = filter(is_pattern, as_list(options.get("regexes_to_ignore")))
    stages: list[str | RegexStage] = []
    for number, pattern in enumerate(patterns, 1):
        named = _NAMED_PATTERNS.get(pattern)
        stages.append(named if named and named not in stages else RegexStage(f"ignore-{number}", pattern))
    return recipe(*stages, *(stage for name, stage in _SWITCHES.items() if options.get(name)))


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
        config, part = as_object(dig(summary, "configs", task)), task if len(tasks) > 1 else None
        try:
            found += _contestants(source, load, task, config, records.copy, part)
        except InputError as error:
            if part is None:
                raise
            source.warn(f"left out {task}: {error}")
    if not found:
        raise source.error("no task has samples that can be compared", "Run one that generates text.")
    return found


SAMPLES = Reader(_is_samples, _read_samples)
SUMMARY = Reader(_is_summary, _read_summary)
