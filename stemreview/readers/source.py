"""One input file as every format sees it: unpacked, decoded and read in small pieces."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from stemreview.errors import InputError
from stemreview.readers import decode, limits
from stemreview.readers.cursor import Cursor, JsonError, Passed, sketch
from stemreview.readers.values import Json

LINE_SUFFIXES = (".jsonl", ".ndjson")
HEAD = 2**18
_SUSPECT_EXPANSION = 25
_LONGEST_CHARACTER = 4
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
        self.encoding = encoding
        self._progress = progress
        self._measured = False
        self.ends_inside_character = False
        with self.reading():
            self.size = path.stat().st_size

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
        return next(self._unpacked(), (b"", 0))[0][:512]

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

    @property
    def head_is_all(self) -> bool:
        return len(self.head.encode()) < HEAD - _LONGEST_CHARACTER

    @cached_property
    def is_array(self) -> bool:
        return self.head.lstrip().startswith("[")

    @cached_property
    def preview(self) -> list[Json]:
        """The top-level JSON values in `head`: one for a document, up to 200 for JSONL, none for other text.

        The last may be cut short: it has the keys and elements that begin in the head, the last of them None.
        """
        return sketch(self.head) if self.head.lstrip()[:1] in ("{", "[") else []

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn the faults of reading into errors that name this file."""
        try:
            yield
        except limits.LimitError as error:
            raise error.naming(self.path) from None
        except decode.DecodeError as error:
            raise self.error(str(error), error.remedy, f"line {error.line}" if error.line else None) from None
        except JsonError as error:
            problem = "the JSON ends too soon" if error.cut else f"this is not valid JSON ({error})"
            remedy = "Let the run finish, or copy the file again." if error.cut else "Mend that line."
            raise self.error(problem, remedy, f"line {error.line}") from None
        except RecursionError:
            raise limits.too_deep().naming(self.path) from None
        except OSError as error:
            if error.errno is None:
                raise
            problem = f"cannot be read ({error.strerror})"
            raise self.error(problem, "Check the path and its permissions.") from None

    def raw_chunks(self) -> Iterator[bytes]:
        """The bytes, gunzipped if need be."""
        size = 0
        for chunk, done in self._unpacked():
            size += len(chunk)
            if size > done * _SUSPECT_EXPANSION and not self._measured:
                # Unpacking alone reaches a limit far sooner than parsing would.
                for _ in self._unpacked():
                    self.advance(done)
                self._measured = True
            self.advance(done)
            yield chunk

    def _unpacked(self) -> Iterator[tuple[bytes, int]]:
        with self.reading(), self.path.open("rb") as file:
            limits.check_size(self.size, self.size)
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            size = 0
            plain = iter(partial(file.read, decode.CHUNK), b"")
            for chunk in decode.gunzip(file, self.warn) if packed else plain:
                size += len(chunk)
                limits.check_size(size, file.tell())
                yield chunk, file.tell()

    def chunks(self) -> Iterator[bytes]:
        """The text as UTF-8 with no byte order mark, in pieces that may end inside a character."""
        with self.reading():
            yield from decode.to_utf8(self.raw_chunks(), self.encoding, self.note)

    def pieces(self) -> Iterator[str]:
        """The text, in pieces. Half a character at the end is U+FFFD and sets `ends_inside_character`."""
        with self.reading():
            for piece in decode.to_text(self.chunks(), "utf-8"):
                self.ends_inside_character |= not piece
                yield piece or "\ufffd"

    def paragraphs(self, endings: str = "\n") -> Iterator[str]:
        """The text in pieces of whole lines. Only the last piece can lack a line ending."""
        held: list[str] = []
        with self.reading():
            for piece in self.pieces():
                # A CR at the very end may be the first half of a CRLF.
                cut = max(piece.removesuffix("\r").rfind(ending) for ending in endings) + 1
                if cut:
                    yield "".join([*held, piece[:cut]])
                    held = []
                held.append(piece[cut:])
                limits.check_record(sum(map(len, held)))
        if any(held):
            yield "".join(held)

    def lines(self) -> Iterator[str]:
        """The lines without their endings. Only LF and CRLF end a line."""
        for paragraph in self.paragraphs():
            if self.ends_inside_character and not paragraph.endswith("\n"):
                self.warn("the last line is cut off inside a character.")
            yield from paragraph.replace("\r\n", "\n").removesuffix("\n").split("\n")

    def document(self) -> Json:
        """The whole file as one JSON value, parsed in slices. Prefer `records` where the file may be big."""
        with self.reading():
            cursor = Cursor(self.pieces())
            document = cursor.value()
            cursor.finish()
            return document

    def records(self, *keys: str, passed: Passed | None = None) -> Iterator[tuple[str, Json]]:
        """Each line of JSONL or element of an array, with its place: `line 7` or `record 7`.

        With keys, the array is the one under them: `records("results", "results")`; nothing is yielded if
        there is none, and `passed` hears of the other arrays. A last line that is cut off is dropped with a
        warning. Other damage is an error.
        """
        with self.reading():
            cursor = Cursor(self.pieces())
            if not keys and cursor.peek() != "[":
                yield from self._json_lines(cursor)
                return
            number = 0
            while cursor.peek():
                for record in cursor.walk(keys, passed):
                    number += 1
                    yield f"record {number}", record
                if keys or cursor.peek() != "[":
                    cursor.finish()

    def _json_lines(self, cursor: Cursor) -> Iterator[tuple[str, Json]]:
        first = True
        while cursor.peek():
            line = cursor.line
            try:
                record = cursor.value()
            except JsonError as error:
                if error.cut and not first:
                    self.warn("the last record is cut off and was left out.", f"line {line}")
                    return
                if self.suffix in LINE_SUFFIXES and (not first or error.line == line + 1):
                    error.line = line
                raise
            first = False
            yield f"line {line}", record
