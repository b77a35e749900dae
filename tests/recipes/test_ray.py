import random
import sys
from pathlib import Path

import pytest

import stemreview
from tests.recipes.page import block, run, save
from tests.support import write_records

pytestmark = pytest.mark.slow


def record(number):
    """Three rows in five pass: one by the regex stage, one by `item-number`, one by its second reference."""
    predictions = [f"Answer: 城 {number}", f"{number}. 城{number}", "N/A", f"城 {number} or so", None]
    return {
        "id": number,
        "question": f"Which is city {number}?",
        "reference": [f"城 {number}", "n/a"],
        "prediction": predictions[number % 5],
    }


RECORDS = [record(number) for number in range(2000)]
FAILING = [number for number in range(2000) if number % 5 > 2]
SAMPLED = [number for number in range(2000) if random.Random(f"0:{number}").random() < 0.01]


def write_shards(folder):
    import pyarrow as pa
    import pyarrow.parquet as pq

    folder.mkdir(parents=True)
    for start in range(0, len(RECORDS), 500):
        pq.write_table(pa.Table.from_pylist(RECORDS[start : start + 500]), folder / f"{start}.parquet")


def outcomes(path):
    return sorted((int(row["item"]), row["key"], row["passed"]) for row in stemreview.load(path).rows())


def test_the_cluster_scores_every_row_and_its_output_can_be_reviewed(tmp_path):
    write_shards(tmp_path / "run-a" / "shards")
    cluster = Path(__file__).with_name("ray_cluster.py")
    lines = run(sys.executable, cluster, save("Ray", "recipe.py"), tmp_path / "run-a").splitlines()
    assert "1200 of 2000 pass" in lines
    assert {"worker-1 [True, False]", "worker-2 [True, False]"} <= set(lines)

    parts = sorted(path.stem for path in Path("run-a/failures").iterdir())
    assert len(parts) > 1
    assert (
        sorted(contestant["name"] for contestant in stemreview.load("run-a/failures").score()["contestants"])
        == parts
    )

    assert "failures" in run("sh", "-ec", block("Ray", "sh"))
    evaluation = stemreview.load("failures.jsonl", "sample.jsonl")
    scores = [
        (contestant["name"], contestant["passed"], contestant["total"])
        for contestant in evaluation.score()["contestants"]
    ]
    assert scores == [("failures", 0, 800), ("sample", len(set(SAMPLED) - set(FAILING)), 17)]

    whole = write_records(Path("whole.jsonl"), RECORDS)
    expected = outcomes(whole)
    assert outcomes("failures.jsonl") == outcomes("run-a/failures") == [expected[row] for row in FAILING]
    assert outcomes("sample.jsonl") == [expected[row] for row in SAMPLED]

    evaluation.mark("failures", "acceptable", item="3")
    assert [row["item"] for row in stemreview.load(whole).rows(only="algorithm_error")] == ["3"]
