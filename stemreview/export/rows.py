"""The exported row, which JSONL, CSV, XLSX and the Python API all share, and its cells in a spreadsheet."""

from collections.abc import Iterator
from functools import cache
from typing import NotRequired, TypedDict

from stemreview.data import Position, compact_json, output_key
from stemreview.diff import one_line
from stemreview.export.job import Job
from stemreview.review import DECIDING, Mark, Results, is_correct, label_of


class ExportedOpinion(TypedDict):
    passed: bool | None
    reason: str | None


class ExportedRow(TypedDict):
    contestant: str
    item: str
    field: str
    references: list[str]
    prediction: str | None
    passed: bool
    cause: str | None
    risk: str | None
    verdict: str | None
    label: str
    correct: bool | None
    label_source: str
    stale: bool
    note: str | None
    reviewers: list[str]
    stages: list[str]
    match: str
    context: list[str]
    key: str
    answer: str | None
    response: str | None
    opinions: dict[str, ExportedOpinion]
    corrected_references: list[str] | None
    extra: NotRequired[dict[str, str | None]]


def batches(job: Job) -> Iterator[list[ExportedRow]]:
    review, results = job.review, job.review.results
    for positions in job.blocks():
        rows = [_exported(results, at) for at in positions]
        for row, at in zip(rows, positions, strict=True) if review.opinions else ():
            for opinion, remark in review.opinions_on(at):
                row["opinions"][opinion.name] = {"passed": remark.passed, "reason": remark.feedback}
        for row, at in zip(rows, positions, strict=True) if job.kept else ():
            columns = results.dataset.contestants[at.contestant].extras
            row["extra"] = {name: columns[name][at.item] if name in columns else None for name in job.kept}
        yield rows


def _exported(results: Results, at: Position) -> ExportedRow:
    row, (standing, passes_corrected) = results.dataset.row(at), results.rescore(at)
    cause = results.cause(at)
    passed = cause is None
    risk = passed and results.risk(at)
    label, correct, source, stale = _labels(passed, passes_corrected, standing.mark)
    judged = bool(standing.statements or standing.set_aside)
    return {
        "contestant": row.contestant,
        "item": row.item,
        "field": row.field,
        "references": list(row.references),
        "prediction": row.prediction,
        "passed": passed,
        "cause": cause and str(cause),
        "risk": one_line(str(risk)) if risk else None,
        "verdict": standing.verdict and str(standing.verdict),
        "label": label,
        "correct": correct,
        "label_source": source,
        "stale": stale,
        "note": (standing.note or None) if judged else None,
        "reviewers": standing.reviewers if judged else [],
        "stages": list(results.pipeline.stages),
        "match": results.pipeline.match,
        "context": list(row.context),
        "key": output_key(row),
        "answer": results.pipeline.answer(row),
        "response": row.response,
        "opinions": {},
        "corrected_references": list(standing.correction) if standing.correction else None,
    }


@cache
def _labels(passed: bool, passes_corrected: bool | None, mark: Mark) -> tuple[str, bool | None, str, bool]:
    outcome = passed if passes_corrected is None else passes_corrected
    source = "human" if mark in DECIDING or outcome != passed else "scorer"
    return str(label_of(outcome, mark)), is_correct(outcome, mark), source, mark is Mark.STALE


def columns(job: Job) -> list[str]:
    """Each kept column of the input has a column of its own, so that a spreadsheet can filter on it."""
    fixed = [name for name in ExportedRow.__annotations__ if name != "extra"]
    return [*fixed, *(f"extra.{name}" for name in job.kept)]


def cells(row: ExportedRow) -> list[str]:
    """In the order of `columns`. Null is an empty cell, and a list or dict is JSON, except the stages."""
    values = {**row, "stages": ",".join(row["stages"])}
    values.pop("extra", None)
    return [
        value if type(value) is str else "" if value is None else compact_json(value).decode()
        for value in (*values.values(), *row.get("extra", {}).values())
    ]
