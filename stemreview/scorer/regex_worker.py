"""Runs users' regular expressions in a child process, under a time limit.

A pattern that backtracks can run for years. `re` has no timeout, and only a signal to the main thread can
interrupt it, which a library must not claim. Other engines have timeouts, but they read `\\w` and `{e}`
differently, which would change what saved stages do.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress

SECONDS = 2
"""The CPU time that a pattern gets for a text."""

_CHARACTERS_PER_EXTRA_SECOND = 100_000
# When the timer runs out, its signal ends the child.
_CHILD = """
import pickle, re, signal, sys
if timed := hasattr(signal, "setitimer"):
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
while True:
    pattern, replacement, texts, seconds = pickle.load(sys.stdin.buffer)
    if timed:
        signal.setitimer(signal.ITIMER_PROF, seconds)
    substitute = re.compile(pattern).sub
    pickle.dump([substitute(replacement, text) for text in texts], sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""


class TooSlowError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


def substitute(pattern: str, replacement: str, texts: list[str]) -> list[str]:
    """`re.sub` on each text. Raises TooSlowError, with its index, for a text that takes too long."""
    # A forked process must not talk to its parent's child.
    worker = _WORKERS.get(os.getpid()) or _WORKERS.setdefault(os.getpid(), _Worker())
    if len(texts) > 1 and (results := worker.ask(pattern, replacement, texts)) is not None:
        return results
    results = []
    for index, text in enumerate(texts):
        if (result := worker.ask(pattern, replacement, [text])) is None:
            raise TooSlowError(index)
        results += result
    return results


class _Worker:
    """One child for all threads. It starts at the first request, and ends with this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def ask(self, pattern: str, replacement: str, texts: list[str]) -> list[str] | None:
        """None where the time ran out."""
        seconds = SECONDS + sum(map(len, texts)) / _CHARACTERS_PER_EXTRA_SECOND
        results: list[str] | None = None
        with self._lock:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdin
            assert child.stdout
            try:
                with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                    pickle.dump((pattern, replacement, texts, seconds), child.stdin)
                    child.stdin.flush()
                    results = pickle.load(child.stdout)
            finally:
                # After Ctrl+C too: a reply that is still to come would answer the next request.
                if results is None:
                    _stop(child)
        return results

    def _start(self) -> "subprocess.Popen[bytes]":
        self._child = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CHILD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        weakref.finalize(self, _stop, self._child)
        return self._child


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


_WORKERS: dict[int, _Worker] = {}
