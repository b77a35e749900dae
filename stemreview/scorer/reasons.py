"""One sentence on why a row passes or fails."""

from itertools import pairwise

from stemreview.figures import counted, joined_with_and
from stemreview.scorer.batch import Comparison
from stemreview.scorer.causes import diagnose
from stemreview.scorer.judgement import Cause, NoAnswer
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.rules import DEFAULT_RULE, rule_named
from stemreview.scorer.steps import locate_answer

_FAILS_BECAUSE = {
    Cause.MISSING: "Nothing is left of the prediction after the stages.",
    Cause.EXTRA_AFTER: "The prediction has extra text after the reference.",
    Cause.EXTRA_BEFORE: "The prediction has extra text before the reference.",
    Cause.EXTRA_BOTH: "The prediction has extra text before and after the reference.",
    Cause.TRUNCATED: "The prediction is only a part of the reference.",
    Cause.EDITED: "The prediction differs from the reference in {edits}.",
    Cause.UNRELATED: "The prediction has little or nothing in common with the reference.",
}


def reason_for(pipeline: Pipeline, row: Row, compared: Comparison | None = None) -> str:
    if pipeline.takes_recorded(row):
        return f"The file's own tool recorded a {'pass' if row.recorded else 'fail'}."
    compared = compared or pipeline.compare(row)
    if not compared.passed:
        return _fails_because(pipeline, row, compared)
    return (
        _sentence(compared.judgement.reason)
        if compared.judgement
        else _passes_because(pipeline, row, compared)
    )


def _sentence(reason: str) -> str:
    """A reason may end in a quoted text that has its own full stop."""
    return reason if reason.endswith((".", "。", "…")) else f"{reason}."


def _passes_because(pipeline: Pipeline, row: Row, compared: Comparison) -> str:
    """It names the stages that changed a text while the two still differed."""
    steps = pipeline.steps(row, compared)
    changing = [
        after.stage
        for before, after in pairwise(steps)
        if before.reference != before.prediction and before[1:] != after[1:]
    ]
    rule = rule_named(DEFAULT_RULE) if steps[-1].reference == steps[-1].prediction else pipeline.rule
    return (rule.reason or rule.summary) + (f" after {joined_with_and(changing)}." if changing else ".")


def _fails_because(pipeline: Pipeline, row: Row, compared: Comparison) -> str:
    if row.prediction is None:
        return "There is no prediction."
    if not row.references:
        return "There is no reference."
    if not row.prediction:
        return "The prediction is empty."
    if row.unparsed:
        return "The response could not be split into its fields."
    if pipeline.finds_answers and not compared.normal_prediction:
        found = locate_answer(pipeline.running, row, compared)
        if isinstance(found, NoAnswer):
            return _sentence(found.reason)
    if compared.judgement:
        return _sentence(compared.judgement.reason)
    cause, edits = diagnose(compared.normal_reference, compared.normal_prediction)
    return _FAILS_BECAUSE[cause].format(edits=counted(edits, "character"))
