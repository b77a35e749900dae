"""The measures of the app, taken through a pseudo-terminal."""

import math
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.commands import stemreview
from benchmarks.data import LONG_TEXT, size_of
from benchmarks.figures import Figure, Plan
from benchmarks.process import ROOT, module
from benchmarks.terminal import Terminal

_FEW_ROWS = 400
_FREEZE_SECONDS = 0.25
_PATIENCE = 900
_WALK = 5
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 0.6
_ROW = re.compile(r"─ #(\S+) ")
_PLACE = re.compile(r"─ fails ([\d,]+)/([\d,]+)")
_TOGGLED = re.compile(r"› (\S+ (?:on|off)):")


def _terminal(command: list[str | Path]) -> Terminal:
    return Terminal(command, columns=120, lines=30, cwd=ROOT)


@contextmanager
def _app(data: Path, annotations: Path | None = None) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as empty:
        command = stemreview("review", data, annotations or Path(empty))
        with _terminal(command) as terminal:
            yield terminal


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.search(text)
    return found and found[1]


class _Reviewer:
    """Presses keys at a quick person's pace, and times each until the screen shows its effect."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.times: dict[str, list[float]] = defaultdict(list)
        self._rng = random.Random(0)
        self.longest_pause = _SHORTEST_PAUSE
        self._moves = 0
        self._pipelines = [frozenset[str]()]
        terminal.wait_until(_ROW.search, _PATIENCE)

    def _press(self, key: str, changes: re.Pattern[str], *, at_once: bool = False) -> float:
        time.sleep(0 if at_once else self._rng.uniform(_SHORTEST_PAUSE, self.longest_pause))
        before = _first(changes, self.terminal.text)
        sent = self.terminal.send(key)
        return (
            self.terminal.wait_until(lambda text: _first(changes, text) not in (None, before) and "▌" in text)
            - sent
        )

    def move(self, measure: str) -> None:
        """Down and up by turns, and away from either end of the queue."""
        self.terminal.wait_until(lambda text: _PLACE.findall(text) not in ([], [("1", "1")]))
        place, size = _PLACE.findall(self.terminal.text)[0]
        down = place == "1" or (place != size and self._moves // _WALK % 2 == 0)
        self.times[measure].append(self._press("j" if down else "k", _ROW))
        self._moves += 1

    def judge(self, measure: str) -> None:
        """The verdict is then undone, so that a short queue does not run out."""
        self.times[measure].append(self._press("m", _ROW))
        self._press("u", _ROW, at_once=True)

    def toggle(self, measure: str, digit: str | None = None) -> None:
        """With no digit, to a pipeline that the app has not been in."""
        now = self._pipelines[-1]
        if digit is None:
            digits = self._rng.sample("123456789", 9)
            digit = min(digits, key=lambda candidate: now ^ {candidate} in self._pipelines)
        self._pipelines.append(now ^ {digit})
        self.times[measure].append(self._press(digit, _TOGGLED))

    def wait_until_idle(self) -> None:
        while True:
            before = self._status("stat").rpartition(")")[2].split()[11:13]
            time.sleep(0.3)
            if self._status("stat").rpartition(")")[2].split()[11:13] == before:
                return

    def peak_memory(self) -> int:
        return int(self._status("status").partition("VmHWM:")[2].split()[0]) * 1024

    def _status(self, name: str) -> str:
        return Path(f"/proc/{self.terminal.process.pid}/{name}").read_text()


def _percentile_95(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def _review(data: Path, keys: int) -> tuple[dict[str, float], int]:
    """The same keys for any data. Each toggle to a new pipeline sets the scoring going again."""
    with _app(data) as terminal:
        reviewer = _Reviewer(terminal)
        reviewer.wait_until_idle()
        for _ in range(keys):
            reviewer.move("key to paint")
            reviewer.judge("verdict to next row")
        # Uneven pauses let keys fall on any phase of the background work and of its repainting.
        reviewer.longest_pause = _LONGEST_PAUSE
        for _ in range(keys):
            reviewer.toggle("toggle to first rows", "4")
        for _ in range(keys):
            reviewer.toggle("toggle to first rows, while scoring")
            reviewer.move("key to paint, while scoring")
            reviewer.judge("verdict to next row, while scoring")
        return {name: _percentile_95(times) for name, times in reviewer.times.items()}, reviewer.peak_memory()


def latency(plan: Plan) -> Iterator[Figure]:
    for language in plan.languages:
        data, name = plan.data(language), f"{language}, {plan.rows:,}"
        few, _ = _review(plan.data(language, _FEW_ROWS), plan.keys)
        many, memory = _review(data, plan.keys)
        for measure, seconds in many.items():
            yield Figure(measure, name, seconds, few[measure], f"{_FEW_ROWS} rows", at_most=2)
        yield Figure("the app, peak memory", name, memory, size_of(data), "input", "bytes", at_most=1.2)


def long_texts(plan: Plan) -> Iterator[Figure]:
    with _app(plan.scratch.long_pairs()) as terminal:
        reviewer = _Reviewer(terminal)
        for _ in range(min(plan.keys, 2 * _WALK)):
            reviewer.move("key")
            reviewer.toggle("toggle")
    name = f"{LONG_TEXT:,} characters"
    for measure, times in reviewer.times.items():
        yield Figure(
            f"slowest {measure} on long pairs", name, max(times), _FREEZE_SECONDS, "a freeze", at_most=1
        )


def _time_to(shown: Callable[[str], object], terminal: Terminal) -> float:
    return terminal.wait_until(shown, _PATIENCE) - terminal.started


def first_frame(plan: Plan) -> Iterator[Figure]:
    language = plan.languages[0]
    for rows in (_FEW_ROWS, plan.rows):
        data, loaded, empty = plan.data(language, rows), [], []
        for _ in range(5 * plan.repeat):
            with _app(data) as terminal:
                loaded.append(_time_to(lambda text: "%" in text, terminal))
            with _terminal(module("benchmarks.empty_app")) as terminal:
                empty.append(_time_to(lambda text: "ready" in text, terminal))
        yield Figure(
            "first frame", f"{language}, {rows:,}", median(loaded), median(empty), "empty app", at_most=2
        )


def opening(plan: Plan) -> Iterator[Figure]:
    def first_row(data: Path, annotations: Path | None) -> float:
        with _app(data, annotations) as terminal:
            return _time_to(_ROW.search, terminal)

    count = plan.rows // 10
    for language in plan.languages:
        data = plan.data(language)
        verdicts = plan.scratch.verdicts(data, count)
        runs = [(first_row(data, verdicts), first_row(data, None)) for _ in range(plan.repeat)]
        judged, bare = map(min, zip(*runs, strict=True))
        name = f"{language}, {plan.rows:,}"
        yield Figure(f"first row, with {count:,} verdicts", name, judged, bare, "no verdicts", at_most=1.5)
