"""Contestants against each other, item by item."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from stemreview.analysis.repeats import Answers, answers_of, samples_by_item
from stemreview.analysis.statistics import Samples, interval_by_item, mcnemar, paired_test, wilson
from stemreview.data import Contestant, Items, Position, first_samples
from stemreview.figures import counted
from stemreview.review import Mark, Results, RowSet
from stemreview.scorer import as_tuple

_SIGNIFICANT = 0.05
_SMALLEST_P_SHOWN = 0.0001


class PairScore(NamedTuple):
    """One contestant's samples of the shared items. Without repeats, a sample is an item."""

    right: int
    total: int
    interval: tuple[float, float]


@dataclass(frozen=True, slots=True)
class PairComparison:
    """Two contestants on the `shared` items that both answered, of which both or neither get some right.

    `only_first` and `only_second` hold the rest, as item indexes in the first contestant. With `has_repeats`,
    those are the items where one has the larger share of right samples, and `both` counts the equal shares.
    """

    shared: int
    both: int
    neither: int
    only_first: Sequence[int]
    only_second: Sequence[int]
    p: float
    sentence: str
    scores: tuple[PairScore, PairScore]
    has_repeats: bool = False


def compare_pair(results: Results, first: int, second: int, *, adjudicated: bool = False) -> PairComparison:
    """Items pair by id, and repeated ids by order. With `adjudicated`, verdicts overrule the outcomes."""
    contestants = results.finish().dataset.contestants
    one, two = (answers_of(results, number, adjudicated=adjudicated) for number in (first, second))
    if first_samples(contestants[first]) or first_samples(contestants[second]):
        return _compare_samples(results, first, second, one, two)
    answer_count = len(one.answered) + len(two.answered)
    if (items := contestants[first].items) is not contestants[second].items:
        partners = [items.partner(index, contestants[second].items) for index in range(len(items))]
        two = Answers(*(RowSet.of(map(set(rows).__contains__, partners)) for rows in two))
    paired = one.answered & two.answered
    shared = paired - one.bad_reference - two.bad_reference
    only_first = list((shared & two.wrong) - one.wrong)
    only_second = list((shared & one.wrong) - two.wrong)
    p = mcnemar(len(only_first), len(only_second))
    better = results.shown_names[first if len(only_first) > len(only_second) else second]
    finding = _finding(len(only_first), len(only_second), p, better) if shared else "no item to compare"

    def score(answers: Answers) -> PairScore:
        right = len(shared - answers.wrong)
        return PairScore(right, len(shared), wilson(right, len(shared)))

    return PairComparison(
        shared=len(shared),
        both=len(shared - one.wrong - two.wrong),
        neither=len(shared & one.wrong & two.wrong),
        only_first=only_first,
        only_second=only_second,
        p=p,
        sentence=finding + _left_out(answer_count - 2 * len(paired), len(paired - shared)),
        scores=(score(one), score(two)),
    )


def _compare_samples(results: Results, first: int, second: int, one: Answers, two: Answers) -> PairComparison:
    """Each item counts once, by the difference between the two shares of right samples."""
    owners = results.dataset.contestants[first], results.dataset.contestants[second]
    first_items, second_items = map(_item_indexes, owners)
    first_counts, second_counts = samples_by_item(first_items, one), samples_by_item(second_items, two)
    first_wrong, second_wrong = set(one.wrong), set(two.wrong)
    paired: dict[int, int] = {}
    any_sample: dict[int, int] = {}
    examples: dict[tuple[int, bool, bool], int] = {}
    for index, item in enumerate(first_items):
        partner = owners[0].items.partner(index, owners[1].items)
        if partner is not None and item in first_counts and second_items[partner] in second_counts:
            if item not in any_sample and second_items[partner] not in paired:
                paired[second_items[partner]], any_sample[item] = item, index
            if paired.get(second_items[partner]) == item:
                examples.setdefault((item, index in first_wrong, partner in second_wrong), index)
    first_bad = {first_items[index] for index in one.bad_reference}
    second_bad = {second_items[index] for index in two.bad_reference}
    shared = {
        item: (first_counts[item], second_counts[other])
        for other, item in paired.items()
        if item not in first_bad and other not in second_bad
    }
    kinds = Counter(shared.values())
    leads = {kind: Fraction(*kind[0]) - Fraction(*kind[1]) for kind in kinds}
    differences = Counter(map(leads.__getitem__, shared.values()))

    def won(by_first: bool) -> list[int]:
        """Each item is listed by a sample that shows the difference, where there is one."""
        items = (item for item, kind in shared.items() if leads[kind] and (leads[kind] > 0) == by_first)
        return [examples.get((item, not by_first, by_first), any_sample[item]) for item in items]

    only_first, only_second = won(True), won(False)
    p = paired_test(differences)
    better = results.shown_names[first if sum(differences.elements()) > 0 else second]
    finding = _finding(len(only_first), len(only_second), p, better) if shared else "no item to compare"
    neither = sum(times for kind, times in kinds.items() if not kind[0].passed + kind[1].passed)
    unpaired = len(first_counts) + len(second_counts) - 2 * len(paired)
    return PairComparison(
        shared=len(shared),
        both=differences[Fraction(0)] - neither,
        neither=neither,
        only_first=only_first,
        only_second=only_second,
        p=p,
        sentence=finding + _left_out(unpaired, len(paired) - len(shared)),
        scores=(_score([kind[0] for kind in shared.values()]), _score([kind[1] for kind in shared.values()])),
        has_repeats=True,
    )


def _item_indexes(contestant: Contestant) -> Sequence[int]:
    return first_samples(contestant) or range(len(contestant.items))


def _score(items: list[Samples]) -> PairScore:
    right, total = sum(item.passed for item in items), sum(item.total for item in items)
    return PairScore(right, total, interval_by_item(Counter(items)))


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

    It takes two contestants at least. Rows already marked as bad references are left out. Of an item's
    repeated samples, all must fail, and the first is listed.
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
        rows = list(suspects & failed_by_another)
        if firsts := first_samples(results.dataset.contestants[contestant]):
            outcomes = results.outcomes(field)
            others = (outcomes.passing(contestant) | outcomes.failing(contestant)) - suspects
            cleared = {firsts[index] for index in others}
            rows = list(
                {firsts[index]: index for index in rows[::-1] if firsts[index] not in cleared}.values()
            )
        found += [Position(contestant, item, field) for item in rows]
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


def wrong_row(results: Results, at: Position, loser: int, *, adjudicated: bool) -> Position:
    """A row that the loser has wrong, of an item that `compare_pair` lists against it."""
    contestants = results.dataset.contestants
    index = contestants[at.contestant].items.partner(at.item, contestants[loser].items) or 0
    items = _item_indexes(contestants[loser])
    samples = (other for other in range(items[index], len(items)) if items[other] == items[index])
    rows = (row for sample in chain([index], samples) for row in results.item_rows(loser, sample))
    return next(row for row in rows if not results.is_right(row, adjudicated=adjudicated))


def grid_row(results: Results, at: Position) -> list[list[Position | None]]:
    """One item's rows, by contestant and then by each field of the dataset. None is a row that is absent."""
    dataset = results.dataset
    return [
        [dataset.counterpart(at._replace(field=field), contestant) for field in dataset.fields]
        for contestant in results.numbers
    ]
