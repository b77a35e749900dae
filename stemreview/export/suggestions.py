"""The JSON of `suggest`, which the command prints and the Python API returns."""

from dataclasses import asdict

from stemreview.analysis import NewStage, Suggestion, suggest
from stemreview.export.reports import verdicts_left_out
from stemreview.export.scoreboard import Json, provenance
from stemreview.project import stage_tables
from stemreview.review import Review


def suggest_report(review: Review, false_pass_weight: float, limit: int) -> Json:
    advice = suggest(review.results, false_pass_weight=false_pass_weight, limit=limit)
    held_out = advice.cross_validated
    return {
        "suggestions": list(map(_suggestion, advice.suggestions)),
        "new_stages": [_new_stage(new, advice.folds) for new in advice.new_stages],
        "judged": advice.judged,
        "false_pass_weight": false_pass_weight,
        "current": asdict(advice.current),
        "current_chance_pass": advice.current_chance_pass,
        "cross_validated": held_out and {**asdict(held_out), "folds": advice.folds},
        **provenance(review.results),
        "warnings": [*review.warnings, *verdicts_left_out(review, advice.judged), *advice.warnings],
    }


def _suggestion(suggestion: Suggestion) -> Json:
    return {
        "stages": list(suggestion.pipeline.stages),
        "match": suggestion.pipeline.match,
        "false_pass": suggestion.false_pass,
        "false_fail": suggestion.false_fail,
        "now_passing": suggestion.now_passing,
        "now_failing": suggestion.now_failing,
        "newly_passing": suggestion.newly_passing,
        "newly_failing": suggestion.newly_failing,
        "changes": suggestion.changes,
        "chance_pass": suggestion.chance_pass,
        "high_chance": suggestion.high_chance,
    }


def _new_stage(new: NewStage, folds: int) -> Json:
    return {
        "name": new.stage.name,
        "definition": stage_tables(new.suggestion.pipeline)[new.stage.name],
        **_suggestion(new.suggestion),
        "cross_validated": {**asdict(new.cross_validated), "folds": folds},
    }
