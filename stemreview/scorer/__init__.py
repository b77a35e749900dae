"""How one prediction is scored against its references. It works on strings alone: no files, no terminal."""

from stemreview.scorer.ablation import deciding_stages, would_pass_under, would_pass_with
from stemreview.scorer.bulk import batched
from stemreview.scorer.causes import Cause, describe, diagnose, edit_set
from stemreview.scorer.custom import CustomStage, MappingStage, RegexStage
from stemreview.scorer.distance import distance
from stemreview.scorer.pipeline import Comparison, Pipeline, Step, closest
from stemreview.scorer.rewrites import strip_label
from stemreview.scorer.risks.passes import Risk, read_suspects, risk
from stemreview.scorer.row import TEXT_FIELD, Row, Side, Texts, as_tuple
from stemreview.scorer.rules import MATCH_RULES
from stemreview.scorer.stages import CATALOGUE, PRESETS, Stage
from stemreview.scorer.trials import Trials

__all__ = [
    "CATALOGUE",
    "MATCH_RULES",
    "PRESETS",
    "TEXT_FIELD",
    "Cause",
    "Comparison",
    "CustomStage",
    "MappingStage",
    "Pipeline",
    "RegexStage",
    "Risk",
    "Row",
    "Side",
    "Stage",
    "Step",
    "Texts",
    "Trials",
    "as_tuple",
    "batched",
    "closest",
    "deciding_stages",
    "describe",
    "diagnose",
    "distance",
    "edit_set",
    "read_suspects",
    "risk",
    "strip_label",
    "would_pass_under",
    "would_pass_with",
]
