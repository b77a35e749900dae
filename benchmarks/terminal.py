"""Drive a program through a real pseudo-terminal, and read its screen as a person would."""

import contextlib
import fcntl
import os
import queue
import signal
import subprocess
import termios
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import pyte

PATIENCE = 60.0
"""Seconds to wait for anything: a guard against hangs, far above what any step takes."""


class Terminal:
    """A running command and its screen. Leaving the `with` block kills the command if it still runs.

    Times are `time.perf_counter()` readings. A thread notes when each piece of output arrives, and the
    pieces are interpreted only when the screen is asked for, so that work is in no reported time.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        columns: int = 80,
        lines: int = 24,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        """`env` is laid over this process's environment."""
        self._screen = pyte.Screen(columns, lines)
        self._stream = pyte.ByteStream(self._screen)
        self._pieces: list[bytes] = []
        self._unseen: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (lines, columns))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.started = self._painted = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            start_new_session=True,
            # Only a controlling terminal delivers Ctrl+C, resizes and hang-ups as signals.
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.wait_for_exit()
        os.close(self._master)

    @property
    def raw(self) -> bytes:
        """Every byte that the command has written so far."""
        return b"".join(self._pieces)

    @property
    def text(self) -> str:
        """The screen now, one line for each of its lines."""
        for _ in range(self._unseen.qsize()):
            self._show(*self._unseen.get())
        return self._text()

    @property
    def is_restored(self) -> bool:
        """Whether the screen, the cursor, the mouse and the line modes are as a shell needs them."""
        raw, modes = self.raw, termios.tcgetattr(self._master)[3]
        switches = ((b"?1049h", b"?1049l"), (b"?25l", b"?25h"), (b"?1000h", b"?1000l"))
        switched_back = all(raw.rfind(restored) > raw.rfind(taken) for taken, restored in switches)
        return switched_back and bool(modes & termios.ECHO and modes & termios.ICANON)

    def send(self, keys: str | bytes) -> float:
        """Type the keys in one burst, and return when that began."""
        data = keys.encode() if isinstance(keys, str) else keys
        sent = time.perf_counter()
        while data:
            data = data[os.write(self._master, data) :]
        return sent

    def wait_until(self, holds: Callable[[str], object], timeout: float = PATIENCE) -> float:
        """Wait until the screen's text satisfies `holds`, and return when the bytes that did it arrived."""
        deadline = time.perf_counter() + timeout
        while not holds(self._text()):
            if not self._reader.is_alive() and self._unseen.empty():
                raise EOFError(f"the command ended first, showing:\n{self._text()}")
            if time.perf_counter() > deadline:
                raise TimeoutError(f"after {timeout} s the screen still shows:\n{self._text()}")
            with contextlib.suppress(queue.Empty):
                self._show(*self._unseen.get(timeout=0.05))
        return self._painted

    def wait_for(self, wanted: str, timeout: float = PATIENCE) -> float:
        return self.wait_until(lambda text: wanted in text, timeout)

    def wait_until_gone(self, unwanted: str, timeout: float = PATIENCE) -> float:
        return self.wait_until(lambda text: unwanted not in text, timeout)

    def resize(self, columns: int, lines: int) -> None:
        self.text  # noqa: B018 (what was written for the old size is shown at the old size)
        self._screen.resize(lines, columns)
        termios.tcsetwinsize(self._master, (lines, columns))

    def signal(self, number: int) -> None:
        self.process.send_signal(number)

    def wait_for_exit(self, timeout: float = PATIENCE) -> int:
        """The exit status, or minus the number of the signal that ended the command."""
        status = self.process.wait(timeout)
        self._reader.join(timeout)
        return status

    def _read(self) -> None:
        # Linux reports the other side's closing as an error, and other systems as an empty read.
        with contextlib.suppress(OSError):
            while piece := os.read(self._master, 1 << 16):
                self._pieces.append(piece)
                self._unseen.put((time.perf_counter(), piece))

    def _show(self, arrived: float, piece: bytes) -> None:
        self._stream.feed(piece)
        self._painted = arrived

    def _text(self) -> str:
        # pyte's own `display` raises on a wide character that was half overwritten.
        screen = self._screen
        return "\n".join(
            "".join(screen.buffer[y][x].data for x in range(screen.columns)).rstrip()
            for y in range(screen.lines)
        )
