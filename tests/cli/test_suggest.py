import json
import tomllib

import pytest

from tests.analysis.judging import JOINED, judge_as_the_humans, judge_fails
from tests.cli.running import invoke, invoke_json, printed_command
from tests.support import SAMPLE, acceptance, write_records

pytestmark = pytest.mark.medium


def assert_flags_give_the_counts(path, suggestions):
    assert suggestions
    for suggestion in suggestions:
        checked = invoke_json(
            "check",
            path,
            "--stages",
            ",".join(suggestion["stages"]) or "none",
            "--match",
            suggestion["match"],
        )
        assert (checked["false_pass"], checked["false_fail"]) == (
            suggestion["false_pass"],
            suggestion["false_fail"],
        )


def test_with_no_verdicts_it_says_what_to_do():
    result = invoke("suggest", SAMPLE)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Judge some rows" in result.stderr
    assert invoke_json("suggest", SAMPLE)["suggestions"] == []


def test_the_exam_verdicts_call_for_item_number():
    exam = acceptance("exam/dataset")
    judge_fails(exam)
    first = invoke_json("suggest", exam)["suggestions"][0]
    assert first["stages"] == ["item-number", "nfkc", "lower", "punct", "space"]
    assert (first["match"], first["false_pass"], first["false_fail"], first["newly_passing"]) == (
        "exact",
        0,
        0,
        0,
    )


@pytest.mark.slow
def test_it_beats_the_published_rules_on_the_human_judgements():
    judge_as_the_humans()
    report = invoke_json("suggest", acceptance(JOINED), "--preset", "squad")
    best, held_out = report["suggestions"][0], report["cross_validated"]
    assert 2 * best["false_pass"] + best["false_fail"] < 2 * 32 + 341
    assert sum(held_out.values()) - held_out["folds"] == report["judged"] == 1490
    assert_flags_give_the_counts(acceptance(JOINED), [best])


def test_each_suggestion_gives_its_counts_when_passed_back():
    judge_fails(SAMPLE)
    assert_flags_give_the_counts(SAMPLE, invoke_json("suggest", SAMPLE, "--stages", "none")["suggestions"])


def test_it_prints_how_to_review_the_newly_passing_rows_and_changes_nothing(tmp_path):
    data = write_records(tmp_path / "my runs" / "model.jsonl", [("cat", "1. cat"), ("dog", "2. dog")])
    invoke("mark", data, "--item", 1, "--verdict", "acceptable")
    before = sorted(tmp_path.rglob("*"))
    result = invoke("suggest", data)
    assert sorted(tmp_path.rglob("*")) == before
    assert "nothing holds a loose pipeline back" in result.stderr
    command = printed_command(result.stdout)
    assert (command[0], command[-2:]) == (str(data), ["--only", "newly-passing"])
    assert [json.loads(line)["item"] for line in invoke("export", *command).stdout.splitlines()] == ["2"]


def test_it_says_when_a_gain_does_not_hold_up(tmp_path):
    data = write_records(tmp_path / "model.jsonl", [("café", "cafe"), ("a", "b")])
    invoke("mark", data, "--item", 1, "--verdict", "acceptable")
    invoke("mark", data, "--item", 2, "--verdict", "unacceptable")
    assert "no better than the pipeline in force" in invoke("suggest", data).stdout
    assert "No pipeline that was tried" in invoke("suggest", data, "--stages", "accents").stdout


def test_a_senseless_weight_is_bad_usage():
    assert [invoke("suggest", SAMPLE, "--false-pass-weight", it).exit_code for it in ("0", "nan", "inf")] == [
        2
    ] * 3


@pytest.mark.slow
def test_on_real_maths_the_answer_preset_comes_first():
    data = acceptance("answers/math500.jsonl")
    invoke("import", data, data, "--verdict-key", "correct")
    first = invoke_json("suggest", data, "--limit", 1)["suggestions"][0]
    assert (first["match"], first["chance_pass"] < 0.02) == ("answer", True)
    assert_flags_give_the_counts(data, [first])


def test_a_new_stage_is_listed_apart_and_its_toml_gives_its_counts(tmp_path):
    cities = ("Oslo", "Lima", "Bern", "Kyiv", "Riga", "Doha")
    rows = [(city, f'Roger "that": {city}') for city in cities] + [("Rome", "not Rome")]
    data = write_records(tmp_path / "model.jsonl", rows)
    invoke("mark", data, "--cause", "extra-before", "--verdict", "acceptable")
    invoke("mark", data, "--item", 7, "--verdict", "unacceptable")
    report = invoke_json("suggest", data)
    [new] = report["new_stages"]
    assert (new["false_pass"], new["false_fail"], new["cross_validated"]["false_fail"]) == (0, 0, 0)
    assert_flags_give_the_counts(data, report["suggestions"])

    printed = invoke("suggest", data).stdout
    config = printed[printed.index("stages = [") :]
    assert tomllib.loads(config)["stage"] == {new["name"]: new["definition"]}
    (tmp_path / "stemreview.toml").write_text(config, encoding="utf-8")
    assert invoke_json("check", data)["ok"]
    assert invoke_json("suggest", data)["new_stages"] == []


def test_warnings_go_to_stderr_and_into_the_json(tmp_path):
    data = write_records(tmp_path / "model.jsonl", [("cat", "cat!?s"), ("dog", "dog or cat")])
    invoke("mark", data, "--cause", "extra-after", "--verdict", "unacceptable")
    [warning] = [text for text in invoke_json("suggest", data)["warnings"] if "one cause" in text]
    assert warning in invoke("suggest", data).stderr
