"""Where the preset `speech` is offered, in the commands and the app, and what its absence changes."""

import sys
from pathlib import Path

import pytest

from stemreview import Scorer, StemreviewError, load
from stemreview.analysis import suggest
from stemreview.review import has_transcripts
from stemreview.scorer import PRESETS, Pipeline, speech
from tests.analysis.judging import NO, YES, judged
from tests.cli.running import invoke, invoke_json, run
from tests.support import SAMPLE, acceptance, dataset, write_records
from tests.tui.driver import running

SPOKEN = [
    ("the ferry carries eighty four cars", "The ferry carries 84 cars."),
    ("they are sure it does not leak", "They're sure it doesn't leak."),
    ("we booked four rooms", "We booked for rooms."),
]
INSTALL = "pip install 'stemreview[speech]'"


@pytest.fixture
def spoken():
    return write_records(Path("run.jsonl"), SPOKEN)


@pytest.fixture
def without_extra(monkeypatch):
    for module in ("cn2an", "whisper_normalizer", "whisper_normalizer.english"):
        monkeypatch.setitem(sys.modules, module, None)
    speech.numeral_converter.cache_clear()
    speech.english_normalizer.cache_clear()


@pytest.mark.parametrize(
    ("reference", "prediction", "expected"),
    [
        ("THE KETTLE IS ON", "THE CATTLE IS ON", True),
        ("这 座 桥 全长 360 米", "这座桥全长三百六十米。", True),
        ("今天天气很好我们去公园", "今天天汽很好，我们去公园。", True),
        ("下列何者為正確的敘述？", "下列何者，為正確的敘述?", False),
        ("The cat sits on the mat.", "The cat is sitting on the mat.", False),
        ("I saw Mr. Smith at the gate today.", "I saw Mister Smith at the gate, today.", True),
        ("select name from singer order by age", "select name from singer", False),
        ("x = 2 or x = 3", "x = 2 or x = 4", False),
        ("1, 2, 3", "1 2 3", False),
        ("the United States", "It was first used in the United States of America", False),
        ("Paris", "paris", False),
    ],
)
def test_what_looks_like_a_transcript(reference, prediction, expected):
    assert has_transcripts(dataset([reference], model=[prediction])) is expected


def test_punctuated_texts_need_a_sign_of_speech():
    texts = {"reference": "The kettle is on.", "prediction": "The cattle is on."}
    for name, item, expected in (("run", "1", False), ("run", "a/1.wav", True), ("asr_run", "1", True)):
        path = write_records(Path(f"{name}.jsonl"), [{"id": item, **texts}])
        assert ("--preset speech" in run("score", path).stderr) is expected


@pytest.mark.parametrize(
    "path", ["speech", "table/wer_results.csv", "faults/speech/kaldi", "faults/speech/trn"]
)
def test_real_transcripts_get_the_offer(path):
    notes = invoke("score", acceptance(path)).stderr
    assert "--preset speech suits transcripts" in notes
    assert "--preset answer" not in notes


@pytest.mark.medium
@pytest.mark.parametrize(
    "path",
    ["exam/dataset", "exam/published", "lines", "squad", "openqa/NQ_DPR.jsonl", "lm_eval/generated_gsm8k"],
)
def test_other_real_data_does_not(path):
    assert "speech" not in invoke("score", acceptance(path)).stderr


def test_a_chosen_pipeline_gets_no_offer(spoken):
    assert "--preset speech" not in run("score", spoken, "--preset", "squad").stderr


def test_only_transcripts_try_its_stages(spoken):
    toggled = [invoke_json("stages", data)["contestants"][0]["if_toggled"] for data in (spoken, SAMPLE)]
    assert toggled[0]["whisper-english"] == 2
    assert not toggled[1].keys() & set(PRESETS["speech"])


def test_suggest_finds_the_preset():
    references, predictions = zip(*SPOKEN, strict=True)
    first = suggest(judged(dataset(references, model=predictions), [YES, YES, NO])).suggestions[0]
    assert (first.changes, first.pipeline) == ("preset speech", Pipeline().with_preset("speech"))


def test_suggest_leaves_the_preset_answer_out():
    rows = [("we leave to day", "we leave today"), ("the kettle is on", "the kettle is on")]
    references, predictions = zip(*rows, strict=True)
    advice = suggest(judged(dataset(references, model=predictions), [NO, YES]))
    assert advice.suggestions[0].changes == "-space"
    assert not any(found.pipeline.has_answer_parts for found in advice.suggestions)


async def test_the_app_offers_it_and_one_key_takes_it(spoken):
    async with running(spoken) as app:
        assert "P preset speech suits transcripts" in app.screen
        assert "preset answer" not in app.screen
        await app.press("P")
        assert app.status.startswith("preset speech: 2 rows now pass")
        assert app.session.results.is_deferred
        assert "suits transcripts" not in app.screen
        assert set(PRESETS["speech"]) <= app.session.stage_keys.keys()


@pytest.mark.usefixtures("without_extra")
def test_without_the_extra_every_way_in_says_how_to_get_it(spoken):
    assert INSTALL in run("score", spoken).stderr
    assert INSTALL in run("score", spoken, "--preset", "speech", code=2).stderr
    run("mark", spoken, "--item", "1", "--verdict", "acceptable")
    assert "speech" not in run("suggest", spoken).stdout + run("stages", spoken).stdout
    Path("stemreview.toml").write_text("preset = 'speech'")
    for attempt in (lambda: Scorer(stages="whisper-english"), lambda: load(spoken)):
        with pytest.raises(StemreviewError, match=r"stemreview\[speech\]"):
            attempt()


@pytest.mark.usefixtures("without_extra")
async def test_without_the_extra_the_app_says_how_to_get_it(spoken):
    async with running(spoken) as app:
        assert INSTALL in app.screen
        await app.press("P")
        assert INSTALL in app.line("Run `")
        await app.press("p", "tab", "tab", "k")
        assert "preset speech" in app.screen
        assert app.session.pipeline == Pipeline()


@pytest.mark.parametrize("name", PRESETS["speech"])
def test_a_users_stage_may_have_the_name_of_a_new_one(name):
    config = Path("stemreview.toml")
    config.write_text(f"stages = ['{name}']\n[stage.{name}]\npattern = 'x'\n")
    assert Scorer.from_config(config)("ax", "a")
    config.write_text(f"preset = 'speech'\n[stage.{name}]\npattern = 'x'\n")
    assert Scorer.from_config(config)("二 or two", "2 or 2")
