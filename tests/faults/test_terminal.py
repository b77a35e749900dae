"""The real app, in a real pseudo-terminal."""

import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal
from tests.faults.processes import COMMAND
from tests.store.reviews import LOG, NO, YES, judge, logged, marks, opened
from tests.support import write_records

pytestmark = pytest.mark.slow

DATA = Path("run.jsonl")
ROWS = [(f"問題{number}", f"問題{number}的答案") for number in range(1, 7)]


@pytest.fixture(autouse=True)
def _data():
    write_records(DATA, ROWS)


@contextmanager
def app():
    with Terminal([*COMMAND, DATA]) as terminal:
        terminal.wait_for("問題1的答案")
        yield terminal
        assert b"Traceback" not in terminal.raw


def press(terminal, keys, shown):
    terminal.send(keys)
    terminal.wait_for(shown)


def judged():
    return "".join(mark[0] if mark != "none" else "-" for mark in marks(opened(DATA))).replace("u", "m")


def test_two_copies_keep_both_sets_of_verdicts_and_see_each_other():
    with app() as first, app() as second:
        first.send("mm")
        press(second, "jjjaa", "4 saved")
        first.wait_for("4 saved")
        for terminal in (first, second):
            terminal.wait_for("4/6")
    assert judged() == "mm-aa-"


@pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed")
def test_verdicts_after_a_git_checkout_go_to_the_log_that_is_there(monkeypatch):
    def git(*words):
        identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.invalid"]
        subprocess.run(["git", *identity, *words], check=True, capture_output=True)

    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    judge(opened(DATA), 5, YES)
    git("init", "--initial-branch", "work")
    git("add", "annotations")
    git("commit", "--message", "Before")
    git("branch", "earlier")
    with app() as terminal:
        press(terminal, "mm", "3 saved")
        git("commit", "--all", "--message", "Two more")
        git("checkout", "earlier")
        terminal.wait_for("replaced or removed")
        press(terminal, "a", "2 saved")
        assert judged() == "--a--a"
        git("commit", "--all", "--message", "One more")
        git("checkout", "work")
        git("merge", "--no-edit", "earlier")
        press(terminal, "a", "5 saved")
        terminal.wait_for("5/6")
    assert judged() == "mmaa-a"


def test_what_the_screen_called_saved_survives_a_kill():
    with app() as terminal:
        press(terminal, "mam", "3 saved")
        terminal.signal(signal.SIGKILL)
        assert terminal.wait_for_exit() == -signal.SIGKILL
    assert judged() == "mam---"


def test_the_app_works_at_20_by_5_and_is_whole_again_after():
    with app() as terminal:
        terminal.resize(20, 5)
        terminal.wait_until(lambda text: "stemreview" in text and "#1" in text and "contestant" not in text)
        press(terminal, "m", "#2")
        terminal.resize(80, 24)
        terminal.wait_until(lambda text: "contestant" in text and "help" in text.split("\n")[23])
        press(terminal, "a", "2 saved")
    assert judged() == "ma----"


def test_data_that_changes_or_goes_is_reported_and_verdicts_stay_on_the_text_shown():
    with app() as terminal:
        write_records(DATA, [("問題1", "問題1已重寫"), *ROWS[1:]])
        terminal.wait_for("has changed or gone")
        press(terminal, "m", "1 saved")
        assert logged()[0]["subjects"][0]["prediction"] == "問題1的答案"
        press(terminal, "R", "stale verdict")
        DATA.unlink()
        terminal.wait_for("has changed or gone")
        press(terminal, "R", "Not reloaded")
        press(terminal, "a", "#2 algorithm error saved")
    write_records(DATA, ROWS)
    assert judged() == "ma----"


def test_a_phrase_from_an_input_method_is_one_note_and_no_commands():
    note = "題號黏在年齡前面１２３，算演算法的錯𠀀"
    with app() as terminal:
        press(terminal, "ｎ", "Note on #1")
        assert b"\x1b[>" not in terminal.raw, "Kitty's key protocol would turn the phrase into stray keys"
        terminal.send(note)
        press(terminal, "\rｍ", "model error saved")
    assert [(event["verdict"], event["note"]) for event in logged(LOG)] == [(None, note), (NO, note)]
