"""Runs users' regular expressions in a child process, under a time limit.

A pattern that backtracks can run for years. `re` has no timeout, and only a signal to the main thread can
interrupt it, which a library must not claim. Other engines have timeouts, but they read `\\w` and `{e}`
differently, which would change what saved stages do.
"""

from contextlib import suppress
from contextvars import ContextVar

from stemreview.errors import StemreviewError
from stemreview.scorer.worker import OutOfTimeError, Worker

SECONDS = 2
"""The CPU time that a pattern gets for a text."""
REMEDY = "Make it backtrack less: avoid a repeat inside a repeat, and put ^ before a leading `.*`."

_TRIAL_SECONDS = 0.5
_CHARACTERS_PER_EXTRA_SECOND = 100_000
_JOB = "runs regular expressions"
_SOURCE = """
import re
def handle(allow, pattern, replacement, texts, seconds):
    allow(seconds)
    substitute = re.compile(pattern).sub
    return [substitute(replacement, text) for text in texts]
"""
_WORKER = Worker(_JOB, _SOURCE)
_TRIAL: ContextVar["PatternTrial | None"] = ContextVar("trial", default=None)


class TooSlowError(Exception):
    def __init__(self, index: int) -> None:
        self.index = index


class TrialEndedError(Exception):
    pass


class PatternTrial:
    """Inside it, a thread's patterns run in a child of their own, so that they hold up no other thread.

    The `pattern` on trial gets less time than a saved one, and no second try text by text.
    """

    def __init__(self, pattern: str | None) -> None:
        self._pattern, self._worker, self._is_ended = pattern, Worker(_JOB, _SOURCE), False

    def __enter__(self) -> None:
        self._token = _TRIAL.set(self)

    def __exit__(self, *_: object) -> None:
        _TRIAL.reset(self._token)
        self._worker.kill()

    def end(self) -> None:
        """Any thread may call it. The trial's own thread then gets TrialEndedError."""
        self._is_ended = True
        self._worker.kill()

    def check(self) -> None:
        if self._is_ended:
            raise TrialEndedError

    def ask(self, pattern: str, replacement: str, texts: list[str], extra_seconds: float) -> list[str]:
        self.check()
        seconds = _TRIAL_SECONDS if pattern == self._pattern else SECONDS
        try:
            results: list[str] = self._worker.ask(pattern, replacement, texts, seconds + extra_seconds)
        except OutOfTimeError:
            self.check()
            if pattern != self._pattern:
                raise
            raise StemreviewError(f"This pattern is too slow on these texts. {REMEDY}") from None
        return results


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
    extra_seconds = sum(map(len, texts)) / _CHARACTERS_PER_EXTRA_SECOND
    if trial := _TRIAL.get():
        return trial.ask(pattern, replacement, texts, extra_seconds)
    results: list[str] = _WORKER.ask(pattern, replacement, texts, SECONDS + extra_seconds)
    return results
