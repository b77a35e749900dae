"""What the tools' logs have in common: scored samples, and the contestant that they make."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeGuard

from stemreview.data import (
    GROUP_COLUMN,
    Contestant,
    Former,
    Items,
    Questions,
    ReadOptions,
    Recipe,
    Recorded,
    Run,
)
from stemreview.figures import counted
from stemreview.readers.choices import Choices
from stemreview.readers.columns import QuestionKeys
from stemreview.readers.group_column import nested_value
from stemreview.readers.reader import LoadState, make_items
from stemreview.readers.syntax import Batch, Source
from stemreview.readers.tools.scores import graded_note, headline, outcomes_of
from stemreview.readers.values import Json, as_object, as_references, as_text, flatten, lookup
from stemreview.scorer import TEXT_FIELD, RegexStage, Texts, as_tuple

SQUAD_STAGES = ("lower", "ascii-punct", "articles", "collapse")

Extras: TypeAlias = tuple[str | None, ...]


class Sample(NamedTuple):
    """One item as a tool logged it. An id of None is derived, and a prediction of None is missing.

    `scores` holds each scorer's value, the main one first. `extras` is what `extras_of` returns.
    An empty `question` says that the context is the question. `sample_of` names the question, where it was
    sampled several times. `former` is the sample as an earlier release read it, where its key has changed.
    `model_input` is the part that a model may see, where the context can give the answer away.
    """

    item: str | None
    references: Texts
    prediction: str | None
    context: Texts
    scores: Mapping[str, Json]
    extras: Extras
    full_output: str | None = None
    question: str = ""
    choices: Choices = ()
    sample_of: str | None = None
    is_left_out: bool = False
    former: "Sample | None" = None
    model_input: Texts | None = None


def contestant(
    source: Source,
    load: LoadState,
    samples: Sequence[Sample],
    run: Run,
    recipes: Callable[[str], Iterable[Recipe]] = lambda metric: (),
    part: str | None = None,
    figures: Mapping[str, Json] | None = None,
) -> Contestant:
    """A contestant with the outcomes of each scorer that only ever says pass or fail.

    `part` goes into its name where the file holds several. A graded main scorer's mean is the headline of a
    run that has none. Other graded scorers go into a note, with the tool's `figures` for them by name.
    """
    options, tool = load.options, run.tool or "the tool"
    keys = (options.id_key, options.reference_key, *options.prediction_keys, *options.context_keys)
    if options.references or any(keys):
        source.note(f"read as {tool} wrote it, so --references and the key options do not apply")
    _, _, predictions, contexts, scores, extras, full_outputs, questions, choices, sample_of, *_ = map(
        list, zip(*samples, strict=True)
    )
    metrics = dict.fromkeys(name for values in scores for name in values)
    columns = {metric: [values.get(metric) for values in scores] for metric in metrics}
    recorded = [
        Recorded(tool, metric, outcomes, tuple(dict.fromkeys(recipes(metric))))
        for metric, values in columns.items()
        if (outcomes := outcomes_of(values))
    ]
    if run.headline is None and (main := next(iter(columns), None)):
        run = replace(run, headline=headline(main, None, columns[main]))
    shown = {run.headline.metric, *run.headline.metric.split()} if run.headline else set()
    others = {metric: figure for metric, figure in (figures or {}).items() if metric not in shown}
    if note := graded_note({metric: columns[metric] for metric in columns if metric not in shown}, others):
        source.note(f"{part}: {note}" if part else note)
    model_inputs = tuple(sample.model_input for sample in samples)
    return Contestant(
        source.name(part),
        source.path,
        _items(source, options, samples),
        {TEXT_FIELD: predictions},
        recorded=tuple(recorded),
        full_outputs=full_outputs if any(output is not None for output in full_outputs) else None,
        extras=extra_columns(options, extras),
        questions=_question_columns(questions, choices, contexts),
        run=run,
        left_out=frozenset(index for index, sample in enumerate(samples) if sample.is_left_out),
        sample_of=tuple(sample_of) if None not in sample_of and len(set(sample_of)) < len(samples) else None,
        model_inputs=model_inputs if model_inputs.count(None) < len(samples) else None,
        former=former_of(source, options, samples),
    )


def left_out_without(
    metric: str, samples: Sequence[Sample], source: Source, tool: str | None
) -> Sequence[Sample]:
    """A tool takes a metric's mean over the samples that have it."""
    lacking = [sample.scores.get(metric) is None and not sample.is_left_out for sample in samples]
    if not any(lacking):
        return samples
    source.warn(f"left out {counted(sum(lacking), 'sample')} with no {metric}, as {tool} does.")
    pairs = zip(samples, lacking, strict=True)
    return [sample._replace(is_left_out=True) if lacks else sample for sample, lacks in pairs]


def _items(source: Source, options: ReadOptions, samples: Sequence[Sample]) -> Items:
    split = options.split_references
    references = [as_references(list(as_tuple(sample.references)), split) for sample in samples]
    ids, contexts = [sample.item for sample in samples], [sample.context for sample in samples]
    return make_items(ids, {TEXT_FIELD: references}, contexts, source)


def former_of(source: Source, options: ReadOptions, samples: Sequence[Sample]) -> Former | None:
    if not any(sample.former for sample in samples):
        return None
    before = [sample.former or sample for sample in samples]
    predictions = tuple(sample.prediction for sample in before)
    return Former(_items(source, options, before), {TEXT_FIELD: predictions})


def _question_columns(
    texts: Sequence[str], choices: Sequence[Choices], contexts: Sequence[Texts]
) -> Questions:
    is_context = all(text in ("", context) for text, context in zip(texts, contexts, strict=True))
    return Questions(None if is_context else tuple(texts), tuple(choices) if any(choices) else None)


def choices_of(record: Json, options: ReadOptions, own: Choices) -> Choices:
    """The choices at the path that the user gave, or with no such path, the tool's own."""
    if not options.choices_keys:
        return own
    keys = QuestionKeys(choices=(options.choices_keys,), guessed=False)
    return (keys.read_choices(Batch([record], ())) or [()])[0]


def extras_of(record: Json, load: LoadState) -> Extras:
    """The record's text in each column that the user wants carried along."""
    keys = load.options.kept_keys
    return tuple(
        [as_text(_group(record, load) if key == GROUP_COLUMN else lookup(record, key)) for key in keys]
    )


def _group(record: Json, load: LoadState) -> Json:
    value = nested_value(as_object(record), load.options.group_key or "")
    if value in (None, ""):
        load.columns.update(dict.fromkeys(flatten(as_object(record))))
    return value


def merged_extras(*rows: Extras) -> Extras:
    """For each column, the first text that the rows have."""
    return tuple(
        [next((text for text in texts if text is not None), None) for texts in zip(*rows, strict=True)]
    )


def extra_columns(options: ReadOptions, rows: Sequence[Extras]) -> dict[str, Extras]:
    """The rows as columns by name, without the columns that no row has."""
    columns = zip(options.kept_keys, zip(*rows, strict=True), strict=True)
    return {key: column for key, column in columns if any(text is not None for text in column)}


def recipe(*stages: str | RegexStage, match: str = "exact") -> Recipe:
    names = tuple(stage if isinstance(stage, str) else stage.name for stage in stages)
    return Recipe(names, match, tuple(stage for stage in stages if not isinstance(stage, str)))


def is_pattern(pattern: Json) -> TypeGuard[str]:
    """Whether a value from a log is a regular expression that a stage can run."""
    try:
        re.compile(pattern)
    except (TypeError, re.error, OverflowError, RecursionError):
        return False
    return True
