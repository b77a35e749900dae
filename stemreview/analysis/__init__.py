"""Questions about a whole review: comparing, sampling, agreement, ablation and suggestions."""

from stemreview.analysis.ablation import climb, if_toggled, passes_needing
from stemreview.analysis.agreement import (
    SHARED_ROWS_NOTE,
    Agreement,
    OpinionCheck,
    ScorerCheck,
    measure_agreement,
)
from stemreview.analysis.compare import (
    PairComparison,
    PairScore,
    compare_groups,
    compare_pair,
    failed_by_all,
    grid_row,
    points,
    wrong_row,
)
from stemreview.analysis.fields import every_field, field_tallies
from stemreview.analysis.gate import gate_obstacle, gate_warnings
from stemreview.analysis.groups import GroupScore, group_scores
from stemreview.analysis.pairs import comparable_pairs, paired_warnings
from stemreview.analysis.preview import Example, Flip, StagePreview
from stemreview.analysis.repeats import RepeatScore, repeat_score, score_interval
from stemreview.analysis.sample import SampleScore, sample_score, waiting_rows
from stemreview.analysis.statistics import mcnemar, wilson
from stemreview.analysis.strata import SplitObstacle
from stemreview.analysis.suggestions import NO_CHANGE, Advice, NewStage, Suggestion, suggest
from stemreview.analysis.word_rates import WER_RULE, WordComparison, compare_words
