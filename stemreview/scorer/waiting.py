"""Lets a caller score the rows that are quick first, and leave those that need a slow library for later."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MAY_WAIT = ContextVar("may_wait", default=True)


class WouldWaitError(Exception):
    """Scoring stopped with no outcome, because it would have had to wait."""


@contextmanager
def without_waiting() -> Iterator[None]:
    """In this thread, a pair that needs a slow library raises WouldWaitError."""
    token = _MAY_WAIT.set(False)
    try:
        yield
    finally:
        _MAY_WAIT.reset(token)


def before_waiting() -> None:
    """A rule calls this before it does anything slow."""
    if not _MAY_WAIT.get():
        raise WouldWaitError
