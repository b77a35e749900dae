"""Which stages, match rules and presets decide the outcome of one row.

These are hints for the row on screen, so they use only the quick form of a slow rule.
"""

from stemreview.scorer.batch import Batch, Comparison
from stemreview.scorer.catalogue import ANSWER_PRESET, SPEECH_PRESET, missing_extra
from stemreview.scorer.findings import find_risk
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import TEXT_FIELD, Row
from stemreview.scorer.rules import TEXT_RULES, Rule
from stemreview.scorer.trials import Trials

# A reference this short turns up in other text by chance, and the longer that text, the likelier.
# Bytes count a Chinese character as three letters.
_SHORT_REFERENCE_BYTES = 20
_LONG_PREDICTION = 300
_LONGEST_REFERENCE = 5000


def stages_to_try(pipeline: Pipeline, *, transcripts: bool = False) -> tuple[str, ...]:
    """The usable stages. Those for speech are left out unless one is on, or the texts are transcripts."""
    if transcripts or any(stage.for_speech for stage in pipeline.running):
        return pipeline.usable
    return tuple(name for name in pipeline.usable if not pipeline.stage(name).for_speech)


def would_pass_with(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages that make a failing row pass when toggled alone, other than by destroying the text."""
    if _compare(pipeline, row).passed:
        return ()
    pipeline = pipeline.without_recorded
    if (compared := _compare(pipeline, row)).passed:
        return ()
    stages = list(map(pipeline.stage, stages_to_try(pipeline)))
    # Until one part of the preset is on, hints name the whole preset and none of its parts.
    if not pipeline.has_answer_parts:
        stages = [stage for stage in stages if not stage.find_answer]
    # Where the values differ, only another extraction could rightly change the outcome.
    if compared.judged_cause:
        stages = [stage for stage in stages if stage.extracts and not stage.is_lossy]
    names = tuple(stage.name for stage in stages)
    return tuple(
        name for name in _flipping(pipeline, row, names) if _is_sensible(pipeline.toggled(name), name, row)
    )


def would_pass_under(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The other match rules under which a failing row passes, other than by chance."""
    compared = _compare(pipeline, row)
    if compared.passed or compared.judged_cause:
        return ()
    trials = Trials([row])
    rules = (pipeline.with_match(name).rule.quickest for name in TEXT_RULES)
    # Once `punct` has made 35 of 3.5, values can no longer be read.
    reads_values = pipeline.finds_answers and all(stage.extracts for stage in pipeline.running)
    tried = (rule for rule in rules if reads_values or not rule.judge)
    passing = [rule for rule in tried if any(trials.passed(pipeline.running, rule))]
    return tuple(rule.name for rule in passing if _suits(rule, pipeline, row, compared))


def would_pass_with_preset(pipeline: Pipeline, row: Row, preset: str = ANSWER_PRESET) -> str | None:
    """The preset, if it makes a failing row pass and none of its parts is on."""
    if pipeline.has_answer_parts or not may_hold_answer(row) or _compare(pipeline, row).passed:
        return None
    if preset == SPEECH_PRESET and (missing_extra(preset) or any(s.for_speech for s in pipeline.running)):
        return None
    return preset if _compare(pipeline.with_preset(preset), row).passed else None


def deciding_stages(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages without any one of which a passing row fails."""
    return _flipping(pipeline, row, pipeline.stages) if _compare(pipeline, row).passed else ()


def may_hold_answer(row: Row) -> bool:
    """A field of a structured response is cut out already, and a very long reference is a text to copy."""
    return row.field == TEXT_FIELD and max(map(len, row.references), default=0) <= _LONGEST_REFERENCE


def _compare(pipeline: Pipeline, row: Row) -> Comparison:
    if pipeline.rule.quick:
        return Batch.of([row]).compare(pipeline.running, pipeline.rule.quick)[0]
    return pipeline.compare(row)


def _flipping(pipeline: Pipeline, row: Row, names: tuple[str, ...]) -> tuple[str, ...]:
    trials, rule = Trials([row]), pipeline.rule.quickest
    outcome = trials.passed(pipeline.running, rule)
    return tuple(name for name in names if trials.passed(pipeline.toggled(name).running, rule) != outcome)


def _is_sensible(toggled: Pipeline, name: str, row: Row) -> bool:
    compared = _compare(toggled, row)
    steps = toggled.steps(row, compared)
    if steps[0].reference.strip() and not steps[-1].reference.strip():
        return False
    if toggled.rule.judge and find_risk(toggled, row, compared):
        return False
    if name in toggled.stages and (suits := toggled.stage(name).suits):
        index = toggled.stages.index(name)
        return suits(steps[index], steps[index + 1])
    return True


def _suits(rule: Rule, pipeline: Pipeline, row: Row, compared: Comparison) -> bool:
    if rule.judge or not may_hold_answer(row):
        return True
    reference, prediction = compared.normal_reference, compared.normal_prediction
    if not rule.is_loose or len(reference.encode(errors="replace")) > _SHORT_REFERENCE_BYTES:
        return True
    is_plausible = len(reference) > 1 and len(prediction) < _LONG_PREDICTION
    return is_plausible and _compare(pipeline.with_preset(ANSWER_PRESET), row).passed
