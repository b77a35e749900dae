"""The figure that a tool reports for a run, and why stemreview's score differs from it."""

from dataclasses import dataclass

from stemreview.data import Run
from stemreview.figures import counted
from stemreview.review.recorded import RecordedScore

_ROUNDING = 0.00051
"""Some tools round a percentage to one decimal."""


@dataclass(frozen=True, slots=True)
class ReportedScore:
    """`difference` says why stemreview's score is another, and is None if it is the same."""

    tool: str
    metric: str
    value: float
    graded: bool
    difference: str | None


def reported_score(run: Run, rate: float, recorded: RecordedScore | None) -> ReportedScore | None:
    """`rate` is stemreview's score, and `recorded` the main scorer's."""
    if (headline := run.headline) is None:
        return None
    tool, reasons = run.tool or "the file", []
    if not recorded or not _is_near(headline.value, recorded.passed / max(recorded.total, 1)):
        basis = headline.basis or "not what the outcomes in this file give"
        if not recorded and not headline.basis:
            basis = "for the whole run, with no outcome for each row"
        reasons.append(f"{tool}'s figure is {basis}. stemreview counts the rows that pass.")
    if recorded and recorded.differs:
        rows = counted(recorded.differs, "row")
        reasons.append(f"The pipeline in force and {tool} differ on {rows}; the filter `differs` lists them.")
    difference = None if _is_near(headline.value, rate) else " ".join(reasons) or None
    return ReportedScore(tool, headline.metric, headline.value, headline.is_graded, difference)


def _is_near(one: float, other: float) -> bool:
    return abs(one - other) < _ROUNDING
