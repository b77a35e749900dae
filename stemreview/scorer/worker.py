"""Runs work that may never end in a child process, under a limit on CPU time.

Only a signal to the main thread can interrupt such work, and a library must not claim signals. In a child,
the limit holds alike for every thread and process that asks.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from stemreview.errors import StemreviewError

# When the timer runs out, its signal ends the child. So does the end of its input, if the parent is killed.
_CHILD = """
import pickle, signal, sys
requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
if timed := hasattr(signal, "setitimer"):
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
def allow(seconds):
    if timed:
        signal.setitimer(signal.ITIMER_PROF, seconds)
try:
    sys.path += pickle.load(requests)
    exec(sys.argv[1])
    while True:
        pickle.dump((handle(allow, *pickle.load(requests)), None), replies)
        allow(0)
        replies.flush()
except Exception as error:
    pickle.dump((None, repr(error)), replies)
    replies.flush()
"""


class OutOfTimeError(Exception):
    pass


class Worker:
    """One child for all threads of a process. It starts at the first request, and ends with the process.

    `source` is our own code, which defines `handle(allow, *request)`. That function calls `allow(seconds)`
    to start the timer, so the child's start-up is never counted.
    """

    def __init__(self, job: str, source: str) -> None:
        self._job = job
        self._source = source
        # Both go by process id, as a forked process must use neither its parent's child nor its lock.
        self._locks: dict[int, threading.Lock] = {}
        self._children: dict[int, subprocess.Popen[bytes]] = {}

    def ask(self, *request: object) -> Any:
        """What `handle` returns. Raises OutOfTimeError if the timer ends it."""
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            child = self._children.get(os.getpid())
            messages: list[object] = [request]
            if child is None or child.poll() is not None:
                child = self._start()
                messages.insert(0, _search_path())
            result, problem = _exchange(child, messages)
        if problem:
            raise StemreviewError(
                f"The process that {self._job} failed with {problem}. Reinstall stemreview."
            )
        return result

    def kill(self) -> None:
        """End the child, from any thread and without waiting. A request under way raises OutOfTimeError."""
        if child := self._children.get(os.getpid()):
            child.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        if ended := self._children.pop(os.getpid(), None):
            _stop(ended, os.getpid())
        try:
            child = self._children[os.getpid()] = subprocess.Popen(
                [sys.executable, "-P", "-S", "-c", _CHILD, self._source],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # A fixed order of sets keeps the outcome the same in every child.
                env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": "", "PYTHONINSPECT": ""},
                start_new_session=True,
            )
        except OSError as error:
            raise StemreviewError(f"The process that {self._job} could not start: {error}.") from error
        weakref.finalize(self, _stop, child, os.getpid())
        return child


def _search_path() -> list[str]:
    """Where this process finds modules. An editable install may keep this package off `sys.path`."""
    return [*map(str, sys.path), str(Path(__file__).parents[2])]


def _exchange(child: "subprocess.Popen[bytes]", messages: list[object]) -> tuple[Any, str | None]:
    assert child.stdin
    assert child.stdout
    reply: tuple[Any, str | None] | None = None
    try:
        # ValueError means that the pipes were closed at exit, under a daemon thread.
        with suppress(EOFError, ValueError, pickle.UnpicklingError):
            with suppress(BrokenPipeError):
                child.stdin.writelines(map(pickle.dumps, messages))
                child.stdin.flush()
            reply = pickle.load(child.stdout)
    finally:
        # After Ctrl+C too: a reply that is still to come would answer the next request.
        if reply is None or reply[1]:
            _stop(child, os.getpid())
    if reply is None:
        raise OutOfTimeError
    return reply


def _stop(child: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() == owner:
        with suppress(BrokenPipeError), child:
            child.kill()
