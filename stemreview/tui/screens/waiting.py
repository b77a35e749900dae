"""The box that shows a long task's progress, and lets Escape cancel it."""

import time
from collections.abc import Callable
from pathlib import Path

from stemreview.diff import one_line
from stemreview.tui.lines import bar, clip
from stemreview.tui.screens.surface import Dialog
from stemreview.tui.widgets import Band

_FRAME_SECONDS = 0.1
_SPINNER = "◐◓◑◒"


class CancelledError(Exception):
    pass


class Waiting(Dialog):
    """The task calls `tick` or `progress` often. Both raise CancelledError once the user has cancelled.

    With `only_reads`, the task does not change the review, so cancelling need not wait for its thread.
    """

    EXCLUSIVE = True

    def __init__(self, heading: str, *, with_bar: bool = False, only_reads: bool = False) -> None:
        self._band = Band("waiting")
        super().__init__("small", self._band)
        self._heading, self._with_bar = heading, with_bar
        self.only_reads = only_reads
        self.on_cancel: Callable[[], object] = lambda: None
        self._cancelled = self._pressed = False
        self._file, self._share = "", 0.0

    def on_mount(self) -> None:
        self.set_interval(_FRAME_SECONDS, self.repaint)
        self.paint()

    def on_unmount(self) -> None:
        self._cancelled = True

    def tick(self) -> None:
        if self._cancelled:
            raise CancelledError

    def progress(self, path: Path, done: int, total: int) -> None:
        self._file, self._share = path.name, min(1.0, done / max(total, 1))
        self.tick()

    def press(self, name: str) -> None:
        self._cancelled |= name in ("escape", "q")
        self._pressed = True
        if self._cancelled:
            self.on_cancel()

    def paint(self) -> None:
        room = max(20, self._band.size.width)
        spinner = _SPINNER[int(time.monotonic() / _FRAME_SECONDS / 2) % len(_SPINNER)]
        heading = [(f"{spinner} ", "accent"), (one_line(self._heading), "bold")]
        heading.append((f"  {one_line(self._file)}", "muted"))
        meter = [*bar(self._share, room - 5, "accent"), (f" {self._share:4.0%}", "muted")]
        self._band.show([clip(heading, room), meter if self._with_bar else []])
        self.show_hints({}, self.remark("Keys do nothing until this ends." * self._pressed, "warn"))
