"""Contestants that do not share their fields."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import invoke, invoke_json
from tests.support import SAMPLE, write_records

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
    write_run("a", "city")
    write_run("b", "name")
    board = invoke_json("score", "data")
    assert board["field"] == "all"
    assert [(score["passed"], score["total"]) for score in board["contestants"]] == [(1, 1), (1, 1)]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_contestant_that_lacks_the_field_in_view_is_named_in_a_warning(command):
    shutil.copytree(SAMPLE, "data")
    write_run("a", "city")
    result = invoke(*command, "data")
    assert result.exit_code == 0, result.output
    assert "Not scored, for lack of the field 'stem': a." in result.stderr
