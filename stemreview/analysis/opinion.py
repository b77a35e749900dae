"""Another scorer's results laid over the rows. An opinion is a scorer, never a reviewer."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from stemreview.errors import StemreviewError
from stemreview.model import Dataset, OpinionRequest, Position


@dataclass(frozen=True, slots=True)
class Remark:
    """What the other scorer says of one item."""

    passed: bool | None
    score: float | None = None
    feedback: str | None = None


@dataclass(frozen=True, eq=False)
class Opinion:
    """`field` is None where the opinion is on whole items. `threshold` is None unless a score decides."""

    name: str
    remarks: Mapping[tuple[int, int], Remark]
    field: str | None = None
    threshold: float | None = None
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def on(self, at: Position) -> Remark | None:
        return self.remarks.get((at.contestant, at.item)) if self.field in (None, at.field) else None

    def passes(self, at: Position) -> bool | None:
        remark = self.on(at)
        return remark.passed if remark else None


def opinion_columns(request: OpinionRequest) -> tuple[str, ...]:
    """The columns of the data that must be kept for this opinion."""
    return () if Path(request.source).exists() else (request.source, "feedback")


def load_opinion(dataset: Dataset, request: OpinionRequest, encoding: str | None) -> Opinion:
    words = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
    remarks = {
        (number, item): Remark(words[cell.lower()])
        for number, each in enumerate(dataset.contestants)
        for item, cell in enumerate(each.extras.get(request.source, ()))
        if cell and cell.lower() in words
    }
    if not remarks:
        raise StemreviewError(f"The data has no column {request.source!r} of yes and no.")
    return Opinion(request.source, remarks, request.field)
