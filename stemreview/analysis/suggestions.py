"""The pipelines that best agree with the verdicts, and how well that holds on verdicts not yet seen."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from stemreview.analysis.edits import affix_stage, find_affixes, find_swaps, swap_stage
from stemreview.analysis.evidence import Evidence
from stemreview.analysis.flips import count_flips
from stemreview.analysis.learning import Learner
from stemreview.analysis.ranking import Ranker, Ranking, preset_with_own_stages
from stemreview.errors import StemreviewError
from stemreview.review import Confusion, Results, RowSet, has_transcripts
from stemreview.scorer import ANSWER_PRESET, PRESETS, SPEECH_PRESET, CustomStage, Pipeline

NO_CHANGE = "no change"
_LEAST_GAIN = 0.1


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`now_passing` and `now_failing` count the rows in view whose outcome would change, and `newly_passing`
    and `newly_failing` the unreviewed ones among them.

    `chance_pass` is the pass rate against other items' references, and `high_chance` says that it is too
    high for the pipeline to be trusted.
    """

    pipeline: Pipeline
    false_pass: int
    false_fail: int
    now_passing: int
    now_failing: int
    newly_passing: int
    newly_failing: int
    changes: str
    chance_pass: float
    high_chance: bool


@dataclass(frozen=True, slots=True)
class NewStage:
    """A stage learned from the verdicts. For `cross_validated`, each fold learns its own."""

    stage: CustomStage
    suggestion: Suggestion
    cross_validated: Confusion


@dataclass(frozen=True, slots=True)
class Advice:
    """The pipelines that beat the one in force, best first, or else that one. With no verdicts, none.

    `cross_validated` tests the search on verdicts that it did not see, which takes two judged items.
    """

    suggestions: tuple[Suggestion, ...]
    judged: int
    current: Confusion
    cross_validated: Confusion | None
    folds: int
    current_chance_pass: float | None = None
    new_stages: tuple[NewStage, ...] = ()
    warnings: tuple[str, ...] = ()


class _Learned(NamedTuple):
    pipeline: Pipeline
    held_out: RowSet


def suggest(
    results: Results,
    *,
    false_pass_weight: float = 2.0,
    limit: int = 5,
    tick: Callable[[], None] = lambda: None,
) -> Advice:
    """A false fail weighs 1. `tick` is called often, and may raise to cancel."""
    if not (math.isfinite(false_pass_weight) and false_pass_weight > 0):
        raise StemreviewError(f"A false pass cannot weigh {false_pass_weight:g}. Give a number above 0.")
    evidence = Evidence(results, Fraction(str(false_pass_weight)), tick)
    if not evidence.rows:
        return Advice((), 0, Confusion(), None, 0)
    current, ranker = results.pipeline, Ranker(evidence, transcripts=has_transcripts(results.dataset))
    ranking = ranker.rank(evidence.everything, limit, with_lucky=True)
    listed = ranking.sound or _unchanged(evidence)
    if listed and ranking.lucky:
        listed = [*listed, ranking.lucky][:limit]
    folds = {fold: ranker.rank(evidence.everything - fold, 1) for fold in evidence.folds()}
    chosen = {fold: ranked.first for fold, ranked in folds.items()}
    learned = sorted(_learn(evidence, ranking, folds), key=lambda stage: _cost(evidence, stage.pipeline))
    flips = count_flips(results, [*listed, *(stage.pipeline for stage in learned)], tick)

    def describe(pipeline: Pipeline) -> Suggestion:
        counts = evidence.confusion(evidence.passing(pipeline))
        changes, chance = _changes(current, pipeline), evidence.chance.measure(pipeline)
        return Suggestion(pipeline, counts.false_pass, counts.false_fail, *flips[pipeline], changes, *chance)

    return Advice(
        suggestions=tuple(map(describe, listed)),
        judged=len(evidence.rows),
        current=evidence.confusion(evidence.passing(current)),
        cross_validated=evidence.confusion(_held_out(evidence, chosen)) if chosen else None,
        folds=len(chosen),
        current_chance_pass=evidence.chance.measure(current).share,
        new_stages=tuple(
            NewStage(pipeline.custom[-1], describe(pipeline), evidence.confusion(held_out))
            for pipeline, held_out in learned
        ),
        warnings=(*_coverage_warnings(evidence), *_chance_warnings(evidence, ranking.first, ranking.lucky)),
    )


def _unchanged(evidence: Evidence) -> list[Pipeline]:
    """Flags cannot give a config's own order of stages, so offer it only if the order changes nothing."""
    current = evidence.current
    as_flags = current.with_stages(current.stages).with_match(current.match)
    return [current] if evidence.passing(as_flags) == evidence.passing(current) else []


