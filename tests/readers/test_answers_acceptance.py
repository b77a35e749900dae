"""The labelled answers open as they are, and score from their files as they do through a `Scorer`."""

import json

import pytest

import stemreview
from tests.cli.running import invoke_json, write_csv
from tests.support import acceptance, write_records

SETS = ["answermatch", "cases", "evouna-nq", "hardverify", "math500", "mathvista", "verifybench-hard"]


def records_of(name):
    return list(map(json.loads, acceptance(f"answers/{name}.jsonl").read_bytes().splitlines()))


def loaded_rows(path):
    return list(stemreview.load(path, preset="answer", annotations="annotations").rows())


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_each_row_has_the_outcome_that_a_scorer_gives(name):
    path, scorer = acceptance(f"answers/{name}.jsonl"), stemreview.Scorer(preset="answer")
    expected = [
        scorer(row["prediction"], row["reference"], question=row.get("question"), choices=row.get("choices"))
        for row in records_of(name)
    ]
    assert [row["passed"] for row in loaded_rows(path)] == [score.passed for score in expected]
    report = invoke_json("score", path, "--preset", "answer")
    [contestant] = report["contestants"]
    assert contestant["total"] == len(expected)
    assert contestant["passed"] == sum(score.passed for score in expected)
    assert report["warnings"] == []


def test_json_as_text_is_not_split_into_fields(tmp_path):
    cases = [case for case in records_of("cases") if case["kind"] == "json-as-text"]
    pairs = [(case["reference"], case["prediction"]) for case in cases]
    paths = (
        write_records(tmp_path / "r.jsonl", pairs),
        write_csv("r.csv", ["reference", "prediction"], *pairs),
    )
    for path in paths:
        found = [(row["field"], row["passed"]) for row in loaded_rows(path)]
        assert found == [("text", case["correct"]) for case in cases] != []
