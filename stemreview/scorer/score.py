"""The result of scoring one prediction."""

from itertools import pairwise
from typing import NamedTuple

from stemreview.figures import counted, joined_with_and
from stemreview.scorer.batch import Comparison, Comparisons
from stemreview.scorer.causes import Cause, diagnose
from stemreview.scorer.findings import BatchScorer
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.steps import follow, raw_answer

_FAILS_BECAUSE = {
    Cause.MISSING: "Nothing is left of the prediction after the stages.",
    Cause.EXTRA_AFTER: "The prediction has extra text after the reference.",
    Cause.EXTRA_BEFORE: "The prediction has extra text before the reference.",
    Cause.EXTRA_BOTH: "The prediction has extra text before and after the reference.",
    Cause.TRUNCATED: "The prediction is only a part of the reference.",
    Cause.EDITED: "The prediction differs from the reference in {edits}.",
    Cause.UNRELATED: "The prediction has little or nothing in common with the reference.",
}
_LONGEST_PRINTED = 60


class _Values(NamedTuple):
    passed: bool
    answer: str | None
    reference: str | None
    reason: str
    cause: str | None
    risk: str | None


class Score:
    """Whether a prediction passed, and why. It is true, and 1.0 as a float, if it passed.

    Only a `Scorer` makes these. All but `passed` is worked out when it is first read, so a caller that only
    counts passes does not pay for the rest.
    """

    __slots__ = ("_passed", "_source", "_values")

    def __init__(self, pipeline: Pipeline, comparisons: Comparisons, index: int) -> None:
        self._passed = bool(comparisons.passed[index])
        self._source = pipeline, comparisons, index
        self._values: _Values | None = None

    @property
    def passed(self) -> bool:
        return self._passed

    @property
    def answer(self) -> str | None:
        """The raw text that was compared: the prediction, or the part that an extracting stage kept."""
        return self._explained().answer

    @property
    def reference(self) -> str | None:
        """The reference that matched or came closest, as it was given."""
        return self._explained().reference

    @property
    def reason(self) -> str:
        """One sentence for people to read. Its wording may change."""
        return self._explained().reason

    @property
    def cause(self) -> str | None:
        """The kind of failure, such as `extra-after`. None for a pass."""
        return self._explained().cause

    @property
    def risk(self) -> str | None:
        """Why a pass may be wrong. None for a pass that raises no doubt, and for a failure."""
        return self._explained().risk

    def _explained(self) -> _Values:
        if self._values is None:
            pipeline, comparisons, index = self._source
            self._values = _explain(pipeline, *comparisons.closest(index))
        return self._values

    def __bool__(self) -> bool:
        return self._passed

    def __float__(self) -> float:
        return float(self._passed)

    def __eq__(self, other: object) -> bool:
        return self._explained() == other._explained() if isinstance(other, Score) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._explained())

    def __getstate__(self) -> tuple[object, ...]:
        return tuple(self._explained())

    def __setstate__(self, state: tuple[object, ...]) -> None:
        self._values = _Values._make(state)
        self._passed = self._values.passed

    def __str__(self) -> str:
        outcome = f"fail ({self.cause})" if self.cause else "pass"
        risk = f" Risky: {repr(self.risk)[1:-1]}." if self.risk else ""
        return f"{outcome}: {_quoted(self.answer)} against {_quoted(self.reference)}. {self.reason}{risk}"

    def __repr__(self) -> str:
        return f"<Score {self}>"


def _quoted(text: str | None) -> str:
    return repr(text if text is None or len(text) <= _LONGEST_PRINTED else text[:_LONGEST_PRINTED] + "…")


def answer_of(pipeline: Pipeline, row: Row) -> str | None:
    """The `answer` of the row's score. With no extracting stage, the row need not be scored for it."""
    if row.prediction is None or not any(stage.extracts for stage in pipeline.running):
        return row.prediction
    return raw_answer(pipeline.running, row, pipeline.steps(row))


def _explain(pipeline: Pipeline, row: Row, compared: Comparison) -> _Values:
    [steps] = follow(pipeline.running, [(row, compared)])
    answer = None if row.prediction is None else raw_answer(pipeline.running, row, steps)
    reference = compared.reference if row.references else None
    if not compared.passed:
        cause, edits = diagnose(compared.normal_reference, compared.normal_prediction)
        return _Values(False, answer, reference, _fails_because(row, cause, edits), cause.value, None)
    # The stages that matter are those that changed a text while the two still differed.
    changing = [
        after.stage
        for before, after in pairwise(steps)
        if before.reference != before.prediction and before[1:] != after[1:]
    ]
    is_equal = compared.normal_reference == compared.normal_prediction
    reason = (
        "The prediction equals the reference" if is_equal else pipeline.rule.reason or pipeline.rule.summary
    )
    reason += f" after {joined_with_and(changing)}." if changing else "."
    risk = BatchScorer(pipeline).risk(row, compared)
    return _Values(True, answer, reference, reason, None, str(risk) if risk else None)


def _fails_because(row: Row, cause: Cause, edits: int) -> str:
    if row.prediction is None:
        return "There is no prediction."
    if not row.references:
        return "There is no reference."
    if not row.prediction:
        return "The prediction is empty."
    return _FAILS_BECAUSE[cause].format(edits=counted(edits, "character"))
