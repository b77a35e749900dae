"""The scoreboard's figures, in the shape of its JSON."""

import math
import unicodedata
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from typing import Any, NamedTuple, NotRequired, TypeAlias, TypedDict

from stemreview.analysis import (
    GroupScore,
    every_field,
    field_tallies,
    group_scores,
    repeat_score,
    score_interval,
)
from stemreview.data import Breakdown, value_name
from stemreview.figures import reported_figure
from stemreview.review import Results, Review, Tally
from stemreview.scorer import StageError, WordEdits
from stemreview.version import __version__

Json: TypeAlias = dict[str, Any]


class Adjudicated(TypedDict):
    total: int
    passed: int
    open: int


class WordScore(TypedDict):
    """All are None where words are not counted, and a rate is None where the references have no words."""

    wer: float | None
    word_edits: dict[str, int] | None
    adjudicated_wer: float | None
    adjudicated_word_edits: dict[str, int] | None


class ContestantScore(WordScore):
    name: str
    label: str
    model: str | None
    task: str | None
    total: int
    passed: int
    rate: float
    interval: list[float]
    adjudicated: Adjudicated
    checked_passes: int
    risky: int
    cer: float | None
    unparsed: int
    stale: int
    conflicts: int
    item_set: int
    recorded: NotRequired[list[Json]]
    headline: NotRequired[Json]
    repeats: NotRequired[Json]
    fields: NotRequired[list[Json]]
    all_fields: NotRequired[Json]
    groups: NotRequired[list[Json]]


class Provenance(TypedDict):
    field: str
    stages: list[str]
    match: str
    tolerance: NotRequired[float]
    version: str
    unicode_version: str


class Scoreboard(Provenance):
    by: NotRequired[str]
    contestants: list[ContestantScore]
    notes: list[str]
    warnings: list[str]


class Table(NamedTuple):
    """Cells as plain text, which may hold anything that users wrote. The first column names the row."""

    headings: list[str]
    rows: list[list[str]]


def provenance(results: Results) -> Provenance:
    """What every report records, so that its figures can be reproduced."""
    found: Provenance = {
        "field": results.field,
        "stages": list(results.pipeline.stages),
        "match": results.pipeline.match,
        "version": __version__,
        "unicode_version": unicodedata.unidata_version,
    }
    if results.pipeline.tolerance is not None:
        found["tolerance"] = results.pipeline.tolerance
    return found


def identity(results: Results, number: int) -> Json:
    """What every list of contestants says of each."""
    run = results.dataset.contestants[number].run
    label = results.shown_names[number]
    return {"name": results.names[number], "label": label, "model": run.model, "task": run.task}


def build_scoreboard(
    review: Review, *, sort: str = "name", breakdown: Breakdown | None = None, to_show: bool = False
) -> Scoreboard:
    """The figures are exact, so that a table rounds them only once. JSON takes them `rounded`.

    A board `to_show` has word errors only for sentences.
    """
    results = review.results.finish(explain=True, words=not to_show)
    has_wer = results.has_sentences if to_show else results.has_words
    sets = {number: place for place, numbers in enumerate(results.item_sets, 1) for number in numbers}
    scores = [_score(review, number, sets[number], has_wer=has_wer(number)) for number in results.numbers]
    # A stage that fails only on a field out of view must not cost the scores of the one in view.
    with suppress(StageError):
        if whole := every_field(review):
            _add_all_fields(scores, whole)
    board: Scoreboard = {
        **provenance(results),  # type: ignore[typeddict-item]
        "contestants": scores,
        "notes": review.notes,
        "warnings": review.warnings,
    }
    if breakdown:
        board["by"] = breakdown.column
        for number, score in enumerate(scores):
            score["groups"] = list(
                map(_group, group_scores(results, number, breakdown, words=has_wer(number)))
            )
    if sort == "score":
        scores.sort(key=lambda score: (score["item_set"], -_rate_after_review(score["adjudicated"])))
    elif sort == "wer":
        scores.sort(key=lambda score: (score["item_set"], _wer_after_review(score)))
    return board


def rounded(board: Scoreboard) -> Scoreboard:
    board = deepcopy(board)
    for score in board["contestants"]:
        score["cer"] = score["cer"] and round(score["cer"], 6)
        for part in (score, *score.get("groups", ())):
            part["interval"] = [round(end, 4) for end in part["interval"]]
    return board


