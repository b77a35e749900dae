"""A mock model whose answers depend on the prompt, and running `tune` against it."""

import json
import re
from pathlib import Path

from tests.cli.running import run
from tests.support import write_records

BETTER = "Give the code word and nothing else."


def is_to_writer(request):
    return request.block("failures") is not None


def rewriting(prompt):
    return f"It is too wordy.\n````\n{prompt}\n````"


def model(request):
    """It knows every answer, and wraps it in chatter until the prompt says not to."""
    if is_to_writer(request):
        return rewriting(BETTER)
    word = f"secret{re.findall(r'riddle ([0-9]+)', request.prompt)[-1]}x"
    return word if BETTER in request.prompt else f"I think it is {word}"


def riddle(number, **changes):
    record = {
        "id": f"r{number}",
        "question": f"What solves riddle {number}?",
        "reference": f"secret{number}x",
    }
    return {**record, "prediction": record["reference"] if number % 2 else "no idea", **changes}


def riddles(path="data/old.jsonl", size=20):
    return write_records(Path(path), map(riddle, range(size)))


def tune(server, *args, data="data", output="data/tuned.jsonl", code=0):
    return run("tune", data, *server.flags, "-o", output, *args, code=code)


def tune_json(server, *args, **named):
    return json.loads(tune(server, *args, "--json", **named).stdout)


def records(path="data/tuned.jsonl"):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
