import json
from pathlib import Path

import pytest

from tests.cli.running import mark, run, run_json
from tests.support import SAMPLE, acceptance, write_records

HERE = ("--annotations", "annotations")


def passes(*words):
    return [contestant["passed"] for contestant in run_json("score", *words, *HERE)["contestants"]]


def test_the_json_shape_on_the_exam():
    board = run_json("score", acceptance("exam/dataset"), *HERE)
    head = {"field": "stem", "stages": ["nfkc", "lower", "punct", "space"], "match": "exact", "warnings": []}
    assert board.items() >= head.items()
    assert [contestant["passed"] for contestant in board["contestants"]] == [6, 29, 10, 79, 79]
    expected = {
        "name": "4_gemma",
        "total": 80,
        "passed": 79,
        "rate": 0.9875,
        "interval": [0.9325, 0.9978],
        "adjudicated": {"total": 80, "passed": 79, "open": 1},
    }
    assert board["contestants"][3].items() >= expected.items()


def test_all_fields_on_the_exam():
    assert passes(acceptance("exam/dataset"), "--field", "all") == [5, 19, 10, 75, 79]


def test_a_flag_beats_the_config():
    Path("mine.toml").write_text("stages = ['item-number', 'nfkc', 'lower', 'punct', 'space']")
    assert passes(SAMPLE, "--config", "mine.toml") == [42, 44, 17, 31, 12]
    assert passes(SAMPLE, "--config", "mine.toml", "--stages", "none") == [29, 18, 8, 0, 10]
    assert run_json("score", SAMPLE, "--stages", "space, nfkc")["stages"] == ["nfkc", "space"]


def test_contestants_are_in_name_order_or_by_score():
    assert passes(SAMPLE) == [40, 24, 17, 31, 11]
    assert passes(SAMPLE, "--sort", "score") == [40, 31, 24, 17, 11]


def test_the_table_shows_the_range_after_review_and_what_it_assumes():
    data = write_records(Path("run.jsonl"), [("a", "a"), ("b", "b"), ("c", "x"), ("d", "y")])
    assert "fter review" not in run("score", data).stdout
    mark(data, 1, "acceptable")
    mark(data, 3, "acceptable")
    result = run("score", data)
    *_, row, assumption = result.stdout.splitlines()
    assert row.split()[:5] == ["run", "≥75.0%", "3..4/4", "2/4", "50.0%"]
    assert "1 of 2 passes checked" in assumption
    assert result.stderr == ""


@pytest.mark.parametrize("command", [[], ["review"]])
def test_without_a_terminal_the_default_command_prints_the_table_and_makes_no_file(command):
    assert run(*command, SAMPLE, *HERE).stdout == run("score", SAMPLE, *HERE).stdout
    assert list(Path().iterdir()) == []


def test_a_verdict_on_a_field_out_of_view_is_not_reported_lost():
    mark(SAMPLE, 1, "acceptable", "--contestant", "2_numbered", "--field", "A", *HERE)
    assert run_json("score", SAMPLE, *HERE)["warnings"] == []


def test_a_bad_file_among_good_ones_is_named_and_the_others_open():
    write_records(Path("data/good.jsonl"), [("a", "a")])
    Path("data/bad.json").write_text('[{"reference": "a", "prediction": oops}]')
    result = run("score", "data", "--json")
    board = json.loads(result.stdout)
    [warning] = board["warnings"]
    assert [contestant["name"] for contestant in board["contestants"]] == ["good"]
    assert "bad.json" in warning
    assert warning in result.stderr
