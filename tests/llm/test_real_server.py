"""Both commands against `transformers serve`. The model is too weak to judge, so this tests the protocol."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.cli.running import exported, run, run_json
from tests.support import write_records

# Read now, since each test runs with another home folder, and the model is cached under the real one.
ENVIRONMENT = {**os.environ, "HF_HUB_OFFLINE": "1"}
PROGRAM, MODEL = os.environ.get("STEMREVIEW_TEST_SERVER"), os.environ.get("STEMREVIEW_TEST_MODEL")
CAPITALS = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo", "Spain": "Madrid"}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PROGRAM, reason="`make test-model` runs this")]


@pytest.fixture
def url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    command = [PROGRAM, "serve", MODEL, "--host", address[0], "--port", str(address[1]), "--device", "cpu"]
    with subprocess.Popen(command, env=ENVIRONMENT) as process:
        try:
            while not is_listening(address):
                assert process.poll() is None, "the server has exited"
                time.sleep(0.5)
            yield f"http://{address[0]}:{address[1]}/v1"
        finally:
            process.kill()


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def test_judge_and_tune(url):
    records = [
        {
            "id": land,
            "question": f"What is the capital of {land}?",
            "reference": city,
            "prediction": f"It is {city}",
        }
        for land, city in CAPITALS.items()
    ]
    data = write_records(Path("data/wordy.jsonl"), records).parent
    flags = ("--base-url", url, "--concurrency", 2, "--timeout", 300, "--param", "max_tokens=60", "--model")

    assert "does not serve the model" in run("judge", data, *flags, "absent", code=2).stderr

    report = run_json("judge", data, *flags, MODEL)
    assert (report["asked"], report["failed"]) == (4, 0)
    assert min(report["tokens"].values()) > 0
    opinions = [row["opinions"][report["judge"]] for row in exported(data)]
    assert [opinion["passed"] for opinion in opinions].count(None) == report["no_opinion"]
    assert run_json("judge", data, *flags, MODEL)["cached"] == 4

    output = data / "tuned.jsonl"
    report = run_json(
        "tune", data, *flags, MODEL, "--item", "France", "--item", "Italy", "--rounds", 2, "-o", output
    )
    assert (report["examples"], report["failed"]) == (2, 0)
    assert report["rounds"] == 2 or report["examples_passed"] == 2
    answers = {row["item"]: row["prediction"] for row in exported(output)}
    assert list(answers) == ["Japan", "Spain"]
    assert all(answers.values()), json.dumps(answers)
    assert run_json("compare", data)["pairs"][0]["shared"] == 2
