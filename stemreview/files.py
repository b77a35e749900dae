"""Short paths for messages, and atomic replacement of files."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from stemreview.errors import WriteError

LOG_SUFFIX = ".verdicts.jsonl"
CONFIG_NAME = "stemreview.toml"


def short(path: Path) -> Path:
    """For display only: the path from the current folder, where it lies beneath it."""
    try:
        return path.relative_to(Path.cwd())
    except (OSError, ValueError):
        return path


@contextmanager
def atomic_write(path: Path, remedy: str) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` on success, so an interruption leaves `path` whole."""
    try:
        mode = _mode(path)
        # A pipe or a device such as /dev/stdout is written to, never replaced.
        replaceable = mode is None or stat.S_ISREG(mode)
        with _via_temporary_file(path, mode) if replaceable else path.open("wb") as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"{short(path)}: cannot write ({error.strerror or error}). {remedy}") from error


def _mode(path: Path) -> int | None:
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


@contextmanager
def _via_temporary_file(path: Path, mode: int | None) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".stemreview-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            if mode is not None:
                # Some file systems have no modes, and the content matters more.
                with suppress(OSError):
                    temporary.chmod(stat.S_IMODE(mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Make a new name in the folder survive a power cut, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
