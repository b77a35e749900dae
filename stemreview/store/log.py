"""The folder of verdict logs: each reviewer appends to their own file, and reads everyone's."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from stemreview.data import digest
from stemreview.errors import WriteError
from stemreview.files import LOG_SUFFIX, short, sync_folder
from stemreview.store.append import append_line
from stemreview.store.events import DamagedLineError, Event, UnknownVersionError, decode, encode

_MERGE_RULE = f"*{LOG_SUFFIX} merge=union".encode()
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_TAIL_BYTES = 4096
_DAMAGE_SHOWN = 5


def file_name(reviewer: str) -> str:
    """A file name that is safe on any system. If the name must be changed, a hash of it keeps it unique."""
    safe = re.sub(r"[^\w.-]+", "-", reviewer)[:40].strip(".-")
    if safe != reviewer or not safe or _WINDOWS_DEVICE.match(safe):
        safe = f"{safe.replace('.', '-') or 'reviewer'}-{digest(reviewer)[:6]}"
    return safe + LOG_SUFFIX


class LogUpdate(NamedTuple):
    """The events not seen before. With `restart`, a log was replaced or removed, and this is every event."""

    events: list[Event]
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
    reviewers: set[str] = field(default_factory=set)

    def has_only_grown(self, stream: BinaryIO, stamp: tuple[int, int, int]) -> bool:
        (inode, size, _), (old_inode, old_size, _) = stamp, self.stamp
        if inode != old_inode or size <= old_size:
            return False
        stream.seek(old_size - len(self.tail))
        return stream.read(len(self.tail)) == self.tail

    def read_new_events(self, stream: BinaryIO, stamp: tuple[int, int, int]) -> list[Event]:
        events = []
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
                    events.append(decode(line))
            except DamagedLineError as error:
                self.damage[number] = str(error)
            except UnknownVersionError as error:
                self.unknown_version = f"line {number}: log format {error}"
            if self.offset != end:
                break
        start = stream.seek(max(0, end - _TAIL_BYTES))
        self.tail = stream.read(end - start)
        self.stamp = (stamp[0], end, stamp[2])
        self.reviewers.update(event.reviewer for event in events)
        return events


class Log:
    """Reads the folder's new events and appends one reviewer's. No file is created before the first write."""

    def __init__(self, folder: Path, reviewer: str) -> None:
        self.folder = folder
        self.path = folder / file_name(reviewer)
        self.has_made_folder = False
        self._bookmarks: dict[Path, _Bookmark] = {}
        self._unreadable: dict[Path, str] = {}

    def read(self) -> LogUpdate:
        self._unreadable = {}
        paths = self._paths()
        events = self._read(paths) if self._bookmarks.keys() <= set(paths) else None
        restart = events is None
        while events is None:
            self._bookmarks = {}
            events = self._read(paths)
        return LogUpdate(events, restart)

    def _paths(self) -> list[Path]:
        try:
            names = (path for path in self.folder.iterdir() if not path.name.startswith("."))
            return sorted(path for path in names if path.name.endswith(LOG_SUFFIX) and path.is_file())
        except FileNotFoundError:
            return []
        except OSError as error:
            self._unreadable[self.folder] = error.strerror or str(error)
            return []

    def _read(self, paths: list[Path]) -> list[Event] | None:
        """The new events, or None if a file was replaced or rewritten since the last read."""
        events = []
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
                    events += bookmark.read_new_events(stream, stamp)
            except OSError as error:
                self._unreadable[path] = error.strerror or str(error)
        return events

    def paths_of(self, reviewers: set[str]) -> list[Path]:
        """The logs that hold events by any of these reviewers."""
        return sorted(path for path, bookmark in self._bookmarks.items() if bookmark.reviewers & reviewers)

    def name_of(self, data: Path) -> str:
        """What the logs call a data file: a digest of its path from here, which is the same in any clone."""
        path = Path(os.path.realpath(data.parent), data.name)
        with suppress(ValueError):  # Windows has no path from one drive to another.
            path = Path(os.path.relpath(path, os.path.realpath(self.folder)))
        return digest(path.as_posix())[:8]

    @property
    def read_only_reason(self) -> str | None:
        """The reason why nothing may be written, or None if writing is allowed."""
        for path, bookmark in self._bookmarks.items():
            if bookmark.unknown_version:
                return (
                    f"{short(path)}, {bookmark.unknown_version} is unknown to this version, so verdicts are "
                    "read-only and some may be missing. Upgrade stemreview."
                )
        return None

    @property
    def warnings(self) -> list[str]:
        warnings = [self.read_only_reason] if self.read_only_reason else []
        warnings += [
            f"{short(path)}: cannot read ({why}), so its verdicts are missing. "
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

    def append(self, event: Event) -> None:
        """Return only once the event is on disk."""
        if self.read_only_reason:
            raise WriteError(f"Nothing was saved: {self.read_only_reason}")
        try:
            if not self.path.exists():
                self._prepare_folder()
            append_line(self.path, encode(event))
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
        attributes = self.folder / ".gitattributes"
        if not attributes.exists() or _MERGE_RULE not in attributes.read_bytes():
            append_line(attributes, _MERGE_RULE + b"\n")
