"""Runs users' regular expressions in a child process, under a time limit.

A pattern that backtracks can run for years. `re` has no timeout, and only a signal to the main thread can
interrupt it, which a library must not claim. Other engines have timeouts, but they read `\\w` and `{e}`
differently, which would change what saved stages do.
"""

from contextlib import suppress

from stemreview.scorer.worker import OutOfTimeError, Worker

SECONDS = 2
"""The CPU time that a pattern gets for a text."""

_CHARACTERS_PER_EXTRA_SECOND = 100_000
_SOURCE = """
import re
def handle(allow, pattern, replacement, texts, seconds):
    allow(seconds)
    substitute = re.compile(pattern).sub
    return [substitute(replacement, text) for text in texts]
"""
_WORKER = Worker("runs regular expressions", _SOURCE)


class TooSlowError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


def substitute(pattern: str, replacement: str, texts: list[str]) -> list[str]:
    """`re.sub` on each text. Raises TooSlowError, with its index, for a text that takes too long."""
    if len(texts) > 1:
        with suppress(OutOfTimeError):
            return _ask(pattern, replacement, texts)
    results = []
    for index, text in enumerate(texts):
        try:
            results += _ask(pattern, replacement, [text])
        except OutOfTimeError:
            raise TooSlowError(index) from None
    return results


def _ask(pattern: str, replacement: str, texts: list[str]) -> list[str]:
    seconds = SECONDS + sum(map(len, texts)) / _CHARACTERS_PER_EXTRA_SECOND
    results: list[str] = _WORKER.ask(pattern, replacement, texts, seconds)
    return results
