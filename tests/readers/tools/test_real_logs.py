"""Logs that the real tools wrote for scripted models. The right score is the tool's own."""

import shutil

import pytest

from tests.cli.running import exported, run, run_json
from tests.support import FILES, ROOT

LOGS = FILES / "logs"
# For each contestant in name order: the rows that pass, the total, and the tool's headline figure.
RIGHT = {
    "evals_fuzzy.jsonl": [(4, 5, 0.8)],
    "inspect_choice_c2.json": [(1, 4, 0.25)],
    "inspect_choice_multi.json": [(3, 4, 0.75)],
    "inspect_epochs_max.eval": [(2, 6, 1)],
    "inspect_errors.json": [(2, 2, 1)],
    "inspect_exact_letter.json": [(2, 5, 0.4)],
    "inspect_f1_only.json": [(1, 3, 0.557)],
    "inspect_needle": [(14, 14, 1)],
    "inspect_numeric.json": [(4, 7, 0.571)],
    "inspect_strnum.json": [(1, 2, 0.5)],
    "inspect_two_models": [(1, 3, 0.333), (0, 3, 0)],
    "lm_drop": [(2, 3, 0.667)],
    "lm_gen_choice": [(2, 3, 0.667)],
    "lm_ifeval": [(2, 3, 0.667)],
    "lm_math2": [(2, 4, 0.5)],
    "lm_mix": [(6, 12, 0.5), (1, 3, 0.333), (2, 3, 0.667), (1, 3, 0.333), (3, 3, 1)],
    "lm_piqa_same": [(2, 3, 0.667)],
    "lm_predict_only": [(2, 3, None), (1, 3, None)],
    "promptfoo_basic.json": [(2, 4, 0.5)],
    "promptfoo_contains.json": [(1, 2, 0.5)],
    "promptfoo_file.json": [(2, 2, 1)],
    "promptfoo_tmpl_nl.json": [(2, 2, 1)],
    "promptfoo_two.json": [(1, 2, 0.5)],
    "squad_v1": [(3, 4, None)],
}


@pytest.mark.parametrize("name", sorted(path.name for path in LOGS.iterdir()))
def test_the_score_is_the_tools_own(name):
    preset = ["--preset", "squad"] if name == "squad_v1" else []
    board = run_json("score", LOGS / name, "--annotations", "annotations", *preset)
    scores = sorted(board["contestants"], key=lambda score: score["name"])
    found = [
        (score["passed"], score["total"], (figure := score.get("headline")) and round(figure["value"], 3))
        for score in scores
    ]
    assert found == RIGHT[name]
    assert bool(board["warnings"]) == (name in ("inspect_errors.json", "lm_mix"))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("inspect_errors.json", "left out 2 samples that ended in an error"),
        ("inspect_f1_only.json", "mean f1 0.557"),
        ("inspect_epochs_max.eval", "the max over each item's 3 epochs"),
        ("lm_ifeval", "the task has no reference"),
        ("lm_ifeval", "inst_level_strict_acc 0.667"),
        ("evals_fuzzy.jsonl", "f1_score 0.267"),
        ("lm_predict_only", "--predict_only"),
    ],
)
def test_what_the_score_leaves_out_is_said(name, said):
    assert said in run("score", LOGS / name, "--annotations", "annotations").output


@pytest.mark.parametrize(
    ("name", "references"),
    [
        ("inspect_choice_multi.json", ["A, B"]),
        ("lm_drop", ["3", "zz"]),
        ("lm_gen_choice", ["cat"]),
        ("lm_ifeval", []),
        ("lm_math2", ["[-2,7]"]),
        ("promptfoo_file.json", ["x"]),
        ("promptfoo_tmpl_nl.json", ["x"]),
        ("promptfoo_two.json", ["a1", "b1"]),
        ("squad_v1", [".", "Paris"]),
    ],
)
def test_a_released_verdict_finds_its_row_under_the_right_references(name, references):
    """The release wrote this log, with a verdict on the first row that it read in each file."""
    shutil.copytree(ROOT / "tests" / "frozen" / "v1" / "tool-logs", "annotations")
    rows = exported(LOGS / name, "--annotations", "annotations")
    assert [(row["references"], row["verdict"]) for row in rows if row["verdict"]] == [
        (references, "acceptable")
    ]
