"""Two shapes of data in which a careless lookup is quadratic, each at one and ten times the size."""

import csv
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import stemreview
from benchmarks.figures import Figure, Plan, check_counts
from benchmarks.process import Run, run

_ITEMS = 200
_IDS = 4


def growth(plan: Plan) -> Iterator[Figure]:
    rows, contestants = max(plan.rows // 250, _IDS), max(plan.rows // 50_000, 2)
    few, many = (_score_repeated_ids(plan, size) for size in (rows, 10 * rows))
    yield from _figures("`score`, verdicts on repeated ids", few, many, rows, "rows")
    for measure, is_export in (("`import` of an export", True), ("`import` of another table", False)):
        few, many = (_import(plan, size, is_export=is_export) for size in (contestants, 10 * contestants))
        yield from _figures(measure, few, many, contestants, "contestants")


def _figures(measure: str, few: Run, many: Run, size: int, unit: str) -> Iterator[Figure]:
    larger, smaller = f"{10 * size:,} {unit}", f"{size:,} {unit}"
    yield Figure(f"{measure}, time", larger, many.seconds, few.seconds, smaller, at_most=12)
    yield Figure(f"{measure}, memory", larger, many.memory, few.memory, smaller, "bytes", at_most=12)


def _score_repeated_ids(plan: Plan, rows: int) -> Run:
    folder = plan.scratch.made(f"repeated-ids-{rows}", _write_repeated_ids, rows)
    measured = run(stemreview("score", folder / "data", folder / "annotations", "--json"), times=plan.repeat)
    [score] = json.loads(measured.output)["contestants"]
    check_counts([score["adjudicated"]["passed"]], [rows], "the log of verdicts")
    return measured


def _import(plan: Plan, contestants: int, *, is_export: bool) -> Run:
    """Each run has no verdicts at its start, and saves them all."""
    folder = plan.scratch.made(f"contestants-{contestants}", _write_contestants, contestants)
    table, runs = folder / ("export.csv" if is_export else "table.csv"), []
    for _ in range(plan.repeat):
        with tempfile.TemporaryDirectory(dir=folder) as annotations:
            command = stemreview("import", table, Path(annotations), str(folder / "data"), "--json")
            runs.append(run(command))
    recorded = json.loads(runs[0].output)["changes"]["acceptable"]
    check_counts([recorded], [contestants * _ITEMS], "the table")
    return min(runs)


def _write_failures(path: Path, ids: list[int], predictions: list[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    records = (
        {"id": item, "reference": f"reference {number}", "prediction": prediction}
        for number, (item, prediction) in enumerate(zip(ids, predictions, strict=True))
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def _write_repeated_ids(folder: Path, rows: int) -> None:
    from stemreview.opening import open_review
    from stemreview.project import Request
    from stemreview.review import Ruling
    from stemreview.store import Verdict

    data = folder / "data/run.jsonl"
    _write_failures(data, [number % _IDS for number in range(rows)], ["no idea"] * rows)
    review = open_review(Request((data,), annotations=folder / "annotations", reviewer="first"))
    review.judge([Ruling(at, Verdict.ACCEPTABLE) for at in review.results.positions(0)], "bulk")


def _write_contestants(folder: Path, contestants: int) -> None:
    import stemreview

    for number in range(contestants):
        predictions = [f"guess {item} of run {number}" for item in range(_ITEMS)]
        _write_failures(folder / f"data/run-{number}.jsonl", list(range(_ITEMS)), predictions)
    evaluation = stemreview.load(folder / "data", annotations=folder / "none", reviewer="first")
    evaluation.export(folder / "export.csv")
    with (folder / "export.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "acceptable"} for row in csv.DictReader(file)]
    for name, columns in (("export.csv", list(rows[0])), ("table.csv", ["item", "prediction", "verdict"])):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
