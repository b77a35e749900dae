"""What a verdict on many rows would do to the scores and the ranking, before it is given."""

from collections.abc import Iterable

from stemreview.data import Position
from stemreview.review.labels import MARKS, Mark
from stemreview.review.marks import Marks
from stemreview.review.results import Results
from stemreview.review.tally import Tally, tally_of
from stemreview.store import Verdict, combine_verdicts


class Forecast:
    """Takes rows a few at a time, so that a large group never holds up the screen."""

    def __init__(self, results: Results, reviewer: str, verdict: Verdict) -> None:
        self._results = results
        self._reviewer = reviewer
        self._verdict = verdict
        self._marks: dict[Position, Mark] = {}
        self._judged: set[Position] = set()
        self._withdrawn: set[Position] = set()
        self._patterns = [results.patterns(number) for number in results.numbers]

    def add(self, positions: Iterable[Position]) -> None:
        marks = self._results.marks
        for position in positions:
            if position in self._judged:
                continue
            judged = marks.locator.covered(position, self._verdict)
            self._judged.update(judged)
            for rows in _by_keys(marks, judged):
                statements = marks.standing(rows[0]).statements
                others = [other.verdict for other in statements if other.reviewer != self._reviewer]
                self._settle(rows, [self._verdict, *others])
            if marks.mark(position) is Mark.BAD_REFERENCE and position not in self._withdrawn:
                self._withdraw_bad_reference(position)

    def _withdraw_bad_reference(self, position: Position) -> None:
        marks, own = self._results.marks, (self._reviewer, Verdict.BAD_REFERENCE)
        covered = marks.locator.covered(position, Verdict.BAD_REFERENCE)
        self._withdrawn.update(covered)
        for rows in _by_keys(marks, (at for at in covered if at not in self._marks)):
            statements = marks.standing(rows[0]).statements
            self._settle(
                rows, [other.verdict for other in statements if (other.reviewer, other.verdict) != own]
            )

    def _settle(self, rows: list[Position], values: list[Verdict | None]) -> None:
        verdict, conflict = combine_verdicts(values)
        for at in rows:
            self._count(at, -1)
            self._marks[at] = Mark.CONFLICT if conflict else MARKS[verdict]
            self._count(at, +1)

    def _count(self, at: Position, times: int) -> None:
        results = self._results
        rows = [at._replace(field=name) for name in results.fields_of(at.contestant)]
        outcomes = (results.outcomes(row.field).outcome(row.contestant, row.item) for row in rows)
        marks = (self._marks.get(row, results.marks.byte(row)) for row in rows)
        self._patterns[at.contestant][(*outcomes, *marks)] += times

    def sentences(self) -> list[str]:
        """A sentence for each contestant whose score moves, such as `b 10 to 66, now above a`."""
        before = [self._results.tally(number) for number in self._results.numbers]
        return describe_shifts(self._results, before, [tally_of(patterns) for patterns in self._patterns])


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
