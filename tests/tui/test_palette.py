import pytest

from tests.support import SAMPLE
from tests.tui.driver import running

pytestmark = pytest.mark.medium


def screens(app):
    return [type(screen).__name__ for screen in app.app.screen_stack[1:]]


@pytest.mark.parametrize("words", ["Unsure", "ｕｎｓ", "judge unsure"])
async def test_it_runs_a_key_by_its_words(words):
    async with running(SAMPLE) as app:
        await app.press("ctrl+p", *words, "enter")
        assert app.judged == [("12", "unsure")]


async def test_it_toggles_a_stage_and_says_when_nothing_matches():
    async with running(SAMPLE) as app:
        await app.press("ctrl+p", *"[/b]", "enter", "pagedown", "up")
        assert "No command has these words" in app.screen
        await app.press("ctrl+u", *"stage acc", "enter")
        assert "accents" in app.session.pipeline.stages


@pytest.mark.parametrize(("enters", "above"), [(1, ["Page"]), (2, []), (3, [])])
async def test_a_burst_of_enters_goes_from_screen_to_screen(enters, above):
    async with running(SAMPLE) as app:
        await app.press("ctrl+p", *"help", *["enter"] * enters)
        assert screens(app) == ["MainScreen", *above]


async def test_enter_with_nothing_typed_opens_the_help():
    async with running(SAMPLE) as app:
        await app.press("ctrl+p", "enter")
        assert (screens(app), app.log) == (["MainScreen", "Page"], [])


async def test_a_double_click_outside_only_closes_it():
    async with running(SAMPLE) as app:
        verdict = app.screen.split("\n")[-1].index("model error")
        await app.press("ctrl+p")
        app.post_click(verdict, 23, times=2)
        await app.rest()
        assert (screens(app), app.log) == (["MainScreen"], [])


async def test_the_second_half_of_a_double_click_never_reaches_the_screen_below(monkeypatch):
    monkeypatch.setattr("stemreview.tui.app._DOUBLE_SECONDS", 600)
    async with running(SAMPLE) as app:
        verdict = app.screen.split("\n")[-1].index("model error")
        await app.press("/")
        assert app.screen.split("\n")[-1].index("enter search") <= verdict
        app.post_click(verdict, 23)
        await app.until(lambda: screens(app) == ["MainScreen"])
        app.post_click(verdict, 23)
        await app.rest()
        assert app.log == []
