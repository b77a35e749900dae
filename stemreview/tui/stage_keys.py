"""Which stages the keys 1 to 9 toggle."""

from stemreview.scorer import ANSWER_PRESET, COMMON_STAGES, PRESETS, Pipeline
from stemreview.tui.keys import DIGITS


def answer_stages(pipeline: Pipeline) -> tuple[str, ...]:
    """The stages of the preset `answer`, if any part of it is in use."""
    return pipeline.with_preset(ANSWER_PRESET).stages if pipeline.has_answer_parts else ()


def stage_keys(saved: Pipeline, current: Pipeline) -> dict[str, str]:
    """Map stages to the keys 1 to 9. Enabled stages that have no key replace unused ones, from 9 down."""
    enabled = (*answer, *current.stages) if (answer := answer_stages(current)) else saved.stages
    enabled += tuple(stage.name for stage in current.running if stage.for_speech)
    enabled += tuple(stage.name for stage in current.defined_since(saved))
    keyless = [name for name in dict.fromkeys(enabled) if name not in COMMON_STAGES]
    unused = [name for name in COMMON_STAGES[len(PRESETS["default"]) :] if name not in enabled]
    swaps = dict(zip(unused[max(0, len(unused) - len(keyless)) :], keyless, strict=False))
    return {swaps.get(name, name): digit for name, digit in zip(COMMON_STAGES, DIGITS, strict=True)}
