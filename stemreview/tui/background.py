"""The one scheduler of background work. The core scores or lists one block and returns; this decides when.

On small data all work is done at once, so that the keys typed after it keep their meaning. Otherwise, scoring
and listing run on the event loop in short steps between keys, and a task that has no steps gets a thread.
Under a slow pipeline, data of any size is scored in threads, whose results the steps collect.
"""

import asyncio
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from textual.app import App

from stemreview.errors import StemreviewError
from stemreview.scorer import WouldWaitError, without_waiting
from stemreview.tui.screens.surface import active_screens
from stemreview.tui.screens.waiting import CancelledError, Waiting
from stemreview.tui.widgets import Changed

if TYPE_CHECKING:
    from stemreview.review import Results

T = TypeVar("T")
Steps: TypeAlias = Iterator[None]
"""Work as a generator, which yields every millisecond or two."""

_MOST_ROWS_AT_ONCE = 5000
_SLICE_SECONDS = 0.003
_GAP_SECONDS = 0.001
_REST_SECONDS = 0.002
_QUIET_AFTER_KEY_SECONDS = 0.04
_REPAINT_SECONDS = 0.5
_POLL_SECONDS = 1.0
_AWAITING_POLL_SECONDS = 0.1


class Scheduler:
    """Runs the screens' steps in short slices, repaints as they go, and polls the files."""

    def __init__(self, app: App[Any]) -> None:
        self.is_busy = False
        self._app = app
        self._woken = asyncio.Event()
        self._quiet_until = self._painted_at = 0.0
        self._is_poll_due = False

    def start(self) -> None:
        self._app.run_worker(self._work_between_keys())
        self._app.set_interval(_POLL_SECONDS, self.poll)

    def wake(self, *, after_key: bool = False) -> None:
        """Repaint and look for work. After a key, the work pauses so that the next frame is drawn first."""
        if after_key:
            self._quiet_until = time.monotonic() + _QUIET_AFTER_KEY_SECONDS
        self.is_busy = True
        self._woken.set()
        self._repaint()
        self._poll_soon()

    def poll(self) -> None:
        if any(screen.attempt(screen.poll) for screen in active_screens(self._app)):
            self.wake()
        self._poll_soon()

    def _poll_soon(self) -> None:
        def poll() -> None:
            self._is_poll_due = False
            self.poll()

        if not self._is_poll_due and any(screen.is_awaiting for screen in active_screens(self._app)):
            self._is_poll_due = True
            self._app.set_timer(_AWAITING_POLL_SECONDS, poll)

    def _repaint(self) -> None:
        self._painted_at = time.monotonic()
        for screen in active_screens(self._app):
            screen.repaint()

    async def _work_between_keys(self) -> None:
        while await self._woken.wait():
            worked = False
            while await self._work_a_slice():
                worked = True
                if time.monotonic() - self._painted_at > _REPAINT_SECONDS:
                    self._repaint()
            self.is_busy = False
            if worked:
                self._repaint()

    async def _work_a_slice(self) -> bool:
        """Returns whether there was any work. The pause is real, since `sleep(0)` would starve the screen."""
        await asyncio.sleep(_GAP_SECONDS)
        while (quiet := self._quiet_until - time.monotonic()) > 0:
            await asyncio.sleep(quiet)
        self._woken.clear()
        end, worked = time.monotonic() + _SLICE_SECONDS, self._step()
        while worked and time.monotonic() < end and self._step():
            pass
        return worked

    def _step(self) -> bool:
        return any(screen.attempt(screen.step) for screen in active_screens(self._app))


def row_count(results: "Results") -> int:
    contestants = enumerate(results.dataset.contestants)
    return sum(len(contestant.items) * len(results.fields_of(number)) for number, contestant in contestants)


def is_small(results: "Results") -> bool:
    return row_count(results) <= _MOST_ROWS_AT_ONCE


def in_thread(task: Callable[[], T]) -> Generator[None, None, T]:
    """Steps that run a task in a thread, and return its result. The task must not change the session.

    Each step sleeps briefly, which releases the GIL to the thread.
    """
    outcome = start_thread(task)
    yield
    while not wait([outcome], _REST_SECONDS).done:
        yield
    return outcome.result()


def start_thread(task: Callable[[], T]) -> Future[T]:
    """Run a task in a daemon thread. An executor's thread would keep Python from exiting."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(task())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def scoring_steps(results: "Results", *, explain: bool = False) -> Steps:
    for contestant, block in results.unscored_blocks(explain=explain):
        results.score_block(contestant, block, explain=explain)
        yield


def take(due: dict[T, None], preferred: T) -> T:
    """Remove and return the preferred piece of work, or else the oldest."""
    key = preferred if preferred in due else next(iter(due))
    del due[key]
    return key


def advance(steps: Steps) -> bool:
    """Do one step. Returns whether there was one."""
    return any(True for _ in steps)


def finish(steps: Steps) -> None:
    for _ in steps:
        pass


def finish_if_small(steps: Steps, results: "Results") -> Steps:
    """Returns the steps that are left."""
    if is_small(results) and not results.pending_count:
        finish(steps)
    return steps


def run_long_task(
    app: App[Any],
    waiting: Waiting,
    task: Callable[[], T],
    done: Callable[[T], object],
    failed: Callable[[StemreviewError | None], object],
    *,
    at_once: bool,
) -> None:
    """Run a task while the dialog `waiting` shows, then call `done` or `failed`.

    With `at_once`, the task first runs on this thread, unless it would wait for a child process. `failed`
    gets None if the user cancels.
    """

    def run() -> Callable[[], object]:
        try:
            return partial(done, task())
        except StemreviewError as error:
            return partial(failed, error)
        except CancelledError:
            return partial(failed, None)

    def report(outcome: Callable[[], object]) -> None:
        if waiting in app.screen_stack:
            waiting.close()
            outcome()
            app.post_message(Changed())

    async def run_detached() -> None:
        app.call_later(report, await asyncio.wrap_future(start_thread(run)))

    if at_once:
        with suppress(WouldWaitError), without_waiting():
            run()()
            return
    app.push_screen(waiting)
    if waiting.only_reads:
        # SymPy can delay the task's next tick, so Escape and quitting abandon the thread.
        waiting.on_cancel = partial(report, partial(failed, None))
        waiting.call_after_refresh(waiting.run_worker, run_detached)
    else:
        waiting.call_after_refresh(waiting.run_worker, lambda: app.call_later(report, run()), thread=True)
