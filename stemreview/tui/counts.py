"""How much has been judged. It is counted from the verdicts alone, so no toggle or restart changes it."""

from collections.abc import Iterator
from itertools import islice

from stemreview.data import Position
from stemreview.review import DECIDING, Mark, Results, Review
from stemreview.tui.background import Steps, advance

_ROWS_A_STEP = 200
_JUDGED = (*DECIDING, Mark.CORRECTED)


class JudgedCounts:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._as_of: object = None
        self._judged: list[int] = []
        self._restart()

    def _restart(self) -> None:
        self._marks = self._review.marks
        self._own: set[Position] = set()
        self._saved = self._events_read = 0
        self._steps: Steps = iter(())

    @property
    def judged(self) -> list[int]:
        """For each contestant, the rows in view that anyone has given a deciding verdict or a correction."""
        results, marks = self._review.results, self._review.marks
        if self._as_of != (as_of := (marks, len(marks.ledger.events), results.field)):
            self._as_of = as_of
            self._judged = [
                sum(len(marks.rows_marked(number, field, *_JUDGED)) for field in results.fields_of(number))
                for number in results.numbers
            ]
        return self._judged

    @property
    def saved(self) -> int:
        """The rows, of any field, with a verdict or note by the reviewer. It lags after a large group."""
        self.step()
        return self._saved

    def step(self) -> bool:
        if self._marks is not self._review.marks:
            self._restart()
        if advance(self._steps):
            return True
        if self._events_read == len(self._marks.ledger.events):
            return False
        self._steps = self._count_own()
        advance(self._steps)
        return True

    def _count_own(self) -> Steps:
        for count, at in enumerate(self._touched_rows(), 1):
            reviewers = (statement.reviewer for statement in self._marks.standing(at).all_statements)
            (self._own.add if self._review.reviewer in reviewers else self._own.discard)(at)
            if count % _ROWS_A_STEP == 0:
                yield
        self._saved = len(self._own)

    def _touched_rows(self) -> Iterator[Position]:
        """The rows of the events that are new since the last count."""
        events = self._marks.ledger.events
        new, self._events_read = list(islice(events.values(), self._events_read, None)), len(events)
        for event in new:
            for subject in events.get(event.undoes or "", event).subjects:
                yield from self._marks.rows(subject.key)


def open_fails(results: Results, contestant: int) -> int:
    """The fails without a deciding verdict, plus the passes that fail their corrected references."""
    tally = results.tally_so_far(contestant)
    return tally.fails - tally.judged_fails + sum(map(results.passes, reopened(results, contestant)))


def reopened(results: Results, contestant: int) -> list[Position]:
    """The rows that still need a verdict after their references were corrected."""
    rows = (at for at in results.marks.all_rescored() if at.contestant == contestant and results.in_view(at))
    return [at for at in rows if results.can_read(at) and results.is_open(at)]


def unsure_fails(results: Results, contestant: int) -> int:
    """The open fails that were put off with `unsure`. The contestant must be scored."""
    fields = results.fields_of(contestant)
    unsure = {field: results.marks.rows_marked(contestant, field, Mark.UNSURE) for field in fields}
    return sum(
        len(rows & results.outcomes(field).failing(contestant)) for field, rows in unsure.items() if rows
    )
