"""What lm-eval's `results_*.json` says of one task: the model, the figures and the options of its scorer."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from stemreview.data import Recipe
from stemreview.errors import InputError
from stemreview.readers.reader import LoadState
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import SQUAD_STAGES, is_pattern, recipe
from stemreview.readers.values import Json, as_list, as_object, as_text, dig
from stemreview.scorer import RegexStage

_SAMPLES_NAME = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+)")
# An adapter comes with the base model that it changes, so it is looked for first.
_MODEL_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
_RANDOM_NAME = re.compile("[a-z0-9]{8}")
_KEPT = ("results", "configs", "config", "model_name")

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
_USUAL = {"gsm8k": _GSM8K, "nq_open": _NQ_OPEN, "triviaqa": recipe("lower", "ascii-punct")}


class Task(NamedTuple):
    """`summary` is empty where the samples came without it."""

    name: str | None
    summary: dict[str, Json]

    @property
    def config(self) -> dict[str, Json]:
        return as_object(dig(self.summary, "configs", self.name or ""))

    def figures(self, filter_name: str) -> dict[str, Json]:
        """Each metric's figure under one filter. `bypass` stands in for the metrics under --predict_only."""
        results = as_object(dig(self.summary, "results", self.name or ""))
        keys = {key.partition(",")[0]: key for key in results if key.partition(",")[2] == filter_name}
        return {
            metric: results[key] for metric, key in keys.items() if not metric.endswith(("_stderr", "bypass"))
        }

    def model(self, source: Source) -> str | None:
        """Where the model's arguments name none, the tool makes up a name, and the model's type says more."""
        arguments = dig(self.summary, "config", "model_args")
        if isinstance(arguments, str):
            arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
        names = [dig(arguments, key) for key in _MODEL_ARGUMENTS]
        if not _RANDOM_NAME.fullmatch(logged := as_text(self.summary.get("model_name")) or ""):
            names.append(logged)
        names.append(dig(self.summary, "config", "model"))
        if "__" in (folder := source.path.absolute().parent.name) and self.name:
            names.append(folder.replace("__", "/"))
        return as_text(next(filter(None, names), None))

    def own_recipes(self, metric: str = "exact_match") -> Iterator[Recipe]:
        """The task's options for `exact_match`, as the summary has them or as they usually are."""
        for options in as_list(self.config.get("metric_list")):
            if metric == dig(options, "metric") == "exact_match":
                yield _configured(options)
        yield from (usual for start, usual in _USUAL.items() if (self.name or "").startswith(start))

    def recipes(self, metric: str) -> list[Recipe]:
        return [*self.own_recipes(metric), *_COMMON]


def task_of(source: Source, load: LoadState) -> Task:
    """The task of a file of samples, with the summary of the same run where that is beside it."""
    named = _SAMPLES_NAME.fullmatch(source.stem)
    task = named["task"] if named else source.stem
    pattern = f"*_{named['time']}.json*" if named else "results.json*"
    for path in sorted(source.folder.glob(pattern)) if source.folder else ():
        if not path.is_file() or (file := load.open(path)).suffix != ".json":
            continue
        summary = load.cached((_summary, file), partial(_summary, file))
        if summary is None:
            source.warn(f"{file.path.name} cannot be read, so the task's options are guessed.")
            continue
        # Older versions name the file by the model's arguments and then the task, with no time.
        names = as_object(summary.get("configs"))
        if found := [name for name in names if name == task or (not named and task.endswith(f"_{name}"))]:
            load.claim(file)
            return Task(max(found, key=len), summary)
    return Task(task if named else None, {})


def _summary(file: Source) -> dict[str, Json] | None:
    with suppress(InputError), file.borrowed():
        return {key: value for key, value in as_object(file.document()).items() if key in _KEPT}
    return None


def _configured(options: dict[str, Json]) -> Recipe:
    """The options of `exact_match`. The tool drops digits last, which gives the same text."""
    patterns = filter(is_pattern, as_list(options.get("regexes_to_ignore")))
    stages: list[str | RegexStage] = []
    for number, pattern in enumerate(patterns, 1):
        named = _NAMED_PATTERNS.get(pattern)
        stages.append(named if named and named not in stages else RegexStage(f"ignore-{number}", pattern))
    return recipe(*stages, *(stage for name, stage in _SWITCHES.items() if options.get(name)))
