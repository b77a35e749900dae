"""What each stage and match rule contributes: to one row's outcome, and to the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from stemreview.model import Row
from stemreview.scoring.masks import mask
from stemreview.scoring.outcomes import FAIL, PASS, Scorer
from stemreview.text.match import MATCH_RULES
from stemreview.text.pipeline import Comparison, Pipeline

FieldsOf = Callable[[int], tuple[str, ...]]
"""The fields that count for a contestant, by the contestant's index."""


@dataclass(frozen=True, slots=True)
class Rung:
    """The items that each contestant passes once a stage is added or toggled. None is no stage at all."""

    stage: str | None
    passed: tuple[int, ...]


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


def climb(scorer: Scorer, pipeline: Pipeline, fields_of: FieldsOf) -> tuple[Rung, ...]:
    """The scores with no stage, then after each stage in turn."""
    return tuple(
        Rung(name, passed_items(scorer, replace(pipeline, stages=pipeline.stages[:count]), fields_of))
        for count, name in enumerate((None, *pipeline.stages))
    )


def if_toggled(scorer: Scorer, pipeline: Pipeline, fields_of: FieldsOf) -> tuple[Rung, ...]:
    """The scores with each usable stage toggled alone."""
    return tuple(
        Rung(name, passed_items(scorer, pipeline.toggled(name), fields_of)) for name in pipeline.usable
    )


def passed_items(scorer: Scorer, pipeline: Pipeline, fields_of: FieldsOf) -> tuple[int, ...]:
    """For each contestant, the items that have a row in its fields and no failing one."""
    counts = []
    for contestant in range(len(scorer.dataset.contestants)):
        passing = failing = 0
        for field in fields_of(contestant):
            sheet = scorer.sheet(pipeline, field)
            sheet.complete()
            passing |= mask(sheet.outcomes[contestant], (PASS,))
            failing |= mask(sheet.outcomes[contestant], (FAIL,))
        counts.append((passing & ~failing).bit_count())
    return tuple(counts)
