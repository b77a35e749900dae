"""How far reviewers agree with each other, and scorers with the verdicts."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal, TypeAlias

from stemreview.analysis import statistics
from stemreview.data import Position, reference_key
from stemreview.review import Confusion, Mark, Opinion, Results, correct
from stemreview.store import Statement, Verdict, settle

OtherScorer: TypeAlias = Callable[[Position], bool | None]

OURS = "scoring algorithm"
TREATMENT = (
    "Shared rows are distinct outputs that both called acceptable or unacceptable themselves, whatever was "
    "resolved later. Rows that either called unsure or a bad reference are set aside."
)
_DEFINITE = (Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE)


@dataclass(frozen=True, slots=True)
class Pair:
    """Two reviewers, as `TREATMENT` says. `raw` and `kappa` are None where they are not defined."""

    first: str
    second: str
    shared: int
    conflicts: int
    raw: float | None
    kappa: float | None
    set_aside: int


@dataclass(frozen=True, slots=True)
class ScorerCheck:
    """A scorer against the verdicts that it covers. `ours` is our own outcome against those same verdicts."""

    name: str
    kind: Literal["ours", "opinion", "recorded"]
    confusion: Confusion
    ours: Confusion


@dataclass(frozen=True, slots=True)
class Overlap:
    """The opinion against our outcome, on every row that it covers, judged or not."""

    both_pass: int
    both_fail: int
    only_ours: int
    only_opinion: int


@dataclass(frozen=True, slots=True)
class BestThreshold:
    """Passing scores of at least `value` contradicts `errors` of `total`, the fewest possible.

    With no verdict on a scored row, our own outcomes stand in for the verdicts.
    """

    value: float
    errors: int
    total: int
    against: Literal["verdicts", "outcomes"]


@dataclass(frozen=True, slots=True)
class OpinionCheck:
    """`unit` is `item` where an opinion on whole items meets several fields in view."""

    name: str
    field: str | None
    unit: Literal["row", "item"]
    threshold: float | None
    overlap: Overlap
    best: BestThreshold | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """`reviewers` have a verdict in view. `scorers` starts with our own."""

    reviewers: tuple[str, ...]
    pairs: tuple[Pair, ...]
    scorers: tuple[ScorerCheck, ...]
    opinion: OpinionCheck | None


def measure_agreement(results: Results, opinion: Opinion | None = None) -> Agreement:
    """Everything is on the rows in view, under the pipeline in force."""
    reviewers, pairs = _pairs(results)
    judged = [(at, acceptable) for at, acceptable in results.marks.judged() if results.in_view(at)]
    ours = Confusion.of(Counter((results.passes(at), acceptable) for at, acceptable in judged))
    scorers = [ScorerCheck(OURS, "ours", ours, ours)]
    checked = None
    if opinion:
        whole = opinion.field is None and any(
            len(results.fields_of(number)) > 1 for number in opinion.remarks
        )
        rival = _Rival(results, opinion.passes, whole)
        truths = rival.truths(judged)
        scorers.append(rival.check(opinion.name, "opinion", truths))
        checked = _check_opinion(opinion, rival, truths)
    for name, recorded in _recorded(results):
        rival = _Rival(results, recorded)
        scorers.append(rival.check(name, "recorded", rival.truths(judged)))
    return Agreement(reviewers, pairs, tuple(scorers), checked)


def _pairs(results: Results) -> tuple[tuple[str, ...], tuple[Pair, ...]]:
    said = list(_own_verdicts(results))
    reviewers = tuple(sorted({name for verdicts in said for name in verdicts}))
    tables: defaultdict[tuple[str, str], Counter[tuple[Verdict | None, Verdict | None]]] = defaultdict(
        Counter
    )
    for verdicts in said:
        for first, second in combinations(sorted(verdicts), 2):
            tables[first, second][verdicts[first], verdicts[second]] += 1
    pairs = []
    for first, second in combinations(reviewers, 2):
        table = tables[first, second]
        definite: dict[tuple[Hashable, Hashable], int] = {
            pair: table[pair] for pair in product(_DEFINITE, _DEFINITE)
        }
        shared, agreed = sum(definite.values()), sum(table[each, each] for each in _DEFINITE)
        raw = agreed / shared if shared else None
        kappa = statistics.kappa(definite)
        pairs.append(Pair(first, second, shared, shared - agreed, raw, kappa, table.total() - shared))
    return reviewers, tuple(pairs)


def _own_verdicts(results: Results) -> Iterator[dict[str, Verdict | None]]:
    """For each output key in view, what each reviewer said. None is a reviewer's conflict with themselves."""
    marks = results.marks
    own = {key: marks.ledger.standing(key, resolutions=False) for key in marks.ledger.keys}
    own = {key: [each for each in said if each.verdict] for key, said in own.items()}
    flagged = {key: said for key, said in own.items() if said and said[0].verdict is Verdict.BAD_REFERENCE}
    for key, said in own.items():
        if not said or key in flagged:
            continue
        rows = marks.rows(key) or marks.locator.rows(said[0])
        if any(map(results.in_view, rows)):
            about_item = flagged.get(reference_key(results.dataset.row(rows[0])), []) if flagged else []
            yield _by_reviewer(said + about_item)


