"""A user's pattern that times out: the error is shown once, and the app goes on."""

from pathlib import Path

import pytest

from stemreview.scorer import StageError, regex_worker
from tests.support import write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

DATA = Path("run.jsonl")
HARMLESS = [(f"r{number}", f"p{number}") for number in range(4)]
BACKTRACKS = ("Paris", "I think that the final answer to this question is probably Paris, France")


@pytest.fixture(autouse=True)
def timeouts(monkeypatch):
    """Lowers the time limit, and lists each time that it is reached."""
    reached, substitute = [], regex_worker.substitute

    def counting(*arguments):
        try:
            return substitute(*arguments)
        except regex_worker.TooSlowError as error:
            reached.append(error)
            raise

    monkeypatch.setattr(regex_worker, "SECONDS", 0.05)
    monkeypatch.setattr(regex_worker, "substitute", counting)
    return reached


def write(rows, stages, pattern=r"^(\w+\s*)+:"):
    Path("stemreview.toml").write_text(f"stages = {stages}\n[stage.slow]\npattern = '{pattern}'\n")
    return write_records(DATA, rows)


async def test_at_opening_the_app_ends_with_the_error():
    async with running(write([BACKTRACKS], ["slow"])) as app:
        pass
    assert isinstance(app.app.return_value, StageError)
    assert "'slow' failed on the prediction of item 1" in str(app.app.return_value)


async def test_a_toggle_is_taken_back_and_is_refused_from_then_on(timeouts):
    async with running(write([*HARMLESS, (BACKTRACKS[1],) * 2], ["lower"])) as app:
        await app.press("m", "p", "space")
        assert "Turned off slow. The stage 'slow' failed on the reference of item 5" in app.status
        assert app.session.review.pipeline.stages == ("lower",)
        await app.press("space")
        assert "slow failed, so it stays off" in app.status
        await app.press("escape", "a", "S", "escape")
        assert app.judged == [("1", "unacceptable"), ("2", "acceptable")]
        assert len(timeouts) == 1


async def test_hints_stop_trying_the_stage(timeouts):
    async with running(write([(f"{number}", f"{BACKTRACKS[1]} x") for number in range(3)], [])) as app:
        assert "Turned off slow" in app.screen
        await app.press("m", "j")
        app.app.scheduler.poll()
        await app.rest()
        assert all(text in app.screen for text in ("#3 FAIL", "1 warning", "1 saved"))
        assert len(timeouts) == 1


async def test_a_stage_that_fails_only_in_a_preview_stays_on(timeouts):
    """The pattern needs spaces to backtrack, so it is slow only when `space` is off."""
    async with running(write([*HARMLESS, BACKTRACKS], ["space", "slow"], "^(.* .*)+=")) as app:
        assert "Stopped trying other pipelines. The stage 'slow' failed" in app.status
        await app.press("2", "m", "end")
        assert app.session.review.pipeline.stages == ("lower", "space", "slow")
        assert (len(app.log), len(timeouts)) == (1, 1)


async def test_a_later_block_turns_the_stage_off_until_a_reload(timeouts):
    rows = [*HARMLESS, *[("a", "a")] * 5000, BACKTRACKS]
    async with running(write(rows, ["slow", "lower"])) as app:
        assert "failed on the prediction of item 5005" in app.status
        assert "5,000/5,005" in app.line("run ")
        assert "saved without slow" in app.screen
        await app.press("m", "0", "f", "n")
        assert (app.judged, len(timeouts)) == ([("1", "unacceptable")], 1)
        write(rows, ["slow", "lower"], "^[^:]*:")
        await app.press("R")
        assert app.session.review.pipeline.stages == ("slow", "lower")
