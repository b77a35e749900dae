"""The first release's scores, rows and verdict keys on real result files, held as digests.

`release.json` maps a path in the acceptance data to what commit 3eedbf4 gave for it. Never regenerate it.
"""

import json
from hashlib import sha256
from pathlib import Path

import pytest

import stemreview
from stemreview.data import output_key, row_versions
from tests.support import acceptance

RELEASED = json.loads((Path(__file__).parent / "release.json").read_text(encoding="utf-8"))
ROW_KEYS = ("contestant", "item", "field", "references", "prediction", "passed", "cause", "risk", "context")
SCORE_KEYS = ("name", "total", "passed", "interval", "risky", "cer", "unparsed", "item_set", "recorded")
# A log with no outcomes starts from the preset `answer`, and the release started it from the default.
PRESETS = {"inspect/2025-02-11T15-17-00-05-00_popularity_dPiJifoWeEQBrfWsAopzWr.eval": "default"}


def released_keys(results, rows):
    """A row's key now covers its response. The release's verdicts find it by the key of its first version."""
    positions = [at for number in results.numbers for at in results.positions(number)]
    versions = [row_versions(results.dataset, at) for at in positions]
    assert [row["key"] for row in rows] == [output_key(each[0]) for each in versions]
    return [output_key(each[-1]) for each in versions]


def digests(path, preset):
    evaluation = stemreview.load(path, field="all", preset=preset, annotations="annotations")
    rows, scores = list(evaluation.rows()), evaluation.score()["contestants"]
    parts = {
        "keys": released_keys(evaluation._review.results, rows),
        "rows": [[row[key] for key in ROW_KEYS] for row in rows],
        "scores": [[score.get(key) for key in SCORE_KEYS] for score in scores],
    }
    return {name: sha256(json.dumps(part).encode()).hexdigest()[:12] for name, part in parts.items()}


@pytest.mark.parametrize("path", RELEASED)
def test_the_results_are_those_of_the_release(path):
    assert digests(acceptance(path), PRESETS.get(path)) == RELEASED[path]
