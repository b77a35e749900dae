import tomllib
from pathlib import Path

import pytest
from textual import events

from stemreview import Scorer
from stemreview.data import ReadOptions
from stemreview.tui.screens import stage
from tests.cli.running import invoke_json
from tests.support import write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

ROWS = [("Oslo", "So: Oslo"), ("Lima", "So: Lima"), ("So: Bern", "So: Bern"), ("Riga", "Rome")]
MAPPING = ("N", "up", "right", "tab")
CONFIG = Path("stemreview.toml")
BACKTRACKING = r"^(\w+\s*)+="


@pytest.fixture
def data():
    return write_records(Path("run.jsonl"), ROWS)


def passed(app):
    return app.session.results.tally(0).passed


async def test_the_preview_shows_the_row_the_flips_and_the_verdicts(data):
    async with running(data) as app:
        await app.press("a", "m", "home", "N", *"^So: ", "tab", "tab", "left")
        assert "FAIL → PASS" in app.screen
        assert "So:␣Oslo" in app.line("pred before")
        assert "So:" not in app.line("pred after")
        assert "2 would pass, 1 would fail (1 of these unreviewed). It rewrites 3 rows." in app.screen
        assert "wrong on 1 of 2 judged rows (now 1). False passes: +1." in app.screen
        assert "So: Oslo" in app.line("PASS ✓ acceptable")
        assert "So: Lima" in app.line("PASS ✗ unacceptable")
        assert "So: Bern" in app.line("FAIL   unreviewed")
        await app.press("enter")
        assert "2 rows now pass, 1 row now fails" in app.status


async def test_one_burst_writes_and_saves_a_stage_that_scores_alike_everywhere(data):
    CONFIG.write_text("# Ours\nmatch = 'exact'  # strict\n", encoding="utf-8")
    async with running(data) as app:
        await app.press("N", *r"^\w+: (\w)", "tab", *r"\1", "tab", "tab", *"前綴", "enter", "w")
        assert passed(app) == 3
    saved = CONFIG.read_text(encoding="utf-8")
    assert all(part in saved for part in ("# Ours", "# strict", r"pattern = '^\w+: (\w)'"))
    assert tomllib.loads(saved)["stages"][0] == "前綴"
    assert invoke_json("score", data)["contestants"][0]["passed"] == 3
    scorer = Scorer.from_config(CONFIG)
    assert sum(scorer(found, wanted).passed for wanted, found in ROWS) == 3


async def test_a_mapping_takes_full_width_and_pasted_text_as_it_is():
    data = write_records(Path("run.jsonl"), [("台北,a", "臺北，ｍ\u200b")])
    async with running(data, stages=()) as app:
        app.post(*MAPPING, "臺", "tab", "台", "tab", "，", "ｍ", "tab", *",a", "tab")
        app.app.post_message(events.Paste("\u200b"))
        await app.rest()
        assert "臺→台  ，ｍ→,a  ‹ZWSP›→" in app.screen
        await app.press("enter", "w")
        assert passed(app) == 1
    mapping = tomllib.loads(CONFIG.read_text(encoding="utf-8"))["stage"]["my-stage"]["mapping"]
    assert mapping == {"臺": "台", "，ｍ": ",a", "\u200b": ""}


async def test_editing_a_saved_stage_keeps_its_comments(data):
    CONFIG.write_text(
        'stages = ["lower", "own"]\n[stage.own]\n# Why\n[stage.own.mapping]\nx = "y"  # first\nz = "y"\n',
        encoding="utf-8",
    )
    async with running(data) as app:
        await app.press("p", "e", "tab", "tab", "backspace", *"so: ", "tab", "backspace", "enter", "w")
        assert passed(app) == 3
    saved = CONFIG.read_text(encoding="utf-8")
    assert all(comment in saved for comment in ("# Why", "# first"))
    assert tomllib.loads(saved)["stage"]["own"]["mapping"] == {"x": "y", "so: ": ""}
    assert tomllib.loads(saved)["stages"] == ["lower", "own"]


async def test_it_toggles_and_outlives_a_reload_and_a_reset(data):
    async with running(data) as app:
        await app.press("p", "N", *"So: ", "enter", "space")
        assert passed(app) == 1
        await app.press("escape", app.session.stage_keys["my-stage"], "R")
        assert passed(app) == 3
        await app.press("0")
        assert passed(app) == 1
        await app.press("ctrl+p", *"edit my", "enter", "up", "up", "ctrl+u", *"so", "enter")
        assert [stage.name for stage in app.session.pipeline.custom] == ["so"]
        assert passed(app) == 3
        await app.press("p", "x")
        assert app.session.pipeline == app.session.review.saved