def _cost(evidence: Evidence, pipeline: Pipeline) -> int:
    return evidence.cost(evidence.passing(pipeline), evidence.everything)


def _held_out(evidence: Evidence, chosen: Mapping[RowSet, Pipeline]) -> RowSet:
    """The rows that pass under the pipeline that was chosen without their fold."""
    passing = (evidence.passing(pipeline) & fold for fold, pipeline in chosen.items())
    return reduce(operator.or_, passing, RowSet())


def _learn(evidence: Evidence, ranking: Ranking, folds: Mapping[RowSet, Ranking]) -> Iterator[_Learned]:
    """An affix stage and a mapping, each added to its best base. Either is dropped if it harms the folds."""
    everything = evidence.everything
    for learner in (Learner(evidence, find_affixes, affix_stage), Learner(evidence, find_swaps, swap_stage)):
        by_base = {
            place: pipeline
            for place, base in enumerate(_bases(evidence.current, ranking))
            if (pipeline := learner.learn(base, everything))
            and _is_worth_listing(evidence, pipeline, base, ranking.first)
        }
        if not by_base:
            continue
        place = min(by_base, key=lambda place: _cost(evidence, by_base[place]))
        without = {fold: _bases(evidence.current, best)[place] for fold, best in folds.items()}
        relearned = {fold: learner.learn(base, everything - fold) or base for fold, base in without.items()}
        held_out = _held_out(evidence, relearned)
        if evidence.cost(held_out, everything) <= evidence.cost(_held_out(evidence, without), everything):
            yield _Learned(by_base[place], held_out)


def _is_worth_listing(evidence: Evidence, learned: Pipeline, base: Pipeline, first: Pipeline) -> bool:
    """Whether `learned` beats the first suggestion, or beats the current pipeline and clearly its base."""
    cost, without, best, now = (_cost(evidence, other) for other in (learned, base, first, evidence.current))
    return cost < best or (cost < now and without - cost >= _LEAST_GAIN * without)


def _bases(current: Pipeline, ranking: Ranking) -> tuple[Pipeline, ...]:
    """The pipelines to add a new stage to. The second lets the stage do the work of a looser rule."""
    return current.without_recorded, ranking.same_rule, ranking.first


def _coverage_warnings(evidence: Evidence) -> Iterator[str]:
    counts = evidence.confusion(evidence.passing(evidence.current))
    if not counts.false_pass + counts.true_fail:
        yield "Every verdict says acceptable, so nothing holds a loose pipeline back. Reject some rows too."
    if not counts.true_pass + counts.false_fail:
        yield "Every verdict says unacceptable, so nothing holds a strict pipeline back. Accept some too."
    if not counts.true_pass + counts.false_pass:
        yield "The verdicts cover one outcome: every judged row fails now. Judge some passes too."
    if not counts.true_fail + counts.false_fail:
        yield "The verdicts cover one outcome: every judged row passes now. Judge some failures too."
    if cause := evidence.only_cause():
        yield f"The verdicts cover one cause of failure, {cause.value}. Judge failures of other causes too."


def _chance_warnings(evidence: Evidence, first: Pipeline, lucky: Pipeline | None) -> Iterator[str]:
    def passes(pipeline: Pipeline) -> str:
        share = evidence.chance.measure(pipeline).share
        return f"passes {share:.0%} of answers against other items' references"

    if evidence.chance.measure(evidence.current).is_high:
        yield f"The pipeline in force {passes(evidence.current)}, so stricter ones come before it."
    elif lucky and _cost(evidence, lucky) < _cost(evidence, first):
        changes = _changes(evidence.current, lucky)
        yield f"`{changes}` agrees better with the verdicts, but it {passes(lucky)}, so it is not first."


def _is_speech_preset(pipeline: Pipeline) -> bool:
    built_in = [stage.for_speech for stage in pipeline.running if not stage.is_custom]
    return built_in == [True] * len(PRESETS[SPEECH_PRESET])


def _changes(before: Pipeline, after: Pipeline) -> str:
    changes = []
    if after.rule.judge and not before.rule.judge:
        changes, before = [f"preset {ANSWER_PRESET}"], preset_with_own_stages(before, ANSWER_PRESET)
    elif _is_speech_preset(after) and not _is_speech_preset(before):
        changes, before = [f"preset {SPEECH_PRESET}"], preset_with_own_stages(before, SPEECH_PRESET)
    changes += [f"+{name}" for name in after.stages if name not in before.stages]
    changes += [f"-{name}" for name in before.stages if name not in after.stages]
    kept = [name for name in before.stages if name in after.stages]
    if kept != [name for name in after.stages if name in kept]:
        changes.append("catalogue order")
    if after.match != before.match:
        changes.append(f"match {after.match}")
    return ", ".join(changes) or NO_CHANGE
