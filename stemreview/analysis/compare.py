"""Contestants against each other, item by item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stemreview.analysis.statistics import mcnemar
from stemreview.data import Items, Position
from stemreview.figures import counted
from stemreview.review import ABSENT, FAIL, MARK_OF_BYTE, PASS, Mark, Results, indexes, mask
from stemreview.scorer import as_tuple

_SIGNIFICANT = 0.05
_SMALLEST_P_SHOWN = 0.0001


@dataclass(frozen=True, slots=True)
class Duel:
    """Two contestants on the `shared` items that both answered, of which both or neither get some right.

    `only_first` and `only_second` hold the rest, as item indexes in the first contestant.
    """

    first: int
    second: int
    shared: int
    both: int
    neither: int
    only_first: Sequence[int]
    only_second: Sequence[int]
    p: float
    sentence: str


class _Side(NamedTuple):
    """Masks of one contestant's items."""

    answered: int
    wrong: int
    bad_reference: int


def duel(results: Results, first: int, second: int, *, adjudicated: bool = False) -> Duel:
    """Items pair by id, and repeated ids by order. With `adjudicated`, verdicts overrule the outcomes."""
    contestants = results.dataset.contestants
    ours, theirs = _side(results, first, adjudicated), _side(results, second, adjudicated)
    answers = ours.answered.bit_count() + theirs.answered.bit_count()
    if contestants[first].items is not contestants[second].items:
        partners = _partners(contestants[first].items, contestants[second].items)
        theirs = _Side(*(_aligned(each, partners, len(contestants[second].items)) for each in theirs))
    paired = ours.answered & theirs.answered
    shared = paired & ~(ours.bad_reference | theirs.bad_reference)
    only_first = indexes(shared & ~ours.wrong & theirs.wrong)
    only_second = indexes(shared & ours.wrong & ~theirs.wrong)
    p = mcnemar(len(only_first), len(only_second))
    better = contestants[first if len(only_first) > len(only_second) else second].name
    finding = _finding(len(only_first), len(only_second), p, better) if shared else "no item to compare"
    return Duel(
        first=first,
        second=second,
        shared=shared.bit_count(),
        both=(shared & ~ours.wrong & ~theirs.wrong).bit_count(),
        neither=(shared & ours.wrong & theirs.wrong).bit_count(),
        only_first=only_first,
        only_second=only_second,
        p=p,
        sentence=finding + _left_out(answers - 2 * paired.bit_count(), (paired & ~shared).bit_count()),
    )


def _side(results: Results, contestant: int, adjudicated: bool) -> _Side:
    answered = wrong = bad_reference = 0
    for field in results.fields_of(contestant):
        outcomes = _outcomes(results, contestant, field)
        answered |= mask(outcomes, (PASS, FAIL))
        failing = mask(outcomes, (FAIL,))
        if adjudicated:
            failing &= ~_marked(results, contestant, field, Mark.ACCEPTABLE)
            failing |= _marked(results, contestant, field, Mark.UNACCEPTABLE)
            bad_reference |= _marked(results, contestant, field, Mark.BAD_REFERENCE)
        wrong |= failing
    return _Side(answered, wrong, bad_reference)


def _outcomes(results: Results, contestant: int, field: str) -> bytearray:
    sheet = results.sheets[field]
    for block in results.blocks(contestant):
        sheet.decide(contestant, block)
    return sheet.outcomes[contestant]


def _marked(results: Results, contestant: int, field: str, wanted: Mark) -> int:
    column = results.marks.columns[contestant][field]
    return mask(column, [byte for byte, mark in MARK_OF_BYTE.items() if mark is wanted])


def _partners(ours: Items, theirs: Items) -> list[int | None]:
    """For each of our items, the index of the same item among theirs."""
    return [ours.partner(index, theirs) for index in range(len(ours))]


def _aligned(rows: int, partners: Sequence[int | None], count: int) -> int:
    """A mask of their `count` items, as a mask of ours."""
    flags = rows.to_bytes(count, "little")
    return int.from_bytes(bytes(0 if each is None else flags[each] for each in partners), "little")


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
    for field in results.fields_of(contestant):
        suspects = mask(_outcomes(results, contestant, field), (FAIL,))
        suspects &= ~_marked(results, contestant, field, Mark.BAD_REFERENCE)
        seconded = 0
        for other in results.numbers:
            if other != contestant and field in results.fields_of(other):
                outcomes = _beside(results, contestant, other, field, suspects)
                suspects &= ~mask(outcomes, (PASS,))
                seconded |= mask(outcomes, (FAIL,))
        found += [Position(contestant, item, field) for item in indexes(suspects & seconded)]
    return sorted(found, key=lambda at: at.item)


def _beside(results: Results, contestant: int, other: int, field: str, rows: int) -> bytearray:
    """The other's outcomes on these rows of the contestant's. Another reference makes it another row."""
    dataset = results.dataset
    ours, theirs = dataset.contestants[contestant].items, dataset.contestants[other].items
    outcomes = _outcomes(results, other, field)
    if ours is theirs:
        return outcomes
    beside = bytearray([ABSENT]) * len(ours)
    for item in indexes(rows):
        there = dataset.counterpart(Position(contestant, item, field), other)
        if there and _references(ours, field, item) == _references(theirs, field, there.item):
            beside[item] = outcomes[there.item]
    return beside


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
