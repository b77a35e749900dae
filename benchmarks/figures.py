"""A measured figure beside its baseline and target, and the Markdown that reports it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchmarks.data import Scratch


@dataclass(frozen=True)
class Plan:
    """What to measure on. Ratios of scale compare `rows` with a tenth of it."""

    scratch: Scratch
    rows: int
    languages: tuple[str, ...]
    tile: Path | None
    tile_rows: int
    repeat: int
    keys: int
    answers: Path | None = None

    def data(self, language: str, rows: int | None = None) -> Path:
        return self.scratch.generated(language, rows or self.rows)


class DisagreementError(Exception):
    """stemreview and a baseline counted differently, so their times cannot be compared."""


def check_counts(counts: list[int], expected: list[int], who: str) -> None:
    if counts != expected:
        raise DisagreementError(f"stemreview counts {counts}, but {who} counts {expected}.")


@dataclass(frozen=True)
class Figure:
    """The ratio is how many times as fast stemreview is or, with `at_most`, its figure over the baseline."""

    measure: str
    data: str
    measured: float
    baseline: float
    against: str
    unit: Literal["seconds", "bytes"] = "seconds"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        return self.measured / self.baseline if self.at_most else self.baseline / self.measured

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)

    def cells(self) -> list[str]:
        ratio = f"{self.ratio:,.0f}" if self.ratio >= 100 else f"{self.ratio:.2f}"
        target = f"≥ {self.at_least:g}" if self.at_least else f"≤ {self.at_most:g}" if self.at_most else ""
        return [
            self.measure,
            self.data,
            self._amount(self.measured),
            f"{self._amount(self.baseline)}, {self.against}",
            f"{ratio}×" if self.at_most else f"{ratio}× as fast",
            target,
            target and ("met" if self.met else "**missed**"),
        ]

    def _amount(self, value: float) -> str:
        if self.unit == "bytes":
            return f"{value / 1e6:,.0f} MB"
        return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.1f} ms"


@dataclass(frozen=True)
class Share(Figure):
    """Two percentages. The target is for stemreview's own, and the ratio is the difference in points."""

    @property
    def ratio(self) -> float:
        return round(self.measured, 1)

    def cells(self) -> list[str]:
        cells = super().cells()
        cells[HEADINGS.index("ratio")] = f"{self.ratio - round(self.baseline, 1):+.1f} points"
        return cells

    def _amount(self, value: float) -> str:
        return f"{value:.1f}%"


HEADINGS = ("measure", "data", "stemreview", "baseline", "ratio", "target", "result")


def table_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
