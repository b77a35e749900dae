"""Each table that is easy to misread, through `stemreview score`."""

import shutil

import pytest

from tests.cli.running import exported, invoke, invoke_json
from tests.support import FILES

TABLES = FILES / "tables"
SCORES = {
    "average_row.csv": ["1/2"],
    "blank_both.csv": ["1/4"],
    "concatenated.csv": ["2/3"],
    "header_words.csv --reference-key truth_word --prediction-key asr_word": ["1/2"],
    "late_key.jsonl": ["400/400"],
    "late_list.csv": ["400/400"],
    "list_fields.jsonl --field all": ["2/4"],
    "method_column": ["1/2", "2/2"],
    "model_column_row_ids.csv": ["0/3", "3/3"],
    "named_transcripts.csv": ["2/3", "1/3"],
    "number_lists.csv": ["2/4"],
    "numpy2_refs.csv": ["2/4"],
    "other_fields": ["1/1", "1/1"],
    "pandas_columns_str_index.json": ["2/4"],
    "pivot.xlsx": ["0/4", "4/4"],
    "prediction_lists.csv": ["2/4"],
    "second_sheet.xlsx": ["1/1", "0/1"],
    "short_and_long_output.json": ["1/3", "3/3"],
    "tuple_refs.csv": ["2/4"],
    "two_predicted_columns.csv": ["3/4"],
}
"""The contestants' scores, in the order of their names."""


def test_every_table_has_its_score():
    named = {command.split()[0] for command in SCORES}
    assert {path.name for path in TABLES.iterdir()} == named | {"slow_regex"}


@pytest.mark.parametrize("command", SCORES)
def test_the_score_is_right(command):
    name, *flags = command.split()
    contestants = invoke_json("score", TABLES / name, *flags)["contestants"]
    assert [f"{found['passed']}/{found['total']}" for found in contestants] == SCORES[command]


@pytest.mark.parametrize(
    ("name", "failing"), [("number_lists.csv", {"q3", "q4"}), ("list_fields.jsonl", {"1", "4"})]
)
def test_the_right_items_fail(name, failing):
    rows = exported(TABLES / name, "--field", "all", "--annotations", "annotations")
    assert {row["item"] for row in rows if not row["passed"]} == failing


def test_an_endless_pattern_is_named_with_its_row(monkeypatch):
    monkeypatch.setattr("stemreview.scorer.regex_worker.SECONDS", 0.2)
    shutil.copytree(TABLES / "slow_regex", ".", dirs_exist_ok=True)
    result = invoke("score", "r.jsonl")
    assert result.exit_code == 2
    assert "'no-prefix' failed on the prediction of item 1" in result.stderr
