"""The measures that need no screen: whole commands, and re-scoring."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.baselines import STAGES, plain_loop, read_pairs
from benchmarks.data import size_of
from benchmarks.figures import Figure, Plan, check_counts
from benchmarks.process import Run, apart, memory_with_forks, module, run

_ROWS_PER_VERDICT = 1000
_BASELINES = {"plain": "plain script", "jiwer": "jiwer", "orjson": "orjson's parse alone"}


def stemreview(command: str, data: Path, annotations: Path, *options: str) -> list[str | Path]:
    return module("stemreview", command, data, "--annotations", annotations, "--reviewer", "first", *options)


def _no_verdicts(data: Path) -> Path:
    return data.with_name("no-verdicts")


def score(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        data, name = plan.data(language), f"{language}, {plan.rows:,}"
        command = stemreview("score", data, _no_verdicts(data), "--json")
        ours = run(command, times=plan.repeat)
        for baseline, target in (("plain", 5), ("jiwer", 5), ("orjson", None)):
            yield _beside(ours, baseline, data, name, target, plan.repeat)
        memory = max(ours.memory, memory_with_forks(command))
        yield Figure("`score`, peak memory", name, memory, size_of(data), "input", "bytes", at_most=1.2)
    if plan.tile:
        data, name = plan.scratch.tiled(plan.tile, plan.tile_rows), f"tiled, {plan.tile_rows:,}"
        ours = run(stemreview("score", data, _no_verdicts(data), "--json"), times=plan.repeat)
        for baseline, target in (("plain", 4), ("jiwer", None), ("orjson", None)):
            yield _beside(ours, baseline, data, name, target, plan.repeat)


def _beside(ours: Run, baseline: str, data: Path, name: str, target: float | None, times: int) -> Figure:
    theirs = run(module("benchmarks.baselines", baseline, data), times=times)
    key = "total" if baseline == "orjson" else "passed"
    counts = [each[key] for each in json.loads(ours.output)["contestants"]]
    check_counts(counts, json.loads(theirs.output), _BASELINES[baseline])
    return Figure("`score`", name, ours.seconds, theirs.seconds, _BASELINES[baseline], at_least=target)


def rescore(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        rows = plan.rows // 10
        yield from apart(_rescore, plan.data(language, rows), f"{language}, {rows:,}")


def _rescore(data: Path, name: str) -> list[Figure]:
    from stemreview.opening import open_review
    from stemreview.project.request import Request

    files = [read_pairs(path) for path in sorted(data.iterdir())]
    review = open_review(Request((data,), stages=(), annotations=_no_verdicts(data), reviewer="first"))

    def timed(stages: tuple[str, ...]) -> tuple[float, float]:
        start = time.perf_counter()
        review.set_pipeline(review.pipeline.with_stages(stages))
        results = review.results.finish()
        ours = [results.tally(number).passed for number in results.numbers]
        middle = time.perf_counter()
        check_counts(ours, [plain_loop(pairs, stages) for pairs in files], "the plain loop")
        return middle - start, time.perf_counter() - middle

    less_one = [timed(tuple(each for each in STAGES if each != stage)) for stage in STAGES]
    ours, theirs = (sum(times) / len(STAGES) for times in zip(*less_one, strict=True))
    new = timed(STAGES)
    review.set_pipeline(review.pipeline.with_stages(()))
    return [
        Figure("toggle to the default pipeline", name, *new, "plain loop", at_least=10),
        Figure("toggle one stage off, mean of four", name, ours, theirs, "plain loop", at_least=10),
        Figure("toggle to a pipeline seen before", name, *timed(STAGES), "plain loop", at_least=100),
    ]


def scaling(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        name, tenth = f"{language}, {plan.rows:,}", f"{plan.rows // 10:,} rows"
        for command in ("score", "export", "causes", "suggest"):
            few = _run_on(plan, command, language, plan.rows // 10)
            many = _run_on(plan, command, language, plan.rows)
            yield Figure(f"`{command}`, time", name, many.seconds, few.seconds, tenth, at_most=12)
            yield Figure(f"`{command}`, memory", name, many.memory, few.memory, tenth, "bytes", at_most=12)


def _run_on(plan: Plan, command: str, language: str, rows: int) -> Run:
    """The verdicts that `suggest` learns from grow with the rows."""
    data = plan.data(language, rows)
    verdicts = max(2, rows // _ROWS_PER_VERDICT)
    annotations = plan.scratch.verdicts(data, verdicts) if command == "suggest" else _no_verdicts(data)
    return run(stemreview(command, data, annotations), times=plan.repeat, keep_output=False)
