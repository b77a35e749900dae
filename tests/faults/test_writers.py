"""Writers that are killed, and writers that crowd one another."""

import random
import signal
import time
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path

import pytest

from stemreview.review.review import Ruling
from tests.faults.processes import FORK, LONG, child, limit_files, outcome
from tests.store.reviews import ANNOTATIONS, LOG, NO, UNSURE, YES, at, judge, logged, marks, opened
from tests.support import write_records

ROWS = 200
KILLS, KILLS_ON_ONE_LOG = 1000 if LONG else 40, 10
LATER_SERIES = [pytest.param(n, marks=pytest.mark.slow) for n in range(1, KILLS // KILLS_ON_ONE_LOG)]


@pytest.fixture
def data():
    return write_records(Path("run.jsonl"), [(f"{n} " + "題" * 100, "答" * 100) for n in range(ROWS)])


def plan(seed):
    """Single and bulk actions without end. Each has its own note, by which its rows are known."""
    rng = random.Random(seed)
    for number in count():
        rows = rng.sample(range(ROWS), rng.choice([1, 1, rng.randint(2, ROWS)]))
        yield dict.fromkeys(rows, (rng.choice([YES, NO, UNSURE]), f"{seed} {number}"))


def carry_out(review, action):
    rulings = [Ruling(at(row), *ruling) for row, ruling in action.items()]
    return review.judge(rulings, "bulk" if len(rulings) > 1 else "single")


def on_disk(data):
    standings = map(opened(data).marks.standing, map(at, range(ROWS)))
    return {row: (found.verdict, found.note) for row, found in enumerate(standings) if found.statements}


def keep_judging(acknowledge, data, seed):
    review = opened(data)
    for action in plan(seed):
        acknowledge(carry_out(review, action).id)


@pytest.mark.parametrize("series", [0, *LATER_SERIES])
def test_a_kill_at_any_moment_loses_nothing_acknowledged_and_splits_no_action(data, series):
    rng, state = random.Random(series), {}
    for kill in range(KILLS_ON_ONE_LOG):
        seed = f"{series} {kill}"
        with child(keep_judging, data, seed) as (process, acknowledgements):
            next(acknowledgements)
            time.sleep(rng.uniform(0, 0.02))  # The random moment.
            process.kill()
            acknowledged = 1 + len(list(acknowledgements))
        assert process.exitcode == -signal.SIGKILL
        *done, in_flight = islice(plan(seed), acknowledged + 1)
        for action in done:
            state |= action
        found = on_disk(data)
        assert found in (state, state | in_flight)
        state = found


def die_writing(_, data, room):
    review = opened(data)
    limit_files(LOG.stat().st_size + room, fatal=True)
    carry_out(review, dict.fromkeys(range(ROWS), (NO, "")))


@pytest.mark.parametrize("room", [1, 4096, 100_000])
def test_a_death_in_the_middle_of_a_line_costs_only_that_action(data, room):
    judge(opened(data), 0, YES)
    size = LOG.stat().st_size
    assert outcome(die_writing, data, room) == (-signal.SIGXFSZ, [])
    assert LOG.stat().st_size == size + room
    judge(opened(data), 1, YES)
    assert on_disk(data) == {0: (YES, ""), 1: (YES, "")}
    [warning] = opened(data).warnings
    assert "line 2: skipped" in warning


def judge_own_rows(acknowledge, data, reviewer, rows, start):
    review = opened(data, reviewer=reviewer)
    start.wait()
    for _ in range(40 if LONG else 2):
        acknowledge(carry_out(review, dict.fromkeys(rows, (NO, ""))).id)
        for row in rows[::5]:
            acknowledge(judge(review, row, YES).id)


@pytest.mark.slow
@pytest.mark.parametrize("reviewers", [1, 4], ids=["one log", "four logs"])
def test_eight_writers_at_once(data, reviewers):
    start = FORK.Barrier(8)
    with ExitStack() as stack:
        writers = [
            stack.enter_context(child(judge_own_rows, data, f"r{n % reviewers}", range(n, ROWS, 8), start))
            for n in range(8)
        ]
        acknowledged = [event for _, messages in writers for event in messages]
    assert len(acknowledged) == 8 * 6 * (40 if LONG else 2)
    written = [event["id"] for log in ANNOTATIONS.glob("*.jsonl") for event in logged(log)]
    assert sorted(written) == sorted(acknowledged)
    assert marks(opened(data)) == ["unacceptable" if row // 8 % 5 else "acceptable" for row in range(ROWS)]
    assert set((ANNOTATIONS / ".gitattributes").read_text().splitlines()) == {"*.verdicts.jsonl merge=union"}
