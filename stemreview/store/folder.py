"""A folder of append-only logs of one kind, which other processes and git may change at any time."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Generic, NamedTuple, TypeVar

from stemreview.data import digest
from stemreview.errors import WriteError
from stemreview.files import short, sync_folder
from stemreview.store.append import append_line
from stemreview.store.lines import DamagedLineError, UnknownVersionError

Entry = TypeVar("Entry")

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_TAIL_BYTES = 4096
_DAMAGE_SHOWN = 5


def safe_name(name: str, longest: int = 40) -> str:
    """A file name that is safe on any system. If the name must be changed, a hash of it keeps it unique."""
    safe = re.sub(r"[^\w.-]+", "-", name)[:longest].strip(".-")
    if safe != name or not safe or _WINDOWS_DEVICE.match(safe):
        safe = f"{safe.replace('.', '-') or 'reviewer'}-{digest(name)[:6]}"
    return safe


@dataclass(frozen=True)
class LogKind(Generic[Entry]):
    """`holds` names the entries in messages, in the plural."""

    suffix: str
    holds: str
    decode: Callable[[bytes], Entry]
    author: Callable[[Entry], str]


class LogUpdate(NamedTuple, Generic[Entry]):
    """The entries not seen before. With `restart`, a log was replaced or removed, and these are all."""

    events: list[Entry]
    restart: bool


@dataclass
class _Bookmark:
    """How far one file has been read. `offset` never passes a last line that lacks its newline.

    `stamp` is the file's inode, size and modification time. `tail` is the last bytes that were read.
    """

    stamp: tuple[int, int, int] = (0, 0, 0)
    offset: int = 0
    lines: int = 0
    tail: bytes = b""
    damage: dict[int, str] = field(default_factory=dict)
    unknown_version: str | None = None
    authors: set[str] = field(default_factory=set)

    def has_only_grown(self, stream: BinaryIO, stamp: tuple[int, int, int]) -> bool:
        (inode, size, _), (old_inode, old_size, _) = stamp, self.stamp
        if inode != old_inode or size <= old_size:
            return False
        stream.seek(old_size - len(self.tail))
        return stream.read(len(self.tail)) == self.tail

    def read_new(self, kind: LogKind[Entry], stream: BinaryIO, stamp: tuple[int, int, int]) -> list[Entry]:
        entries = []
        end = stream.seek(self.offset)
        # Clear the stamp while reading, so that after an error the next read starts from the beginning.
        self.stamp = (0, 0, 0)
        self.damage.pop(self.lines + 1, None)
        for number, line in enumerate(stream, self.lines + 1):
            end += len(line)
            if line.endswith(b"\n"):
                self.offset, self.lines = end, number
            try:
                if not line.isspace():
                    entries.append(kind.decode(line))
            except DamagedLineError as error:
                self.damage[number] = str(error)
            except UnknownVersionError as error:
                self.unknown_version = f"line {number}: log format {error}"
            if self.offset != end:
                break
        start = stream.seek(max(0, end - _TAIL_BYTES))
        self.tail = stream.read(end - start)
        self.stamp = (stamp[0], end, stamp[2])
        self.authors.update(map(kind.author, entries))
        return entries


class LogFolder(Generic[Entry]):
    """Reads the new entries of every log, and appends to one. No file is created before the first write."""

    def __init__(self, folder: Path, kind: LogKind[Entry]) -> None:
        self.folder = folder
        self.has_made_folder = False
        self._kind = kind
        self._bookmarks: dict[Path, _Bookmark] = {}
        self._unreadable: dict[Path, str] = {}

    def read(self) -> LogUpdate[Entry]:
        self._unreadable = {}
        paths = self._paths()
        entries = self._read(paths) if self._bookmarks.keys() <= set(paths) else None
        restart = entries is None
        while entries is None:
            self._bookmarks = {}
            entries = self._read(paths)
        return LogUpdate(entries, restart)

    def _paths(self) -> list[Path]:
        try:
            names = (path for path in self.folder.iterdir() if not path.name.startswith("."))
            return sorted(path for path in names if path.name.endswith(self._kind.suffix) and path.is_file())
        except FileNotFoundError:
            return []
        except OSError as error:
            self._unreadable[self.folder] = error.strerror or str(error)
            return []

    def _read(self, paths: list[Path]) -> list[Entry] | None:
        """The new entries, or None if a file was replaced or rewritten since the last read."""
        entries = []
        for path in paths:
            try:
                with path.open("rb") as stream:
                    status = os.fstat(stream.fileno())
                    stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
                    bookmark = self._bookmarks.get(path)
                    if bookmark is None:
                        bookmark = self._bookmarks[path] = _Bookmark()
                    elif stamp == bookmark.stamp:
                        continue
                    elif not bookmark.has_only_grown(stream, stamp):
                        return None
                    entries += bookmark.read_new(self._kind, stream, stamp)
            except OSError as error:
                self._unreadable[path] = error.strerror or str(error)
        return entries

    def paths_of(self, authors: set[str]) -> list[Path]:
        """The logs that hold entries by any of these authors."""
        return sorted(path for path, bookmark in self._bookmarks.items() if bookmark.authors & authors)

    @property
    def read_only_reason(self) -> str | None:
        """The reason why nothing may be written, or None if writing is allowed."""
        for path, bookmark in list(self._bookmarks.items()):
            if bookmark.unknown_version:
                return (
                    f"{short(path)}, {bookmark.unknown_version} is unknown to this version, so "
                    f"{self._kind.holds} are read-only and some may be missing. Upgrade stemreview."
                )
        return None

    @property
    def warnings(self) -> list[str]:
        warnings = [self.read_only_reason] if self.read_only_reason else []
        warnings += [
            f"{short(path)}: cannot read ({why}), so its {self._kind.holds} are missing. "
            "Check its permissions, and that --annotations names a folder."
            for path, why in self._unreadable.items()
        ]
        for path, bookmark in self._bookmarks.items():
            damage = sorted(bookmark.damage.items())
            warnings += [
                f"{short(path)}, line {number}: skipped, as {why}. "
                "The other lines count; mend or delete this one."
                for number, why in damage[:_DAMAGE_SHOWN]
            ]
            if len(damage) > _DAMAGE_SHOWN:
                warnings.append(
                    f"{short(path)}: {len(damage) - _DAMAGE_SHOWN} more damaged lines were skipped."
                )
        return warnings

    def write(self, path: Path, line: bytes) -> None:
        """Return only once the line is on disk."""
        if self.read_only_reason:
            raise WriteError(f"Nothing was saved: {self.read_only_reason}")
        try:
            if not path.exists():
                self._prepare_folder()
            append_line(path, line)
        except OSError as error:
            why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror or error
            raise WriteError(
                f"Nothing was saved: cannot write to {short(self.folder)} ({why}). "
                "Make it writable, free some space, or choose another folder with --annotations."
            ) from error

    def _prepare_folder(self) -> None:
        if not self.folder.is_dir():
            self.folder.mkdir(parents=True, exist_ok=True)
            self.has_made_folder = True
        sync_folder(self.folder.parent)
        attributes, rule = self.folder / ".gitattributes", f"*{self._kind.suffix} merge=union".encode()
        if not attributes.exists() or rule not in attributes.read_bytes():
            append_line(attributes, rule + b"\n")
