import shlex
from pathlib import Path

import pytest

from stemreview.tui.farewell import farewell
from tests.cli.running import invoke_json
from tests.faults.test_interrupts import CTRL_C, app, write_data
from tests.support import SAMPLE
from tests.tui.driver import running

pytestmark = pytest.mark.medium

CONFIG = Path("own.toml")
ORDERED = 'stages = ["space", "it\'s mine", "lower"]\n[stage."it\'s mine"]\npattern = "x"\n'


async def quit_after(keys, config, **flags):
    CONFIG.write_text(config, encoding="utf-8")
    async with running(SAMPLE, config=CONFIG, **flags) as driver:
        await driver.press(*keys)
        session = driver.session
        return farewell(session), session.pipeline, session.results.field


def assert_restored(flags, pipeline, field):
    report = invoke_json("score", SAMPLE, "--config", CONFIG, *flags)
    assert (tuple(report["stages"]), report["match"]) == (pipeline.stages, pipeline.match)
    assert (report["field"], report.get("tolerance")) == (field, pipeline.tolerance)


@pytest.mark.parametrize("keys", ["", "11", "1w", "10", "F2"])
async def test_nothing_is_said_if_nothing_is_unsaved(keys):
    assert (await quit_after(keys, ""))[0] == ""


@pytest.mark.parametrize(
    ("keys", "config", "flags"),
    [
        ("1", "", {}),
        ("1234F2", "", {}),
        ("1w2", "", {}),
        ("P", "", {"tolerance": 0.01}),
        ("1", "", {"preset": "squad", "match": "f1:0.5", "field": "all"}),
        (["p", "space"], '[stage."it\'s mine"]\npattern = "x"\n', {}),
        (["p", "tab", "tab", "down", "space"], ORDERED, {}),
    ],
)
async def test_the_flags_bring_the_pipeline_back(keys, config, flags):
    text, pipeline, field = await quit_after(keys, config, **flags)
    assert text.startswith("The pipeline was not saved")
    assert_restored(shlex.split(text.splitlines()[-1]), pipeline, field)


async def test_a_written_stage_comes_back_from_its_text():
    text, pipeline, field = await quit_after(["N", *"\\d'\u200b題\u3000", "enter"], "")
    CONFIG.write_text(text.split("\n\n")[1], encoding="utf-8")
    assert_restored(shlex.split(text.splitlines()[-1]), pipeline, field)
    async with running(SAMPLE, config=CONFIG) as driver:
        assert driver.session.pipeline.custom == pipeline.custom


async def test_an_order_that_no_flag_gives_is_printed_as_keys():
    text, pipeline, field = await quit_after("1", ORDERED)
    CONFIG.write_text(text.split("\n\n")[1] + "\n" + ORDERED.partition("\n")[2], encoding="utf-8")
    assert_restored([], pipeline, field)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["q", CTRL_C])
def test_it_is_printed_in_a_terminal(key):
    write_data(3)
    with app() as terminal:
        terminal.send("1" + key)
        terminal.wait_for("--stages lower,punct,space --match exact")
