"""What each stage contributes to the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from stemreview.analysis.repeats import answers_of
from stemreview.review import Results, has_transcripts
from stemreview.scorer import Pipeline, stages_to_try


@dataclass(frozen=True, slots=True)
class StageScore:
    """The items that each contestant passes once a stage is added or toggled. None is no stage at all.

    `wer` is None for a contestant whose references are no sentences, and where it was not asked for.
    """

    stage: str | None
    passed: tuple[int, ...]
    wer: tuple[float | None, ...]


def climb(
    results: Results, tick: Callable[[], None] = lambda: None, *, wer: bool = False
) -> tuple[StageScore, ...]:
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
    return tuple(_score(results, name, step, tick, wer=wer) for name, step in steps)


def if_toggled(results: Results) -> tuple[StageScore, ...]:
    """The scores with each usable stage toggled alone."""
    pipeline = results.pipeline
    names = stages_to_try(pipeline, transcripts=has_transcripts(results.dataset))
    return tuple(_score(results, name, pipeline.toggled(name), wer=True) for name in names)


def passes_needing(
    results: Results, without: Pipeline, tick: Callable[[], None] = lambda: None
) -> tuple[int, ...]:
    """For each contestant, how many passing items fail under `without`. New passes are not subtracted."""
    changed = results.under(without).finish(tick=tick)
    return tuple(
        len(answers_of(changed, number).wrong - answers_of(results, number).wrong)
        for number in results.numbers
    )


def _score(
    results: Results,
    name: str | None,
    pipeline: Pipeline,
    tick: Callable[[], None] = lambda: None,
    *,
    wer: bool,
) -> StageScore:
    wanted = [wer and results.has_sentences(number) for number in results.numbers]
    changed = results.under(pipeline).finish(words=any(wanted), tick=tick)
    rates = (
        changed.word_edits(number).rate if wanted[number] and changed.has_words(number) else None
        for number in changed.numbers
    )
    return StageScore(name, tuple(changed.tally(number).passed for number in changed.numbers), tuple(rates))
