"""Writing a file so that an interruption leaves either the old one or the new one, whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from stemreview.errors import WriteError


@contextmanager
def replacing(path: Path, remedy: str) -> Iterator[BinaryIO]:
    """Yield a hidden file beside `path`, which takes its place once the block ends without an error."""
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            # A pipe or a device such as /dev/stdout is written to, never replaced.
            with path.open("wb") as stream:
                yield stream
        else:
            with _draft(path.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"{path}: cannot write ({error.strerror or error}). {remedy}") from error


@contextmanager
def _draft(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".stemreview-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Make a new name in the folder survive a power cut, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
