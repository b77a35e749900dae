"""Append one line to a log, durably and atomically, while other processes may be writing too."""

import errno
import os
import sys
import time
from contextlib import suppress
from io import FileIO
from pathlib import Path

from stemreview.files import sync_folder

_LOCK_TIMEOUT_SECONDS = 15

if sys.platform == "win32":
    import msvcrt

    def _try_lock(stream: FileIO) -> None:
        # Windows locks block readers too, so the locked byte lies far past the end of any log.
        stream.seek(2**31 - 2)
        msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _try_lock(stream: FileIO) -> None:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def append_line(path: Path, line: bytes) -> None:
    """Return once the line is on disk under this name, or raise OSError with the file as it was.

    The file is opened for each line, and again if it was swapped meanwhile: a descriptor outlives
    `git checkout`, and what is written to it then is lost without a sign.
    """
    while True:
        with FileIO(path, "a+") as stream:
            _lock(stream)
            size = stream.seek(0, os.SEEK_END)
            _write(stream, size, line)
            if _is_still_at_path(path, stream):
                break
    if size == 0:
        sync_folder(path.parent)


def _lock(stream: FileIO) -> None:
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while True:
        try:
            return _try_lock(stream)
        except (BlockingIOError, PermissionError):
            if time.monotonic() > deadline:
                raise OSError(errno.EWOULDBLOCK, "another program keeps the log locked") from None
            time.sleep(0.002)


def _write(stream: FileIO, size: int, line: bytes) -> None:
    # A writer that was killed may have left a last line with no newline.
    if size:
        stream.seek(size - 1)
        if stream.read(1) != b"\n":
            line = b"\n" + line
    try:
        rest = memoryview(line)
        while rest:
            rest = rest[stream.write(rest) :]
        os.fsync(stream.fileno())
    except OSError:
        # The action is reported as failed, so remove its partial line, which might otherwise count later.
        with suppress(OSError):
            stream.truncate(size)
        raise


def _is_still_at_path(path: Path, stream: FileIO) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except FileNotFoundError:
        return False
