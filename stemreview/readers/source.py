"""One input file as every format sees it: unpacked, decoded and read in small pieces."""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from stemreview.errors import InputError
from stemreview.readers import limits
from stemreview.readers.cursor import Cursor, JsonError, sketch
from stemreview.readers.values import Json

CHUNK = 2**17
HEAD = 2**18
_NAME_ENDING = re.compile(r"(?<=.)(_evaluation_dataset|_evaluation_result|_response)$")


class Source:
    """A file to read. Each reading method starts from the top, reports progress and raises InputError.

    `explicit` is true for a file that the user named, and false for one found in a folder. `suffix` is the
    extension in lower case, without `.gz`. `size` counts the bytes on disk.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        *,
        explicit: bool = True,
        progress: Callable[["Source", int], None] | None = None,
    ) -> None:
        self.path = path
        self.explicit = explicit
        plain = path.with_suffix("") if path.suffix.lower() == ".gz" else path
        self.stem, self.suffix = plain.stem, plain.suffix.lower()
        self.warnings: dict[str, None] = {}
        self.notes: dict[str, None] = {}
        self._encoding = encoding
        self._progress = progress
        try:
            self.size = path.stat().st_size
        except OSError as error:
            raise self._unreadable(error) from None

    def name(self, part: str | None = None) -> str:
        """The contestant's name. `part` tells apart several in one file: a column, filter or provider."""
        name = _NAME_ENDING.sub("", self.stem)
        return name if part is None else f"{name}:{part}"

    def error(self, problem: str, remedy: str, place: str | None = None) -> InputError:
        """An error to raise. The problem is a clause with no full stop, the remedy a sentence."""
        return InputError(self.path, problem, remedy, place)

    def warn(self, message: str, place: str | None = None) -> None:
        """Tell the user of a fault that does not stop the reading. The path is put in front."""
        self.warnings[f"{self.path}, {place}: {message}" if place else f"{self.path}: {message}"] = None

    def note(self, message: str) -> None:
        """Say what was chosen for the user. Files with the same note share one line."""
        self.notes[message] = None

    def advance(self, done: int) -> None:
        """Report the bytes on disk read so far. Only a format that opens `path` itself needs to."""
        if self._progress:
            self._progress(self, done)

    @cached_property
    def magic(self) -> bytes:
        """The first bytes after gunzipping, not decoded."""
        return next(self.raw_chunks(), b"")[:512]

    @property
    def is_zip(self) -> bool:
        return self.magic.startswith(b"PK\x03\x04")

    @cached_property
    def head(self) -> str:
        """The first 256 KiB or so as text, for recognising a format. Empty for a zip."""
        pieces, size = [], 0
        for chunk in () if self.is_zip else self.chunks():
            pieces.append(chunk)
            size += len(chunk)
            if size >= HEAD:
                break
        return b"".join(pieces).decode("utf-8", "ignore")

    @cached_property
    def preview(self) -> list[Json]:
        """The top-level JSON values in `head`: one for a document, up to 200 for JSONL, none for other text.

        The last may be cut short: it has the keys and elements that begin in the head, the last of them None.
        """
        return sketch(self.head) if self.head.lstrip()[:1] in ("{", "[") else []

    def raw_chunks(self) -> Iterator[bytes]:
        """The bytes, gunzipped if need be. Compressed data that stops early gives what it has, and warns."""
        try:
            with self.path.open("rb") as file:
                packed = file.peek(2)[:2] == b"\x1f\x8b"
                limits.check_size(self.size, self.size)
                stream = cast(BinaryIO, gzip.GzipFile(fileobj=file)) if packed else file
                size = 0
                for chunk in self._read(stream):
                    size += len(chunk)
                    limits.check_size(size, file.tell())
                    self.advance(file.tell())
                    yield chunk
        except limits.LimitError as error:
            raise error.naming(self.path) from None

    def _read(self, stream: BinaryIO) -> Iterator[bytes]:
        try:
            while chunk := stream.read(CHUNK):
                yield chunk
        except (gzip.BadGzipFile, zlib.error, EOFError):
            raise self.error("the gzip data is damaged or cut off", "Compress or copy it again.") from None
        except OSError as error:
            raise self._unreadable(error) from None

    def chunks(self) -> Iterator[bytes]:
        """The text as UTF-8 with no byte order mark, in pieces that may end inside a character."""
        chunks = self.raw_chunks()
        return chain([next(chunks, b"").removeprefix(codecs.BOM_UTF8)], chunks)

    def pieces(self) -> Iterator[str]:
        """The text, in pieces."""
        return codecs.iterdecode(self.chunks(), "utf-8")

    def lines(self) -> Iterator[str]:
        """The lines without their endings. Only LF and CRLF end a line."""
        rest = ""
        for piece in self.pieces():
            *lines, rest = (rest + piece).split("\n")
            yield from (line.removesuffix("\r") for line in lines)
        if rest:
            yield rest

    def document(self) -> Json:
        """The whole file as one JSON value, parsed in slices. Prefer `records` where the file may be big."""
        try:
            return Cursor(self.pieces()).value()
        except JsonError as error:
            raise self.error(f"this is not valid JSON ({error})", "Mend it.", f"line {error.line}") from None

    def records(self, *keys: str) -> Iterator[tuple[str, Json]]:
        """Each line of JSONL or element of an array, with its place: `line 7` or `record 7`.

        With keys, the array is the one under them: `records("results", "results")`; nothing is yielded if
        there is none. A last line that is cut off is dropped with a warning. Other damage is an error.
        """
        if keys or self.head.lstrip().startswith("["):
            from stemreview.readers.values import dig

            found = dig(self.document(), *keys)
            for number, record in enumerate(found if isinstance(found, list) else (), 1):
                yield f"record {number}", record
            return
        cursor = Cursor(self.pieces())
        try:
            while cursor.peek():
                yield f"line {cursor.line}", cursor.value()
        except JsonError as error:
            if not error.cut:
                place = f"line {error.line}"
                raise self.error(f"this is not valid JSON ({error})", "Mend it.", place) from None
            self.warn("the last record is cut off and was left out.", f"line {error.line}")

    def _unreadable(self, error: OSError) -> InputError:
        return self.error(f"cannot be read ({error.strerror})", "Check the path and its permissions.")
