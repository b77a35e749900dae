"""A thin driver, so that tests read like use: `await app.press("m")`, then look at the screen or the log."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

from rich.cells import cell_len
from textual import events

from stemreview.project import Request
from stemreview.tui.app import Launch, StemreviewApp
from stemreview.tui.screens.waiting import Waiting


class Driver:
    def __init__(self, app, pilot, annotations):
        self.app, self.pilot, self.annotations = app, pilot, annotations

    async def press(self, *keys):
        """Post all the keys at once, as a fast typist does, then wait for the app to come to rest."""
        self.post(*keys)
        await self.rest()

    def post(self, *keys):
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key(key, character))

    def post_click(self, x, y, times=1):
        """As a terminal sends it, with no pause between the clicks."""
        for kind in (events.MouseDown, events.MouseUp) * times:
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))

    async def rest(self):
        """Wait until the keys are handled, the background work is done and the screen is painted."""
        async with asyncio.timeout(120):
            idle_turns = 0
            while idle_turns < 3 and self.app.is_running and not self.app._exit:
                if self._is_busy():
                    idle_turns = 0
                    await asyncio.sleep(0.01)
                else:
                    await self.pilot.pause(0)
                    idle_turns += 1

    async def until(self, condition):
        """Wait for something to come true while background work goes on."""
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(0.01)

    async def until_shown(self, text):
        await self.until(lambda: text in self.screen)

    def _is_busy(self):
        app = self.app
        is_loading = len(app.screen_stack) == 1 or isinstance(app.screen, Waiting)
        return is_loading or app.scheduler.is_busy or app.message_queue_size

    @property
    def session(self):
        return self.app.main.session

    @property
    def current(self):
        at = self.session.worklist.current
        return at and self.session.review.dataset.row(at).item

    @property
    def contestant(self):
        return self.session.name(self.session.worklist.contestant)

    @property
    def status(self):
        return self.session.status.text if self.session.status else ""

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    def line(self, containing):
        return next(line for line in self.screen.split("\n") if containing in line)

    async def click(self, text):
        lines = self.screen.split("\n")
        y = next(number for number, line in enumerate(lines) if text in line)
        await self.pilot.click(offset=(cell_len(lines[y].partition(text)[0]), y))
        await self.rest()

    @property
    def log(self):
        """Every event on disk."""
        logs = sorted(self.annotations.glob("*.verdicts.jsonl"))
        return [json.loads(line) for log in logs for line in log.read_bytes().split(b"\n") if line]

    @property
    def judged(self):
        return [
            (event["subjects"][0]["item"], event["verdict"]) for event in self.log if event["op"] != "undo"
        ]


@asynccontextmanager
async def running(*paths, size=(80, 24), launch=None, rest=True, **flags):
    flags.setdefault("annotations", Path.cwd() / "annotations")
    app = StemreviewApp(Launch(Request(tuple(paths), **flags), **(launch or {})))
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot, flags["annotations"])
        await (driver.rest() if rest else driver.until(lambda: app.main))
        yield driver
