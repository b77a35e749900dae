"""OpenAI evals: the JSONL of events that `oaieval` records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from stemreview.data import Contestant, Recipe, Run, natural_order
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
    recipe,
)
from stemreview.readers.tools.scores import headline, is_number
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


_EVENTS = ("sampling", "match", "metrics", "error")
_NOT_SCORES = re.compile(r"counts/.*|.*_std")


class Event(NamedTuple):
    """One of `_EVENTS`, or a `grade`: the metrics that a grading model gave. Metrics hold only scores."""

    number: int
    kind: str
    sample: Sample


def _recognise(source: Source, load: LoadState) -> bool:
    return any(
        {"run_id", "sample_id", "type", "data"} <= as_object(line).keys()
        or {"eval_name", "run_config"} <= as_object(dig(line, "spec")).keys()
        for line in as_list(dig(source.preview, 0)) or source.preview
    )


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    specs: dict[str | None, Json] = {}
    reports: dict[str | None, dict[str, Json]] = {}
    runs: defaultdict[str | None, dict[str, list[Event]]] = defaultdict(dict)
    for place, line in source.records():
        if (spec := dig(line, "spec")) is not None:
            specs[as_id(dig(spec, "run_id"))] = spec
        elif (report := dig(line, "final_report")) is not None:
            # Older versions give no run id here, and write the report after its spec.
            reports[as_id(line.get("run_id")) or next(reversed(specs), None)] = _numbers(report)
        elif dig(line, "type") in _EVENTS:
            item = as_id(line.get("sample_id"))
            if item is not None and isinstance(line.get("data"), dict):
                runs[as_id(line.get("run_id"))].setdefault(item, []).append(_event(line, item, load))
            elif line["type"] != "metrics":
                problem = f"a {line['type']} event needs a sample_id and data"
                raise source.error(problem, "Mend or remove it.", place)
    found = {run: samples for run, items in runs.items() if (samples := _samples(source, items))}
    if not found:
        raise source.error(
            "no event has an expected answer or a score, so there is nothing to compare",
            "Open the record of an eval that scores its samples.",
        )
    contestants = []
    for run, samples in found.items():
        spec, part = specs.get(run), run if len(found) > 1 else None
        report = reports.get(run, {} if part else reports.get(None, {}))
        recipes = partial(_recipes, dig(spec, "run_config", "eval_spec"))
        others = {name: figure for name, figure in report.items() if name != "accuracy"}
        contestants.append(
            contestant(source, load, samples, _run(spec, report, samples), recipes, part, others)
        )
    return contestants


def _run(spec: Json, report: dict[str, Json], samples: Sequence[Sample]) -> Run:
    main = next((name for sample in samples for name in sample.scores), "")
    metric = "accuracy" if main == "correct" else main
    figure = headline(metric, report.get(metric), [sample.scores.get(main) for sample in samples])
    model = as_text(dig(spec, "completion_fns", 0) or dig(spec, "model_name"))
    return Run("OpenAI evals", model, as_text(dig(spec, "eval_name")), figure)


def _numbers(values: Json) -> dict[str, Json]:
    members = as_object(values).items()
    return {name: value for name, value in members if is_number(value) and not _NOT_SCORES.fullmatch(name)}


def _event(line: dict[str, Json], item: str, load: LoadState) -> Event:
    data, number, kind = line["data"], line.get("event_id"), line["type"]
    record = line | data
    sample = Sample(
        item,
        as_references(data.get("expected")),
        as_prediction(data.get("sampled")),
        _context(data.get("prompt")),
        _numbers(data) if kind == "metrics" else {"correct": data.get("correct")},
        extras_of(record, load),
        choices=choices_of(record, load.options, _options(data)),
    )
    if kind == "metrics" and {"choice", "score"} <= data.keys():
        kind = "grade"
    return Event(number if isinstance(number, int) else 0, kind, sample)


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
    has_matches = any(event.kind == "match" for events in items.values() for event in events)
    samples, unscored = [], 0
    for item in sorted(items, key=natural_order):
        events = sorted(items[item], key=lambda event: (event.number, event.kind == "match"))
        scored = list(_matches(events) if has_matches else _measured(events))
        samples += scored
        unscored += not scored
    if not any(sample.references or any(map(is_number, sample.scores.values())) for sample in samples):
        return []
    if unscored:
        reason = "no match event" if has_matches else "no score"
        source.warn(f"left out {counted(unscored, 'sample')} with {reason}, as the tool does.")
    if silent := [sample.item for sample in samples if sample.prediction is None]:
        source.warn(f"no output is recorded for {counted(len(silent), 'sample')}, first {silent[0]}.")
    return samples


def _matches(events: list[Event]) -> Iterator[Sample]:
    """One sample's match events, completed from the samplings that led to each.

    A chain of thought samples several times: the first prompt is the task, and the last output the answer.
    """
    samplings: list[Sample] = []
    fresh = True
    # Beside a match, the metric `accuracy` only repeats it.
    metrics = {name: value for name, value in _metrics(events).items() if name != "accuracy"}
    for event in (event for event in events if event.kind in ("sampling", "match")):
        sample = event.sample._replace(scores={**event.sample.scores, **metrics})
        if event.kind == "sampling":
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
        fresh = event.kind == "match"


def _measured(events: list[Event]) -> Iterator[Sample]:
    """The sample of an eval that records only metrics. Where a model grades, the last sampling is its own."""
    samplings = [event.sample for event in events if event.kind == "sampling"]
    if samplings and (scores := _metrics(events)):
        outputs = samplings[:-1] if any(event.kind == "grade" for event in events) else samplings
        extras = merged_extras(*(event.sample.extras for event in reversed(events)))
        output = outputs[-1].prediction if outputs else None
        yield samplings[0]._replace(prediction=output, scores=scores, extras=extras)


def _metrics(events: list[Event]) -> dict[str, Json]:
    scored = (event.sample.scores for event in events if event.kind in ("metrics", "grade"))
    return {name: value for scores in scored for name, value in scores.items()}


def _recipes(spec: Json, metric: str) -> Sequence[Recipe]:
    if metric != "correct":
        return ()
    name = (as_text(dig(spec, "cls")) or "").rpartition(":")[2]
    known = _RECIPES.get(name) or (recipe(), *chain.from_iterable(_RECIPES.values()))
    return known[::-1] if name == "Includes" and dig(spec, "args", "ignore_case") else known


READER = Reader(_recognise, _read)
