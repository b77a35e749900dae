"""Verdicts that the first release wrote on data frames whose headers or values it misread."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import exported
from tests.support import FILES

LOGS = Path(__file__).parent / "frames"


@pytest.mark.parametrize(
    ("path", "row"),
    [
        (FILES / "tables" / "blank_both.csv", ("blank_both", "q3", [], "")),
        (FILES / "tables" / "concatenated.csv", ("concatenated", "3", ["c"], "The c")),
        (FILES / "tables" / "pivot.xlsx", ("pivot:bad", "1", ["a1"], "no")),
        (LOGS / "widened.csv", ("widened", "1", ["4"], "4")),
    ],
)
def test_a_released_verdict_finds_its_row(path, row):
    Path("annotations").mkdir()
    shutil.copy(LOGS / f"{path.stem}.verdicts.jsonl", "annotations/first.verdicts.jsonl")
    [judged] = [found for found in exported(path, "--annotations", "annotations") if found["verdict"]]
    assert (judged["contestant"], judged["item"], judged["references"], judged["prediction"]) == row
