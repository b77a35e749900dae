"""How far reviewers agree with each other, and scorers with the verdicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Literal, TypeAlias

from stemreview.analysis import statistics
from stemreview.data import Position, reference_key
from stemreview.review import Confusion, Mark, Opinion, Results
from stemreview.store import Statement, Verdict, combine_verdicts

_Outcomes: TypeAlias = Callable[[Position], bool | None]
"""Whether another scorer passes a row, or None if it has not scored the row."""

_ALGORITHM_NAME = "scoring algorithm"
"""A released value in JSON."""
SHARED_ROWS_NOTE = (
    "Shared rows are distinct outputs that both called acceptable or unacceptable themselves, whatever was "
    "resolved later. Rows that either called unsure or a bad reference are set aside."
)
_DEFINITE = frozenset({Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE})


@dataclass(frozen=True, slots=True)
class ReviewerPair:
    """Two reviewers' agreement, as `SHARED_ROWS_NOTE` counts it. `raw` and `kappa` may be undefined."""

    first: str
    second: str
    shared: int
    conflicts: int
    raw: float | None
    kappa: float | None
    set_aside: int


@dataclass(frozen=True, slots=True)
class ScorerCheck:
    """A scorer against the verdicts on the rows it scored. `ours` is the pipeline's on those rows.

    `model` is set for a stored judge.
    """

    name: str
    kind: Literal["ours", "opinion", "recorded"]
    confusion: Confusion
    ours: Confusion
    model: str | None = None


@dataclass(frozen=True, slots=True)
class Overlap:
    """The opinion against our scorer, on every row that the opinion covers, judged or not.

    A blind review leaves out the rows whose opinions it hides.
    """

    both_pass: int
    both_fail: int
    only_ours: int
    only_opinion: int

    @property
    def total(self) -> int:
        return self.both_pass + self.both_fail + self.only_ours + self.only_opinion


@dataclass(frozen=True, slots=True)
class BestThreshold:
    """The threshold `value` is wrong on `errors` of `total` rows, which is the fewest possible.

    If no scored row has a verdict, our scorer's outcomes are used instead.
    """

    value: float
    errors: int
    total: int
    against: Literal["verdicts", "outcomes"]


@dataclass(frozen=True, slots=True)
class OpinionCheck:
    """`unit` is `item` if the opinion is on whole items and several fields are in view."""

    name: str
    field: str | None
    unit: Literal["row", "item"]
    threshold: float | None
    overlap: Overlap
    best: BestThreshold | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """`reviewers` are those with a verdict in view. `scorers` starts with our scorer.

    `opinions` has every opinion, and `opinion` repeats the imported one.
    """

    reviewers: tuple[str, ...]
    pairs: tuple[ReviewerPair, ...]
    scorers: tuple[ScorerCheck, ...]
    opinion: OpinionCheck | None
    opinions: tuple[OpinionCheck, ...]


def measure_agreement(results: Results, opinions: Iterable[Opinion] = ()) -> Agreement:
    """Counts only the rows in view, under the current pipeline."""
    reviewers, pairs = _reviewer_pairs(results)
    judged = results.judged()
    confusion = Confusion.of(Counter((results.passes_corrected(at), acceptable) for at, acceptable in judged))
    # Other scorers saw the references in the file, so they are not held to verdicts on corrected ones.
    judged = [(at, acceptable) for at, acceptable in judged if not results.corrected_references(at)]
    scorers = [ScorerCheck(_ALGORITHM_NAME, "ours", confusion, confusion)]
    checks, imported = [], None
    for opinion in opinions:
        several_fields = any(len(results.fields_of(number)) > 1 for number in opinion.contestants)
        other = _OtherScorer(results, opinion.passes, by_item=opinion.is_on_whole_items and several_fields)
        truths = other.truths(judged)
        scorers.append(other.check(opinion.name, "opinion", truths, opinion.model))
        checks.append(_check_opinion(opinion, other, truths))
        if opinion.model is None:
            imported = checks[-1]
    for name, columns in _recorded_metrics(results).items():
        other = _OtherScorer(results, partial(_recorded_outcome, columns))
        scorers.append(other.check(name, "recorded", other.truths(judged)))
    return Agreement(reviewers, pairs, tuple(scorers), imported, tuple(checks))


def _reviewer_pairs(results: Results) -> tuple[tuple[str, ...], tuple[ReviewerPair, ...]]:
    outputs = list(_verdicts_by_reviewer(results))
    reviewers = tuple(sorted({name for verdicts in outputs for name in verdicts}))
    tables: defaultdict[tuple[str, str], Counter[tuple[Hashable, Hashable]]] = defaultdict(Counter)
    for verdicts in outputs:
        for first, second in combinations(sorted(verdicts), 2):
            tables[first, second][verdicts[first], verdicts[second]] += 1
    pairs = []
    for first, second in combinations(reviewers, 2):
        table = tables[first, second]
        definite = {pair: count for pair, count in table.items() if _DEFINITE.issuperset(pair)}
        shared, agreed = sum(definite.values()), sum(table[verdict, verdict] for verdict in _DEFINITE)
        raw = agreed / shared if shared else None
        kappa = statistics.kappa(definite)
        pairs.append(ReviewerPair(first, second, shared, shared - agreed, raw, kappa, table.total() - shared))
    return reviewers, tuple(pairs)


