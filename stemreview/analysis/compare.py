"""Contestants against each other, item by item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stemreview.analysis.statistics import mcnemar
from stemreview.data import Items, Position
from stemreview.figures import counted
from stemreview.review import Mark, Results, RowSet
from stemreview.scorer import as_tuple

_SIGNIFICANT = 0.05
_SMALLEST_P_SHOWN = 0.0001


@dataclass(frozen=True, slots=True)
class PairComparison:
    """Two contestants on the `shared` items that both answered, of which both or neither get some right.

    `only_first` and `only_second` hold the rest, as item indexes in the first contestant.
    """

    shared: int
    both: int
    neither: int
    only_first: Sequence[int]
    only_second: Sequence[int]
    p: float
    sentence: str


class _Answers(NamedTuple):
    """Sets of one contestant's items."""

    answered: RowSet
    wrong: RowSet
    bad_reference: RowSet


def compare_pair(results: Results, first: int, second: int, *, adjudicated: bool = False) -> PairComparison:
    """Items pair by id, and repeated ids by order. With `adjudicated`, verdicts overrule the outcomes."""
    contestants = results.finish().dataset.contestants
    one, two = _answers(results, first, adjudicated), _answers(results, second, adjudicated)
    answer_count = len(one.answered) + len(two.answered)
    if (items := contestants[first].items) is not contestants[second].items:
        partners = [items.partner(index, contestants[second].items) for index in range(len(items))]
        two = _Answers(*(RowSet.of(map(set(rows).__contains__, partners)) for rows in two))
    paired = one.answered & two.answered
    shared = paired - one.bad_reference - two.bad_reference
    only_first = list((shared & two.wrong) - one.wrong)
    only_second = list((shared & one.wrong) - two.wrong)
    p = mcnemar(len(only_first), len(only_second))
    better = contestants[first if len(only_first) > len(only_second) else second].name
    finding = _finding(len(only_first), len(only_second), p, better) if shared else "no item to compare"
    return PairComparison(
        shared=len(shared),
        both=len(shared - one.wrong - two.wrong),
        neither=len(shared & one.wrong & two.wrong),
        only_first=only_first,
        only_second=only_second,
        p=p,
        sentence=finding + _left_out(answer_count - 2 * len(paired), len(paired - shared)),
    )


def _answers(results: Results, contestant: int, adjudicated: bool) -> _Answers:
    answered = wrong = bad_reference = RowSet()
    for field in results.fields_of(contestant):
        failing = results.outcomes(field).failing(contestant)
        answered |= failing | results.outcomes(field).passing(contestant)
        if adjudicated:
            failing -= results.marks.rows_marked(contestant, field, Mark.ACCEPTABLE)
            failing |= results.marks.rows_marked(contestant, field, Mark.UNACCEPTABLE)
            bad_reference |= results.marks.rows_marked(contestant, field, Mark.BAD_REFERENCE)
        wrong |= failing
    return _Answers(answered, wrong, bad_reference)


def _finding(only_first: int, only_second: int, p: float, better: str) -> str:
    if not only_first + only_second:
        return "0 to 0, no item tells them apart"
    finding = f"{better} is better" if p < _SIGNIFICANT else "not enough to tell"
    figure = f"< {_SMALLEST_P_SHOWN}" if p < _SMALLEST_P_SHOWN else f"= {p:.{3 if p >= 0.01 else 2}g}"
    return f"{only_first:,} to {only_second:,}, {finding} (p {figure})"


def _left_out(unpaired: int, bad_references: int) -> str:
    reasons = {"that only one answered": unpaired, "with a bad reference": bad_references}
    parts = [f"{counted(count, 'item')} {reason}" for reason, count in reasons.items() if count]
    return f"; left out: {' and '.join(parts)}" if parts else ""


def failed_by_all(results: Results, contestant: int) -> list[Position]:
    """Possible bad references: this contestant's rows that every contestant with that reference fails.

    It takes two contestants at least. Rows already marked as bad references are left out.
    """
    found = []
    for field in results.finish().fields_of(contestant):
        suspects = results.outcomes(field).failing(contestant)
        suspects -= results.marks.rows_marked(contestant, field, Mark.BAD_REFERENCE)
        failed_by_another = RowSet()
        for other in results.numbers:
            if other != contestant and field in results.fields_of(other):
                passing, failing = _outcomes_of_other(results, contestant, other, field, suspects)
                suspects -= passing
                failed_by_another |= failing
        found += [Position(contestant, item, field) for item in suspects & failed_by_another]
    return sorted(found, key=lambda at: at.item)


def _outcomes_of_other(
    results: Results, contestant: int, other: int, field: str, rows: RowSet
) -> tuple[RowSet, RowSet]:
    """Which of the contestant's rows the other passes, and which it fails, with the same references."""
    dataset = results.dataset
    items, other_items = dataset.contestants[contestant].items, dataset.contestants[other].items
    if items is other_items:
        return results.outcomes(field).passing(other), results.outcomes(field).failing(other)
    passing, failing = bytearray(len(items)), bytearray(len(items))
    for item in rows:
        at = dataset.counterpart(Position(contestant, item, field), other)
        if at and _references(items, field, item) == _references(other_items, field, at.item):
            (passing if results.passes(at) else failing)[item] = True
    return RowSet.of(passing), RowSet.of(failing)


def _references(items: Items, field: str, item: int) -> set[str]:
    texts = items.references[field][item]
    return set() if texts is None else set(as_tuple(texts))


def grid_row(results: Results, at: Position) -> list[list[Position | None]]:
    """One item's rows, by contestant and then by each field of the dataset. None is a row that is absent."""
    dataset = results.dataset
    return [
        [dataset.counterpart(at._replace(field=field), contestant) for field in dataset.fields]
        for contestant in results.numbers
    ]
