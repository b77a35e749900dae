"""The warning that a new annotations folder will not be found from the data's own folder."""

import shlex
from pathlib import Path

import pytest

import stemreview
from tests.cli.running import run, run_json, verdicts, write_csv
from tests.support import write_records
from tests.tui.driver import running

WARNING = "will not be found from the data's own folder"
MARK = ("--item", 1, "--verdict", "acceptable")


@pytest.fixture
def data(tmp_path, monkeypatch):
    Path("my work").mkdir()
    monkeypatch.chdir("my work")
    return write_records(tmp_path / "data/run.jsonl", [("cat", "dog"), ("cow", "hen")])


def test_mark_says_so_once_and_the_remedy_works(data, monkeypatch):
    assert WARNING not in run("mark", data, *MARK, "--dry-run").stderr
    remedy = (
        run("mark", data, *MARK).stderr.partition(f"{WARNING}. From there, pass ")[2].partition(", or")[0]
    )
    assert WARNING not in run("mark", data, *MARK).stderr
    monkeypatch.chdir(data.parent)
    assert (verdicts(data)[0], verdicts(data, *shlex.split(remedy))[0]) == (None, "acceptable")


def test_it_is_said_of_data_that_is_reached_through_a_link(data, monkeypatch):
    Path("linked").symlink_to(data.parent)
    assert WARNING in run("mark", "linked/run.jsonl", *MARK).stderr
    monkeypatch.chdir("linked")
    assert verdicts("run.jsonl")[0] is None


def test_moving_the_folder_is_no_remedy_for_data_in_two_folders(data):
    near = write_records(Path("near.jsonl"), [("cat", "dog"), ("cow", "hen")])
    said = run("mark", near, data, "--contestant", "near", *MARK).stderr
    assert ("pass --annotations" in said, "move" in said.partition(WARNING)[2]) == (True, False)


def test_the_json_has_it(data):
    assert [WARNING in warning for warning in run_json("mark", data, *MARK)["warnings"]] == [True]


def test_import_says_so(data):
    assert WARNING in run("import", write_csv("sheet.csv", ["id", "verdict"], [1, "yes"]), data).stderr


def test_the_api_logs_it_once(data, caplog):
    evaluation = stemreview.load(data)
    for item in (1, 2):
        evaluation.mark("run", "acceptable", item=item)
    assert caplog.messages == evaluation.score()["warnings"]
    assert [WARNING in message for message in caplog.messages] == [True]


@pytest.mark.medium
async def test_the_app_says_so(data):
    async with running(data, annotations=None) as app:
        await app.press("m")
        await app.until(lambda: WARNING in app.status)


@pytest.mark.parametrize("how", ["from above", "in one repository", "with a flag"])
def test_nothing_is_said_of_a_folder_that_will_be_found_or_was_chosen(data, tmp_path, monkeypatch, how):
    if how == "from above":
        monkeypatch.chdir(tmp_path)
    if how == "in one repository":
        (tmp_path / ".git").mkdir()
    flags = ["--annotations", "mine"] * (how == "with a flag")
    assert "Warning" not in run("mark", data, *MARK, *flags).stderr