def _rate_after_review(after: Adjudicated) -> float:
    return after["passed"] / after["total"] if after["total"] else 0.0


def _wer_after_review(score: WordScore) -> float:
    return math.inf if score["adjudicated_wer"] is None else score["adjudicated_wer"]


def _adjudicated(tally: Tally) -> Adjudicated:
    return {"total": tally.adjudicated_total, "passed": tally.correct, "open": tally.open}


def _unreviewed(passed: int, total: int) -> Adjudicated:
    return {"total": total, "passed": passed, "open": total - passed}


def _group(group: GroupScore) -> Json:
    value, tally, interval, words = group
    return {
        "name": value_name(value),
        "value": value,
        **_counts(tally.passed, tally.total),
        "interval": list(interval),
        "adjudicated": _adjudicated(tally),
        "checked_passes": tally.checked_passes,
        **_word_score(*words),
        "stale": tally.stale,
        "conflicts": tally.conflicts,
    }


def _word_score(raw: WordEdits | None = None, after: WordEdits | None = None) -> WordScore:
    return {
        "wer": raw.rate if raw else None,
        "word_edits": raw._asdict() if raw else None,
        "adjudicated_wer": after.rate if after else None,
        "adjudicated_word_edits": after._asdict() if after else None,
    }


def _score(review: Review, number: int, item_set: int, *, has_wer: bool) -> ContestantScore:
    results, contestant = review.results, review.dataset.contestants[number]
    tally, error_rate = results.tally(number), results.error_rate(number)
    words = [results.word_edits(number, adjudicated=after) for after in (False, True) if has_wer]
    score: ContestantScore = {
        "name": contestant.name,
        "label": results.shown_names[number],
        "model": contestant.run.model,
        "task": contestant.run.task,
        "total": tally.total,
        "passed": tally.passed,
        "rate": tally.rate,
        "interval": list(score_interval(results, number)),
        "adjudicated": _adjudicated(tally),
        "checked_passes": tally.checked_passes,
        "risky": results.risky_count(number),
        "cer": error_rate,
        **_word_score(*words),  # type: ignore[typeddict-item]
        "unparsed": len(contestant.unparsed),
        "stale": tally.stale,
        "conflicts": tally.conflicts,
        "item_set": item_set,
    }
    if contestant.recorded:
        score["recorded"] = list(map(asdict, review.recorded(number)))
    if reported := review.reported(number):
        score["headline"] = asdict(reported)
    if repeats := repeat_score(results, number):
        score["repeats"] = asdict(repeats)
    if fields := field_tallies(results, number):
        score["fields"] = [{"field": field, **_counts(*counts)} for field, counts in fields.items()]
    return score


def _add_all_fields(scores: list[ContestantScore], whole: Results) -> None:
    for number, score in enumerate(scores):
        if len(fields := whole.fields_of(number)) > 1:
            tally = whole.tally(number)
            score["all_fields"] = {"fields": list(fields), **_counts(tally.passed, tally.total)}


def _counts(passed: int, total: int) -> Json:
    return {"total": total, "passed": passed, "rate": passed / total if total else 0.0}


def is_reviewed(board: Scoreboard) -> bool:
    """Whether a verdict bears on any score. Until then, every fail is open and no pass is checked."""
    return any(
        score["checked_passes"]
        or score["adjudicated"] != _unreviewed(score["passed"], score["total"])
        or score["adjudicated_word_edits"] != score["word_edits"]
        for score in board["contestants"]
    )


def headline_cell(score: ContestantScore) -> str:
    headline = score.get("headline")
    return (
        f"{headline['metric']} {reported_figure(headline['value'], headline['graded'])}" if headline else ""
    )


def heading(results: Results) -> str:
    pipeline = results.pipeline
    stages = ",".join(pipeline.stages) or "none"
    tolerance = "" if pipeline.tolerance is None else f" · tolerance {pipeline.tolerance:g}"
    return f"field {results.field} · stages {stages} · match {pipeline.match}{tolerance}"


def assumption(review: Review, board: Scoreboard) -> str:
    """What the adjudicated range rests on. It is empty until a verdict bears on a score."""
    if not is_reviewed(board):
        return ""
    tallies = [review.results.tally(number) for number in review.results.numbers]
    checked, passes = sum(tally.checked_passes for tally in tallies), sum(tally.passes for tally in tallies)
    return (
        "After review, open fails count as wrong and unchecked passes as right "
        f"({checked:,} of {passes:,} passes checked)."
    )
