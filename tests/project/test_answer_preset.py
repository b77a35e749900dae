"""The preset `answer` and its tolerance in a config, beside stages that a user named before it existed."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from stemreview import Scorer, StemreviewError, load
from stemreview.data import ReadOptions
from stemreview.project import Request, Workspace, read_config, save_columns, save_pipeline
from stemreview.scorer import Pipeline
from tests.cli.running import run, run_json
from tests.support import write_records
from tests.tui.driver import running

PATH = Path("stemreview.toml")
STAGES = ("reasoning", "run-on", "final-answer")
NEAR = [("100", "The answer is 100.5.")]


def read(text):
    PATH.write_text(text)
    return read_config(PATH)


def with_own_stage(name, choice):
    return read(f"{choice}\n\n[stage.{name}]\npattern = '^Because.*, '\nside = 'prediction'\n")


def pipeline_for(**flags):
    request = Request((), **flags)
    return Workspace.find(request).pipeline(request)[0]


def test_the_preset_brings_its_rule_unless_the_config_names_another():
    assert read("preset = 'answer'").pipeline() == Pipeline(STAGES, "answer")
    assert read("preset = 'answer'\nmatch = 'exact'").pipeline() == Pipeline(STAGES, "exact")


@pytest.mark.parametrize(("written", "passes"), [("0.01", True), ("1", True), ("1e-3", False), ("0", False)])
def test_the_tolerance_reaches_every_way_of_scoring(written, passes):
    read(f"preset = 'answer'\ntolerance = {written}")
    path = write_records(Path("r.jsonl"), NEAR)
    assert Scorer.from_config(PATH)(*NEAR[0][::-1]).passed is passes
    assert [row["passed"] for row in load(path).rows()] == [passes]
    report = run_json("score", path)
    assert (report["tolerance"], report["contestants"][0]["passed"]) == (float(written), passes)


def test_a_flag_beats_the_config_even_with_zero():
    read("preset = 'answer'\ntolerance = 0.01")
    assert [pipeline_for(tolerance=given).tolerance for given in (None, 0, 0.5)] == [0.01, 0, 0.5]
    assert pipeline_for(preset="squad").match == "exact"


@pytest.mark.parametrize("written", ["-0.1", "nan", "inf", "true", "'0.01'", "'1%'", "[0.1]", "9" * 400])
def test_a_bad_tolerance_in_the_config_asks_for_a_number(written):
    with pytest.raises(StemreviewError, match=r"^stemreview.toml: The tolerance is .*such as 0.01 for 1%"):
        read(f"preset = 'answer'\ntolerance = {written}")


@pytest.mark.parametrize("given", ["-1", "nan", "1%"])
def test_a_bad_tolerance_as_a_flag(given):
    path = write_records(Path("r.jsonl"), NEAR)
    assert "tolerance" in run("score", path, "--preset", "answer", f"--tolerance={given}", code=2).stderr


@pytest.mark.parametrize("tolerance", [None, 0, 1e-7, 0.05])
def test_a_saved_pipeline_opens_the_same(tolerance):
    pipeline = replace(read("preset = 'answer'\ntolerance = 0.5  # wide").pipeline(), tolerance=tolerance)
    save_pipeline(PATH, pipeline)
    assert read_config(PATH).pipeline() == pipeline


@pytest.mark.parametrize("keys", [("offered",), ("first", "second"), ("",), ()])
def test_the_columns_of_the_choices_are_saved_with_the_others(keys):
    reading = ReadOptions(reference_key="gold", choices_keys=keys)
    save_columns(PATH, reading)
    assert read_config(PATH).reading == reading


@pytest.mark.parametrize("name", STAGES)
def test_a_users_stage_keeps_its_name_and_behaviour(name):
    with_own_stage(name, f"stages = ['{name}', 'lower']")
    scorer = Scorer.from_config(PATH)
    assert (scorer.stages, scorer.match) == ((name, "lower"), "exact")
    assert scorer("Because it is, Paris", "paris").passed
    assert not scorer("<think>Lyon?</think>The answer is Paris", "paris").passed
    assert pipeline_for(stages=(name,)).normalize("Because so, x", "prediction") == "x"


@pytest.mark.parametrize("name", STAGES)
def test_the_preset_then_takes_the_built_in_stage_under_a_longer_name(name):
    expected = tuple(f"builtin:{stage}" if stage == name else stage for stage in STAGES)
    with_own_stage(name, f"stages = ['{name}']")
    assert pipeline_for(preset="answer").stages == pipeline_for(stages=expected).stages == expected
    assert with_own_stage(name, "preset = 'answer'").stages == expected
    assert Scorer.from_config(PATH)("<think>Lyon?</think>The answer is Paris", "paris").passed


async def test_the_app_saves_the_preset_beside_a_users_stage(tmp_path):
    before = with_own_stage("reasoning", "stages = ['reasoning']")
    data = write_records(tmp_path / "r.jsonl", NEAR)
    async with running(data, preset="answer", tolerance=0.01, size=(100, 40)) as app:
        await app.press("p", "w")
        assert "Pipeline saved" in app.screen
    saved = tomllib.loads(PATH.read_text())
    assert saved["stages"] == ["builtin:reasoning", "run-on", "final-answer"]
    assert (saved["match"], saved["tolerance"], read_config(PATH).custom) == ("answer", 0.01, before.custom)
    assert [row["passed"] for row in load(data).rows()] == [True]
