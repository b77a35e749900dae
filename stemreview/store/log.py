"""The verdict logs: each reviewer appends to their own file, and reads everyone's."""

import os
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from stemreview.data import digest
from stemreview.files import LOG_SUFFIX
from stemreview.store.events import Event, decode, encode
from stemreview.store.folder import LogFolder, LogKind, safe_name

_VERDICTS = LogKind(LOG_SUFFIX, "verdicts", decode, attrgetter("reviewer"))


def file_name(reviewer: str) -> str:
    return safe_name(reviewer) + LOG_SUFFIX


class Log(LogFolder[Event]):
    def __init__(self, folder: Path, reviewer: str) -> None:
        super().__init__(folder, _VERDICTS)
        self.path = folder / file_name(reviewer)

    def append(self, event: Event) -> None:
        """Return only once the event is on disk."""
        self.write(self.path, encode(event))

    def name_of(self, data: Path) -> str:
        """What the logs call a data file: a digest of its path from here, which is the same in any clone."""
        path = Path(os.path.realpath(data.parent), data.name)
        with suppress(ValueError):  # Windows has no path from one drive to another.
            path = Path(os.path.relpath(path, os.path.realpath(self.folder)))
        return digest(path.as_posix())[:8]
