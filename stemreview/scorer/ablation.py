"""Which stages and match rules decide the outcome of one row."""

from stemreview.scorer.pipeline import Comparison, Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.rules import MATCH_RULES


def would_pass_with(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages that make a failing row pass when toggled alone, other than by destroying the text."""
    if row.prediction is None or row.unparsed or pipeline.passes(row):
        return ()
    return tuple(name for name in pipeline.usable if _helps(pipeline, name, row))


def _helps(pipeline: Pipeline, name: str, row: Row) -> bool:
    toggled = pipeline.toggled(name)
    if not toggled.passes(row):
        return False
    after = toggled.compare(row)
    if after.reference.strip() and not after.normal_reference.strip():
        return False
    if name == "last-number" and name in toggled.stages:
        # Two sentences that end on the same number are not alike. A number, or a worked solution, is.
        return not any(map(str.isalpha, after.reference.strip().rpartition("\n")[2]))
    if name == "basic-only" and name in toggled.stages:
        before = pipeline.compare(row._replace(references=(after.reference,)))
        return _letters_and_digits(before) == _letters_and_digits(after)
    return True


def _letters_and_digits(compared: Comparison) -> int:
    return sum(map(str.isalnum, compared.normal_reference + compared.normal_prediction))


def would_pass_under(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The other match rules under which a failing row passes."""
    if pipeline.passes(row):
        return ()
    return tuple(rule for rule in MATCH_RULES if pipeline.with_match(rule).passes(row))


def deciding_stages(pipeline: Pipeline, row: Row) -> tuple[str, ...]:
    """The stages without any one of which a passing row fails."""
    if not pipeline.passes(row):
        return ()
    return tuple(name for name in pipeline.stages if not pipeline.toggled(name).passes(row))
