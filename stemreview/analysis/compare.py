"""Contestants against each other, item by item."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, product
from typing import NamedTuple, TypeAlias

from stemreview.analysis.difference import SIGNIFICANT, difference_interval
from stemreview.analysis.repeats import Answers, answers_of, item_indexes, samples_by_item
from stemreview.analysis.statistics import Samples, interval_by_item, paired_test
from stemreview.data import Contestant, Items, Position, first_samples, samples_of
from stemreview.figures import counted, percent
from stemreview.review import Mark, Results, RowSet
from stemreview.scorer import as_tuple

_SMALLEST_P_SHOWN = 0.0001

_Kind: TypeAlias = tuple[Samples, Samples]
"""How each of two contestants did on one item."""


class PairScore(NamedTuple):
    """One contestant's samples of the shared items. Without repeats, a sample is an item."""

    right: int
    total: int
    interval: tuple[float, float]


@dataclass(frozen=True, slots=True)
class PairComparison:
    """Two contestants on the `shared` items, which both answered.

    `both` and `neither` count the items that both get right and that both get wrong. `only_first` and
    `only_second` list the other items, as indexes in the first contestant. With `has_repeats`, they list the
    items where one contestant has the larger share of right samples, and `both` counts the equal shares above
    0.

    `difference` is the second's score less the first's, and 0 with no shared item. `unshared` counts the
    items that only the first answered, and those that only the second did.
    """

    names: tuple[str, str]
    shared: int
    both: int
    neither: int
    only_first: Sequence[int]
    only_second: Sequence[int]
    p: float
    difference: float
    difference_interval: tuple[float, float]
    scores: tuple[PairScore, PairScore]
    has_repeats: bool
    unshared: tuple[int, int]
    bad_references: int

    @property
    def is_significant(self) -> bool:
        return self.p < SIGNIFICANT

    @property
    def is_worse(self) -> bool:
        """Whether the second is worse than the first, by more than chance explains."""
        return self.is_significant and self.difference < 0

    @property
    def p_text(self) -> str:
        """Such as `= 0.0312` or `< 0.0001`."""
        p = self.p
        return f"< {_SMALLEST_P_SHOWN}" if p < _SMALLEST_P_SHOWN else f"= {p:.{3 if p >= 0.01 else 2}g}"

    @property
    def interval_text(self) -> str:
        return " to ".join(map(points, self.difference_interval))

    @property
    def difference_text(self) -> str:
        return f"{points(self.difference)} points (95% interval {self.interval_text})"

    @property
    def left_out(self) -> str:
        reasons = {"that only one answered": sum(self.unshared), "with a bad reference": self.bad_references}
        return " and ".join(f"{counted(count, 'item')} {why}" for why, count in reasons.items() if count)

    @property
    def sentence(self) -> str:
        if not self.shared:
            finding = "no item to compare"
        elif not self.only_first and not self.only_second:
            finding = "0 to 0, no item tells them apart"
        else:
            better = self.names[self.difference > 0]
            verdict = f"{better} is better" if self.is_significant else "not enough to tell"
            finding = f"{len(self.only_first):,} to {len(self.only_second):,}, {verdict} (p {self.p_text})"
        return f"{finding}; left out: {self.left_out}" if self.left_out else finding


def points(difference: float, as_percent: Callable[[float], str] = percent) -> str:
    """A difference of shares in percentage points, with its sign. Only 0 shows as zero."""
    return ("+" if difference > 0 else "-" if difference else "") + as_percent(abs(difference))[:-1]


@dataclass(frozen=True, slots=True)
class _Pairing:
    """The shared items by kind, as indexes in the first contestant.

    With repeats, an index is a sample that shows the difference, and `firsts` gives its item's first sample.
    """

    names: tuple[str, str]
    items: Mapping[_Kind, Collection[int] | RowSet]
    unshared: tuple[int, int] = (0, 0)
    bad_references: int = 0
    firsts: Sequence[int] | None = None


