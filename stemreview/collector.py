"""Keeping the garbage collector out of the way while millions of objects are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes no cycles, and the collector would walk the growing columns again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def keep_for_good(data: object) -> None:
    """For what lives until the process ends: it is never walked, nor freed string by string at the exit."""
    cycle = [data]
    cycle.append(cycle)
    gc.freeze()
