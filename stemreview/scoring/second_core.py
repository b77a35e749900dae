"""Work done in a forked copy of this process, which sees the loaded data without being sent it."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def on_second_core(work: Callable[[], T]) -> Iterator[Callable[[], T | None]]:
    """Start the work, and give a function that waits for its result.

    The result is None where forking is unsafe or of no use, or the copy died. The caller then does the work.
    """
    if sys.platform != "linux" or threading.active_count() > 1 or len(os.sched_getaffinity(0)) < 2:
        yield lambda: None
        return
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as outlet:
                pickle.dump(work(), outlet)
        finally:
            # The copy must not flush, print or clean up anything that belongs to the original.
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:

        def result() -> T | None:
            try:
                found: T = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                return None
            return found

        try:
            yield result
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