def _verdicts_by_reviewer(results: Results) -> Iterator[dict[str, Verdict | None]]:
    """Each reviewer's verdict, for each output in view. It is None if the reviewer judged both ways."""
    attached = results.marks.attached
    on_outputs: dict[str, list[Statement]] = {}
    on_references: dict[str, list[Statement]] = {}
    for key in attached.rows:
        standing = attached.standing(key, resolutions=False)
        if statements := [statement for statement in standing if statement.verdict]:
            by_key = on_references if statements[0].verdict is Verdict.BAD_REFERENCE else on_outputs
            by_key[key] = statements
    for key, statements in on_outputs.items():
        rows = attached.rows[key]
        if any(map(results.in_view, rows)):
            if on_references:
                objections = on_references.get(reference_key(results.dataset.row(rows[0])), [])
                statements += [statement for statement in objections if not statement.is_correction]
            yield _settle_by_reviewer(statements)


def _settle_by_reviewer(statements: Sequence[Statement]) -> dict[str, Verdict | None]:
    verdicts = defaultdict(list)
    for statement in statements:
        verdicts[statement.reviewer].append(statement.verdict)
    return {reviewer: combine_verdicts(given)[0] for reviewer, given in verdicts.items()}


@dataclass(frozen=True, slots=True)
class _OtherScorer:
    """A scorer to compare with our scorer. With `by_item`, an item's first row stands for it."""

    results: Results
    passes: _Outcomes
    by_item: bool = False

    def algorithm_passes(self, at: Position) -> bool:
        if self.by_item:
            return bool(self.results.item_passes(at.contestant, at.item))
        return self.results.passes(at)

    def rows(self, contestant: int) -> Iterator[Position]:
        last_item = None
        for at in self.results.positions(contestant):
            if not (self.by_item and at.item == last_item):
                yield at
            last_item = at.item

    def truths(self, judged: Sequence[tuple[Position, bool]]) -> dict[Position, bool]:
        """Whether each judged output is acceptable, keyed by a row with that output that this scorer scored.

        The row may belong to another contestant than the one that was judged.
        """
        truths: dict[Position, bool] = {}
        for first, acceptable in judged:
            rows = [first] if self.passes(first) is not None else self.results.marks.locator.covered(first)
            at = next((row for row in rows if self.passes(row) is not None), None)
            if at:
                truths |= self._item_truth(at) if self.by_item else {at: acceptable}
        return truths

    def _item_truth(self, at: Position) -> dict[Position, bool]:
        """An item is wrong once a row is unacceptable, and right when every row is correct after review."""
        rows = self.results.item_rows(at.contestant, at.item)
        right = [self.results.is_right(row, adjudicated=True) for row in rows]
        is_rejected = Mark.UNACCEPTABLE in map(self.results.mark, rows)
        is_sound = None not in right and not any(map(self.results.corrected_references, rows))
        return {rows[0]: all(right)} if is_sound and (all(right) or is_rejected) else {}

    def check(
        self,
        name: str,
        kind: Literal["opinion", "recorded"],
        truths: dict[Position, bool],
        model: str | None = None,
    ) -> ScorerCheck:
        other = Counter((bool(self.passes(at)), truth) for at, truth in truths.items())
        algorithm = Counter((self.algorithm_passes(at), truth) for at, truth in truths.items())
        return ScorerCheck(name, kind, Confusion.of(other), Confusion.of(algorithm), model)


def _check_opinion(opinion: Opinion, other: _OtherScorer, truths: dict[Position, bool]) -> OpinionCheck:
    counts: Counter[tuple[bool, bool | None]] = Counter()
    against_outcomes: list[tuple[float, bool]] = []
    for at in (at for number in opinion.contestants for at in other.rows(number)):
        if (remark := opinion.on(at)) and not other.results.marks.hides(at):
            passed = other.algorithm_passes(at)
            counts[passed, remark.passed] += 1
            if remark.score is not None:
                against_outcomes.append((remark.score, passed))
    against_verdicts = [
        (remark.score, truth)
        for at, truth in truths.items()
        if (remark := opinion.on(at)) and remark.score is not None
    ]
    return OpinionCheck(
        name=opinion.name,
        field=opinion.field,
        unit="item" if other.by_item else "row",
        threshold=opinion.threshold,
        overlap=Overlap(counts[True, True], counts[False, False], counts[True, False], counts[False, True]),
        best=_best_threshold(against_verdicts, "verdicts") or _best_threshold(against_outcomes, "outcomes"),
    )


def _best_threshold(
    scored: Sequence[tuple[float, bool]], against: Literal["verdicts", "outcomes"]
) -> BestThreshold | None:
    best = statistics.best_threshold(scored)
    if best is None:
        return None
    errors, threshold = best
    below = max((score for score, _ in scored if score < threshold), default=-math.inf)
    above = min((score for score, _ in scored if score >= threshold), default=math.inf)
    return BestThreshold(_shortest_between(below, above), errors, len(scored), against)


def _shortest_between(below: float, above: float) -> float:
    """A number in (below, above] with few digits, which is easy to pass to --opinion-threshold."""
    if math.isinf(above):
        return math.floor(below) + 1
    if above.is_integer():
        return above
    for digits in range(1 if math.isfinite(below) else 2, 13):
        short: float = math.floor(above * 10**digits + 1e-9) / 10**digits
        if below < short <= above:
            return short
    return above


def _recorded_metrics(results: Results) -> dict[str, dict[tuple[int, str], Sequence[bool | None]]]:
    """The outcomes that other tools recorded, by metric and then by contestant and its first field."""
    metrics: defaultdict[str, dict[tuple[int, str], Sequence[bool | None]]] = defaultdict(dict)
    for number, contestant in enumerate(results.dataset.contestants):
        for recorded in contestant.recorded:
            name = f"{recorded.tool} {recorded.metric}"
            metrics[name][number, contestant.items.fields[0]] = recorded.outcomes
    return metrics


def _recorded_outcome(columns: Mapping[tuple[int, str], Sequence[bool | None]], at: Position) -> bool | None:
    column = columns.get((at.contestant, at.field))
    return column[at.item] if column else None
