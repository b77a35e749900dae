"""Another scorer's results on the loaded rows. An opinion is a scorer, never a reviewer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from stemreview.data import Position


@dataclass(frozen=True, slots=True)
class ItemOpinion:
    """What the other scorer says of one item."""

    passed: bool | None
    score: float | None = None
    feedback: str | None = None


@dataclass(frozen=True, eq=False)
class Opinion:
    """`field` is None where the opinion is on whole items. `threshold` is None unless a score decides.

    `remarks` holds a column for each contestant that the opinion covers, by number, parallel to its items.
    """

    name: str
    remarks: Mapping[int, Sequence[ItemOpinion | None]]
    field: str | None = None
    threshold: float | None = None
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def on(self, at: Position) -> ItemOpinion | None:
        if at.contestant not in self.remarks or self.field not in (None, at.field):
            return None
        return self.remarks[at.contestant][at.item]

    def passes(self, at: Position) -> bool | None:
        remark = self.on(at)
        return remark.passed if remark else None
