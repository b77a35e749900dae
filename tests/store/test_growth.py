"""The work for verdicts on one repeated id grows with the rows. It is counted in calls, not timed."""

import cProfile
import pstats
from pathlib import Path

import pytest

from tests.cli.running import exported, run
from tests.support import write_records

SHAPES = {
    "distinct": lambda n: (f"cat {n}", "zzzzz" + chr(0x4E00 + n)),
    "one prediction": lambda n: (f"cat {n}", "zzzzzzzzzz"),
    "one reference": lambda n: ("cat", "zzzzz" + chr(0x4E00 + n)),
    "identical": lambda n: ("cat", "zzz"),
}


def calls(shape, count, verdict):
    data, folder = Path("run.jsonl"), ("--annotations", f"annotations-{count}")
    pairs = list(map(shape, range(count)))
    with cProfile.Profile() as profile:
        for ending in ("", "z"):
            write_records(
                data, [{"id": 7, "reference": one, "prediction": other + ending} for one, other in pairs]
            )
            rows = exported(data, *folder)
            run("mark", data, "--cause", rows[0]["cause"], "--verdict", verdict, *folder)
    assert {row["verdict"] if verdict == "bad_reference" else row["stale"] for row in rows} <= {verdict, True}
    return pstats.Stats(profile).total_calls


@pytest.mark.medium
@pytest.mark.parametrize("verdict", ["acceptable", "bad_reference"])
@pytest.mark.parametrize("shape", SHAPES)
def test_four_times_the_rows_take_about_four_times_the_work(shape, verdict):
    assert calls(SHAPES[shape], 400, verdict) < 4.5 * calls(SHAPES[shape], 100, verdict)
