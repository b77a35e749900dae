import json
import sys
from pathlib import Path

import pytest

import stemreview
from tests.recipes.page import run, save

pytestmark = pytest.mark.slow


def test_inspect_logs_the_scores_and_the_log_opens(tmp_path):
    save("Inspect", "recipe.py")
    script = Path(__file__).with_name("inspect_task.py")
    log = json.loads(run(sys.executable, script, XDG_DATA_HOME=str(tmp_path / "share")))

    assert log["accuracy"] == 0.75
    assert [score["value"] for score in log["scores"]] == ["C", "C", "I", "C"]
    assert log["scores"][2]["answer"] == "Rome, Italy"
    assert log["scores"][2]["explanation"] == "The prediction has extra text after the reference."
    assert [row["passed"] for row in stemreview.load("logs").rows()] == [True, True, False, True]
