"""OpenAI evals: the JSONL of events that `oaieval` records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from stemreview.data import Contestant, Recipe, Run
from stemreview.figures import counted
from stemreview.readers.choices import Choices, as_choices
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import (
    SQUAD_STAGES,
    Sample,
    choices_of,
    contestant,
    extras_of,
    merged_extras,
    natural_order,
    recipe,
)
from stemreview.readers.values import (
    Json,
    as_id,
    as_list,
    as_object,
    as_prediction,
    as_references,
    as_text,
    as_texts,
    content_text,
    dig,
    last_user_turn,
)
from stemreview.scorer import Texts, as_tuple

# FuzzyMatch also passes an output that is inside the reference, which no match rule does.
_RECIPES = {
    "Match": (recipe(match="prefix"),),
    "Includes": (recipe(match="contains"), recipe("lower", match="contains")),
    "FuzzyMatch": (recipe(*SQUAD_STAGES, match="contains"), recipe(*SQUAD_STAGES)),
    "JsonMatch": (recipe("space"),),
}


class Event(NamedTuple):
    """A `sampling` or `match` event. A sampling has no references and no scores."""

    number: int
    is_match: bool
    sample: Sample


def _recognise(source: Source, load: LoadState) -> bool:
    return any(
        {"run_id", "sample_id", "type", "data"} <= as_object(line).keys()
        or {"eval_name", "run_config"} <= as_object(dig(line, "spec")).keys()
        for line in as_list(dig(source.preview, 0)) or source.preview
    )


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    specs: dict[str | None, Json] = {}
    runs: defaultdict[str | None, dict[str, list[Event]]] = defaultdict(dict)
    for place, line in source.records():
        if dig(line, "spec") is not None:
            specs[as_id(dig(line, "spec", "run_id"))] = dig(line, "spec", "run_config", "eval_spec")
        elif (kind := dig(line, "type")) in ("sampling", "match", "error"):
            item = as_id(line.get("sample_id"))
            if item is None or not isinstance(line.get("data"), dict):
                raise source.error(f"a {kind} event needs a sample_id and data", "Mend or remove it.", place)
            events = runs[as_id(line.get("run_id"))].setdefault(item, [])
            if kind != "error":
                events.append(_event(line, item, load))
    found = {run: samples for run, items in runs.items() if (samples := _samples(source, items))}
    if not found:
        raise source.error(
            "no match event has an expected answer, so there is nothing to compare",
            "Open the record of an eval that uses Match, Includes or FuzzyMatch.",
        )
    return [
        contestant(
            source,
            load,
            samples,
            Run("OpenAI evals"),
            partial(_recipes, specs.get(run)),
            run if len(found) > 1 else None,
        )
        for run, samples in found.items()
    ]


def _event(line: dict[str, Json], item: str, load: LoadState) -> Event:
    data, number = line["data"], line.get("event_id")
    record = line | data
    sample = Sample(
        item,
        as_references(data.get("expected")),
        as_prediction(data.get("sampled")),
        _context(data.get("prompt")),
        {"correct": data.get("correct")},
        extras_of(record, load.options),
        choices=choices_of(record, load.options, _options(data)),
    )
    return Event(number if isinstance(number, int) else 0, line["type"] == "match", sample)


def _options(data: dict[str, Json]) -> Choices:
    """The tool logs the expected answers as the options, unless the eval gives others."""
    options = as_choices(data.get("options"), guessed=True)
    # Bare letters stand for options whose texts are in the prompt.
    if all(len(option) < 2 for option in options):
        return ()
    return () if set(options) <= set(as_tuple(as_references(data.get("expected")))) else options


def _context(prompt: Json) -> Texts:
    return as_texts(content_text(last_user_turn(prompt)) if isinstance(prompt, list) else prompt)


def _samples(source: Source, items: dict[str, list[Event]]) -> list[Sample]:
    samples, unscored = [], 0
    for item in sorted(items, key=natural_order):
        matched = list(_matches(items[item]))
        samples += matched
        unscored += not matched
    if not any(sample.references for sample in samples):
        return []
    if unscored:
        source.warn(f"left out {counted(unscored, 'sample')} with no match event, and so no expected answer.")
    if silent := [sample.item for sample in samples if sample.prediction is None]:
        source.warn(f"no output is recorded for {counted(len(silent), 'sample')}, first {silent[0]}.")
    return samples


def _matches(events: list[Event]) -> Iterator[Sample]:
    """One sample's match events, completed from the samplings that led to each.

    A chain of thought samples several times: the first prompt is the task, and the last output the answer.
    """
    samplings: list[Sample] = []
    fresh = True
    for event in sorted(events, key=lambda event: (event.number, event.is_match)):
        sample = event.sample
        if not event.is_match:
            samplings = [sample] if fresh else [*samplings, sample]
        elif samplings:
            output = samplings[-1].prediction
            prediction = output if sample.prediction is None else sample.prediction
            full_output = None if output == prediction else output
            extras = merged_extras(sample.extras, samplings[-1].extras)
            yield sample._replace(
                prediction=prediction,
                context=samplings[0].context,
                full_output=full_output,
                extras=extras,
                choices=sample.choices or samplings[0].choices,
            )
        else:
            yield sample
        fresh = event.is_match


def _recipes(spec: Json, metric: str) -> Sequence[Recipe]:
    name = (as_text(dig(spec, "cls")) or "").rpartition(":")[2]
    known = _RECIPES.get(name) or (recipe(), *chain.from_iterable(_RECIPES.values()))
    return known[::-1] if name == "Includes" and dig(spec, "args", "ignore_case") else known


READER = Reader(_recognise, _read)