def compare_pair(results: Results, first: int, second: int, *, adjudicated: bool = False) -> PairComparison:
    """Items pair by id, and repeated ids by order. With `adjudicated`, verdicts overrule the outcomes."""
    return _comparison(_pair(results, first, second, adjudicated))


def compare_groups(
    results: Results, first: int, second: int, values: Sequence[str | None], *, adjudicated: bool = False
) -> dict[str | None, PairComparison]:
    """A comparison for each of the first contestant's `values`. An item has its first sample's value."""
    whole = _pair(results, first, second, adjudicated)
    groups: defaultdict[str | None, defaultdict[_Kind, list[int]]] = defaultdict(lambda: defaultdict(list))
    for kind, indexes in whole.items.items():
        for index in indexes:
            groups[values[whole.firsts[index] if whole.firsts else index]][kind].append(index)
    whole = replace(whole, unshared=(0, 0), bad_references=0)
    return {value: _comparison(replace(whole, items=items)) for value, items in groups.items()}


def _pair(results: Results, first: int, second: int, adjudicated: bool) -> _Pairing:
    contestants = results.finish().dataset.contestants
    names = results.shown_names[first], results.shown_names[second]
    answers = answers_of(results, first, adjudicated=adjudicated)
    other_answers = answers_of(results, second, adjudicated=adjudicated)
    if first_samples(contestants[first]) or first_samples(contestants[second]):
        return _pair_samples(names, (contestants[first], contestants[second]), answers, other_answers)
    second_count = len(other_answers.answered)
    if (items := contestants[first].items) is not contestants[second].items:
        partners = [items.partner(index, contestants[second].items) for index in range(len(items))]
        other_answers = Answers(*(RowSet.of(map(set(rows).__contains__, partners)) for rows in other_answers))
    paired = answers.answered & other_answers.answered
    shared = paired - answers.bad_reference - other_answers.bad_reference
    wrong_sets = answers.wrong, other_answers.wrong
    sides = ({Samples(0, 1): shared & wrong, Samples(1, 1): shared - wrong} for wrong in wrong_sets)
    kinds = {
        (left, right): left_rows & right_rows
        for (left, left_rows), (right, right_rows) in product(*(side.items() for side in sides))
    }
    unshared = len(answers.answered) - len(paired), second_count - len(paired)
    return _Pairing(names, kinds, unshared, len(paired - shared))


def _pair_samples(
    names: tuple[str, str], contestants: Sequence[Contestant], answers: Answers, other_answers: Answers
) -> _Pairing:
    first_items, second_items = map(item_indexes, contestants)
    first_counts = samples_by_item(first_items, answers)
    second_counts = samples_by_item(second_items, other_answers)
    first_wrong, second_wrong = set(answers.wrong), set(other_answers.wrong)
    paired: dict[int, int] = {}
    any_sample: dict[int, int] = {}
    examples: dict[tuple[int, bool, bool], int] = {}
    for index, item in enumerate(first_items):
        partner = contestants[0].items.partner(index, contestants[1].items)
        if partner is not None and item in first_counts and second_items[partner] in second_counts:
            if item not in any_sample and second_items[partner] not in paired:
                paired[second_items[partner]], any_sample[item] = item, index
            if paired.get(second_items[partner]) == item:
                examples.setdefault((item, index in first_wrong, partner in second_wrong), index)
    first_bad = {first_items[index] for index in answers.bad_reference}
    second_bad = {second_items[index] for index in other_answers.bad_reference}
    kinds: defaultdict[_Kind, list[int]] = defaultdict(list)
    for other, item in paired.items():
        if item not in first_bad and other not in second_bad:
            left, right = first_counts[item], second_counts[other]
            is_ahead = left.passed * right.total > right.passed * left.total
            kinds[left, right].append(examples.get((item, not is_ahead, is_ahead), any_sample[item]))
    unshared = len(first_counts) - len(paired), len(second_counts) - len(paired)
    return _Pairing(names, kinds, unshared, len(paired) - sum(map(len, kinds.values())), first_items)


