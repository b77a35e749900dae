"""What a front end asks to record about a row, and what that means where references are corrected."""

from typing import NamedTuple

from stemreview.data import Position
from stemreview.review.results import Results
from stemreview.store import Verdict


class Ruling(NamedTuple):
    """A verdict of None clears. A note of None keeps the reviewer's note, unless the verdict is cleared.

    `corrected` holds the references that a `bad_reference` gives, or that another verdict is given against.
    It is empty for no correction, and None keeps the one that there is. `withdraws` says whether a clear is
    of a correction. By default it is, unless the reviewer has a verdict on the output, which goes first.
    """

    at: Position
    verdict: Verdict | None
    note: str | None = None
    corrected: tuple[str, ...] | None = None
    withdraws: bool | None = None


def spelled_out(ruling: Ruling, results: Results, reviewer: str, *, resolve: bool) -> list[Ruling]:
    """The ruling with its defaults filled in, and repeated for each sample if it is about a correction."""
    at, is_rescored = ruling.at, results.marks.is_rescored(ruling.at)
    is_correction = ruling.verdict is Verdict.BAD_REFERENCE and bool(ruling.corrected)
    if is_rescored:
        ruling = with_defaults(ruling, results, reviewer, resolve=resolve)
    if not (is_correction or (is_rescored and ruling.withdraws)):
        return [ruling]
    rows = results.marks.locator.corrected_with(at)
    return [ruling, *(ruling._replace(at=row) for row in rows)]


def with_defaults(ruling: Ruling, results: Results, reviewer: str, *, resolve: bool) -> Ruling:
    standing = results.standing(ruling.at)
    replaceable = [found for found in standing.statements if resolve or found.reviewer == reviewer]
    corrections = [found.corrected for found in replaceable if found.is_correction]
    if ruling.verdict is None and not ruling.note and ruling.withdraws is None:
        is_all = all(found.verdict is Verdict.BAD_REFERENCE for found in replaceable)
        return ruling._replace(withdraws=bool(corrections) and is_all)
    if ruling.verdict is None or ruling.corrected is not None:
        return ruling
    if ruling.verdict is Verdict.BAD_REFERENCE:
        return ruling._replace(corrected=min(corrections, default=None))
    return ruling._replace(corrected=standing.correction)
