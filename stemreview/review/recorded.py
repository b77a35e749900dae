"""The outcomes that another tool recorded, and the pipeline that reproduces them."""

from dataclasses import dataclass

from stemreview.data import Dataset, Recorded
from stemreview.errors import StemreviewError
from stemreview.review.cache import OutcomeCache
from stemreview.review.rowset import RowSet
from stemreview.scorer import Pipeline


@dataclass(frozen=True, slots=True)
class RecordedScore:
    """`total` counts the rows that the tool scored, and `differs` those where stemreview disagrees."""

    tool: str
    metric: str
    total: int
    passed: int
    differs: int


@dataclass(frozen=True, slots=True)
class StartingPoint:
    """The pipeline that comes closest to the recorded outcomes, and how close."""

    pipeline: Pipeline
    tool: str
    differs: int
    total: int

    @property
    def note(self) -> str:
        pipeline = f"stages {','.join(self.pipeline.stages) or 'none'}, match {self.pipeline.match}"
        if not self.differs:
            return f"Starting from {pipeline}, which reproduces all {self.total} outcomes of {self.tool}."
        return (
            f"No pipeline known for {self.tool} reproduces its outcomes. Starting from the closest "
            f"({pipeline}), which differs on {self.differs} of {self.total}; the filter `differs` lists them."
        )


def recorded_score(
    dataset: Dataset, cache: OutcomeCache, pipeline: Pipeline, contestant: int, recorded: Recorded
) -> RecordedScore:
    outcomes = cache.under(pipeline, dataset.contestants[contestant].items.fields[0])
    passing, failing = outcomes.passing(contestant), outcomes.failing(contestant)
    tool_passes, tool_fails = (
        RowSet.of(outcome is wanted for outcome in recorded.outcomes) & (passing | failing)
        for wanted in (True, False)
    )
    differs = len(tool_passes & failing) + len(tool_fails & passing)
    total = len(tool_passes | tool_fails)
    return RecordedScore(recorded.tool, recorded.metric, total, len(tool_passes), differs)


def starting_point(dataset: Dataset, cache: OutcomeCache) -> StartingPoint | None:
    """None unless at least half of the contestants come from a tool whose way of scoring is known."""
    known = {
        number: contestant.recorded[0]
        for number, contestant in enumerate(dataset.contestants)
        if contestant.recorded and contestant.recorded[0].recipes
    }
    if 2 * len(known) < len(dataset.contestants):
        return None
    tool = " and ".join(dict.fromkeys(recorded.tool for recorded in known.values()))
    best = None
    for recipe in dict.fromkeys(recipe for recorded in known.values() for recipe in recorded.recipes):
        try:
            pipeline = Pipeline(recipe.stages, recipe.match, recipe.custom)
        except StemreviewError:
            continue  # A tool's own pattern may be one that cannot be compiled here.
        scores = [recorded_score(dataset, cache, pipeline, *pair) for pair in known.items()]
        start = StartingPoint(
            pipeline, tool, sum(score.differs for score in scores), sum(score.total for score in scores)
        )
        if best is None or start.differs < best.differs:
            best = start
        if not best.differs:
            break
    return best