def _comparison(pairing: _Pairing) -> PairComparison:
    """Each item counts once, by the difference between the two shares of right samples."""
    counts = +Counter({kind: len(indexes) for kind, indexes in pairing.items.items()})
    gains = {kind: Fraction(*kind[1]) - Fraction(*kind[0]) for kind in counts}
    differences: Counter[Fraction] = Counter()
    sides = Counter[Samples](), Counter[Samples]()
    for kind, times in counts.items():
        differences[gains[kind]] += times
        sides[0][kind[0]] += times
        sides[1][kind[1]] += times

    def won(sign: int) -> list[int]:
        indexes = chain.from_iterable(pairing.items[kind] for kind in counts if gains[kind] * sign > 0)
        return sorted(indexes, key=pairing.firsts.__getitem__) if pairing.firsts else list(indexes)

    neither = sum(times for (left, right), times in counts.items() if not left.passed + right.passed)
    p = paired_test(differences)
    return PairComparison(
        names=pairing.names,
        shared=counts.total(),
        both=differences[Fraction(0)] - neither,
        neither=neither,
        only_first=won(-1),
        only_second=won(1),
        p=p,
        difference=float(sum(gain * times for gain, times in differences.items()) / (counts.total() or 1)),
        difference_interval=difference_interval(differences, p),
        scores=(_score(sides[0]), _score(sides[1])),
        has_repeats=pairing.firsts is not None,
        unshared=pairing.unshared,
        bad_references=pairing.bad_references,
    )


def _score(items: Counter[Samples]) -> PairScore:
    right = sum(item.passed * times for item, times in items.items())
    total = sum(item.total * times for item, times in items.items())
    return PairScore(right, total, interval_by_item(items))


def failed_by_all(results: Results, contestant: int) -> list[Position]:
    """Possible bad references: this contestant's rows that every contestant with that reference fails.

    It takes two contestants at least. Rows already marked as bad references, or corrected, are left out. Of
    an item's repeated samples, all must fail, and the first is listed.
    """
    positions = []
    for field in results.finish().fields_of(contestant):
        suspects = results.outcomes(field).failing(contestant)
        suspects -= results.marks.rows_marked(contestant, field, Mark.BAD_REFERENCE)
        failed_by_another = RowSet()
        for other in results.numbers:
            if other != contestant and field in results.fields_of(other):
                passing, failing = _outcomes_of_other(results, contestant, other, field, suspects)
                suspects -= passing
                failed_by_another |= failing
        candidates = (Position(contestant, item, field) for item in suspects & failed_by_another)
        rows = [at.item for at in candidates if results.corrected_references(at) is None]
        if firsts := first_samples(results.dataset.contestants[contestant]):
            outcomes = results.outcomes(field)
            others = (outcomes.passing(contestant) | outcomes.failing(contestant)) - suspects
            cleared = {firsts[index] for index in others}
            earliest = {firsts[index]: index for index in reversed(rows) if firsts[index] not in cleared}
            rows = list(earliest.values())
        positions += [Position(contestant, item, field) for item in rows]
    return sorted(positions, key=lambda at: at.item)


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
    samples = (index, *samples_of(contestants[loser], index))
    rows = (row for sample in samples for row in results.item_rows(loser, sample))
    return next(row for row in rows if not results.is_right(row, adjudicated=adjudicated))


def grid_row(results: Results, at: Position) -> list[list[Position | None]]:
    """One item's rows, by contestant and then by each field of the dataset. None is a row that is absent."""
    dataset = results.dataset
    return [
        [dataset.counterpart(at._replace(field=field), contestant) for field in dataset.fields]
        for contestant in results.numbers
    ]
