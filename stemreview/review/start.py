"""The pipeline that a tool's log opens with where no flag or config chooses one."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from stemreview.data import Contestant, Dataset, Recipe, Recorded
from stemreview.errors import StemreviewError
from stemreview.figures import counted, joined_with_and
from stemreview.review.cache import OutcomeCache
from stemreview.review.recorded import recorded_score
from stemreview.review.transcripts import has_transcripts
from stemreview.scorer import ANSWER_PRESET, RECORDED_RULE, Pipeline


class StartingPoint(NamedTuple):
    """`origin` says in a few words where the pipeline comes from, and `note` says why."""

    pipeline: Pipeline
    origin: str
    note: str


def starting_point(dataset: Dataset, cache: OutcomeCache) -> StartingPoint | None:
    """None where the default pipeline will do. A tuned file leaves the pipeline that it was tuned under."""
    contestants = [contestant for contestant in dataset.contestants if not contestant.run.is_tuned]
    scored = {number: run.recorded[0] for number, run in enumerate(dataset.contestants) if run.recorded}
    unscored = [contestant for contestant in contestants if contestant.run.tool and not contestant.recorded]
    tables = len(contestants) - len(scored) - len(unscored)
    if not scored:
        return _without_outcomes(dataset, unscored) if len(unscored) > tables else None
    tool = _tools(recorded.tool for recorded in scored.values())
    # A few logs among plain tables do not choose the stages for all.
    mostly_tables = 2 * tables > len(contestants)
    recipes = (recipe for recorded in scored.values() for recipe in recorded.recipes)
    tried = [Pipeline()] if mostly_tables else _pipelines(recipes)
    closest, differs = _closest(dataset, cache, scored, tried)
    tasks = {contestant.run.task for contestant in contestants if contestant.run.tool} - {None}
    if closest and not differs and mostly_tables:
        return None
    if closest and not differs and len(tasks) < 2:
        total = sum(len(known.outcomes) - known.outcomes.count(None) for known in scored.values())
        note = f"Starting from {_described(closest)}, which reproduces all {total} outcomes of {tool}."
        return StartingPoint(closest, f"as {tool}", note)
    # Stages matter only to contestants with no outcomes, which start as they would on their own.
    stages = Pipeline().stages if tables else ()
    if len(unscored) > tables:
        stages = Pipeline().with_preset(ANSWER_PRESET).stages
    why = ", since no known pipeline gives them" if closest else ""
    if len(tasks) > 1:
        why = f", since the logs are of {counted(len(tasks), 'task')}"
    note = (
        f"Starting from match {RECORDED_RULE}, the outcomes that {tool} wrote down{why}. "
        "A stage, a preset or `suggest` moves to stemreview's own scorer."
    )
    # The closest recipe's own stages can be toggled.
    return StartingPoint(
        Pipeline(stages, RECORDED_RULE, closest.custom if closest else ()), f"as {tool}", note
    )


def _without_outcomes(dataset: Dataset, contestants: list[Contestant]) -> StartingPoint | None:
    tool = _tools(contestant.run.tool or "" for contestant in contestants)
    lead = f"{tool} recorded no pass or fail. Starting from"
    recipes = {contestant.run.recipe for contestant in contestants}
    for pipeline in _pipelines(filter(None, recipes)) if len(recipes) == 1 else ():
        return StartingPoint(
            pipeline, f"as {tool}", f"{lead} the task's own options: {_described(pipeline)}."
        )
    if has_transcripts(dataset):
        return None
    preset = f"preset {ANSWER_PRESET}"
    return StartingPoint(Pipeline().with_preset(ANSWER_PRESET), preset, f"{lead} the {preset}.")


def _closest(
    dataset: Dataset, cache: OutcomeCache, scored: Mapping[int, Recorded], pipelines: Iterable[Pipeline]
) -> tuple[Pipeline | None, int]:
    """The first pipeline with the fewest outcomes that differ from the recorded ones, and their number."""
    closest, fewest = None, 0
    for pipeline in pipelines:
        differs = sum(recorded_score(dataset, cache, pipeline, *pair).differs for pair in scored.items())
        if closest is None or differs < fewest:
            closest, fewest = pipeline, differs
        if not fewest:
            break
    return closest, fewest


def _pipelines(recipes: Iterable[Recipe]) -> Iterator[Pipeline]:
    for recipe in dict.fromkeys(recipes):
        # A tool's own pattern may be one that cannot be compiled here.
        with suppress(StemreviewError):
            yield Pipeline(recipe.stages, recipe.match, recipe.custom)


def _described(pipeline: Pipeline) -> str:
    return f"stages {','.join(pipeline.stages) or 'none'}, match {pipeline.match}"


def _tools(names: Iterable[str]) -> str:
    return joined_with_and(list(dict.fromkeys(names)))
