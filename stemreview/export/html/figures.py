"""The report's numbers: the scores, the climb, the causes, and the scorers against the verdicts."""

from dataclasses import astuple, dataclass
from typing import NamedTuple

from stemreview.analysis import climb, measure_agreement, score_interval
from stemreview.export.agreement import opinion_sentences, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, headline_notes, repeats_table
from stemreview.export.job import Job
from stemreview.export.scoreboard import ContestantScore, Json, build_scoreboard, headline_cell
from stemreview.review import Results, Tally
from stemreview.scorer import DEFAULT_RULE, Cause

_QUOTED = "“{}”".format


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
    """One step of the climb, with the items that each contestant passes after it."""

    name: str
    summary: str
    passed: list[int]


@dataclass(frozen=True, slots=True)
class Line:
    """One contestant's figures. `climb` runs parallel to the steps."""

    number: int
    score: ContestantScore
    tally: Tally
    bars: tuple[Bar, ...]
    climb: list[int]
    causes: dict[Cause, int]

    @property
    def headline(self) -> str:
        return headline_cell(self.score)


def gather(job: Job) -> Json:
    """`item_sets` holds the contestants that can be ranked together. `labels` counts the rows in view."""
    review, results = job.review, job.review.results
    steps = _climb(job)
    board, strict = (
        build_scoreboard(review),
        results.under(results.pipeline.with_match(DEFAULT_RULE).with_stages(())),
    )
    lines = [
        _line(results, strict, number, board["contestants"][number], steps) for number in results.numbers
    ]
    item_sets = [[lines[number] for number in numbers] for numbers in results.item_sets]
    agreement = measure_agreement(results, review.opinions)
    return {
        "item_sets": item_sets,
        "lines": [line for item_set in item_sets for line in item_set],
        "steps": steps,
        "headline_notes": headline_notes(board),
        "repeats": repeats_table(board),
        "repeats_note": REPEATS_NOTE,
        "compares_answers": results.pipeline.compares_answers,
        "causes": [cause for cause in Cause if any(cause in line.causes for line in lines)],
        "labels": results.label_counts(),
        "agreement": agreement,
        "opinion_sentences": list(opinion_sentences(agreement, _QUOTED)),
        "opinions_note": opinions_note(review.opinions, _QUOTED) if review.opinions else None,
    }


def _line(results: Results, strict: Results, number: int, score: ContestantScore, steps: list[Step]) -> Line:
    tally, passed = results.tally(number), [step.passed[number] for step in steps]
    after = score_interval(results, number, adjudicated=True)
    bars = (
        Bar("strict", passed[0], tally.total, score_interval(strict, number)),
        Bar("normalized", tally.passed, tally.total, score_interval(results, number)),
        Bar("adjudicated", tally.correct, tally.adjudicated_total, after, tally.open),
    )
    return Line(number, score, tally, bars, passed, results.cause_counts(number))


def _climb(job: Job) -> list[Step]:
    """From the strict score to the normalized one: each stage in turn, then a match rule that is looser."""
    results, pipeline = job.review.results, job.review.pipeline
    steps = [
        Step(name or "strict", pipeline.summary(name) if name else "The texts as they are", list(passed))
        for name, passed in map(astuple, climb(results.under(pipeline.with_match(DEFAULT_RULE)), job.tick))
    ]
    if pipeline.match != DEFAULT_RULE:
        passed = [results.tally(number).passed for number in results.numbers]
        summary = pipeline.rule.summary if pipeline.rule.is_recorded else "A looser match rule than equality"
        steps.append(Step(pipeline.match, summary, passed))
    return steps
