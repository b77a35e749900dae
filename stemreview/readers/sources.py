"""The source for a path, which may be a file, a zip archive or a table in shards."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from stemreview.errors import InputError
from stemreview.readers.discovery import may_be_data
from stemreview.readers.syntax import Member, Source, shards_of, zip_members

MOST_MEMBERS = 200
"""An archive's directory is read again for each member, so the time grows as the square of their number."""


def open_source(path: Path, encoding: str | None, *, explicit: bool = True, **options: Any) -> Source:
    """A zip of one file is that file. A zip of several has `members`, and is read as a folder is."""
    files = shards_of(path)
    make: Callable[..., Source] = partial(Source, encoding=encoding, **options)
    source = make(files[0], explicit=explicit)
    source.files = files
    try:
        members = [member for member in zip_members(path) or () if _is_data(member)]
    except OSError:
        # Reading the file gives this error again.
        return source
    except InputError as error:
        source.fault = error if path.suffix.lower() == ".zip" else None
        return source
    if path.suffix.lower() in (".eval", ".xlsx", ".xlsm") or not members:
        return source
    if len(members) == 1:
        return make(path, explicit=explicit, member=members[0])
    source.fault = source.error(f"this archive holds {len(members):,} files", "Unpack it first.")
    if len(members) <= MOST_MEMBERS:
        source.members = [
            make(path / member.name.lstrip("/"), explicit=False, member=member) for member in members
        ]
    for member in source.members:
        member.files = files
    return source


def _is_data(member: Member) -> bool:
    name = PurePosixPath(member.name)
    return may_be_data(Path(name.name)) and not any(
        part == "__MACOSX" or part[0] == "." for part in name.parent.parts
    )
