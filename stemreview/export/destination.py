"""Where an export goes: never onto a file that cannot be made again, and never raw to a terminal."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, cast

from stemreview.diff import visible
from stemreview.errors import InputError, StemreviewError, WriteError
from stemreview.figures import counted, listed
from stemreview.files import (
    CONFIG_NAME,
    LOG_SUFFIX,
    OPINIONS_SUFFIX,
    PROMPT_SUFFIX,
    WRITE_REMEDY,
    atomic_write,
    descriptor_of,
)
from stemreview.importers import unimported_places
from stemreview.review import Review

_INPUT, _PROMPT, _CONFIG = "an input", "a judge's prompt", "the config"
_LOGS = {LOG_SUFFIX: "a verdict log", OPINIONS_SUFFIX: "a log of opinions"}


def refuse_wrong_kind(path: Path, suffix: str) -> None:
    """Refuse a path that cannot be the file with this suffix or, with no suffix, the folder."""
    try:
        is_folder = stat.S_ISDIR(path.stat().st_mode)
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        raise WriteError(
            f"{path}: cannot write ({getattr(error, 'strerror', error)}). {WRITE_REMEDY}"
        ) from error
    if is_folder and suffix:
        raise StemreviewError(f"{path} is a folder. Name a file, such as {path / f'export{suffix}'}.")
    if not is_folder and not suffix:
        raise StemreviewError(f"{path} is a file, and the result format needs a folder. Name another.")


def refuse_protected(review: Review, targets: Sequence[Path | None], writer: str = "an export") -> None:
    """Refuse inputs, logs, prompts and the config, under any name or link. None is stdout."""
    workspace = review.workspace
    prompts = (workspace.config.prompt, *workspace.annotations.glob(f"*{PROMPT_SUFFIX}"))
    kinds = {
        **dict.fromkeys((*review.request.paths, *review.inputs, *review.dataset.refused), _INPUT),
        **{path: kind for end, kind in _LOGS.items() for path in workspace.annotations.glob(f"*{end}")},
        **dict.fromkeys(filter(None, prompts), _PROMPT),
        workspace.config_path: _CONFIG,
    }
    by_identity = {_identity(path): kind for path, kind in kinds.items()}
    by_identity.pop(None, None)
    for target in targets:
        kind = by_identity.get(_identity(target))
        if target is not None:
            kind = kind or _kind_by_name(target) or _kind_by_name(Path(os.path.realpath(target)))
        if kind:
            raise StemreviewError(
                f"{target or 'The output'} is {kind}, which {writer} never writes to. Choose another path."
            )


def loss_on_replacing(review: Review, path: Path | None) -> str | None:
    """What replacing the file would lose, if it is a sheet with verdicts or notes that no log has."""
    if path is None or _identity(path) is None or descriptor_of(path) is not None:
        return None
    try:
        places = unimported_places(review, path)
    except InputError as error:
        return f"{path} may hold verdicts that are not imported, and cannot be read ({error})."
    if not places:
        return None
    rows = f"{counted(len(places), 'row')} ({listed(places, most=3)})"
    return f"{path} holds verdicts or notes that are not imported, in {rows}."


def refuse_unimported(review: Review, path: Path | None) -> None:
    if loss := loss_on_replacing(review, path):
        raise StemreviewError(
            f"{loss} Run `stemreview import` on it first, or choose another path. To replace it anyway, "
            "pass --force (in Python, force=True)."
        )


def _kind_by_name(path: Path) -> str | None:
    name = path.name.lower()
    if name == CONFIG_NAME:
        return _CONFIG
    return next((kind for suffix, kind in _LOGS.items() if name.endswith(suffix)), None)


def _identity(path: Path | None) -> tuple[int, int] | None:
    """The device and inode of a regular file, which all its names and links share."""
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdout.fileno()) if path is None else os.stat(os.path.realpath(path))  # noqa: PTH116
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def refuse_input_folder(review: Review, folder: Path) -> None:
    """Result files open as contestants, so beside the inputs they would replace or double them."""
    place = os.path.realpath(folder)
    for path in review.inputs:
        if place in (os.path.realpath(path.parent), str(Path(os.path.realpath(path)).parent)):
            raise StemreviewError(
                f"{folder} holds the input {path.name}, and result files do not go among the inputs. "
                "Choose another folder."
            )


@contextmanager
def opened(path: Path | None, *, binary: bool = False) -> Iterator[BinaryIO]:
    """The file, which is replaced once it is whole, or stdout for None."""
    with nullcontext(sys.stdout.buffer) if path is None else atomic_write(path, WRITE_REMEDY) as stream:
        if not stream.isatty():
            yield stream
        elif binary:
            raise StemreviewError("This format is not text, so it is not shown. Name a file with -o.")
        else:
            yield cast("BinaryIO", _Terminal(stream))
        stream.flush()


class _Terminal:
    """Replaces control characters by visible marks. Each write is whole UTF-8 text."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
        self._stream.write(visible(text).encode())
