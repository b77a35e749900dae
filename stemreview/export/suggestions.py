"""The JSON of `suggest`, which the command prints and the Python API returns."""

from dataclasses import asdict

from stemreview.analysis import Suggestion, suggest
from stemreview.export.reports import verdicts_left_out
from stemreview.export.scoreboard import Json, provenance
from stemreview.review import Review


def suggest_report(review: Review, false_pass_weight: float, limit: int) -> Json:
    advice = suggest(review.results, false_pass_weight=false_pass_weight, limit=limit)
    warnings = [*review.warnings, *verdicts_left_out(review, advice.judged)]
    if advice.judged and not advice.current.false_pass + advice.current.true_fail:
        warnings.append(
            "Every verdict says acceptable, so nothing holds a loose pipeline back. Reject some rows too."
        )
    held_out = advice.cross_validated
    return {
        "suggestions": list(map(_suggestion, advice.suggestions)),
        "judged": advice.judged,
        "false_pass_weight": false_pass_weight,
        "current": asdict(advice.current),
        "cross_validated": held_out and {**asdict(held_out), "folds": advice.folds},
        **provenance(review.results),
        "warnings": warnings,
    }


def _suggestion(suggestion: Suggestion) -> Json:
    return {
        "stages": list(suggestion.pipeline.stages),
        "match": suggestion.pipeline.match,
        "false_pass": suggestion.false_pass,
        "false_fail": suggestion.false_fail,
        "newly_passing": suggestion.newly_passing,
        "newly_failing": suggestion.newly_failing,
        "changes": suggestion.changes,
    }
