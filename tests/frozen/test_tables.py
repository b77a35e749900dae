"""Verdicts that the first release wrote on tables which it misread still count for their rows."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import exported, invoke_json
from tests.support import FILES

LOGS = Path(__file__).parent / "tables"


def with_released_log(name):
    Path("annotations").mkdir()
    shutil.copy(LOGS / f"{Path(name).stem}.verdicts.jsonl", "annotations/first.verdicts.jsonl")
    return FILES / "tables" / name


@pytest.mark.parametrize(
    ("name", "field", "references", "prediction"),
    [
        ("average_row.csv", "text", ["b"], "c"),
        ("late_list.csv", "text", ["a", "b"], "a"),
        ("list_fields.jsonl", "tags", ['["tea", "cups"]'], '["tea"]'),
        ("model_column_row_ids.csv", "text", ["a1"], "no"),
        ("number_lists.csv", "text", ["4", "5"], "45"),
        ("numpy2_refs.csv", "text", ["Rome"], "Milan"),
        ("prediction_lists.csv", "text", ["Rome"], "Milan"),
        ("short_and_long_output.json", "text", ["35"], "30"),
        ("tuple_refs.csv", "text", ["Rome"], "Milan"),
        ("two_predicted_columns.csv", "text", ["indoor"], "outdoor"),
    ],
)
def test_a_released_verdict_finds_its_row(name, field, references, prediction):
    args = with_released_log(name), "--field", field
    judged = [row for row in exported(*args, "--annotations", "annotations") if row["verdict"]]
    assert [(row["references"], row["prediction"]) for row in judged] == [(references, prediction)]
    assert not any(contestant["stale"] for contestant in invoke_json("score", *args)["contestants"])


def test_a_verdict_on_a_prediction_that_seemed_missing_is_stale_once_it_is_read():
    (contestant,) = invoke_json("score", with_released_log("late_key.jsonl"))["contestants"]
    assert (contestant["adjudicated"]["passed"], contestant["stale"] > 0) == (400, True)


def test_a_verdict_finds_its_row_where_the_release_took_the_response_for_the_reference():
    shutil.copytree(LOGS.parent / "joined", "data")
    Path("annotations").mkdir()
    shutil.move("data/tester.verdicts.jsonl", "annotations")
    [judged] = [row for row in exported("data", "--annotations", "annotations") if row["verdict"]]
    assert (judged["item"], judged["references"], judged["label"]) == ("3", ["21"], "false_pass")
