"""Compressed files and zip archives, recognised by content. Each library is imported on first use."""

import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from stemreview.errors import InputError

SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd", ".zip")
ZIP_MAGIC = b"PK\x03\x04"

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_ZIPFILE = "zipfile" if sys.version_info >= (3, 14) else "backports.zstd.zipfile"
_MAGIC = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<Zstandard>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_MODULES = {"gzip": "gzip", "bzip2": "bz2", "xz": "lzma", "Zstandard": ZSTD}
_DOCUMENT_MEMBERS = {
    "[Content_Types].xml",
    "xl/workbook.xml",
    "mimetype",
    "header.json",
    "_journal/start.json",
}
"""A zip with one of these is a single document: a workbook, another office file or an Inspect log."""


class Member(NamedTuple):
    """A file in a zip archive, with the number of bytes that it takes there."""

    name: str
    packed_size: int
    open: Callable[[], BinaryIO]


def compression_of(file: BinaryIO) -> str | None:
    found = _MAGIC.match(file.read(10))
    file.seek(0)
    return found.lastgroup if found else None


def unpacking(file: BinaryIO, compression: str) -> Any:
    library = import_module(_MODULES[compression])
    if compression != "Zstandard":
        return library.open(file)
    # `zstd --long` writes windows of up to 2 GiB, which the library refuses by default.
    return library.open(file, options={library.DecompressionParameter.window_log_max: 31})


@contextmanager
def naming_damage(path: Path, compression: str) -> Iterator[None]:
    """The libraries have no common exception, and zipfile raises many kinds for a damaged directory."""
    try:
        yield
    except _damage_errors() as error:
        if getattr(error, "errno", None) and compression != "zip":
            raise
        problem = f"the {compression} data is damaged ({str(error)[:100]})"
        raise InputError(path, problem, "Compress or copy the file again.") from None


def _damage_errors() -> tuple[type[Exception], ...]:
    own = import_module("lzma").LZMAError, import_module(ZSTD).ZstdError, import_module(_ZIPFILE).BadZipFile
    return (*own, zlib.error, OSError, ValueError, OverflowError, NotImplementedError)


def zip_members(path: Path) -> list[Member] | None:
    """The files in an archive, or None if this is no zip or is a document that is stored as one."""
    with path.open("rb") as file:
        if file.read(len(ZIP_MAGIC)) != ZIP_MAGIC:
            return None
    zipfile = import_module(_ZIPFILE)
    with naming_damage(path, "zip"), zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if _DOCUMENT_MEMBERS.intersection(archive.namelist()):
        return None

    def opener(entry: Any) -> Callable[[], BinaryIO]:
        def open_member() -> Any:
            if entry.flag_bits & 1:
                raise InputError(path, f"{entry.filename} has a password", "Unpack the archive first.")
            with naming_damage(path, "zip"), zipfile.ZipFile(path) as archive:
                return archive.open(entry)

        return open_member

    return [Member(entry.filename, entry.compress_size, opener(entry)) for entry in entries]
