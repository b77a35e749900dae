"""The search for the stages and match rule that best agree with some verdicts."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from stemreview.text.pipeline import Pipeline
from stemreview.text.stages import PRESETS

_RULES = ("exact", "prefix", "suffix", "contains-words", "contains", "f1:0.75", "f1:0.5")
"""From the strictest to the loosest."""

_LOSSY = frozenset({"last-number", "basic-only"})
"""Stages that throw most of a text away, so that any other is preferred."""

_BEAM = 3


class Candidate(NamedTuple):
    """Stages that run in the catalogue's order, as `--stages` has them, and a match rule."""

    stages: frozenset[str]
    match: str

    def toggled(self, *names: str) -> "Candidate":
        return Candidate(self.stages.symmetric_difference(names), self.match)


class Search:
    """A beam search from the pipeline in force. It knows the verdicts only through `cost`."""

    def __init__(self, pipeline: Pipeline, cost: Callable[[Candidate], Fraction]) -> None:
        self._start = Candidate(frozenset(pipeline.stages), pipeline.match)
        self._names = pipeline.usable
        self._rules = _RULES if pipeline.match in _RULES else (*_RULES, pipeline.match)
        self._cost = cost
        self._ranks: dict[Candidate, tuple[Fraction, int, int, int, list[int]]] = {}

    def best_first(self) -> Iterator[Candidate]:
        """The candidates met in which every change earns its place. There is always the start."""
        start = self._start
        self._meet(self._neighbours(start))
        self._meet(start.toggled(*pair) for pair in combinations(self._names, 2))
        self._meet(Candidate(frozenset(names), rule) for names in PRESETS.values() for rule in self._rules)
        # Some rows need three stages or more at once, and no smaller step shows a gain.
        self._trim(start._replace(stages=start.stages.union(self._names) - _LOSSY))
        expanded = {start}
        while fresh := [each for each in self._beam() if each not in expanded]:
            expanded.add(fresh[0])
            self._meet(self._neighbours(fresh[0]))
        return self._unpadded(self._ranks)

    def _beam(self) -> list[Candidate]:
        """The best few, and the best under the rule in force, which a looser rule's head start would hide."""
        leaders = self._unpadded(self._ranks)
        beam = [each for _, each in zip(range(_BEAM), leaders, strict=False)]
        same_rule = [each for each in self._ranks if each.match == self._start.match]
        return [*beam, next(self._unpadded(same_rule))]

    def _neighbours(self, candidate: Candidate) -> Iterator[Candidate]:
        yield from (candidate._replace(match=rule) for rule in self._rules)
        yield from map(candidate.toggled, self._names)

    def _meet(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._rank(candidate)

    def _rank(self, candidate: Candidate) -> tuple[Fraction, int, int, int, list[int]]:
        if candidate not in self._ranks:
            toggles = candidate.stages ^ self._start.stages
            self._ranks[candidate] = (
                self._cost(candidate),
                len(toggles) + (candidate.match != self._start.match),
                self._rules.index(candidate.match),
                len(candidate.stages & _LOSSY),
                sorted(map(self._names.index, toggles)),
            )
        return self._ranks[candidate]

    def _trim(self, candidate: Candidate) -> Candidate:
        """Take changes back, one at a time, for as long as that costs nothing."""
        rank = self._rank(candidate)
        simpler = [
            candidate.toggled(name) for name in self._names if name in candidate.stages ^ self._start.stages
        ]
        for each in (candidate._replace(match=self._start.match), *reversed(simpler)):
            if self._rank(each) < rank:
                return self._trim(each)
        return candidate

    def _unpadded(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """In rank order, less each one that only adds changes to a better one."""
        kept: list[Candidate] = []
        waiting = sorted(candidates, key=self._rank, reverse=True)
        while waiting:
            candidate = waiting.pop()
            if not any(self._extends(candidate, better) for better in kept):
                kept.append(self._trim(candidate))
                yield kept[-1]

    def _extends(self, candidate: Candidate, other: Candidate) -> bool:
        start = self._start
        same_rule = other.match in (start.match, candidate.match)
        return same_rule and other.stages ^ start.stages <= candidate.stages ^ start.stages
