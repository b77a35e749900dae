"""What each stage contributes to the scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from stemreview.review import FAIL, PASS, Scorer, mask
from stemreview.scorer import Pipeline

FieldsOf = Callable[[int], tuple[str, ...]]
"""The fields that count for a contestant, by the contestant's index."""


@dataclass(frozen=True, slots=True)
class Rung:
    """The items that each contestant passes once a stage is added or toggled. None is no stage at all."""

    stage: str | None
    passed: tuple[int, ...]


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
