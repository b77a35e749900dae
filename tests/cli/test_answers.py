"""The commands on long responses."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import invoke, invoke_json
from tests.support import ROOT, SAMPLE, acceptance, write_records

PRESET = ("--preset", "answer")
WORKING = "We are given a bag of marbles, and we count them with care. " * 40
LONG_REFERENCE = r"\frac{2\sqrt{113} + 4\sqrt{5}}{17} + \frac{\pi}{3}"


@pytest.fixture
def runs():
    references = [r"\frac{3}{8}", "12", LONG_REFERENCE, "7"]
    answers = {"first": ["0.375", "12", LONG_REFERENCE, "8"], "second": ["0.375", "21", "113", "9"]}
    for name, given in answers.items():
        responses = [rf"{WORKING}So \boxed{{{answer}}}." for answer in given]
        write_records(Path("runs", f"{name}.jsonl"), zip(references, responses, strict=True))
    return "runs"


def test_score_points_to_the_preset_in_one_line(runs):
    [line] = [line for line in invoke("score", runs).stderr.splitlines() if "--preset answer" in line]
    assert "about 50%" in line


@pytest.mark.parametrize(
    "flags", [("--preset", "default"), ("--match", "exact"), ("--stages", "lower"), PRESET]
)
def test_a_pipeline_that_the_user_chose_gets_no_such_line(runs, flags):
    assert "--preset answer" not in invoke("score", runs, *flags).stderr


def test_a_saved_pipeline_gets_no_such_line(runs):
    Path(runs, "stemreview.toml").write_text('stages = ["lower"]')
    assert "--preset answer" not in invoke("score", runs).stderr


@pytest.mark.parametrize("data", [lambda: SAMPLE, lambda: acceptance("exam/dataset")], ids=["sample", "exam"])
def test_copied_texts_get_no_such_line(data):
    assert "--preset answer" not in invoke("score", data()).stderr


def test_no_huge_character_error_rate_is_shown(runs):
    assert "CER" not in invoke("score", runs).stdout
    assert [score["cer"] for score in invoke_json("score", runs, *PRESET)["contestants"]] == [None, None]


def test_the_reported_pipeline_reproduces_the_scores(runs):
    board = invoke_json("score", runs, *PRESET, "--tolerance", "0.2")
    assert [score["passed"] for score in board["contestants"]] == [4, 1]
    flags = (
        "--stages",
        ",".join(board["stages"]),
        "--match",
        board["match"],
        "--tolerance",
        board["tolerance"],
    )
    assert invoke_json("score", runs, *flags) == board
    assert "tolerance" not in invoke_json("score", runs, *PRESET)


def test_a_tolerance_that_does_nothing_is_pointed_out(runs):
    assert "ignores --tolerance" in invoke("score", runs, "--tolerance", "0.1").stderr


def test_another_preset_switches_a_saved_answer_rule_off(runs):
    Path(runs, "stemreview.toml").write_text('preset = "answer"')
    assert invoke_json("score", runs)["match"] == "answer"
    assert invoke_json("score", runs, "--preset", "squad")["match"] == "exact"


def test_check_shows_the_answer_and_the_reason(runs):
    invoke("mark", runs, "--contestant", "first", "--item", "1", "--verdict", "unacceptable")
    [row] = invoke_json("check", runs, *PRESET)["contradictions"]
    shown = invoke("check", runs, *PRESET).stdout
    assert (row["answer"], row["passed"]) == ("0.375", True)
    assert row["reason"] in shown
    assert "answer     0.375" in shown
    assert "We are given" not in shown


def test_compare_shows_whole_references_and_answers(runs):
    shown = invoke("compare", runs, *PRESET).stdout
    assert f"reference  {LONG_REFERENCE}\n  answer     113\n" in shown
    assert "We are given" not in shown


@pytest.mark.medium
def test_no_answer_is_a_cause_only_under_the_new_stages():
    data = shutil.copytree(ROOT / "examples" / "reasoning", "reasoning")
    assert "no-answer" not in invoke("causes", data).stdout
    assert invoke_json("causes", data, *PRESET)["contestants"][2]["causes"] == {"no-answer": 1}
    marked = invoke_json(
        "mark", data, *PRESET, "--contestant", "thinker", "--cause", "no-answer", "--verdict", "unacceptable"
    )
    assert marked["rows"] == 1
