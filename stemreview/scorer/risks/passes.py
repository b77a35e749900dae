"""Risky passes: those where normalization, or a loose match rule, may have changed the meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.risks.screen import suspects
from stemreview.scorer.row import Row


@dataclass(frozen=True, slots=True)
class Risk:
    """Why a pass is in doubt, safe to display. `stages` names the deciding stage or match rule."""

    reason: str
    stages: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.reason} (passed by {', '.join(self.stages)})"


@lru_cache(maxsize=16)
def risk(pipeline: Pipeline, row: Row) -> Risk | None:
    """None for a safe pass, and for a row that fails. With several references, the closest is read."""
    compared = pipeline.compare(row)
    if not compared.passed or row.prediction is None or row.prediction == compared.reference:
        return None
    if not suspects(pipeline, [compared.reference], [row.prediction]):
        return None
    # Compiling the close reading's patterns would slow the start, and many runs have no suspect.
    from stemreview.scorer.risks.reading import examine

    found = examine(pipeline, compared.reference, row.prediction)
    return Risk(found[0], (found[1],)) if found else None


def read_suspects(
    pipeline: Pipeline, references: Sequence[str], predictions: Sequence[str]
) -> Iterator[tuple[int, bool]]:
    """The index of each passing pair that needs a close reading, and whether it is risky."""
    if found := suspects(pipeline, references, predictions):
        from stemreview.scorer.risks.reading import is_doubtful

        doubtful = cache(partial(is_doubtful, pipeline))
        yield from ((index, doubtful(references[index], predictions[index])) for index in found)
