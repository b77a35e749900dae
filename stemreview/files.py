"""Short paths for messages, and atomic replacement of files."""

import os
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from stemreview.errors import WriteError

LOG_SUFFIX = ".verdicts.jsonl"
OPINIONS_SUFFIX = ".opinions.jsonl"
PROMPT_SUFFIX = ".prompt.md"
AUDIO_TYPES = "wav|flac|mp3|ogg|opus|m4a|sph"
MEDIA_TYPES = f"{AUDIO_TYPES}|png|jpe?g|tiff?"
"""The suffixes of the recordings and images that items name, as alternatives for a regular expression."""
CONFIG_NAME = "stemreview.toml"
WRITE_REMEDY = "Choose a folder that you can write to, with room on its disk."
_MOST_LINKS = 40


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
        with _writer(path) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"{short(path)}: cannot write ({error.strerror or error}). {remedy}") from error


def _writer(path: Path) -> AbstractContextManager[BinaryIO]:
    """A descriptor, a pipe or a device is written to, never replaced."""
    if (descriptor := descriptor_of(path)) is not None:
        # Opening it by name would truncate a file that the shell has opened for appending.
        return open(descriptor, "wb", closefd=False)
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return _via_temporary_file(path, None)
    return _via_temporary_file(path, mode) if stat.S_ISREG(mode) else path.open("wb")


def descriptor_of(path: Path) -> int | None:
    """The file descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, through any links."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name) if os.path.lexists(path) else None
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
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
