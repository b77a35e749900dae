"""What lies behind the outcomes of a batch: causes, risky passes and character edits."""

import operator
from functools import cache
from itertools import compress, count
from typing import NamedTuple

from stemreview.scorer.batch import Batch, Comparison, Comparisons, Memo
from stemreview.scorer.causes import Cause, diagnose
from stemreview.scorer.levenshtein import distance
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.risks import Risk, Screen, examine
from stemreview.scorer.row import Row
from stemreview.scorer.steps import follow


class Findings(NamedTuple):
    """`causes` and `risky` go by row index. `edits` and `length` add up to a character error rate."""

    causes: dict[int, Cause]
    risky: list[int]
    edits: int
    length: int


class BatchScorer:
    """Scores batches that share texts, such as several contestants' answers to the same items."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._memo = Memo()
        self._diagnose = cache(diagnose)
        self._screen = Screen(pipeline.running)
        self._risks: dict[tuple[Row, Comparison], Risk | None] = {}

    def compare(self, batch: Batch) -> Comparisons:
        return batch.compare(self._pipeline.running, self._pipeline.rule, self._memo)

    def explain(self, compared: Comparisons) -> Findings:
        references, normal_references, normal_predictions = compared.columns()
        passed, responses = compared.passed, compared.batch.predictions.texts
        causes, edits = {}, 0
        for row in compress(count(), map(operator.not_, passed)):
            causes[row], row_edits = self._diagnose(normal_references[row], normal_predictions[row])
            edits += row_edits
        unequal = list(map(operator.and_, passed, map(operator.ne, normal_references, normal_predictions)))
        edits += sum(
            map(distance, compress(normal_references, unequal), compress(normal_predictions, unequal))
        )

        forgiven = list(map(operator.and_, passed, map(operator.ne, references, responses)))
        rows = list(compress(count(), forgiven))
        columns = (references, responses, normal_references, normal_predictions)
        suspects = self._screen.suspects(*(list(compress(column, forgiven)) for column in columns))
        risks = self._examine([compared.closest(rows[index]) for index in suspects])
        risky = [rows[index] for index in compress(suspects, risks)]
        return Findings(causes, risky, edits, sum(map(len, normal_references)))

    def risk(self, row: Row, compared: Comparison) -> Risk | None:
        """None for a safe pass, and for a row that fails. Of several references, the closest is read."""
        if not compared.passed or row.prediction == compared.reference:
            return None
        texts = (
            compared.reference,
            row.prediction or "",
            compared.normal_reference,
            compared.normal_prediction,
        )
        return self._examine([(row, compared)])[0] if self._screen.suspects(*zip(texts)) else None

    def _examine(self, pairs: list[tuple[Row, Comparison]]) -> list[Risk | None]:
        stages, rule = self._pipeline.running, self._pipeline.rule
        if new := [pair for pair in pairs if pair not in self._risks]:
            for pair, steps in zip(new, follow(stages, new), strict=True):
                self._risks[pair] = examine(stages, rule, steps)
        return [self._risks[pair] for pair in pairs]


def find_risk(pipeline: Pipeline, row: Row) -> Risk | None:
    return BatchScorer(pipeline).risk(row, pipeline.compare(row))
