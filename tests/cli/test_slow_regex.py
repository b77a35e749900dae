"""A user's pattern that backtracks without end is stopped, and named with its row."""

from pathlib import Path

import pytest

from stemreview import Scorer, StemreviewError
from tests.cli.running import invoke
from tests.support import write_records

ENDLESS = "I think that the final answer to this question is probably Paris, France"


@pytest.fixture(autouse=True)
def _config(monkeypatch):
    monkeypatch.setattr("stemreview.scorer.regex_worker.SECONDS", 0.2)
    Path("stemreview.toml").write_text("stages = ['no-prefix']\n[stage.no-prefix]\npattern = '^(\\w+\\s*)+:'")


@pytest.mark.medium
@pytest.mark.parametrize("command", ["score", "export", "causes", "stages"])
def test_a_command_names_the_stage_and_the_row(command):
    result = invoke(command, write_records(Path("run.jsonl"), [("a", "b")] * 260 + [("Paris", ENDLESS)]))
    assert result.exit_code == 2
    assert "'no-prefix' failed on the prediction of item 261, field text, in run" in result.stderr
    assert "timed out" in result.stderr


def test_a_scorer_goes_on_working_after_a_timeout():
    scorer = Scorer.from_config("stemreview.toml")
    with pytest.raises(StemreviewError, match=r"'no-prefix' failed on the reference of item 7: .* timed out"):
        scorer("Paris", ["Paris", ENDLESS], item=7)
    assert scorer("The answer:Paris", "Paris")
