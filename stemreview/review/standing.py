"""What the statements on one row come to, where a reviewer may have corrected its references."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from stemreview.review.labels import MARKS, Mark
from stemreview.store import Statement, Verdict, combine_verdicts

Accepts: TypeAlias = Callable[[tuple[str, ...]], bool]
"""Whether the scorer passes the row against these references."""


class Standing(NamedTuple):
    """The verdicts and notes in force on one row.

    `stale` holds the verdicts on an earlier text or another response, if the row has none of its own.
    `set_aside` holds those on this text that a correction, or its withdrawal, keeps from counting.
    """

    mark: Mark = Mark.NONE
    verdict: Verdict | None = None
    statements: tuple[Statement, ...] = ()
    stale: tuple[Statement, ...] = ()
    correction: tuple[str, ...] | None = None
    set_aside: tuple[Statement, ...] = ()

    @property
    def all_statements(self) -> tuple[Statement, ...]:
        return self.statements + self.set_aside

    @property
    def has_rival_corrections(self) -> bool:
        return self.correction is None and any(statement.is_correction for statement in self.statements)

    @property
    def reviewers(self) -> list[str]:
        return sorted({statement.reviewer for statement in self.statements if statement.verdict})

    @property
    def note(self) -> str:
        """All the notes, each with its reviewer's name where there are several."""
        notes = {statement.note: statement.reviewer for statement in self.all_statements if statement.note}
        if len(notes) > 1:
            return "\n".join(f"{reviewer}: {note}" for note, reviewer in notes.items())
        return next(iter(notes), "")


def standing_of(statements: Sequence[Statement], accepts: Accepts = lambda _: False) -> Standing:
    """A plain `bad_reference` yields to a correction, and corrections that differ are a conflict."""
    corrections = [statement.corrected for statement in statements if statement.is_correction]
    if len(set(map(frozenset, corrections))) > 1:
        return Standing(Mark.CONFLICT, None, tuple(statements))
    correction = min(corrections, default=None)
    counting: list[Statement] = []
    set_aside: list[Statement] = []
    for statement in statements:
        (counting if _holds(statement, correction, accepts) else set_aside).append(statement)
    verdict, conflict = combine_verdicts(
        [found.verdict for found in counting if not (correction and found.verdict is Verdict.BAD_REFERENCE)]
    )
    mark = Mark.CONFLICT if conflict else MARKS[verdict]
    if correction and mark is Mark.NONE:
        mark, verdict = Mark.CORRECTED, Verdict.BAD_REFERENCE
    return Standing(mark, verdict, tuple(counting), (), correction, tuple(set_aside))


def _holds(statement: Statement, correction: tuple[str, ...] | None, accepts: Accepts) -> bool:
    """Whether a verdict on an output still counts, if the references are not those it was given against."""
    if not (correction or statement.corrected) or statement.verdict in (None, Verdict.BAD_REFERENCE):
        return True
    then = statement.corrected or statement.subject.references
    now = correction or statement.subject.references
    added, has_lost_some = tuple(text for text in now if text not in then), not set(then) <= set(now)
    if statement.verdict is Verdict.ACCEPTABLE:
        return not has_lost_some
    return not added or not (has_lost_some or accepts(added))
