"""Random keys in bursts: the app never crashes, and its log says what a simple model of the keys says."""

import random
import shutil
from pathlib import Path

import pytest

from stemreview.tui.keys import BY_NAME
from stemreview.tui.screens.group import GroupPreview
from stemreview.tui.screens.main import MainScreen
from stemreview.tui.screens.palette import Palette
from tests.faults.processes import LONG
from tests.support import SAMPLE
from tests.tui.driver import running

SITTINGS, KEYS_A_SITTING = (100 if LONG else 1), 1000
SIZES = [(80, 24), (20, 5), (170, 45), (49, 15), (120, 8)]
VERDICTS = {"m": "unacceptable", "a": "acceptable", "s": "unsure", "r": "bad_reference"}
# Keys that open a screen take far longer than the rest, so they come less often.
KEYS = [
    *BY_NAME,
    *"nnbbf*z題號，[\\",
    *[*"mmmaaasrxuuujjjklｍａ", "space", "left", "enter", "escape", "escape", "tab", "backspace"] * 20,
]


class Model:
    """What the keys mean. `verdicts` maps an output, or a reference, to its verdict and note."""

    def __init__(self):
        self.verdicts, self.before, self.events = {}, [], 0
        self.noting = None

    def press(self, name, character, row, group):
        if self.noting:
            self.type(name, character)
        elif name in VERDICTS and (row or group):
            self.judge([row] if row else group, VERDICTS[name])
        elif name == "x" and row:
            self.act({key: value for key, value in self.verdicts.items() if key not in (row, row[:2])})
        elif name == "n" and row:
            self.noting = row[:2] if row[:2] in self.verdicts else row
            self.left, self.right = self.verdicts.get(self.noting, (None, ""))[1], ""

    def judge(self, rows, verdict):
        verdicts = dict(self.verdicts)
        for row in rows:
            key = row[:2] if verdict == "bad_reference" else row
            verdicts.pop(row[:2], None)
            verdicts[key] = verdict, self.verdicts.get(key, (None, ""))[1]
        self.act(verdicts)

    def type(self, name, character):
        text, place = self.left + self.right, len(self.left)
        places = {"left": max(0, place - 1), "right": place + 1, "home": 0, "end": len(text)}
        if name == "enter":
            verdicts = self.verdicts | {
                self.noting: (self.verdicts.get(self.noting, (None,))[0], text.strip())
            }
            self.act({key: value for key, value in verdicts.items() if value != (None, "")})
        if name in ("enter", "escape"):
            self.noting = None
        elif name in places:
            self.left, self.right = text[: places[name]], text[places[name] :]
        else:
            self.left = self.left[:-1] if name == "backspace" else self.left + (character or "")

    def act(self, verdicts):
        if verdicts != self.verdicts:
            self.before.append(self.verdicts)
            self.verdicts = verdicts
            self.events += 1

    def undo(self):
        if self.before:
            self.verdicts = self.before.pop()
            self.events += 1


def replay(log):
    """One writer's log read from top to bottom, which needs neither keys nor `replaces`."""
    undone = {event.get("undoes") for event in log}
    verdicts = {}
    for event in log:
        for subject in event.get("subjects", ()) if event["id"] not in undone else ():
            verdict, note = (subject.get(name, event[name]) for name in ("verdict", "note"))
            about = verdicts.get(subject["key"], (None,))[0]
            about = about or (subject["item"], subject["field"], subject["prediction"])
            verdicts[subject["key"]] = about[:2] if verdict == "bad_reference" else about, verdict, note
    return {about: (verdict, note) for about, verdict, note in verdicts.values() if verdict or note}