def _by_reviewer(said: Sequence[Statement]) -> dict[str, Verdict | None]:
    names = {each.reviewer for each in said}
    return {name: settle([each.verdict for each in said if each.reviewer == name])[0] for name in names}


@dataclass(frozen=True, slots=True)
class _Rival:
    """Another scorer beside ours. With `whole` it meets whole items, each under its first row in view."""

    results: Results
    passes: OtherScorer
    whole: bool = False

    def ours(self, at: Position) -> bool:
        return (
            bool(self.results.item_passes(at.contestant, at.item)) if self.whole else self.results.passes(at)
        )

    def rows(self, contestant: int) -> Iterator[Position]:
        last = None
        for at in self.results.positions(contestant):
            if not (self.whole and at.item == last):
                yield at
            last = at.item

    def truths(self, judged: Sequence[tuple[Position, bool]]) -> dict[Position, bool]:
        """The verdicts, each on a row that the rival has scored. That may be another contestant's."""
        truths: dict[Position, bool] = {}
        for first, acceptable in judged:
            rows = [first] if self.passes(first) is not None else self.results.marks.locator.covered(first)
            at = next((each for each in rows if self.passes(each) is not None), None)
            if at and self.whole:
                truths |= self._item_truth(at)
            elif at:
                truths[at] = acceptable
        return truths

    def _item_truth(self, at: Position) -> dict[Position, bool]:
        """An item is wrong once a row is unacceptable, and right when every row is correct after review."""
        results = self.results
        every = (at._replace(field=name) for name in results.fields_of(at.contestant))
        marks = {each: results.marks.mark(each) for each in every if results.dataset.has_row(each)}
        right = [correct(results.passes(each), mark) for each, mark in marks.items()]
        decided = None not in right and (all(right) or Mark.UNACCEPTABLE in marks.values())
        return {next(iter(marks)): all(right)} if decided else {}

    def check(
        self, name: str, kind: Literal["opinion", "recorded"], truths: dict[Position, bool]
    ) -> ScorerCheck:
        theirs = Counter((bool(self.passes(at)), truth) for at, truth in truths.items())
        ours = Counter((self.ours(at), truth) for at, truth in truths.items())
        return ScorerCheck(name, kind, Confusion.of(theirs), Confusion.of(ours))


def _check_opinion(opinion: Opinion, rival: _Rival, truths: dict[Position, bool]) -> OpinionCheck:
    counts: Counter[tuple[bool, bool | None]] = Counter()
    against_ours: list[tuple[float, bool]] = []
    for at in (at for number in opinion.remarks for at in rival.rows(number)):
        if remark := opinion.on(at):
            ours = rival.ours(at)
            counts[ours, remark.passed] += 1
            if remark.score is not None:
                against_ours.append((remark.score, ours))
    against_verdicts = [
        (remark.score, truth)
        for at, truth in truths.items()
        if (remark := opinion.on(at)) and remark.score is not None
    ]
    return OpinionCheck(
        name=opinion.name,
        field=opinion.field,
        unit="item" if rival.whole else "row",
        threshold=opinion.threshold,
        overlap=Overlap(counts[True, True], counts[False, False], counts[True, False], counts[False, True]),
        best=_best(against_verdicts, "verdicts") or _best(against_ours, "outcomes"),
    )


def _best(
    scored: Sequence[tuple[float, bool]], against: Literal["verdicts", "outcomes"]
) -> BestThreshold | None:
    found = statistics.best_threshold(scored)
    if found is None:
        return None
    below = max((score for score, _ in scored if score < found.value), default=-math.inf)
    above = min((score for score, _ in scored if score >= found.value), default=math.inf)
    return BestThreshold(_roundest(below, above), found.errors, len(scored), against)


def _roundest(below: float, above: float) -> float:
    """A short number that parts the scores where any in (below, above] does, so that it can be typed back."""
    if math.isinf(above):
        return math.floor(below) + 1
    if above.is_integer():
        return above
    for digits in range(1 if math.isfinite(below) else 2, 13):
        short: float = math.floor(above * 10**digits + 1e-9) / 10**digits
        if below < short <= above:
            return short
    return above


def _recorded(results: Results) -> Iterator[tuple[str, OtherScorer]]:
    """Each metric that a tool wrote down. It is about the first field."""
    contestants = results.dataset.contestants
    metrics: defaultdict[str, dict[tuple[int, str], Sequence[bool | None]]] = defaultdict(dict)
    for number, each in enumerate(contestants):
        for recorded in each.recorded:
            metrics[f"{recorded.tool} {recorded.metric}"][number, each.items.fields[0]] = recorded.outcomes

    def scorer(columns: dict[tuple[int, str], Sequence[bool | None]]) -> OtherScorer:
        return lambda at: column[at.item] if (column := columns.get((at.contestant, at.field))) else None

    return ((name, scorer(columns)) for name, columns in metrics.items())
