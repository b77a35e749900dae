"""The search for the stages and match rule that best agree with some verdicts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from stemreview.scorer import PRESETS, RULES_TO_TRY, SPEECH_PRESET, WORD_STAGES, Pipeline, Stage, rule_named

_BEAM = 3
_MOST_TESTED = 100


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
    """A beam search from one pipeline. It knows the data only through `cost` and `is_lucky`.

    A lucky candidate passes too many wrong answers by chance, and is never ranked first. A rule that compares
    values needs the raw text, so it has a search of its own, with no other rule and few stages.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        names: Iterable[str],
        cost: Callable[[Candidate], int],
        is_lucky: Callable[[Candidate], bool],
    ) -> None:
        self._start = Candidate(frozenset(pipeline.stages), pipeline.match)
        self._compares_values = pipeline.rule.judge is not None
        self._names = _toggles_for_value_rule(pipeline, names) if self._compares_values else tuple(names)
        rules = () if self._compares_values else (name for name in RULES_TO_TRY if not rule_named(name).judge)
        self._rules = tuple(dict.fromkeys((*rules, pipeline.match)))
        self._lossy = {name for name in self._names if pipeline.stage(name).is_lossy}
        self._custom = {name for name in self._names if pipeline.stage(name).is_custom}
        self._finders = {name for name in self._names if pipeline.stage(name).find_answer}
        # Building the preset for speech loads its packages, so it is left to the caller.
        presets = (pipeline.with_preset(name).stages for name in PRESETS if name != SPEECH_PRESET)
        self._presets = [stages for stages in presets if set(stages) <= set(self._names)]
        self._cost, self._is_lucky = cost, is_lucky
        self._ranks: dict[Candidate, _Rank] = {}

    def best(self, count: int) -> list[Candidate]:
        """Up to `count` candidates, best first, none of which has a change that gains nothing."""
        self._rank_all((self._start, *self._neighbours(self._start)))
        if not self._compares_values:
            self._rank_all(self._distant_candidates())
        expanded = {self._start}
        while fresh := [other for other in self._beam() if other not in expanded]:
            expanded.add(fresh[0])
            self._rank_all(self._neighbours(fresh[0]))
        while True:
            leaders = self._leaders(count)
            if list(map(self._simplified, leaders)) == leaders:
                return leaders

    def best_with_same_rule(self) -> Candidate:
        """Of the candidates that `best` met, the best that keeps the rule of the start."""
        return min((other for other in self._ranks if other.match == self._start.match), key=self._rank)

    def best_lucky(self, cost_to_beat: int) -> Candidate | None:
        """Of the lucky candidates that `best` met, the one that agrees best with the verdicts."""
        better = sorted(
            (other for other, rank in self._ranks.items() if rank.cost < cost_to_beat), key=self._rank
        )
        lucky = next(filter(self._is_lucky, better[:_MOST_TESTED]), None)
        return lucky and self._simplified(lucky)

    def _distant_candidates(self) -> Iterator[Candidate]:
        start = self._start
        yield from (start.toggled(*pair) for pair in combinations(self._names, 2))
        yield from (Candidate(frozenset(names), start.match) for names in self._presets)
        # The rules that count words are useless once `space` has run, so they get a start that keeps words.
        yield from (Candidate(frozenset(WORD_STAGES), rule) for rule in self._rules)
        # Some rows need three stages or more at once, and no smaller step shows a gain.
        lossless = start.stages.union(set(self._names) - self._lossy)
        for left_off in (set(), self._custom, self._finders, self._custom | self._finders):
            yield self._simplified(Candidate(lossless - (left_off - start.stages), start.match))

    def _beam(self) -> list[Candidate]:
        """The best few, and the best with the current rule, since looser rules win the first steps."""
        return [*self._leaders(_BEAM), self.best_with_same_rule()]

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
            if self._rank(other) < rank and self._is_lucky(other) <= self._is_lucky(candidate):
                return self._simplified(other)
        return candidate

    def _leaders(self, count: int) -> list[Candidate]:
        """The best candidates so far, skipping any that only adds changes to a better one."""
        leaders: list[Candidate] = []
        for candidate in sorted(self._ranks, key=self._ranks.__getitem__):
            if len(leaders) == count:
                break
            is_redundant = any(self._extends(candidate, better) for better in leaders)
            if not is_redundant and not self._is_lucky(candidate):
                leaders.append(candidate)
        return leaders

    def _extends(self, candidate: Candidate, other: Candidate) -> bool:
        same_rule = other.match in (self._start.match, candidate.match)
        return same_rule and self._toggles(other) <= self._toggles(candidate)


def _toggles_for_value_rule(pipeline: Pipeline, names: Iterable[str]) -> tuple[str, ...]:
    """The stages worth toggling under a rule that compares values.

    Any other stage is redundant with the rule, or drops signs and decimal points that the rule needs. The
    last stage that finds the answer stays on, as the rule is slow and unreliable on whole responses.
    """
    last_finder = [stage for stage in pipeline.running if stage.find_answer][-1:]
    return tuple(
        stage.name
        for stage in map(pipeline.stage, names)
        if stage not in last_finder and (stage in pipeline.running or _can_help_value_rule(stage))
    )


def _can_help_value_rule(stage: Stage) -> bool:
    converts_script = stage.dependency is not None and not stage.for_speech
    return not stage.is_lossy and (stage.extracts or stage.is_custom or converts_script)
