"""What a verdict on many rows would do to the scores and the ranking, before it is given."""

from collections.abc import Iterable
from itertools import filterfalse

from stemreview.data import Position
from stemreview.review.deferred import NotScoredError
from stemreview.review.labels import MARKS, Mark
from stemreview.review.marks import Marks
from stemreview.review.rescoring import Rescored
from stemreview.review.results import Results
from stemreview.review.rulings import Ruling, with_defaults
from stemreview.review.standing import Standing
from stemreview.review.tally import Tally, tally_of
from stemreview.scorer import WouldWaitError
from stemreview.store import Statement, Subject, Verdict, combine_verdicts, new_event


class Forecast:
    """Takes rows a few at a time, so that a large group never holds up the screen.

    `corrected` is as in a `Ruling`. `resolve` replaces the other reviewers' corrections too.
    """

    def __init__(
        self,
        results: Results,
        reviewer: str,
        verdict: Verdict,
        corrected: tuple[str, ...] | None = None,
        *,
        resolve: bool = False,
    ) -> None:
        self._corrected, self._resolve = corrected, resolve
        self._results = results
        self._reviewer = reviewer
        self._verdict = verdict
        self._bytes: dict[Position, tuple[int, int]] = {}
        self._judged: set[Position] = set()
        self._withdrawn: set[Position] = set()
        self._patterns = [results.patterns(number) for number in results.numbers]

    def add(self, positions: Iterable[Position]) -> None:
        marks = self._results.marks
        for position in positions:
            if position in self._judged:
                continue
            if self._corrected:
                judged = marks.locator.corrected_with(position)
            else:
                judged = marks.locator.covered(position, self._verdict)
            self._judged.update(judged)
            if self._corrected or any(map(marks.is_rescored, judged)):
                for at in judged:
                    self._rescore(at)
                continue
            for rows in _by_keys(marks, judged):
                statements = marks.standing(rows[0]).statements
                others = [other.verdict for other in statements if other.reviewer != self._reviewer]
                self._settle(rows, [self._verdict, *others])
            if marks.mark(position) is Mark.BAD_REFERENCE and position not in self._withdrawn:
                self._withdraw_bad_reference(position)

    def _rescore(self, at: Position) -> None:
        results, ruling = self._results, Ruling(at, self._verdict, corrected=self._corrected)
        corrected = with_defaults(ruling, results, self._reviewer, resolve=self._resolve).corrected
        try:
            rescored = foresee(results, at, self._reviewer, self._verdict, corrected, resolve=self._resolve)
        except WouldWaitError:
            raise NotScoredError from None
        self._change(at, rescored)

    def _withdraw_bad_reference(self, position: Position) -> None:
        marks, own = self._results.marks, (self._reviewer, Verdict.BAD_REFERENCE)
        covered = marks.locator.covered(position, Verdict.BAD_REFERENCE)
        self._withdrawn.update(covered)
        for rows in _by_keys(marks, (at for at in covered if at not in self._bytes)):
            statements = marks.standing(rows[0]).statements
            self._settle(
                rows, [other.verdict for other in statements if (other.reviewer, other.verdict) != own]
            )

    def _settle(self, rows: list[Position], values: list[Verdict | None]) -> None:
        verdict, conflict = combine_verdicts(values)
        rescored = Rescored(Standing(Mark.CONFLICT if conflict else MARKS[verdict]), None)
        for at in rows:
            self._change(at, rescored)

    def _change(self, at: Position, rescored: Rescored) -> None:
        self._count(at, -1)
        self._bytes[at] = self._results.pattern_bytes(at, rescored)
        self._count(at, +1)

    def _count(self, at: Position, times: int) -> None:
        results = self._results
        rows = [at._replace(field=name) for name in results.fields_of(at.contestant)]
        outcomes, marks = zip(
            *(self._bytes.get(row) or results.pattern_bytes(row) for row in rows), strict=True
        )
        self._patterns[at.contestant][(*outcomes, *marks)] += times

    def sentences(self) -> list[str]:
        """A sentence for each contestant whose score moves, such as `b 10 to 66, now above a`."""
        before = [self._results.tally(number) for number in self._results.numbers]
        return describe_shifts(self._results, before, [tally_of(patterns) for patterns in self._patterns])


def foresee(
    results: Results,
    at: Position,
    reviewer: str,
    verdict: Verdict,
    corrected: tuple[str, ...] | None,
    *,
    resolve: bool = False,
) -> Rescored:
    """What a row would come to with this statement in place of the reviewer's own on the same key."""
    row, on_reference = results.dataset.row(at), verdict is Verdict.BAD_REFERENCE

    def is_replaced(old: Statement) -> bool:
        if old.reviewer != reviewer and not resolve:
            return False
        return old.verdict is Verdict.BAD_REFERENCE if on_reference else not old.is_correction

    kept = filterfalse(is_replaced, results.marks.standing(at).all_statements)
    subject = Subject("", references=row.references, corrected_references=corrected)
    return results.rescorer.rescore(
        row, [*kept, Statement(new_event(reviewer, "judge"), subject, verdict, "")]
    )


def _by_keys(marks: Marks, rows: Iterable[Position]) -> Iterable[list[Position]]:
    """The rows in groups that have the same statements."""
    groups: dict[tuple[str, ...], list[Position]] = {}
    for at in rows:
        groups.setdefault(marks.keys(at), []).append(at)
    return groups.values()


def describe_shifts(results: Results, before: list[Tally], after: list[Tally]) -> list[str]:
    names, sentences = results.shown_names, []
    for item_set in results.item_sets:
        for number in item_set:
            if not (shift := _shift(before[number], after[number])):
                continue
            was, now = before[number].correct, after[number].correct
            for word, sign in (("above", 1), ("below", -1)):
                overtaken = [
                    names[other]
                    for other in item_set
                    if sign * (was - before[other].correct) <= 0 < sign * (now - after[other].correct)
                ]
                if overtaken and was != now:
                    shift += f", now {word} {' and '.join(overtaken)}"
            sentences.append(f"{names[number]} {shift}")
    return sentences


def _shift(old: Tally, new: Tally) -> str | None:
    if old.adjudicated_total != new.adjudicated_total:
        return f"{old.correct:,}/{old.adjudicated_total:,} to {new.correct:,}/{new.adjudicated_total:,}"
    if old.correct != new.correct:
        return f"{old.correct:,} to {new.correct:,}"
    return f"stays {new.correct:,}, open {old.open:,} to {new.open:,}" if old.open != new.open else None
