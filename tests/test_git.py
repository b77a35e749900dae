"""Merging branches never conflicts and never loses a verdict, with real git."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, verdicts
from tests.llm.server import decision
from tests.support import write_records

pytestmark = [
    pytest.mark.medium,
    pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed"),
]

YES, NO = "acceptable", "unacceptable"
DATA = Path("results.jsonl")


def git(*args):
    done = subprocess.run(["git", *args], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit():
    git("add", "--all")
    git("commit", "--message", "Review")


def judge(branch, reviewer, said, *flags):
    git("switch", branch)
    for item, verdict in said.items():
        mark(DATA, item, verdict, "--reviewer", reviewer, *flags)
        commit()


@pytest.fixture(autouse=True, params=["false", "true"], ids=["lf", "autocrlf"])
def _repository(request, monkeypatch):
    """Two branches from before the annotations folder exists, so that each has to create it."""
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    git("init", "--initial-branch", "left")
    git("config", "user.name", "tester")
    git("config", "user.email", "tester@example.invalid")
    git("config", "core.autocrlf", request.param)
    write_records(DATA, [("a", "b"), ("c", "d"), ("e", "f"), ("g", "h")])
    commit()
    git("branch", "right")


@pytest.fixture(params=[("merge", "--no-edit"), ("rebase",)], ids=["merge", "rebase"])
def combine(request):
    def into(branch, other):
        git("switch", branch)
        git(*request.param, other)
        assert git("status", "--porcelain") == ""
        log = run_json("log", DATA)
        assert log["warnings"] == []
        return log["events"]

    return into


@pytest.mark.parametrize("other", ["second", "first"], ids=["two reviewers", "one reviewer"])
def test_both_branches_create_the_folder_and_keep_their_verdicts(combine, other):
    judge("left", "first", {1: YES, 3: YES})
    judge("right", other, {2: NO, 3: NO, 4: "unsure"})
    assert len(combine("left", "right")) == 5
    assert [row["label"] for row in exported(DATA)] == [
        "algorithm_error",
        "model_error",
        "conflict",
        "unsure",
    ]


def test_a_judge_s_opinions_from_both_branches_merge_to_the_same_in_either_order(combine, server):
    for branch, limit, correct in (("left", 2, True), ("right", 3, False)):
        git("switch", branch)
        server.script = lambda request, correct=correct: decision(correct)
        run("judge", DATA, *server.flags, "--limit", limit)
        commit()
    combine("left", "right")
    merged = [row["opinions"] for row in exported(DATA)]
    assert [bool(opinions) for opinions in merged] == [True, True, True, False]
    log = Path("annotations/scripted.opinions.jsonl")
    log.write_text("\n".join(reversed(log.read_text().splitlines())))
    assert [row["opinions"] for row in exported(DATA)] == merged
    assert run_json("judge", DATA, *server.flags)["asked"] == 1


def test_a_change_and_an_undo_on_different_branches_both_hold(combine):
    judge("left", "first", {1: YES, 2: YES})
    [_, second] = combine("right", "left")
    run("undo", second["id"], DATA, "--reviewer", "first")
    commit()
    judge("left", "first", {1: NO, 3: NO})
    assert len(combine("left", "right")) == 5
    assert verdicts(DATA) == [NO, None, NO, None]
    combine("right", "left")
    assert verdicts(DATA) == [NO, None, NO, None]


def test_a_resolution_survives_later_merges_and_leaves_the_agreement_alone(combine):
    judge("left", "first", {1: YES})
    judge("right", "second", {1: NO})
    combine("left", "right")
    judge("left", "first", {1: NO}, "--resolve")
    judge("right", "second", {2: YES})
    assert len(combine("right", "left")) == 4
    assert verdicts(DATA) == [NO, YES, None, None]
    assert run_json("agreement", DATA)["pairs"][0]["conflicts"] == 1


def test_a_line_cut_off_on_one_branch_costs_the_other_nothing():
    judge("left", "first", {1: YES})
    git("branch", "--force", "right")
    [log] = Path("annotations").glob("*.verdicts.jsonl")
    log.write_bytes(log.read_bytes() + b'{"v":1,"id":"0f')
    commit()
    judge("right", "first", {2: NO})
    git("switch", "left")
    git("merge", "--no-edit", "right")
    assert verdicts(DATA) == [YES, NO, None, None]
