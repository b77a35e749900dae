"""What many tests share: the cases, the acceptance data, and small datasets built in memory."""

import atexit
import base64
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from stemreview.data.dataset import Contestant, Dataset, Items

ROOT = Path(__file__).resolve().parent.parent
FILES = ROOT / "tests" / "files"
ACCEPTANCE = Path(os.environ.get("STEMREVIEW_ACCEPTANCE_DATA", ROOT.parent / "shared" / "data"))
CASES = [json.loads(line) for line in (ROOT / "tests" / "cases.jsonl").read_bytes().split(b"\n") if line]


def _untouched_sample():
    """A copy of `data/`, out of reach of the config and verdicts that using the clone leaves in it."""
    root = Path(tempfile.mkdtemp(prefix="stemreview-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    root.chmod(0o755)
    (root / ".git").mkdir()
    return shutil.copytree(ROOT / "data", root / "data", ignore=shutil.ignore_patterns("*.toml"))


SAMPLE = _untouched_sample()


def acceptance(relative=""):
    """A path in the acceptance data. Without that data the test is skipped, or fails where it is required."""
    if not (ACCEPTANCE / "exam").is_dir():
        reason = f"no acceptance data at {ACCEPTANCE}; set STEMREVIEW_ACCEPTANCE_DATA"
        if os.environ.get("STEMREVIEW_REQUIRE_ACCEPTANCE"):
            pytest.fail(reason)
        pytest.skip(reason)
    return ACCEPTANCE / relative


def cases(kind):
    return [pytest.param(example, id=example["id"]) for example in CASES if example["kind"] == kind]


def case(name):
    return next(example for example in CASES if example["id"] == name)


def write_case_file(folder, file):
    path = folder / file["name"]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(base64.b64decode(file["base64"]) if "base64" in file else file["text"].encode())
    return path


def write_records(path, rows):
    """Write plain JSONL from dicts, or from (reference, prediction) pairs, which get the ids 1, 2, 3."""
    path.parent.mkdir(parents=True, exist_ok=True)
    records = (
        row if isinstance(row, dict) else {"id": str(number), "reference": row[0], "prediction": row[1]}
        for number, row in enumerate(rows, 1)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def dataset(references, **predictions):
    """One `text` column of references with the ids 1, 2, 3, and a contestant for each keyword."""
    ids = [str(number) for number in range(1, len(references) + 1)]
    items = Items(ids, {"text": list(references)}, [()] * len(ids))
    return Dataset(
        tuple(
            Contestant(name, Path(f"{name}.jsonl"), items, {"text": list(column)})
            for name, column in predictions.items()
        )
    )
