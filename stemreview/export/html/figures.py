"""The report's numbers: the totals, the scores, the stages, the causes, and the scorers against verdicts."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from stemreview.analysis import climb, measure_agreement, passes_needing, score_interval
from stemreview.export.agreement import opinion_sentences, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, headline_notes, repeats_table
from stemreview.export.html.labels import count_labels
from stemreview.export.html.lead import Ranking
from stemreview.export.job import Job
from stemreview.export.scoreboard import ContestantScore, Json, build_scoreboard, headline_cell
from stemreview.review import Label, Results, Tally
from stemreview.scorer import DEFAULT_RULE, Cause, Pipeline, StageError

_QUOTED = "“{}”".format
_MOST_CHARACTERS_RESCORED = 5_000_000
"""Without its extracting stages a slow rule reads whole responses, which takes many times as long."""


@dataclass(frozen=True, slots=True)
class Bar:
    """One score. `open` counts the items that a further review could add to it."""

    measure: str
    passed: int
    total: int
    interval: tuple[float, float]
    open: int = 0

    @property
    def rate(self) -> float:
        return self.passed / self.total if self.total else 0.0

    @property
    def ceiling(self) -> float:
        return (self.passed + self.open) / self.total if self.total else 0.0


class Step(NamedTuple):
    """A stage or a match rule, with each contestant's passes so far and those that fail without it."""

    name: str
    summary: str
    passed: tuple[int, ...]
    needed: tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Scores:
    """One contestant's figures. The commonest cause comes first."""

    number: int
    score: ContestantScore
    tally: Tally
    bars: tuple[Bar, Bar, Bar]
    causes: list[tuple[Cause, int]]

    @property
    def headline(self) -> str:
        return headline_cell(self.score)


def gather(job: Job, rankings: list[Ranking]) -> Json:
    """`item_sets` runs parallel to the rankings. `labels` and `fails` count the rows in view."""
    review, results = job.review, job.review.results
    board, labels = build_scoreboard(review, to_show=True), count_labels(results)
    item_sets = [
        [_scores(results, place.number, board["contestants"][place.number]) for place in ranking.places]
        for ranking in rankings
    ]
    contestants = [scores for item_set in item_sets for scores in item_set]
    agreement = measure_agreement(results, review.opinions)
    return {
        "item_sets": item_sets,
        "contestants": contestants,
        "fails": sum(scores.tally.fails for scores in contestants),
        "labels": labels,
        "has_verdicts": any(count.total for name, count in labels.items() if name != Label.UNREVIEWED),
        "steps": _steps(job),
        "is_recorded": results.pipeline.rule.is_recorded,
        "headline_notes": headline_notes(board),
        "repeats": repeats_table(board),
        "repeats_note": REPEATS_NOTE,
        "compares_answers": results.pipeline.compares_answers,
        "agreement": agreement,
        "opinion_sentences": list(opinion_sentences(agreement, _QUOTED)),
        "opinions_note": opinions_note(review.opinions, _QUOTED) if review.opinions else None,
    }


def _scores(results: Results, number: int, score: ContestantScore) -> Scores:
    strict = results.under(results.pipeline.with_match(DEFAULT_RULE).with_stages(()))
    tally, after = results.tally(number), score_interval(results, number, adjudicated=True)
    bars = (
        Bar("strict", strict.tally(number).passed, tally.total, score_interval(strict, number)),
        Bar("normalized", tally.passed, tally.total, score_interval(results, number)),
        Bar("adjudicated", tally.correct, tally.adjudicated_total, after, tally.open),
    )
    return Scores(number, score, tally, bars, Counter(results.cause_counts(number)).most_common())


def _steps(job: Job) -> list[Step]:
    """From the strict score to the normalized one: each stage in turn, then a match rule that is looser."""
    results, pipeline = job.review.results, job.review.pipeline
    exact = pipeline.with_match(DEFAULT_RULE)
    steps = []
    for step in climb(results.under(exact), job.tick):
        if step.stage:
            needed = _needing(job, pipeline.toggled(step.stage).with_match(pipeline.match))
            steps.append(Step(step.stage, pipeline.summary(step.stage), step.passed, needed))
    if pipeline != exact:
        passed = tuple(results.tally(number).passed for number in results.numbers)
        needed = _needing(job, exact)
        steps.append(Step(f"match {pipeline.match}", pipeline.rule.summary, passed, needed))
    return steps


def _needing(job: Job, without: Pipeline) -> tuple[int, ...] | None:
    """None if it would take too long, or a user's stage fails on what it gets without an earlier one."""
    if without.rule.is_slow and _characters(job.review.results) > _MOST_CHARACTERS_RESCORED:
        return None
    try:
        return passes_needing(job.review.results, without, job.tick)
    except StageError:
        return None


def _characters(results: Results) -> int:
    contestants = results.dataset.contestants
    columns = (
        contestants[number].predictions[field]
        for number in results.numbers
        for field in results.fields_of(number)
    )
    return sum(len(text or "") for column in columns for text in column)
