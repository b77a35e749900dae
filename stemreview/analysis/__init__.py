"""Questions about a whole review: comparing, sampling, agreement, ablation and suggestions."""

from stemreview.analysis.ablation import climb, if_toggled
from stemreview.analysis.agreement import TREATMENT, Agreement, OpinionCheck, ScorerCheck, measure_agreement
from stemreview.analysis.audit import contradictions
from stemreview.analysis.compare import Duel, duel, failed_by_all, grid_row
from stemreview.analysis.sample import SampleScore, sample_score, waiting_rows
from stemreview.analysis.statistics import wilson
from stemreview.analysis.suggestions import NO_CHANGE, Advice, Suggestion, suggest

__all__ = [
    "NO_CHANGE",
    "TREATMENT",
    "Advice",
    "Agreement",
    "Duel",
    "OpinionCheck",
    "SampleScore",
    "ScorerCheck",
    "Suggestion",
    "climb",
    "contradictions",
    "duel",
    "failed_by_all",
    "grid_row",
    "if_toggled",
    "measure_agreement",
    "sample_score",
    "suggest",
    "waiting_rows",
    "wilson",
]
