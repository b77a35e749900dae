"""Files from the first release, which every later one must open whole. Never edit or regenerate them."""

from pathlib import Path

from stemreview.data.options import ReadOptions
from stemreview.project.config import Config, read_config
from stemreview.scorer.custom import MappingStage, RegexStage
from tests.cli.running import exported, run_json

V1 = Path(__file__).parent / "v1"


def test_the_logs_say_what_they_always_said():
    rows = exported(V1 / "run.jsonl")
    assert [(row["label"], row["note"] or "", *row["reviewers"]) for row in rows] == [
        ("algorithm_error", "題號", "first"),
        ("model_error", "", "first", "second"),
        ("model_error", "", "first"),
        ("false_pass", "", "first"),
        ("bad_reference", "a typo", "first", "second"),
        ("algorithm_error", "", "first"),
        ("conflict", "no", "first", "second"),
        ("algorithm_error", "", "first"),
        ("unreviewed", "only a note"),
        ("model_error", "", "first"),
        ("unsure", "\udfff", "second"),
        ("algorithm_error", "", "first"),
        ("unreviewed", ""),
    ]
    assert [row["item"] for row in rows if row["stale"]] == ["13"]


def test_no_line_is_skipped_and_the_config_beside_the_data_counts():
    assert len(run_json("log", V1 / "run.jsonl")["events"]) == 22
    board = run_json("score", V1 / "run.jsonl")
    assert board["stages"] == ["lower", "ascii-punct", "articles", "collapse"]
    assert board["contestants"][0]["adjudicated"] == {"total": 12, "passed": 4, "open": 4}
    assert ["stale verdict" in warning for warning in board["warnings"]] == [True]


def test_every_key_of_the_config_keeps_its_meaning():
    assert read_config(V1 / "every-key.toml") == Config(
        stages=("variants", "final", "item-number", "nfkc", "lower", "space"),
        match="f1:0.9",
        custom=(
            MappingStage("variants", (("臺", "台"),)),
            RegexStage("final", "(?s)^.*#### (.*)", r"\1", "reference"),
        ),
        field="text",
        annotations=V1 / "annotations",
        reading=ReadOptions(V1 / "gold.csv", "n", "gold", ("small", "large"), ("asked",), " | ", "utf-8"),
    )
