"""Long work in a thread, behind a box that shows progress and lets Escape cancel it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from textual.widget import Widget

from stemreview.diff import one_line
from stemreview.errors import StemreviewError
from stemreview.tui.lines import bar, clip
from stemreview.tui.screens.surface import Dialog
from stemreview.tui.widgets.band import Band

T = TypeVar("T")

_FRAME_SECONDS = 0.1
_SPINNER = "◐◓◑◒"


class _CancelledError(Exception):
    pass


class Waiting(Dialog, Generic[T]):
    """`job` calls `tick` or `progress` often. `done` gets its result, its error, or None if cancelled."""

    EXCLUSIVE = True

    def __init__(
        self,
        heading: str,
        job: "Callable[[Waiting[T]], T]",
        done: Callable[[T | StemreviewError | None], None],
    ) -> None:
        super().__init__("small")
        self._heading, self._job, self._done = heading, job, done
        self._band = Band("waiting")
        self._cancelled = self._pressed = False
        self._reached: tuple[str, float] | None = None

    def body(self) -> list[Widget]:
        return [self._band]

    def on_mount(self) -> None:
        self.set_interval(_FRAME_SECONDS, self.repaint)
        self.paint()
        self.call_after_refresh(self.run_worker, self._work, thread=True)

    def on_unmount(self) -> None:
        self._cancelled = True

    def tick(self) -> None:
        if self._cancelled:
            raise _CancelledError

    def progress(self, path: Path, done: int, total: int) -> None:
        self._reached = (path.name, min(1.0, done / max(total, 1)))
        self.tick()

    def _work(self) -> None:
        result: T | StemreviewError | None
        try:
            result = self._job(self)
        except StemreviewError as error:
            result = error
        except _CancelledError:
            result = None
        self.app.call_later(self._finish, result)

    def _finish(self, result: T | StemreviewError | None) -> None:
        self.close()
        self._done(result)

    def press(self, name: str) -> None:
        self._cancelled |= name in ("escape", "q")
        self._pressed = True

    def paint(self) -> None:
        room = max(20, self._band.size.width)
        name, share = self._reached or ("", 0.0)
        spinner = _SPINNER[int(time.monotonic() / _FRAME_SECONDS / 2) % len(_SPINNER)]
        heading = [
            (f"{spinner} ", "accent"),
            (one_line(self._heading), "bold"),
            (f"  {one_line(name)}", "muted"),
        ]
        meter = [*bar(share, room - 5, "accent"), (f" {share:4.0%}", "muted")] if self._reached else []
        self._band.show([clip(heading, room), meter])
        self.hint(above=self.said("Keys do nothing until this ends." * self._pressed, "warn"))