def watch(driver, model):
    """Tell the model each key as the app takes it, with the rows that are under the cursor then."""
    app, deliver = driver.app, driver.app.deliver

    def text(at):
        row = driver.session.review.dataset.row(at)
        return row.item, row.field, row.prediction

    async def watched(name, event=None):
        screen = app.screen
        on_main = isinstance(screen, MainScreen)
        meant = name
        if isinstance(screen, Palette) and name == "enter":
            await deliver("")
            on_main, meant = True, screen.entries[screen.cursor].name if screen.entries else ""
        # The app must stay open, and an export's path must stay in this folder. `E` has its own test.
        if meant in (("q", "E") if on_main else ("/",)):
            return
        at = driver.session.worklist.current if on_main else None
        group = list(map(text, screen.chosen)) if isinstance(screen, GroupPreview) else None
        if on_main and meant == "u":
            model.undo()
        model.press(meant, event and event.character, at and text(at), group)
        await deliver(name, event)

    app.deliver = watched


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SITTINGS))
async def test_random_keys(seed):
    rng, model, left = random.Random(seed), Model(), KEYS_A_SITTING
    async with running(Path(shutil.copytree(SAMPLE, "data"))) as driver:
        watch(driver, model)
        while left:
            burst = rng.choices(KEYS, k=min(left, rng.randint(1, 250)))
            left -= len(burst)
            driver.post(*burst)
            if rng.random() < 0.3:
                await driver.pilot.resize_terminal(*rng.choice(SIZES))
            await driver.rest()
            log = driver.log
            assert driver.app.is_running
            assert (replay(log), len(log)) == (model.verdicts, model.events)
        assert model.events


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SITTINGS))
async def test_random_keys_and_clicks_in_dialogs(seed):
    """Each burst opens a dialog. Afterwards Escape must lead back to a main screen that takes keys."""
    rng = random.Random(seed)
    keys = [*"helpx(+*\\題，1", "tab", "shift+tab", "up", "down", "right", "pagedown", "escape"]
    keys += ["enter"] * 4
    async with running(Path(shutil.copytree(SAMPLE, "data"))) as driver:
        app = driver.app
        app.main.do_quit = lambda: None
        await driver.press("a", "j", "m")
        for opener in [*"NNNEpSfFb?nov", *["ctrl+p"] * 4]:
            driver.post(opener)
            for _ in range(3):
                for _ in range(rng.randint(1, 12)):
                    if rng.random() < 0.4:
                        row = rng.choice([app.size.height - 1, rng.randrange(app.size.height)])
                        driver.post_click(rng.randrange(app.size.width), row, times=rng.randint(1, 3))
                    else:
                        driver.post(*[rng.choice(keys)] * rng.randint(1, 3))
                await driver.rest()
            if rng.random() < 0.3:
                await driver.pilot.resize_terminal(*rng.choice(SIZES))
            await driver.press(*["escape"] * 4, "?")
            assert [type(screen).__name__ for screen in app.screen_stack[1:]] == ["MainScreen", "Page"]
            await driver.press("escape")


def figures(results):
    rows = [at for number in results.numbers for at in results.positions(number)]
    tallies = [results.tally(number) for number in results.numbers]
    return (
        tallies,
        results.confusion(),
        [(results.label(at), results.corrected_references(at)) for at in rows],
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SITTINGS))
async def test_random_corrections_count_as_after_a_fresh_start_and_can_all_be_undone(seed):
    rng = random.Random(seed)
    edits = ["tab", "ctrl+u tab", "x", "down 題", "backspace"]
    moves = [*"mmaarsxujkhl1345", "space", "b a", "b tab m", "f * j", "f r", "escape"]
    moves += [f"E {edit} enter escape" for edit in edits] * 2
    async with running(Path(shutil.copytree(SAMPLE, "data"))) as driver:
        untouched = figures(driver.session.results)
        for _ in range(4):
            await driver.press(*" ".join(rng.choices(moves, k=15)).split(), "escape", "escape")
            kept = figures(driver.session.results)
            await driver.press("R")
            assert figures(driver.session.results) == kept
        assert any(
            subject.get("corrected_references") for e in driver.log for subject in e.get("subjects", ())
        )
        await driver.press(*"u" * len(driver.session.actions), "0")
        assert figures(driver.session.results) == untouched


async def test_the_pipeline_screen_opens_on_a_narrow_terminal():
    async with running(SAMPLE, size=(30, 15)) as driver:
        await driver.press("p")
        assert "nfkc" in driver.screen
