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
# The release did not flag passes where `space` joined different words. So many rows have gained that flag.
JOINED_WORDS = {
    "openqa/NQ301_BEM.tsv": 1,
    "openqa/NQ301_joined.jsonl": 1,
    "openqa/NQ301_text-davinci-003_fewshot-n64.jsonl": 1,
    "openqa/NQ_DPR.jsonl": 2,
    "openqa/NQ_EMDR2.jsonl": 1,
    "speech/whisper-large-v3_librispeech_clean.jsonl": 67,
}


def released_keys(results, rows):
    """A row's key now covers its response. The release's verdicts find it by the key of its first version."""
    positions = [at for number in results.numbers for at in results.positions(number)]
    versions = [row_versions(results.dataset, at) for at in positions]
    assert [row["key"] for row in rows] == [output_key(each[0]) for each in versions]
    return [output_key(each[-1]) for each in versions]


def unflag_joined_words(rows, scores):
    """Returns the number of flags that it took back."""
    flagged = [row for row in rows if (row["risk"] or "").startswith("different words were joined")]
    for row in flagged:
        row["risk"] = None
        next(score for score in scores if score["name"] == row["contestant"])["risky"] -= 1
    return len(flagged)


def digests(path, preset, joined_words):
    evaluation = stemreview.load(path, field="all", preset=preset, annotations="annotations")
    rows, scores = list(evaluation.rows()), evaluation.score()["contestants"]
    assert unflag_joined_words(rows, scores) == joined_words
    parts = {
        "keys": released_keys(evaluation._review.results, rows),
        "rows": [[row[key] for key in ROW_KEYS] for row in rows],
        "scores": [[score.get(key) for key in SCORE_KEYS] for score in scores],
    }
    return {name: sha256(json.dumps(part).encode()).hexdigest()[:12] for name, part in parts.items()}


@pytest.mark.parametrize("path", RELEASED)
def test_the_results_are_those_of_the_release(path):
    assert digests(acceptance(path), PRESETS.get(path), JOINED_WORDS.get(path, 0)) == RELEASED[path]
