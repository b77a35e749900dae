"""How one prediction is scored against its references. It works on strings alone: no files, no terminal."""

from stemreview.scorer.ablation import (
    deciding_stages,
    may_hold_answer,
    stages_to_try,
    would_pass_under,
    would_pass_with,
    would_pass_with_preset,
)
from stemreview.scorer.batch import BATCH_ROWS, Batch, Comparison, Comparisons, Memo
from stemreview.scorer.bulk import normalizer
from stemreview.scorer.catalogue import (
    ANSWER_PRESET,
    CATALOGUE,
    COMMON_STAGES,
    PRESET_RULES,
    PRESETS,
    SPEECH_PRESET,
    WORD_STAGES,
    missing_extra,
    parse_stages,
)
from stemreview.scorer.causes import EXTRA_CAUSES, cause_of, diagnose, edit_set
from stemreview.scorer.confusions import ConfusionKind, WordConfusion, word_confusions
from stemreview.scorer.custom import CustomStage, MappingStage, RegexStage
from stemreview.scorer.extra_text import describe_extra
from stemreview.scorer.findings import BatchScorer, Findings, find_risk
from stemreview.scorer.judgement import Cause
from stemreview.scorer.options import in_label_order, without_trailing_blanks
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.reasons import reason_for
from stemreview.scorer.regex_worker import PatternTrial
from stemreview.scorer.risks import Risk
from stemreview.scorer.row import TEXT_FIELD, Meanings, Question, Row, Side, Texts, as_tuple, option_letter
from stemreview.scorer.rules import (
    DEFAULT_RULE,
    MATCH_RULES,
    RECORDED_RULE,
    RULES_TO_TRY,
    TEXT_RULES,
    rule_named,
)
from stemreview.scorer.score import Score
from stemreview.scorer.scorer import Scorer, scorer_for
from stemreview.scorer.sentences import are_sentences, have_words, is_spaced
from stemreview.scorer.stage import Stage, StageError
from stemreview.scorer.trials import BatchTrials, Trials
from stemreview.scorer.waiting import WouldWaitError, without_waiting
from stemreview.scorer.words import WordEdits, align_words, count_word_edits
