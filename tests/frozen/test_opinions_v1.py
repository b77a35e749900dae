"""An opinions log of format 1, from a scripted server, which every later release must open. Never edit it."""

from pathlib import Path

from tests.cli.running import exported, run_json

DATA = Path(__file__).parent / "opinions-v1" / "run.jsonl"


def test_each_opinion_finds_its_row():
    opinions = [row["opinions"].get("scripted.d3f3aa") for row in exported(DATA)]
    assert opinions == [
        {"passed": True, "reason": "意思相同。"},
        {"passed": False, "reason": "Another city."},
        {"passed": None, "reason": "The reply has no decision. It ends: Hard to say."},
        None,
    ]


def test_the_config_s_model_and_prompt_are_not_asked_again(server):
    report = run_json("judge", DATA, "--base-url", server.url, "--dry-run")
    assert (report["judge"], report["cached"], report["requests"]) == ("scripted.d3f3aa", 3, 0)
