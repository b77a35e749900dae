"""The search for the stages and match rule that best agree with some verdicts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from stemreview.scorer import PRESETS, RULES_TO_TRY, WORD_STAGES, Pipeline

_BEAM = 3


class Candidate(NamedTuple):
    """Stages that run in the catalogue's order, as `--stages` has them, and a match rule."""

    stages: frozenset[str]
    match: str

    def toggled(self, *names: str) -> "Candidate":
        return Candidate(self.stages.symmetric_difference(names), self.match)


class _Rank(NamedTuple):
    """Lower is better. No two candidates tie, so the result never depends on the order of the search."""

    cost: int
    changes: int
    looseness: int
    lossy_stages: int
    toggles: list[int]


class Search:
    """A beam search from the pipeline in force. It knows the verdicts only through `cost`."""

    def __init__(self, pipeline: Pipeline, cost: Callable[[Candidate], int]) -> None:
        self._start = Candidate(frozenset(pipeline.stages), pipeline.match)
        self._names = pipeline.usable
        self._rules = tuple(dict.fromkeys((*RULES_TO_TRY, pipeline.match)))
        self._lossy = {name for name in self._names if pipeline.stage(name).is_lossy}
        self._custom = {name for name in self._names if pipeline.stage(name).is_custom}
        self._cost = cost
        self._ranks: dict[Candidate, _Rank] = {}

    def best(self, count: int) -> list[Candidate]:
        """Up to `count` candidates, best first, none of which has a change that gains nothing."""
        self._rank_all(self._first_candidates())
        expanded = {self._start}
        while fresh := [other for other in self._beam() if other not in expanded]:
            expanded.add(fresh[0])
            self._rank_all(self._neighbours(fresh[0]))
        while True:
            leaders = self._leaders(count)
            if list(map(self._simplified, leaders)) == leaders:
                return leaders

    def _first_candidates(self) -> Iterator[Candidate]:
        start = self._start
        yield from self._neighbours(start)
        yield from (start.toggled(*pair) for pair in combinations(self._names, 2))
        yield from (Candidate(frozenset(names), start.match) for names in PRESETS.values())
        # The rules that count words are useless once `space` has run, so they get a start that keeps words.
        yield from (Candidate(frozenset(WORD_STAGES), rule) for rule in self._rules)
        # Some rows need three stages or more at once, and no smaller step shows a gain.
        lossless = start.stages.union(set(self._names) - self._lossy)
        for stages in (lossless, lossless - (self._custom - start.stages)):
            yield self._simplified(Candidate(stages, start.match))

    def _beam(self) -> list[Candidate]:
        """The best few, and the best with the current rule, since looser rules win the first steps."""
        same_rule = [other for other in self._ranks if other.match == self._start.match]
        return [*self._leaders(_BEAM), min(same_rule, key=self._rank)]

    def _neighbours(self, candidate: Candidate) -> Iterator[Candidate]:
        yield from (candidate._replace(match=rule) for rule in self._rules)
        yield from map(candidate.toggled, self._names)

    def _rank_all(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._rank(candidate)

    def _toggles(self, candidate: Candidate) -> frozenset[str]:
        return candidate.stages ^ self._start.stages

    def _rank(self, candidate: Candidate) -> _Rank:
        if candidate not in self._ranks:
            toggles = self._toggles(candidate)
            self._ranks[candidate] = _Rank(
                cost=self._cost(candidate),
                changes=len(toggles) + (candidate.match != self._start.match),
                looseness=self._rules.index(candidate.match),
                lossy_stages=len(candidate.stages & self._lossy),
                toggles=sorted(map(self._names.index, toggles)),
            )
        return self._ranks[candidate]

    def _simplified(self, candidate: Candidate) -> Candidate:
        """The candidate with its changes undone, one at a time, for as long as that adds no error."""
        rank = self._rank(candidate)
        simpler = [candidate.toggled(self._names[index]) for index in reversed(rank.toggles)]
        for other in (candidate._replace(match=self._start.match), *simpler):
            if self._rank(other) < rank:
                return self._simplified(other)
        return candidate

    def _leaders(self, count: int) -> list[Candidate]:
        """The best candidates so far, skipping any that only adds changes to a better one."""
        leaders: list[Candidate] = []
        for candidate in sorted(self._ranks, key=self._ranks.__getitem__):
            if len(leaders) == count:
                break
            if not any(self._extends(candidate, better) for better in leaders):
                leaders.append(candidate)
        return leaders

    def _extends(self, candidate: Candidate, other: Candidate) -> bool:
        same_rule = other.match in (self._start.match, candidate.match)
        return same_rule and self._toggles(other) <= self._toggles(candidate)
