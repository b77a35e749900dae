"""Logs with corrected references, which every later release must open whole. Never regenerate them."""

from pathlib import Path

from tests.cli.running import exported, run_json

RUN = Path(__file__).parent / "corrections" / "run.jsonl"


def test_the_logs_say_what_they_always_said():
    assert [(row["corrected_references"], row["label"], row["correct"]) for row in exported(RUN)] == [
        (["Canberra"], "bad_reference", True),
        (["台北", "臺北"], "bad_reference", True),
        (["Jane Austen"], "algorithm_error", True),
        (["42"], "bad_reference", False),
        (None, "conflict", False),
        (["Jupiter"], "bad_reference", True),
        (None, "unreviewed", False),
    ]
    board = run_json("score", RUN)
    assert board["contestants"][0]["adjudicated"] == {"total": 7, "passed": 4, "open": 3}
    assert (len(run_json("log", RUN)["events"]), board["warnings"]) == (13, [])
