"""Columns that the config or the flags choose."""

from pathlib import Path

from tests.cli.running import run, run_json, write_csv


def test_saved_columns_leave_other_files_alone():
    Path("stemreview.toml").write_text('reference_key = "left"\nprediction_key = "right"\n')
    write_csv("runs/picked.csv", ["left", "right"], ["a", "a"])
    write_csv("runs/usual.csv", ["gold", "output"], ["a", "b"])
    board = run_json("score", "runs")
    assert [(contestant["name"], contestant["passed"]) for contestant in board["contestants"]] == [
        ("picked", 1),
        ("usual", 0),
    ]
    assert any("usual.csv" in note and "stemreview.toml" in note for note in board["notes"])


def test_a_mistyped_column_names_the_config():
    Path("stemreview.toml").write_text('reference_key = "gold"\nprediction_key = "outptu"\n')
    result = run("score", write_csv("usual.csv", ["gold", "output"], ["a", "b"]), code=2)
    assert "outptu" in result.stderr
    assert "stemreview.toml" in result.stderr


def test_an_empty_separator_keeps_a_list_as_text():
    table = write_csv("run.csv", ["gold", "output"], ["['a', 'b']", "a"])
    assert run_json("score", table)["contestants"][0]["passed"] == 1
    assert run_json("score", table, "--split-references", "")["contestants"][0]["passed"] == 0
