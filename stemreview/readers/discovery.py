"""Which files lie under the paths that the user gave."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stemreview.errors import InputError
from stemreview.files import LOG_SUFFIX, OPINIONS_SUFFIX
from stemreview.readers.syntax import is_bookkeeping, shards_of

_TOOLING_FOLDERS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages", "conda-meta"})
_HIDDEN_RESULTS = frozenset({".deepeval", ".latest_test_run.json", ".latest_run_full.json"})
"""DeepEval keeps its latest run in a hidden file of a hidden folder."""
_DOCUMENTS = frozenset({"readme", "license", "licence", "changelog", "notice", "makefile", "requirements"})
_NEVER_DATA = frozenset(
    """
    md rst html htm pdf doc docx toml yaml yml ini cfg lock py pyc ipynb sh js css tmp swp bak
    png jpg jpeg gif svg webp wav mp3 flac ogg mp4 bin pt pth ckpt safetensors npy npz pkl so whl
    """.split()  # noqa: SIM905
)


@dataclass
class Found:
    """Each file once, mapped to whether the user named it, and the places that could not be looked into."""

    files: dict[Path, bool] = field(default_factory=dict)
    faults: list[InputError] = field(default_factory=list)


def discover(paths: Sequence[Path]) -> Found:
    """Search folders recursively. A table's first shard stands for all. A missing path is an error."""
    found = Found()
    spellings: dict[str, Path] = {}
    entered: set[str] = set()
    for path in paths:
        named = not is_folder(path)
        for file in [path] if named else _walk(path, entered, found.faults):
            if (real := os.path.realpath(file)) not in spellings:
                shards = shards_of(file)
                spellings |= dict.fromkeys([real, *map(os.path.realpath, shards)], shards[0])
            first = spellings[real]
            found.files[first] = named or found.files.get(first, False)
    return found


def is_folder(path: Path) -> bool:
    """True for a folder and false for a regular file. Anything else is an error."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(path, "no such file or folder", "Check the path.") from None
    except OSError as error:
        raise _unreadable(path, error) from None
    if not (path.is_dir() or path.is_file()):
        raise InputError(path, "this is a pipe or a device", "Save the results to a file and pass that.")
    return path.is_dir()


def data_files(folder: Path) -> list[Path]:
    """The files directly in a folder that could hold data, in name order."""
    try:
        return [path for path in sorted(folder.iterdir()) if may_be_data(path) and os.path.isfile(path)]  # noqa: PTH113
    except OSError:
        return []


def _walk(top: Path, entered: set[str], faults: list[InputError]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        faults.append(_unreadable(Path(error.filename), error))

    for folder, folders, names in os.walk(top, onerror=report, followlinks=True):
        real = os.path.realpath(folder)
        is_environment = ("pyvenv.cfg" in names or "conda-meta" in folders) and Path(folder) != top
        if real in entered or is_environment:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(filter(_may_hold_data, folders))
        for path in filter(may_be_data, (Path(folder, name) for name in sorted(names))):
            try:
                path.stat()
            except OSError as error:
                report(error)
            else:
                if path.is_file():
                    yield path


def _may_hold_data(folder: str) -> bool:
    return folder in _HIDDEN_RESULTS or (folder[0] != "." and folder not in _TOOLING_FOLDERS)


def may_be_data(path: Path) -> bool:
    name = path.name.lower()
    stem, _, extension = name.rpartition(".") if "." in name else (name, "", "")
    return name in _HIDDEN_RESULTS or not (
        name.startswith((".", "~$"))
        or name.endswith((LOG_SUFFIX, OPINIONS_SUFFIX, "~"))
        or extension in _NEVER_DATA
        or is_bookkeeping(path)
        or (stem in _DOCUMENTS and extension in ("", "txt"))
    )


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(path, f"cannot be read ({error.strerror})", "Check the path and its permissions.")
