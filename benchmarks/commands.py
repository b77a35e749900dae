"""The measures that need no screen: whole commands, and re-scoring."""

import json
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.baselines import STAGES, plain_loop, read_pairs
from benchmarks.data import size_of
from benchmarks.figures import Figure, Plan, check_counts
from benchmarks.process import Run, apart, module, run

_ROWS_PER_VERDICT = 1000
_PAIRS = 400
_BASELINES = {"plain": "plain script", "jiwer": "jiwer", "orjson": "orjson's parse alone"}


def stemreview(command: str, data: Path, annotations: Path, *options: str) -> list[str | Path]:
    return module("stemreview", command, data, "--annotations", annotations, "--reviewer", "first", *options)


def _no_verdicts(data: Path) -> Path:
    return data.with_name("no-verdicts")


def score(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        data, name = plan.data(language), f"{language}, {plan.rows:,}"
        command = stemreview("score", data, _no_verdicts(data), "--json")
        measured = run(command, times=plan.repeat)
        for baseline, target in (("plain", 4), ("jiwer", 5), ("orjson", None)):
            yield _beside(measured, baseline, data, name, target, plan.repeat)
        yield Figure(
            "`score`, peak memory", name, measured.memory, size_of(data), "input", "bytes", at_most=1.2
        )
    if plan.tile:
        data, name = plan.scratch.tiled(plan.tile, plan.tile_rows), f"tiled, {plan.tile_rows:,}"
        measured = run(stemreview("score", data, _no_verdicts(data), "--json"), times=plan.repeat)
        for baseline, target in (("plain", 4), ("jiwer", None), ("orjson", None)):
            yield _beside(measured, baseline, data, name, target, plan.repeat)
        yield Figure(
            "`score`, peak memory", name, measured.memory, size_of(data), "input", "bytes", at_most=1.2
        )


def _beside(measured: Run, baseline: str, data: Path, name: str, target: float | None, times: int) -> Figure:
    baseline_run = run(module("benchmarks.baselines", baseline, data), times=times)
    key = "total" if baseline == "orjson" else "passed"
    counts = [score[key] for score in json.loads(measured.output)["contestants"]]
    check_counts(counts, json.loads(baseline_run.output), _BASELINES[baseline])
    return Figure(
        "`score`", name, measured.seconds, baseline_run.seconds, _BASELINES[baseline], at_least=target
    )


def scorer(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        yield from apart(_scorer, plan.data(language, _PAIRS), f"{language}, {_PAIRS:,}")
    if plan.tile:
        yield from apart(_scorer, plan.scratch.tiled(plan.tile, _PAIRS), f"tiled, {_PAIRS:,}")


def _scorer(data: Path, name: str) -> list[Figure]:
    from stemreview import Scorer

    pairs = [pair for path in sorted(data.iterdir()) for pair in read_pairs(path)]
    references, predictions = zip(*pairs, strict=True)
    score = Scorer()
    counters: tuple[Callable[[], int], ...] = (
        lambda: plain_loop(pairs),
        lambda: sum(map(bool, map(score, predictions, references))),
        lambda: sum(map(bool, score.many(predictions, references))),
    )
    check_counts([count() for count in counters[1:]], [plain_loop(pairs)] * 2, "the plain loop")
    plain, called, many = (min(timeit.repeat(count, number=1, repeat=20)) for count in counters)
    return [
        Figure("a `Scorer` call for each pair", name, called, plain, "plain loop", at_most=2),
        Figure("`Scorer.many`", name, many, plain, "plain loop"),
    ]


def rescore(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        rows = plan.rows // 10
        yield from apart(_rescore, plan.data(language, rows), f"{language}, {rows:,}")


def _rescore(data: Path, name: str) -> list[Figure]:
    from stemreview.opening import open_review
    from stemreview.project import Request

    files = [read_pairs(path) for path in sorted(data.iterdir())]
    review = open_review(Request((data,), stages=(), annotations=_no_verdicts(data), reviewer="first"))

    def timed(stages: tuple[str, ...]) -> tuple[float, float]:
        start = time.perf_counter()
        review.set_pipeline(review.pipeline.with_stages(stages))
        results = review.results.finish()
        passes = [results.tally(number).passed for number in results.numbers]
        middle = time.perf_counter()
        check_counts(passes, [plain_loop(pairs, stages) for pairs in files], "the plain loop")
        return middle - start, time.perf_counter() - middle

    less_one = [timed(tuple(other for other in STAGES if other != stage)) for stage in STAGES]
    toggled, plain = (sum(times) / len(STAGES) for times in zip(*less_one, strict=True))
    new = timed(STAGES)
    review.set_pipeline(review.pipeline.with_stages(()))
    return [
        Figure("toggle to the default pipeline", name, *new, "plain loop", at_least=10),
        Figure("toggle one stage off, mean of four", name, toggled, plain, "plain loop", at_least=10),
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
