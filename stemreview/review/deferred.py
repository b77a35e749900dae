"""Outcomes that the app's main thread reads, but leaves to other threads to work out.

One row may take seconds, so these are known row by row, and each keeps the comparison behind it.
"""

import threading
from typing import NamedTuple

from stemreview.data import Dataset, Position
from stemreview.errors import StemreviewError
from stemreview.review.outcomes import ABSENT, PENDING, Outcomes, items_of
from stemreview.scorer import BatchScorer, Comparison, Findings, Pipeline, WordEdits


class NotScoredError(StemreviewError):
    def __init__(self) -> None:
        super().__init__("Scoring is still under way. Try again in a moment.")


class ScoredRow(NamedTuple):
    at: Position
    comparison: Comparison
    findings: Findings
    words: WordEdits | None


def is_slow(pipeline: Pipeline) -> bool:
    """Whether a block can take long enough for a key to be kept waiting."""
    return (
        pipeline.rule.is_slow or pipeline.finds_answers or any(stage.for_speech for stage in pipeline.running)
    )


class DeferredOutcomes(Outcomes):
    """In the main thread, a question about a row that is not scored yet raises NotScoredError."""

    def __init__(self, dataset: Dataset, pipeline: Pipeline, field: str) -> None:
        # Threads share no scorer, since it remembers texts.
        super().__init__(dataset, lambda pipeline, _part: BatchScorer(pipeline), pipeline, field)
        self._comparisons: list[dict[int, Comparison]] = [{} for _ in dataset.contestants]
        self._row_words: dict[tuple[int, int], WordEdits] = {}
        for contestant, column in zip(dataset.contestants, self._outcomes, strict=True):
            for item, references in enumerate(contestant.items.references.get(field, ())):
                if references is None or item in contestant.left_out:
                    column[item] = ABSENT

    def score_row(self, contestant: int, item: int) -> ScoredRow:
        """It changes nothing, so any thread may call it."""
        scorer = self._scorer_for(self._pipeline, 0)
        compared, _ = self._compare(scorer, contestant, slice(item, item + 1))
        words = None if self._pipeline.rule.judge else scorer.count_words(compared)[0]
        at = Position(contestant, item, self._field)
        return ScoredRow(at, compared[0], scorer.explain(compared), words)

    def keep(self, scored: ScoredRow) -> None:
        contestant, item, _ = scored.at
        if self.is_pending(contestant, item):
            self._comparisons[contestant][item] = scored.comparison
            if scored.words:
                self._row_words[contestant, item] = scored.words
            self._keep_findings(contestant, slice(item, item + 1), 1, scored.findings)
            self._outcomes[contestant][item] = scored.comparison.passed

    def comparison(self, contestant: int, item: int) -> Comparison:
        self.outcome(contestant, item)
        return self._comparisons[contestant][item]

    def _finding(self, contestant: int, item: int) -> int:
        self.outcome(contestant, item)
        return self._findings[contestant][item]

    def score(self, contestant: int, block: int, *, explain: bool = False, words: bool = False) -> None:
        column, span = self._outcomes[contestant], items_of(block)
        while (item := column.find(PENDING, span.start, span.stop)) >= 0:
            if threading.current_thread() is threading.main_thread():
                raise NotScoredError
            self.keep(self.score_row(contestant, item))
        self._explained[contestant].add(block)
        if words and (contestant, block) not in self._words:
            items = range(len(column))[span]
            edits = [self._row_words.get((contestant, item), WordEdits()) for item in items]
            self._keep_words(contestant, block, edits)
