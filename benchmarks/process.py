"""Running whole processes, and what they cost."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parent.parent

_SAMPLE_SECONDS = 0.02


class Run(NamedTuple):
    """Wall-clock seconds, the peak resident bytes of the largest process, and the output if it was kept."""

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


def memory_with_forks(command: Sequence[str | Path]) -> int:
    """The peak of a process and its forks together. Sampling slows them, so this run is not timed."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=ROOT) as process:
        while process.poll() is None:
            with suppress(OSError):
                forks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                peak = max(peak, sum(map(_share_of_memory, [process.pid, *map(int, forks)])))
            time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def _share_of_memory(pid: int) -> int:
    """The resident bytes, with each shared page divided among those who share it."""
    found = re.search(r"^Pss:\s+(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(found[1]) * 1024 if found else 0


def apart(function: Callable[..., T], *arguments: object) -> T:
    """Call in a new process. A child's peak memory starts from its parent's, so the parent must not grow."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
