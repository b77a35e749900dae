"""What each stage contributes to the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from stemreview.analysis.repeats import answers_of
from stemreview.review import Results
from stemreview.scorer import Pipeline


@dataclass(frozen=True, slots=True)
class StageScore:
    """The items that each contestant passes once a stage is added or toggled. None is no stage at all."""

    stage: str | None
    passed: tuple[int, ...]


def climb(results: Results, tick: Callable[[], None] = lambda: None) -> tuple[StageScore, ...]:
    """The scores with no stage, then after each stage in turn, and last as recorded if that is the rule.

    `tick` may raise to cancel.
    """
    pipeline = results.pipeline.without_recorded
    steps = [
        (name, replace(pipeline, stages=pipeline.stages[:count]))
        for count, name in enumerate((None, *pipeline.stages))
    ]
    if pipeline != results.pipeline:
        steps.append((results.pipeline.match, results.pipeline))
    return tuple(StageScore(name, _passed(results, step, tick)) for name, step in steps)


def if_toggled(results: Results) -> tuple[StageScore, ...]:
    """The scores with each usable stage toggled alone."""
    pipeline = results.pipeline
    return tuple(StageScore(name, _passed(results, pipeline.toggled(name))) for name in pipeline.usable)


def passes_needing(
    results: Results, without: Pipeline, tick: Callable[[], None] = lambda: None
) -> tuple[int, ...]:
    """Each contestant's passing items that fail under `without`. Items that it gains offset nothing."""
    changed = results.under(without).finish(tick=tick)
    return tuple(
        len(answers_of(changed, number).wrong - answers_of(results, number).wrong)
        for number in results.numbers
    )


def _passed(results: Results, pipeline: Pipeline, tick: Callable[[], None] = lambda: None) -> tuple[int, ...]:
    changed = results.under(pipeline).finish(tick=tick)
    return tuple(changed.tally(number).passed for number in changed.numbers)
