"""The preset `answer` beside math-verify, on answers that are labelled right or wrong."""

import json
import operator
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from benchmarks.figures import Figure, Plan, Share
from benchmarks.process import Run, module, run

TARGETS = {
    "math500": 99.6,
    "verifybench-hard": 92,
    "hardverify": 86,
    "answermatch": 79,
    "mathvista": 96.5,
    "evouna-nq": 85,
}
MOST_FALSE_PASSES = 3
"""The percentage of all wrong answers that may pass."""


def accuracy(plan: Plan) -> Iterator[Figure]:
    ours_on_wrong: list[bool] = []
    peer_on_wrong: list[bool] = []
    for path in _sets(plan):
        labels = [json.loads(line)["correct"] for line in path.read_bytes().splitlines()]
        exported = run(_stemreview(plan, "export", path)).output.splitlines()
        ours = [json.loads(line)["passed"] for line in exported]
        peer = json.loads(_math_verify(path).output)
        ours_agree, peer_agrees = (
            _percent(list(map(operator.eq, labels, outcomes))) for outcomes in (ours, peer)
        )
        data = f"`{path.stem}`, {len(labels):,} rows"
        yield Share(
            "Agrees with the label",
            data,
            ours_agree,
            peer_agrees,
            against="math-verify",
            at_least=TARGETS[path.stem],
        )
        ours_on_wrong += compress(ours, map(operator.not_, labels))
        peer_on_wrong += compress(peer, map(operator.not_, labels))
    if ours_on_wrong:
        data = f"{len(ours_on_wrong):,} wrong answers"
        shares = _percent(ours_on_wrong), _percent(peer_on_wrong)
        yield Share("Passes", data, *shares, against="math-verify", at_most=MOST_FALSE_PASSES)


def speed(plan: Plan) -> Iterator[Figure]:
    for path in _sets(plan):
        if path.stem in ("math500", "hardverify"):
            ours = run(_stemreview(plan, "score", path), times=plan.repeat).seconds
            peer = _math_verify(path, plan.repeat).seconds
            target = 5 if path.stem == "math500" else None
            yield Figure(
                "`score`, whole process", f"`{path.stem}`", ours, peer, "math-verify", at_least=target
            )


def _sets(plan: Plan) -> list[Path]:
    paths = [plan.answers / f"{name}.jsonl" for name in TARGETS] if plan.answers else []
    return list(filter(Path.exists, paths))


def _stemreview(plan: Plan, command: str, path: Path) -> list[str | Path]:
    annotations = plan.scratch.folder / "no-verdicts"
    return module("stemreview", command, path, "--preset", "answer", "--annotations", annotations)


def _math_verify(path: Path, times: int = 1) -> Run:
    return run(module("benchmarks.math_verify_peer", path), times=times)


def _percent(flags: list[bool]) -> float:
    return 100 * sum(flags) / len(flags)
