"""Input past each limit in docs/formats.md, at its real size, under caps on memory and processor time."""

import gzip
import json
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.faults.processes import COMMAND
from tests.support import write_records

pytestmark = pytest.mark.slow

MIB = 2**20
MEMORY, CPU_SECONDS = 768 * MIB, 20
RECORD = b'{"reference": "a", "prediction": "b"}\n'


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def score(path):
    return subprocess.run([*COMMAND, "score", path], capture_output=True, text=True, preexec_fn=capped)


def huge(path):
    with path.open("wb") as file:
        file.write(RECORD)
        file.truncate(8 * 1024 * MIB + 1)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(RECORD * 100_000) * 1000)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 65 * MIB)


def long_line(start):
    return lambda path: path.write_bytes(start + b"a" * (64 * MIB + 1))


def long_text(path):
    write_records(path, [("a", "字" * 5_000_001)])


def deep(path):
    path.write_text(f'{{"prediction": "a", "reference": {"[" * 1_000_000}{"]" * 1_000_000}}}\n')


def wide(path):
    path.write_text(",".join(["reference", "prediction", *(f"c{n}" for n in range(19_999))]) + "\n")


def many_fields(path):
    path.write_text(json.dumps({"reference": {f"f{n}": "a" for n in range(1001)}, "prediction": {}}) + "\n")


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("huge.jsonl", huge, "8 GiB"),
        ("bomb.jsonl.gz", gzip_bomb, "200 times"),
        ("bomb.xlsx", zip_bomb, "200 times"),
        ("line.csv", long_line(b"reference,prediction\na,"), "64 MiB"),
        ("string.json", long_line(b'[{"reference": "'), "64 MiB"),
        ("text.jsonl", long_text, "5,000,000 characters"),
        ("deep.jsonl", deep, "100 levels"),
        ("wide.csv", wide, "20,000 columns"),
        ("fields.jsonl", many_fields, "1,000 fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused_by_name(name, make, limit):
    make(Path(name))
    done = score(name)
    Path(name).unlink()
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    assert name in done.stderr
    assert f"limit of {limit}" in done.stderr


def test_a_text_at_the_limit_is_scored_under_the_same_caps():
    done = score(write_records(Path("text.jsonl"), [("a", "字" * 5_000_000)]))
    assert done.returncode == 0, done.stderr
    assert "0/1" in done.stdout
