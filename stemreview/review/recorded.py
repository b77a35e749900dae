"""The outcomes that another tool recorded, held against those of a pipeline."""

from dataclasses import dataclass

from stemreview.data import Dataset, Recorded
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
