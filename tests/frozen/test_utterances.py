"""Verdicts on Kaldi's text and sclite's trn, from when the ids were part of the compared text.

`release.verdicts.jsonl` was written by `mark` of commit 3eedbf4, and the other logs by that of 33e785e.
Each marks the first three rows in turn. Never regenerate them.
"""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import exported, run

DATA = Path(__file__).parent / "utterances"
LOGS = ["release", "later"]
VERDICTS = ["acceptable", "unacceptable", "bad_reference"]
IN_USE = ("--annotations", "annotations")


def judged(name, log):
    Path("annotations").mkdir()
    shutil.copy(DATA / name / f"{log}.verdicts.jsonl", "annotations")
    return DATA / name


def marks(*paths):
    assert "match no loaded row" not in run("score", *paths, *IN_USE).stderr
    return [(row["verdict"], row["stale"]) for row in exported(*paths, *IN_USE)]


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("name", ["kaldi", "kaldi_in_order", "trn_in_order", "numbered"])
def test_each_verdict_counts_for_its_row(name, log):
    assert marks(judged(name, log)) == [(verdict, False) for verdict in VERDICTS]


@pytest.mark.parametrize("log", LOGS)
def test_a_verdict_on_lines_that_were_paired_wrongly_is_stale_on_its_reference(log):
    expected = [(None, True), (None, True), ("bad_reference", False)]
    data = judged("trn", log)
    assert marks(data) == expected
    # Beside another `hyp`, the contestant's name gains its folder.
    assert marks(data, DATA / "numbered")[3:] == expected


@pytest.mark.parametrize(("log", "reviewer"), [("release", "rel"), ("later", "main")])
@pytest.mark.parametrize("name", ["kaldi", "trn"])
def test_a_new_verdict_replaces_the_earlier_one_until_it_is_undone(name, log, reviewer):
    data = judged(name, log)
    before = marks(data)
    options = ("--reviewer", reviewer, *IN_USE)
    action = run("mark", data, "--item", "u1", "--verdict", "unacceptable", *options).stdout.split()[0]
    assert marks(data) == [("unacceptable", False), *before[1:]]
    run("undo", action, data, *options)
    assert marks(data) == before


def test_a_correction_that_holds_the_id_is_stale():
    assert marks(judged("kaldi", "correction")) == [(None, True), (None, False), (None, False)]
