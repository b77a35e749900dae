"""Logs that were cut, mixed up, or written by a later release."""

import random
import subprocess
from pathlib import Path

import pytest

from stemreview.review.review import Ruling
from stemreview.store.events import new_event
from stemreview.store.log import Log
from tests.faults.processes import COMMAND, LONG
from tests.store.reviews import ANNOTATIONS, BAD, LOG, NO, UNSURE, YES, at, judge, logged, marks, opened
from tests.support import write_records


@pytest.fixture
def data():
    return write_records(Path("run.jsonl"), [("貓", "狗"), ("魚", "鳥"), ("牛", "羊")])


@pytest.mark.slow
def test_a_log_cut_at_any_byte_keeps_its_whole_lines_and_takes_the_next(data):
    review = opened(data)
    judge(review, 0, YES, "備註")
    review.undo(review.judge([Ruling(at(1), NO), Ruling(at(2), NO)], "bulk").id)
    whole, ids = LOG.read_bytes(), [event["id"] for event in logged()]
    ends = [place for place, byte in enumerate(whole) if byte == ord("\n")]
    states = [["none"] * 3, ["acceptable", "none", "none"], ["acceptable", *["unacceptable"] * 2]]
    for size in range(len(whole) + 1):
        LOG.write_bytes(whole[:size])
        kept = sum(end <= size for end in ends)
        review.refresh()
        assert marks(review) == [*states, states[1]][kept]
        assert bool(review.warnings) == (size > 0 and size not in ends and size - 1 not in ends)
        following = new_event("tester", "undo", undoes="0")
        review.log.append(following)
        assert [event.id for event in Log(ANNOTATIONS, "tester").read().events] == [*ids[:kept], following.id]


@pytest.mark.parametrize("seed", range(100 if LONG else 5))
def test_lines_that_are_shuffled_doubled_and_moved_between_logs_say_the_same(data, seed):
    rng = random.Random(seed)
    reviews = [opened(data), opened(data, reviewer="second")]
    for review in rng.choices(reviews, k=30):
        verdict, note = rng.choice([YES, NO, UNSURE, BAD, None]), rng.choice([None, "note"])
        event = judge(review, rng.randrange(3), verdict, note, resolve=rng.random() < 0.2)
        if event and rng.random() < 0.2:
            review.undo(event.id)
    before = list(map(opened(data).marks.standing, map(at, range(3))))
    logs = sorted(ANNOTATIONS.glob("*.jsonl"))
    lines = [line for log in logs for line in log.read_bytes().splitlines(keepends=True)]
    lines += rng.choices(lines, k=15)
    rng.shuffle(lines)
    for number, log in enumerate(logs):
        log.write_bytes(b"".join(lines[number::2]))
    reviews[0].refresh()
    for review in (reviews[0], opened(data)):
        assert (list(map(review.marks.standing, map(at, range(3)))), review.warnings) == (before, [])


@pytest.mark.slow
def test_a_log_from_a_newer_version_makes_every_log_read_only(data):
    event = judge(opened(data), 0, YES)
    (ANNOTATIONS / "second.verdicts.jsonl").write_text('{"v":2,"anything":[]}\n')
    before = LOG.read_bytes()
    for words, code in [(["log"], 0), (["mark", "--item=2", "--verdict=unsure"], 2), (["undo", event.id], 2)]:
        done = subprocess.run([*COMMAND, *words, data], capture_output=True, text=True)
        assert done.returncode == code
        assert "second.verdicts.jsonl, line 1: log format 2" in done.stderr
        assert "read-only" in done.stderr
    assert (LOG.read_bytes(), marks(opened(data))[0]) == (before, "acceptable")
