"""The scoreboard, as JSON and as the cells of a table."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NamedTuple, NotRequired, TypeAlias, TypedDict

from stemreview.analysis import every_field, field_tallies, repeat_score, score_interval
from stemreview.figures import count_range, error_percent, percent, percent_range, reported_figure
from stemreview.review import Results, Review
from stemreview.scorer import RECORDED_RULE, StageError
from stemreview.version import __version__

Json: TypeAlias = dict[str, Any]

FIELD_INDENT = "  "


class Adjudicated(TypedDict):
    total: int
    passed: int
    open: int


class ContestantScore(TypedDict):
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


class Provenance(TypedDict):
    field: str
    stages: list[str]
    match: str
    tolerance: NotRequired[float]
    version: str
    unicode_version: str


class Scoreboard(Provenance):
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


def build_scoreboard(review: Review, *, by_score: bool = False) -> Scoreboard:
    results = review.results.finish(explain=True)
    sets = {number: place for place, numbers in enumerate(results.item_sets, 1) for number in numbers}
    scores = [_score(review, number, sets[number]) for number in results.numbers]
    # A stage that fails only on a field out of view must not cost the scores of the one in view.
    with suppress(StageError):
        if whole := every_field(review):
            _add_all_fields(scores, whole)
    if by_score:
        scores.sort(key=lambda score: (score["item_set"], -score["rate"]))
    return {**provenance(results), "contestants": scores, "notes": review.notes, "warnings": review.warnings}


def _score(review: Review, number: int, item_set: int) -> ContestantScore:
    results, contestant = review.results, review.dataset.contestants[number]
    tally, error_rate = results.tally(number), results.error_rate(number)
    score: ContestantScore = {
        "name": contestant.name,
        "label": results.shown_names[number],
        "model": contestant.run.model,
        "task": contestant.run.task,
        "total": tally.total,
        "passed": tally.passed,
        "rate": tally.rate,
        "interval": [round(end, 4) for end in score_interval(results, number)],
        "adjudicated": {"total": tally.adjudicated_total, "passed": tally.correct, "open": tally.open},
        "checked_passes": tally.checked_passes,
        "risky": results.risky_count(number),
        "cer": None if error_rate is None else round(error_rate, 6),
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


def score_table(board: Scoreboard) -> Table:
    """Contestants are grouped by item set. A column that is empty for everyone is left out."""
    scores = sorted(board["contestants"], key=lambda score: score["item_set"])
    rows = []
    for score in scores:
        cells = _cells(score, several_sets=scores[-1]["item_set"] > 1)
        # Character edits do not explain another tool's outcomes.
        rows.append(cells | {"CER": ""} if board["match"] == RECORDED_RULE else cells)
        rows += [
            {"contestant": FIELD_INDENT + field["field"], **_score_cells(field)}
            for field in score.get("fields", ())
        ]
    return table_of(rows)


def table_of(rows: list[dict[str, str]]) -> Table:
    """The first row has every heading."""
    headings = [heading for heading in rows[0] if any(row.get(heading) for row in rows)]
    return Table(headings, [[row.get(heading, "") for heading in headings] for row in rows])


def _score_cells(counts: Mapping[str, Any]) -> dict[str, str]:
    score = percent(counts["rate"]) if counts["total"] else ""
    return {"passed": "{passed:,}/{total:,}".format_map(counts), "score": score}


def _cells(score: ContestantScore, *, several_sets: bool) -> dict[str, str]:
    after = score["adjudicated"]
    recorded = score.get("recorded", [])
    return {
        "contestant": score["label"],
        "item set": str(score["item_set"]) if several_sets else "",
        **_score_cells(score),
        "95% interval": percent_range(*score["interval"]) if score["total"] else "",
        "all fields": _score_cells(score["all_fields"])["passed"] if "all_fields" in score else "",
        "CER": error_percent(score["cer"]),
        "after review": f"{count_range(after['passed'], after['passed'] + after['open'])}/{after['total']:,}",
        "risky": f"{score['risky']:,}" if score["risky"] else "",
        "unparsed": f"{score['unparsed']:,}" if score["unparsed"] else "",
        "stale": f"{score['stale']:,}" if score["stale"] else "",
        "conflicts": f"{score['conflicts']:,}" if score["conflicts"] else "",
        "recorded": ", ".join("{metric} {passed:,}/{total:,}".format_map(metric) for metric in recorded),
        "differs": f"{recorded[0]['differs']:,}" if recorded else "",
        "reported": headline_cell(score),
    }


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


def assumption(review: Review) -> str:
    """What the adjudicated range rests on."""
    tallies = [review.results.tally(number) for number in review.results.numbers]
    checked, passes = sum(tally.checked_passes for tally in tallies), sum(tally.passes for tally in tallies)
    return (
        "After review, the true count lies in that range if the unreviewed passes are right "
        f"({checked:,} of {passes:,} checked)."
    )