async def test_a_stage_that_is_off_is_saved_too(data):
    async with running(data) as app:
        await app.press("N", "x", "enter", "0", "w")
    saved = tomllib.loads(CONFIG.read_text(encoding="utf-8"))
    assert (list(saved["stage"]), "my-stage" in saved["stages"]) == (["my-stage"], False)


async def test_a_reload_takes_the_configs_new_pattern_beside_a_written_stage(data):
    CONFIG.write_text("[stage.own]\npattern = 'a'\n", encoding="utf-8")
    async with running(data) as app:
        await app.press("N", "x", "enter")
        CONFIG.write_text("[stage.own]\npattern = 'b'\n", encoding="utf-8")
        await app.press("R", "w")
    stages = tomllib.loads(CONFIG.read_text(encoding="utf-8"))["stage"]
    assert {name: table["pattern"] for name, table in stages.items()} == {"own": "b", "my-stage": "x"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["N", *"(a"], "bad pattern"),
        (["N", *"(?a)(?u)"], "bad pattern"),
        (["N", "a", "tab", *r"\2"], "bad replacement"),
        (["N", "a", "up", "up", *"lower"], "There is a stage 'lower' already"),
        (["N", "a", "up", "up", *"a,b"], "cannot name a stage"),
        ([*MAPPING, "a", "tab", "b", "tab", "a"], "'a' is mapped twice"),
        (["N", *BACKTRACKING], "too slow"),
        (["N", *"(|){60}(?!)"], "too slow"),
        (["N"], "Type a pattern"),
    ],
)
async def test_a_stage_that_cannot_be_used_says_why_and_stays_off(keys, message):
    data = write_records(Path("run.jsonl"), [*ROWS, ("a", "word " * 30)])
    async with running(data) as app:
        await app.press(*keys, "enter")
        assert message in app.screen
        await app.press("escape")
        assert app.session.pipeline == app.session.review.saved
        assert app.session.can_preview
        assert not app.session.review.stage_failures


async def test_a_stage_goes_on_when_a_long_check_ends(data, monkeypatch):
    monkeypatch.setitem(stage._HOLD_SECONDS, True, 0)
    async with running(data) as app:
        await app.press("N", *"So: ", "enter")
        assert passed(app) == 3


async def test_large_data_is_counted_whole_and_listed_in_part():
    rows = [(f"w{number}", "So: " * (number % 2) + f"w{number}") for number in range(12_000)]
    async with running(write_records(Path("run.jsonl"), rows)) as app:
        await app.press("N", *"So: ")
        assert "6,000 would pass, 0 would fail (6,000 of these unreviewed)" in app.screen
        await app.press(*["pagedown"] * 150)
        assert "and 5,000 more" in app.screen


async def test_a_verdict_on_a_corrected_row_is_held_against_the_correction():
    data = write_records(Path("run.jsonl"), [("Rome", "So: Oslo")])
    mark = ("mark", data, "--annotations", "annotations", "--item", "1", "--verdict")
    invoke_json(*mark, "bad_reference", "--reference", "Oslo")
    invoke_json(*mark, "acceptable")
    async with running(data) as app:
        await app.press("N", *"So: ")
        assert "0 would pass, 0 would fail" in app.screen
        assert "wrong on 0 of 1 judged row (now 1)" in app.screen


async def test_a_stage_ends_the_recorded_outcomes_and_the_preview_counts_that():
    Path("run.csv").write_text("reference,prediction,ok\na,b,true\nc,xc,false\n", encoding="utf-8")
    flags = {"match": "recorded", "reading": ReadOptions(recorded_key="ok")}
    async with running(Path("run.csv"), **flags) as app:
        await app.press("N", "x")
        assert "1 would pass, 1 would fail" in app.screen
        assert "match exact replaces the recorded outcomes" in app.screen


@pytest.mark.slow
async def test_under_the_preset_answer():
    rows = [(r"\frac{1}{2}", r"\boxed{one half}"), ("2x+2", r"\boxed{twice(x+1)}"), ("3", r"\boxed{4}")]
    async with running(write_records(Path("run.jsonl"), rows), preset="answer") as app:
        before = passed(app)
        await app.press(*MAPPING, *"twice", "tab", "2", "tab", "4", "tab", "3")
        assert "2 would pass, 0 would fail" in app.screen
        await app.press("enter")
        assert passed(app) == before + 2


async def test_a_flip_shows_the_whole_reference_and_not_the_part_that_a_stage_keeps(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [(r"2\sqrt{113}", "It is 113, or 7")])
    async with running(data, stages=("last-number",)) as app:
        await app.press("N", *", or.*")
        assert r"113  ref 2\sqrt{113}" in app.line("PASS   unreviewed")
