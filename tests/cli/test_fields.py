"""The scoreboard of structured answers, and contestants that do not share their fields."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import invoke, invoke_json
from tests.support import FILES, SAMPLE, write_records

COMMANDS = [
    *(["score"], ["stages"], ["causes"], ["causes", "--edits"], ["suggest"], ["sample"], ["agreement"]),
    *(["compare", "--grid"], ["compare", "--contestant", "a", "--contestant", "1_careful"]),
    ["mark", "--contestant", "all", "--cause", "edited", "--verdict", "unacceptable"],
    *(["export", "-o", name] for name in ("out.jsonl", "out.xlsx", "out.html", "out.md")),
    ["export", "--format", "result", "-o", "out"],
]


def write_run(name, field):
    write_records(Path(f"data/{name}.jsonl"), [({field: "Paris"}, {field: "Paris"})])


def test_each_is_scored_on_its_own_fields_when_none_is_shared():
    board = invoke_json("score", FILES / "tables/other_fields")
    assert board["field"] == "all"
    assert [(score["passed"], score["total"]) for score in board["contestants"]] == [(1, 1), (1, 1)]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_contestant_that_lacks_the_field_in_view_is_named_in_a_warning(command):
    shutil.copytree(SAMPLE, "data")
    write_run("a", "city")
    result = invoke(*command, "data")
    assert result.exit_code == 0, result.output
    assert "Not scored, for lack of the field 'stem': a." in result.stderr


@pytest.fixture
def people():
    reference = {"name": "Ada", "city": "Paris"}
    predictions = [reference, {"name": "Ada", "city": "Rome"}, {"name": "Bo", "city": "Rome"}]
    return write_records(Path("people.jsonl"), [(reference, prediction) for prediction in predictions])


def test_the_first_field_comes_with_the_figure_for_all(people):
    [score] = invoke_json("score", people)["contestants"]
    assert score["passed"] == 2
    assert score["all_fields"] == {"fields": ["name", "city"], "total": 3, "passed": 1, "rate": 1 / 3}
    shown = invoke("score", people).stdout
    assert "Only the field name is scored, of name, city." in shown
    invoke("export", people, "-o", "out.md")
    for text in (shown, Path("out.md").read_text("utf-8")):
        assert "all fields" in text
        assert " 1/3 " in text


def test_a_chosen_field_is_scored_alone(people):
    assert "all fields" not in invoke("score", people, "--field", "city").stdout


def test_all_fields_add_a_line_each(people):
    [score] = invoke_json("score", people, "--field", "all")["contestants"]
    assert [(field["field"], field["passed"]) for field in score["fields"]] == [("name", 2), ("city", 1)]
    lines = [line.split()[:3] for line in invoke("score", people, "--field", "all").stdout.splitlines()]
    assert lines[2:5] == [["people", "1/3", "33.3%"], ["name", "2/3", "66.7%"], ["city", "1/3", "33.3%"]]
    invoke("export", people, "--field", "all", "-o", "out.md")
    assert "| ↳ `city` | 1/3 | 33.3% |" in Path("out.md").read_text("utf-8")
