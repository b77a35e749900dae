"""Which stages and match rules decide the outcome of one row."""

from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.rules import MATCH_RULES, rule_named
from stemreview.scorer.trials import Trials


def would_pass_with(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages that make a failing row pass when toggled alone, other than by destroying the text."""
    if pipeline.passes(row):
        return ()
    flipping = _flipping(pipeline, row, pipeline.usable)
    return tuple(name for name in flipping if _is_sensible(pipeline.toggled(name), name, row))


def would_pass_under(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The other match rules under which a failing row passes."""
    if pipeline.passes(row):
        return ()
    trials = Trials([row])
    return tuple(name for name in MATCH_RULES if any(trials.passed(pipeline.running, rule_named(name))))


def deciding_stages(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages without any one of which a passing row fails."""
    return _flipping(pipeline, row, pipeline.stages) if pipeline.passes(row) else ()


def _flipping(pipeline: Pipeline, row: Row, names: tuple[str, ...]) -> tuple[str, ...]:
    trials = Trials([row])
    outcome = trials.passed(pipeline.running, pipeline.rule)
    return tuple(
        name for name in names if trials.passed(pipeline.toggled(name).running, pipeline.rule) != outcome
    )


def _is_sensible(toggled: Pipeline, name: str, row: Row) -> bool:
    steps = toggled.steps(row)
    if steps[0].reference.strip() and not steps[-1].reference.strip():
        return False
    if name in toggled.stages and (suits := toggled.stage(name).suits):
        index = toggled.stages.index(name)
        return suits(steps[index], steps[index + 1])
    return True
