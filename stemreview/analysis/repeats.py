"""Scores of items that were sampled several times: the interval, pass@k and the majority vote."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple, TypeAlias

from stemreview.analysis.statistics import Samples, interval_by_item, pass_at, wilson
from stemreview.data import Contestant, first_samples
from stemreview.review import Mark, Results, RowSet

_ROUND_SIZES = (5, 10, 100)

_Ballots: TypeAlias = list[tuple[tuple[str, ...], bool]]
"""One item's samples: each one's normalized answer in each field, and whether it passes."""


class Answers(NamedTuple):
    """Sets of one contestant's samples. Without repeats, a sample is an item."""

    answered: RowSet
    wrong: RowSet
    bad_reference: RowSet


@dataclass(frozen=True, slots=True)
class PassAt:
    """The chance that one of `k` samples passes, over the `items` that have so many."""

    k: int
    rate: float
    items: int


@dataclass(frozen=True, slots=True)
class Majority:
    """A tie counts as a fair draw, so `passed` may be a fraction. `by` is `answer` or `outcome`."""

    passed: float
    rate: float
    by: str


@dataclass(frozen=True, slots=True)
class RepeatScore:
    """`samples` is the median count for an item. If that is 1, `pass_at` is empty and there is no vote."""

    items: int
    samples: int
    pass_at: list[PassAt]
    majority: Majority | None


def answers_of(results: Results, contestant: int, *, adjudicated: bool = False) -> Answers:
    answered = wrong = bad_reference = RowSet()
    for field in results.fields_of(contestant):
        failing = results.outcomes(field).failing(contestant)
        answered |= failing | results.outcomes(field).passing(contestant)
        if adjudicated:
            failing -= results.marks.rows_marked(contestant, field, Mark.ACCEPTABLE)
            failing |= results.marks.rows_marked(contestant, field, Mark.UNACCEPTABLE)
            bad_reference |= results.marks.rows_marked(contestant, field, Mark.BAD_REFERENCE)
            failing = _with_corrections(results, contestant, field, failing)
        wrong |= failing
    return Answers(answered, wrong, bad_reference)


def _with_corrections(results: Results, contestant: int, field: str, failing: RowSet) -> RowSet:
    rows = [at for at in results.marks.all_rescored() if (at.contestant, at.field) == (contestant, field)]
    if not rows:
        return failing
    right, wrong = (bytearray(len(results.dataset.contestants[contestant].items)) for _ in range(2))
    for at in rows:
        (right if results.is_right(at, adjudicated=True) else wrong)[at.item] = True
    return (failing - RowSet.of(right)) | RowSet.of(wrong)


def item_indexes(contestant: Contestant) -> Sequence[int]:
    """For each sample, the index of its item's first sample. Without repeats, that is its own index."""
    return first_samples(contestant) or range(len(contestant.items))


def samples_by_item(firsts: Sequence[int], answers: Answers) -> dict[int, Samples]:
    """Each item's counts, under the index of its first sample."""
    counted = answers.answered
    totals, passes = (Counter(map(firsts.__getitem__, rows)) for rows in (counted, counted - answers.wrong))
    return {item: Samples(passes[item], total) for item, total in totals.items()}


def score_interval(results: Results, contestant: int, *, adjudicated: bool = False) -> tuple[float, float]:
    if firsts := first_samples(results.dataset.contestants[contestant]):
        answers = answers_of(results, contestant, adjudicated=adjudicated)
        answers = answers._replace(answered=answers.answered - answers.bad_reference)
        return interval_by_item(Counter(samples_by_item(firsts, answers).values()))
    tally = results.tally(contestant)
    return (
        wilson(tally.correct, tally.adjudicated_total) if adjudicated else wilson(tally.passed, tally.total)
    )


def repeat_score(results: Results, contestant: int) -> RepeatScore | None:
    """None unless some item has several samples in view."""
    if not (firsts := first_samples(results.dataset.contestants[contestant])):
        return None
    answers = answers_of(results, contestant)
    items = Counter(samples_by_item(firsts, answers).values())
    if items.total() == len(answers.answered):
        return None
    samples = median_low(item.total for item in items.elements())
    if samples == 1:
        return RepeatScore(items.total(), 1, [], None)
    sizes = {samples, *(2**power for power in range(samples.bit_length())), *_ROUND_SIZES}
    chances = [PassAt(k, *pass_at(k, items)) for k in sorted(sizes) if k <= samples]
    ballots: defaultdict[int, _Ballots] = defaultdict(list)
    texts, wrong = list(_normalized_answers(results, contestant)), set(answers.wrong)
    for index in answers.answered:
        ballots[firsts[index]].append((texts[index], index not in wrong))
    return RepeatScore(items.total(), samples, chances, _majority(results, list(ballots.values())))


def _normalized_answers(results: Results, contestant: int) -> Iterator[tuple[str, ...]]:
    for block in results.blocks(contestant):
        batches = (
            results.outcomes(field).batch(contestant, block) for field in results.fields_of(contestant)
        )
        columns = (
            batch.normalize(batch.predictions, results.pipeline.running).texts[: len(batch)]
            for batch in batches
        )
        yield from zip(*columns, strict=True)


def _majority(results: Results, items: list[_Ballots]) -> Majority:
    """A loose rule, or the rule `recorded`, may pass whole responses, which differ though they agree.

    The samples then vote with their outcomes, as if all wrong answers were the same one.
    """
    pipeline = results.pipeline
    by_outcome = not (pipeline.is_exact or pipeline.rule.judge) and _passes_differ(items)
    if by_outcome:
        items = [[((str(passed),), passed) for _, passed in ballots] for ballots in items]
    passed = round(sum(map(_vote, items)), 6)
    return Majority(passed, passed / len(items), "outcome" if by_outcome else "answer")


def _passes_differ(items: Iterable[_Ballots]) -> bool:
    """Whether the passing samples of an item mostly have different texts."""
    passing = [[answer for answer, passed in ballots if passed] for ballots in items]
    repeats = [(len(answers) - 1, len(set(answers)) - 1) for answers in passing if answers]
    return 2 * sum(new for _, new in repeats) > sum(further for further, _ in repeats)


def _vote(ballots: _Ballots) -> float:
    """The passing share of the samples that gave a most common answer. A failing empty answer abstains."""
    votes = Counter(answer for answer, passed in ballots if passed or any(answer))
    most = max(votes.values(), default=0)
    winners = [passed for answer, passed in ballots if votes[answer] == most]
    return sum(winners) / len(winners)
