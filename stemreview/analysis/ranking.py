"""The order of the suggestions: estimated outcomes make a shortlist, and real ones rank it."""

import math
from collections.abc import Mapping
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from stemreview.analysis.evidence import Evidence
from stemreview.analysis.search import Candidate, Search
from stemreview.review import RowSet
from stemreview.scorer import (
    ANSWER_PRESET,
    DEFAULT_RULE,
    SPEECH_PRESET,
    Pipeline,
    missing_extra,
    rule_named,
    stages_to_try,
)


class Ranking(NamedTuple):
    """The pipelines that agree with the verdicts better than the current one.

    `sound` lists those that do not pass by chance, best first. `first` is the best of them, or else the
    current pipeline. `same_rule` is the best with the current match rule. `lucky` also beats the current
    pipeline, but passes too many wrong answers by chance.
    """

    sound: list[Pipeline]
    first: Pipeline
    same_rule: Pipeline
    lucky: Pipeline | None = None


class Ranker:
    def __init__(self, evidence: Evidence, *, transcripts: bool) -> None:
        self._evidence = evidence
        current = self._current = evidence.current
        self._stages = {name: current.stage(name) for name in stages_to_try(current, transcripts=transcripts)}
        tries_speech = transcripts and not missing_extra(SPEECH_PRESET)
        self._speech = preset_with_own_stages(current, SPEECH_PRESET) if tries_speech else None
        by_value = current if current.rule.judge else preset_with_own_stages(current, ANSWER_PRESET)
        by_text = current.with_match(DEFAULT_RULE) if current.rule.judge else current.without_recorded
        # A transcript holds no answer to find.
        self._starts = (by_text,) if transcripts and not current.rule.judge else (by_text, by_value)
        self._estimate = cache(self._estimate_now)
        self._pipeline = cache(
            lambda candidate: current.with_stages(candidate.stages).with_match(candidate.match)
        )
        self._is_lucky = cache(lambda candidate: evidence.chance.seems_high(self._pipeline(candidate)))
        # The slow rule runs only once. The rows that pass only with it are assumed to pass under every
        # candidate that uses this rule.
        last = self._starts[-1]
        quickly = evidence.trials.estimate(last.running, last.rule.quickest)
        self._slow_passes = evidence.passing(last) - RowSet.of(quickly)

    def rank(self, rows: RowSet, limit: int, *, with_lucky: bool = False) -> Ranking:
        """Rank pipelines by the verdicts on `rows` alone."""
        searches = self._searches(rows)
        sound = self._sound(searches, rows, limit)
        same_rule = searches[1 if self._current.rule.judge else 0].best_with_same_rule()
        lucky = self._lucky(searches, rows) if with_lucky else None
        return Ranking(sound, sound[0] if sound else self._current, self._pipeline(same_rule), lucky)

    def _lucky(self, searches: list[Search], rows: RowSet) -> Pipeline | None:
        to_beat = self._cost(rows, self._current)
        candidates = (self._pipeline(best) for search in searches if (best := search.best_lucky(to_beat)))
        lucky = (other for other in candidates if self._is_high(other) and self._cost(rows, other) < to_beat)
        return min(lucky, key=partial(self._cost, rows), default=None)

    def _searches(self, rows: RowSet) -> list[Search]:
        cost, to_beat = partial(self._estimated_cost, rows), self._to_beat(rows)

        def is_lucky(candidate: Candidate) -> bool:
            # The test takes time, and matters only for a candidate that could be listed.
            return cost(candidate) < to_beat and self._is_lucky(candidate)

        return [Search(start, self._stages, cost, is_lucky) for start in self._starts]

    def _to_beat(self, rows: RowSet) -> float:
        """Any sound pipeline beats one that passes by chance."""
        return math.inf if self._is_high(self._current) else self._cost(rows, self._current)

    def _sound(self, searches: list[Search], rows: RowSet, limit: int) -> list[Pipeline]:
        to_beat = self._to_beat(rows)
        candidates = [candidate for search in searches for candidate in search.best(limit)]
        if self._speech:
            candidates.append(Candidate(frozenset(self._speech.stages), self._speech.match))
        costs = {self._pipeline(candidate): self._estimated_cost(rows, candidate) for candidate in candidates}
        distances = self._shortlist(costs)
        sound = (
            pipeline
            for pipeline in distances
            if costs[pipeline] < to_beat
            and not self._is_high(pipeline)
            and self._cost(rows, pipeline) < to_beat
        )
        ranked = sorted(islice(sound, limit), key=lambda other: (self._cost(rows, other), distances[other]))
        # An estimate may have credited a change that gains nothing.
        return [
            pipeline
            for place, pipeline in enumerate(ranked)
            if not any(
                better.match == pipeline.match and self._changes(better) < self._changes(pipeline)
                for better in ranked[:place]
            )
        ]

    def _shortlist(self, costs: Mapping[Pipeline, int]) -> dict[Pipeline, tuple[int, float]]:
        """The pipelines, best first, with their distances from the current one.

        A pipeline that uses a preset's stages and does no better is replaced by that preset. It would find
        the same answers or numbers, but then compare them without their signs and decimal points.
        """
        ordered = sorted(costs, key=lambda pipeline: (costs[pipeline], self._distance(pipeline)))
        preset = next((pipeline for pipeline in ordered if pipeline.rule.judge), None)
        last_stage = self._current.with_preset(ANSWER_PRESET).stages[-1]
        shortlist: dict[Pipeline, tuple[int, float]] = {}
        for pipeline in ordered:
            borrows = last_stage in pipeline.stages and last_stage not in self._current.stages
            if preset and borrows and not pipeline.rule.judge and costs[pipeline] >= costs[preset]:
                shortlist.setdefault(preset, self._distance(pipeline))
            elif self._speech and self._borrows_speech(pipeline) and costs[pipeline] >= costs[self._speech]:
                shortlist.setdefault(self._speech, self._distance(pipeline))
            else:
                shortlist.setdefault(pipeline, self._distance(pipeline))
        return shortlist

    def _borrows_speech(self, pipeline: Pipeline) -> bool:
        return any(stage.for_speech and stage.name not in self._current.stages for stage in pipeline.running)

    def _changes(self, pipeline: Pipeline) -> set[str]:
        """The stages toggled, and the rule if it is new."""
        toggles = set(pipeline.stages).symmetric_difference(self._current.stages)
        return toggles if pipeline.match == self._current.match else {*toggles, f"match {pipeline.match}"}

    def _distance(self, pipeline: Pipeline) -> tuple[int, float]:
        return len(self._changes(pipeline)), pipeline.rule.looseness

    def _is_high(self, pipeline: Pipeline) -> bool:
        return self._evidence.chance.measure(pipeline).is_high

    def _cost(self, rows: RowSet, pipeline: Pipeline) -> int:
        return self._evidence.cost(self._evidence.passing(pipeline), rows)

    def _estimated_cost(self, rows: RowSet, candidate: Candidate) -> int:
        return self._evidence.cost(self._estimate(candidate), rows)

    def _estimate_now(self, candidate: Candidate) -> RowSet:
        stages = tuple(stage for name, stage in self._stages.items() if name in candidate.stages)
        rule = rule_named(candidate.match, self._current.tolerance)
        passing = RowSet.of(self._evidence.trials.estimate(stages, rule.quickest))
        return passing | self._slow_passes if rule.is_slow else passing


def preset_with_own_stages(pipeline: Pipeline, preset_name: str) -> Pipeline:
    """The preset, with those of the user's own stages that are on."""
    preset = pipeline.with_preset(preset_name)
    own = (stage.name for stage in pipeline.running if stage.is_custom)
    return preset.with_stages(name for name in (*own, *preset.stages) if name not in pipeline.disabled)
