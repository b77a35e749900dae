"""Starting from the user's own number: the outcomes that another tool recorded, against ours."""

from collections import Counter
from dataclasses import dataclass

from stemreview.data import Dataset, Recorded
from stemreview.errors import StemreviewError
from stemreview.review.outcomes import FAIL, PASS, Scorer
from stemreview.scorer import Pipeline


@dataclass(frozen=True, slots=True)
class RecordedScore:
    """`total` counts the rows that the tool scored, and `differs` those where our outcome is the other."""

    tool: str
    metric: str
    passed: int
    total: int
    differs: int


@dataclass(frozen=True, slots=True)
class Start:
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
    dataset: Dataset, scorer: Scorer, pipeline: Pipeline, contestant: int, recorded: Recorded
) -> RecordedScore:
    sheet = scorer.sheet(pipeline, dataset.contestants[contestant].items.fields[0])
    sheet.complete()
    pairs = Counter(zip(recorded.outcomes, sheet.outcomes[contestant], strict=True))
    passed = pairs[True, PASS] + pairs[True, FAIL]
    total = passed + pairs[False, PASS] + pairs[False, FAIL]
    return RecordedScore(
        recorded.tool, recorded.metric, passed, total, pairs[True, FAIL] + pairs[False, PASS]
    )


def starting_point(dataset: Dataset, scorer: Scorer) -> Start | None:
    """None unless at least half of the contestants come from a tool whose way of scoring is known."""
    known = {
        number: each.recorded[0]
        for number, each in enumerate(dataset.contestants)
        if each.recorded and each.recorded[0].recipes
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
        scores = [recorded_score(dataset, scorer, pipeline, *each) for each in known.items()]
        start = Start(
            pipeline, tool, sum(each.differs for each in scores), sum(each.total for each in scores)
        )
        if best is None or start.differs < best.differs:
            best = start
        if not best.differs:
            break
    return best
