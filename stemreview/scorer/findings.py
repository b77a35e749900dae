"""What lies behind the outcomes of a batch: causes, risky passes and character edits."""

import operator
from collections.abc import Sequence
from functools import cache, partial
from itertools import compress, count
from typing import NamedTuple

from stemreview.scorer.batch import Batch, Comparison, Comparisons, Memo
from stemreview.scorer.causes import cause_of, diagnose
from stemreview.scorer.judgement import Cause
from stemreview.scorer.levenshtein import distance
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.risks import Risk, Screen, examine, is_risky
from stemreview.scorer.row import Row
from stemreview.scorer.stage import Step
from stemreview.scorer.steps import follow
from stemreview.scorer.words import WordEdits, count_word_edits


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
        self._is_risky = cache(partial(is_risky, pipeline.rule))

    def compare(self, batch: Batch) -> Comparisons:
        return batch.compare(self._pipeline.running, self._pipeline.rule, self._memo)

    def count_words(self, compared: Comparisons) -> list[WordEdits]:
        return count_word_edits(self._pipeline, compared, self._memo)

    def explain(self, compared: Comparisons, word_edits: Sequence[WordEdits] = ()) -> Findings:
        """`word_edits`, if they are counted already, make the search for joined words quicker."""
        if self._pipeline.has_answer_parts or self._pipeline.rule.is_recorded:
            return self._explain_each(compared)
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
        word_errors = [counted.errors for counted in compress(word_edits, forgiven)]
        suspects = self._screen.suspects(
            *(list(compress(column, forgiven)) for column in columns), word_errors=word_errors
        )
        risky = self._are_risky([compared.closest(rows[index]) for index in suspects])
        risky_rows = [rows[index] for index in compress(suspects, risky)]
        return Findings(causes, risky_rows, edits, sum(map(len, normal_references)))

    def _explain_each(self, compared: Comparisons) -> Findings:
        """Row by row, which costs little beside finding the answers or reading a tool's log."""
        causes, risky = {}, []
        for index, passed in enumerate(compared.passed):
            row, comparison = compared.closest(index)
            if not passed:
                causes[index] = cause_of(self._pipeline, row, comparison)
            elif find_risk(self._pipeline, row, comparison):
                risky.append(index)
        if self._pipeline.rule.judge:
            # Character edits say nothing about answers that are compared by value.
            return Findings(causes, risky, 0, 0)
        _, references, predictions = compared.columns()
        return Findings(causes, risky, sum(map(distance, references, predictions)), sum(map(len, references)))

    def _are_risky(self, pairs: list[tuple[Row, Comparison]]) -> list[bool]:
        stages = self._pipeline.running
        if not stages or any(stage.extracts or stage.risk for stage in stages):
            return [self._is_risky(stages, tuple(steps)) for steps in follow(stages, pairs)]
        # Plain normalizers can be taken as one step, whose result is known already.
        raw = (Step("", compared.reference, row.prediction or "") for row, compared in pairs)
        final = (Step("", compared.normal_reference, compared.normal_prediction) for _, compared in pairs)
        last = tuple(stage for stage in stages if stage.for_words) or stages[-1:]
        return [self._is_risky(last, steps) for steps in zip(raw, final, strict=True)]


def find_risk(pipeline: Pipeline, row: Row, compared: Comparison | None = None) -> Risk | None:
    """None for a safe pass, and for a row that fails. Of several references, the closest is read."""
    compared = compared or pipeline.compare(row)
    stages, rule = pipeline.running, pipeline.rule
    texts = compared.reference, row.prediction or "", compared.normal_reference, compared.normal_prediction
    if not compared.passed or texts[0] == texts[1] or pipeline.takes_recorded(row):
        return None
    if compared.judgement and compared.judgement.doubt:
        return Risk(compared.judgement.doubt, rule.name)
    if rule.judge and all(stage.find_answer for stage in stages):
        return None
    if not Screen(stages).suspects(*zip(texts)):
        return None
    return examine(stages, rule, pipeline.steps(row, compared))
