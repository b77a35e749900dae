"""The JSON of `check` and `suggest`, which the commands print and the Python API returns."""

from dataclasses import asdict

from stemreview.analysis import Suggestion, suggest
from stemreview.export.entries import Json, row_entry
from stemreview.export.scoreboard import provenance
from stemreview.files import short
from stemreview.review import Review


def check_report(review: Review, max_errors: int, limit: int) -> Json:
    results, found = review.results, review.results.confusion()
    return {
        **asdict(found),
        "max_errors": max_errors,
        "ok": found.total > 0 and found.errors <= max_errors,
        "contradictions": [row_entry(results, at) for at in results.contradictions()[:limit]],
        **provenance(results),
        "warnings": [*review.warnings, *_verdicts_left_out(review, found.total)],
    }


def suggest_report(review: Review, false_pass_weight: float, limit: int) -> Json:
    advice = suggest(review.results, false_pass_weight=false_pass_weight, limit=limit)
    warnings = [*review.warnings, *_verdicts_left_out(review, advice.judged)]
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


def _verdicts_left_out(review: Review, judged: int) -> list[str]:
    """A warning, with its remedy, if the scorer is not being tested against every verdict."""
    if elsewhere := sum(not review.results.in_view(at) for at, _ in review.marks.judged()):
        return [f"Verdicts on other fields, not counted here: {elsewhere:,}. Pass --field all for them."]
    if judged:
        return []
    return [
        f"No verdict in {short(review.log.folder)} calls a row of this data acceptable or unacceptable. "
        "Judge some rows in the app, with `mark` or with `import`, or pass --annotations if they are "
        "elsewhere."
    ]
