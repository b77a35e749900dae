"""The outcomes of one dataset under the latest pipelines, so that going back to one costs nothing."""

from functools import lru_cache

from stemreview.data import Dataset
from stemreview.review.deferred import DeferredOutcomes, is_slow
from stemreview.review.outcomes import Outcomes
from stemreview.review.rescoring import Rescorer
from stemreview.scorer import BatchScorer, Pipeline

_CACHED_OUTCOMES = 48


class OutcomeCache:
    def __init__(self, dataset: Dataset) -> None:
        self.defers_slow = False
        # A scorer remembers texts, which contestants and nearby items often share. Replacing it bounds that.
        scorer_for = lru_cache(maxsize=2)(lambda pipeline, _part: BatchScorer(pipeline))

        @lru_cache(maxsize=_CACHED_OUTCOMES)
        def outcomes(pipeline: Pipeline, field: str, is_deferred: bool) -> Outcomes:
            if is_deferred:
                return DeferredOutcomes(dataset, pipeline, field)
            return Outcomes(dataset, scorer_for, pipeline, field)

        self._outcomes = outcomes
        self._rescorer = lru_cache(maxsize=_CACHED_OUTCOMES)(Rescorer)

    def defers(self, pipeline: Pipeline) -> bool:
        return self.defers_slow and is_slow(pipeline)

    def rescorer(self, pipeline: Pipeline) -> Rescorer:
        return self._rescorer(pipeline, self.defers(pipeline))

    def under(self, pipeline: Pipeline, field: str) -> Outcomes:
        return self._outcomes(pipeline, field, self.defers(pipeline))
