"""Running whole processes, and what they cost."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parent.parent


class Run(NamedTuple):
    """Wall-clock seconds, the peak resident bytes of the process, and the output if it was kept."""

    seconds: float
    memory: int
    output: bytes


def module(name: str, *arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", name, *arguments]


def run(command: Sequence[str | Path], *, times: int = 1, keep_output: bool = True) -> Run:
    """The quickest of several runs, since other load on the machine only ever adds time."""
    return min(_run_once(command, keep_output) for _ in range(times))


def _run_once(command: Sequence[str | Path], keep_output: bool) -> Run:
    start = time.perf_counter()
    sink = subprocess.PIPE if keep_output else subprocess.DEVNULL
    with subprocess.Popen(command, stdout=sink, cwd=ROOT) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def apart(function: Callable[..., T], *arguments: object) -> T:
    """Call in a new process. A child's peak memory starts from its parent's, so the parent must not grow."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
