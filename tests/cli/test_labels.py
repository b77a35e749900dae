"""Contestants whose files name their model and task."""

from pathlib import Path

import pytest

import stemreview
from tests.cli.running import invoke, invoke_json
from tests.support import FILES

MODELS, TASKS = FILES / "logs/inspect_two_models", FILES / "logs/lm_mix"


@pytest.mark.parametrize("command", ["score", "stages", "causes", "compare", "sample"])
def test_people_see_labels_and_programs_get_the_names_too(command):
    shown = invoke(command, MODELS).stdout.partition("Judge them")[0]
    assert "mockllm/good · capitals" in shown
    assert "2026-" not in shown
    good, bad = invoke_json(command, MODELS)["contestants"]
    assert [(one["model"], one["task"]) for one in (good, bad)] == [
        ("mockllm/good", "capitals"),
        ("mockllm/bad", "capitals"),
    ]
    assert good["name"].startswith("2026-12-25T16-38-09")


@pytest.mark.parametrize("name", ["out.md", "out.html"])
def test_reports_show_labels(name):
    invoke("export", TASKS, "-o", name)
    assert "M · gsm8k · strict-match" in Path(name).read_text("utf-8")


def test_a_part_names_a_contestant_and_the_log_keeps_its_name():
    evaluation = stemreview.load(MODELS, annotations="annotations")
    evaluation.mark("good", "acceptable", item=2)
    name = evaluation.score()["contestants"][0]["name"]
    assert evaluation.log()["events"][0]["subjects"][0]["contestant"] == name
    assert evaluation.compare("bad", "GOOD")["pairs"][0]["second"] == name


def test_an_ambiguous_part_marks_nothing():
    result = invoke("mark", TASKS, "--contestant", "gsm8k", "--item", "0", "--verdict", "acceptable")
    assert result.exit_code == 2
    assert "M · gsm8k · flexible-extract, M · gsm8k · strict-match." in result.stderr
    assert not Path("annotations").exists()
