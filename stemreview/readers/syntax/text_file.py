"""One input file as bytes and as text, with the warnings and notes that reading it gives."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from itertools import dropwhile, islice
from pathlib import Path
from typing import BinaryIO

from stemreview.errors import InputError, StemreviewError
from stemreview.readers import limits
from stemreview.readers.syntax.compression import (
    SUFFIXES,
    ZIP_MAGIC,
    Member,
    compression_of,
    naming_damage,
    unpacking,
)
from stemreview.readers.syntax.shards import table_name

TUNE_WRITER = "stemreview tune"
"""Starts each record of a file that `tune` wrote, which is always UTF-8."""
HEAD_BYTES = 2**18

_ARROW_MAGIC = (b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")
_SURE_BYTES = 24
"""Text in another encoding is never valid UTF-8 for this many bytes beyond ASCII."""
_LINES_PER_PROGRESS = 1000
_NAME_ENDING = re.compile(r"(?<=.)(_evaluation_dataset|_evaluation_result|_response)$")

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le")
_LEGACY = {
    "big5hkscs": ("Big5", "cp950"),
    "gb18030": ("GBK", "gb18030"),
    "cp932": ("Shift-JIS", "cp932"),
    "euc_jis_2004": ("EUC-JP", "euc_jp"),
    "cp949": ("EUC-KR", "cp949"),
    "cp1250": ("Windows-1250", "cp1250"),
    "cp1251": ("Windows-1251", "cp1251"),
    "cp1252": ("Windows-1252", "cp1252"),
}
"""For each of chardet's names, the common name and the codec. The codec feeds the verdict keys."""


def check_encoding(name: str | None) -> str | None:
    """Return the name given with `--encoding`, or raise if it is not that of a text encoding."""
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        remedy = "Pass one such as utf-8, utf-16, big5, gbk, shift-jis or cp1252 with --encoding."
        raise StemreviewError(f"Unknown encoding {name!r}. {remedy}") from None
    return name or None


class TextFile:
    """A file that may be compressed, or a zip's `member`. Reading it raises InputError for a fault.

    `explicit` is true for a file that the user named, and false for one found in a folder. `suffix` is the
    extension in lower case, without `.gz` or the like. `title` is what notes call the file, and `folder` is
    where its companion files are looked for. `files` are those on disk: its archive, or all of its shards.
    `asked` holds the columns that the user named, which decide where the header is.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        *,
        explicit: bool = True,
        progress: Callable[[Path, float], None] | None = None,
        member: Member | None = None,
        asked: Sequence[str] = (),
    ) -> None:
        self.path, self.title = path, path.name
        self.files = [path]
        self.folder: Path | None = path.parent
        self.explicit, self.asked = explicit, asked
        plain = _plain_name(path, member)
        self.stem, self.suffix = table_name(path) or plain.stem, plain.suffix.lower()
        self.warnings: dict[str, None] = {}
        self.notes: dict[str, None] = {}
        self.ends_inside_character = False
        self._given_encoding = encoding
        self._progress, self._member = progress, member

    def name(self, part: str | None = None) -> str:
        """The contestant's name. `part` tells apart several in one file: a column, filter or provider."""
        name = _NAME_ENDING.sub("", self.stem)
        return name if part is None else f"{name}:{part}"

    def error(self, problem: str, remedy: str, place: str | None = None) -> InputError:
        """An error to raise. The problem is a clause with no full stop, and the remedy is a sentence."""
        return InputError(self.path, problem, remedy, place)

    def empty_error(self) -> InputError:
        return self.error("there are no records", "Check that the run wrote its results.")

    def warn(self, message: str, place: str | None = None) -> None:
        """Tell the user of a fault that does not stop the reading. The path is put in front."""
        self.warnings[f"{self.path}, {place}: {message}" if place else f"{self.path}: {message}"] = None

    def note(self, message: str) -> None:
        """Tell the user what was guessed. Files with the same note share one line."""
        self.notes[message] = None

    def advance(self, share: float = 0) -> None:
        """Report the share of the file that is read, where it is known, and give the user a way to cancel."""
        if self._progress:
            self._progress(self.path, share)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn the exceptions of reading into errors that name this file."""
        try:
            yield
        except limits.LimitError as error:
            raise error.for_file(self.path) from None
        except RecursionError:
            raise limits.too_deep().for_file(self.path) from None
        except MemoryError:
            raise self.error("there is not enough memory to read it", "Split the file.") from None
        except OSError as error:
            if error.errno is None:
                raise
            problem = f"cannot be read ({error.strerror})"
            raise self.error(problem, "Check the path and its permissions.") from None

    @cached_property
    def size(self) -> int:
        """The number of bytes on disk."""
        with self.reading():
            return self._member.packed_size if self._member else self.path.stat().st_size

    @cached_property
    def magic(self) -> bytes:
        """The first bytes, after decompression."""
        return self._first_bytes(512)

    @property
    def is_zip(self) -> bool:
        return self.magic.startswith(ZIP_MAGIC)

    @property
    def is_arrow(self) -> bool:
        """Whether this is Parquet, or one of Arrow's own formats."""
        return self.magic.startswith(_ARROW_MAGIC)

    @property
    def is_packed(self) -> bool:
        if self._member:
            return True
        with self.reading(), self._open() as file:
            return bool(compression_of(file))

    @cached_property
    def encoding(self) -> str:
        """The encoding that chardet names, or the one given with `--encoding`.

        One flag serves a whole folder, so it does not apply to a file that is surely in Unicode.
        """
        import chardet

        sample, names = self._sample(), ("ascii", *_UNICODE, *_LEGACY)
        if f'{{"written_by":"{TUNE_WRITER}"'.encode() in sample[:40]:
            return "utf-8"
        guess = chardet.detect(sample, max_bytes=2 * HEAD_BYTES, include_encodings=names, compat_names=False)
        found = guess["encoding"] or ""
        if self._given_encoding and not _is_surely_unicode(found, sample):
            return self._given_encoding
        if found in _LEGACY:
            title, codec = _LEGACY[found]
            self.note(f"read as {title} ({codec}); pass --encoding if that is wrong")
            return codec
        return found if found in _UNICODE else "utf-8"

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name.startswith("utf-8")

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising a format. Invalid bytes are left for `text` to report."""
        if self.is_zip or self.is_arrow:
            return ""
        return self._first_bytes(HEAD_BYTES).decode(self.encoding, "ignore").removeprefix("\ufeff")

    @contextmanager
    def open_bytes(self) -> Iterator[BinaryIO]:
        """The file's bytes. Compressed data is unpacked whole, to refuse a bomb before parsing it."""
        with self.reading(), io.BytesIO(self._unpacked) if self.is_packed else self._open() as file:
            yield file

    @cached_property
    def _unpacked(self) -> bytes:
        buffer = io.BytesIO()
        buffer.writelines(self._blocks())
        return buffer.getvalue()

    def read_bytes(self) -> bytes:
        with self.open_bytes() as file:
            # Without a size, the bytes would be copied once more.
            return file.read(stream_size(file))

    def text(self) -> str:
        """The whole text. Half a character at the end, as a run still going may leave, becomes U+FFFD."""
        data, decoder = self.read_bytes(), codecs.getincrementaldecoder(self.encoding)("surrogatepass")
        try:
            text = decoder.decode(data).removeprefix("\ufeff")
        except UnicodeError as error:
            line = 1 + data[: getattr(error, "start", 0)].decode(self.encoding, "ignore").count("\n")
            problem = f"a byte is not valid {self.encoding.upper().removesuffix('-SIG')}"
            remedy = "Pass --encoding NAME, or save the file as UTF-8."
            raise self.error(problem, remedy, f"line {line}") from None
        self.ends_inside_character = bool(decoder.getstate()[0])
        return text + "\ufffd" * self.ends_inside_character

    def lines(self, newline: str = "\n", *, limited: bool = True) -> Iterator[str]:
        """The lines of `text` with their endings, read as they are needed. `newline` is as for `open`."""
        with self.open_bytes() as file:
            size, number = stream_size(file), 0
            stream = io.TextIOWrapper(file, self.encoding, "surrogatepass", newline)
            longest = limits.MAX_LINE_CHARS + 1 if limited else -1
            try:
                for number, line in enumerate(iter(partial(stream.readline, longest), ""), 1):
                    if len(line) == longest:
                        limits.check_line(longest)
                    if not number % _LINES_PER_PROGRESS:
                        self.advance(file.tell() / size)
                    yield line if number > 1 else line.removeprefix("\ufeff")
            except UnicodeError:
                # `text` names the line of an invalid byte, and tolerates a last character that is cut off.
                yield from islice(io.StringIO(self.text(), newline), number, None)

    def _open(self) -> BinaryIO:
        limits.check_size(self.size, self.size)
        return self._member.open() if self._member else self.path.open("rb")

    def _sample(self) -> bytes:
        """The part of the file that chardet is given. It starts near the first byte that is not ASCII.

        All of a large file would take chardet longer than the rest of the load.
        """
        blocks = dropwhile(bytes.isascii, self._blocks())
        sample = b"".join(islice(blocks, 2))
        found = re.search(rb"[^\0-\x7f]", sample)
        # A multiple of 4 keeps the alignment of UTF-16 and UTF-32.
        return sample[max(found.start() // 4 * 4 - 32, 0) :] if found else self._first_bytes(HEAD_BYTES)

    def _first_bytes(self, size: int) -> bytes:
        taken = bytearray()
        for block in self._blocks():
            taken += block
            if len(taken) >= size:
                break
        return bytes(taken[:size])

    def _blocks(self) -> Iterator[bytes]:
        """The unpacked bytes in blocks. Data that stops early gives what it has, with a warning."""
        with (
            self.reading(),
            naming_damage(self.path, "zip") if self._member else nullcontext(),
            self._open() as file,
        ):
            compression = compression_of(file)
            read = unpacking(file, compression).read1 if compression else file.read
            size, lines, is_packed = 0, 0, bool(compression or self._member)
            try:
                with naming_damage(self.path, compression) if compression else nullcontext():
                    while block := read(HEAD_BYTES):
                        if is_packed:
                            size, lines = size + len(block), lines + block.count(b"\n")
                            limits.check_table(size, self.size, lines)
                        self.advance()
                        yield block
            except EOFError:
                problem = f"the {compression or 'zip'} data is cut off"
                if not size:
                    raise self.error(problem, "Let the run finish, or copy the file again.") from None
                self.warn(f"{problem}, so only its first part was read.")


def _plain_name(path: Path, member: Member | None) -> Path:
    """The name without `.gz` or the like. In `Archive.zip`, the member's name says more."""
    name = Path(path.stem) if path.suffix.lower() in SUFFIXES else Path(path.name)
    inner = _plain_name(Path(member.name), None) if member else name
    return name if inner.suffix in ("", name.suffix) else inner


def _is_surely_unicode(found: str, sample: bytes) -> bool:
    beyond_ascii = len(sample) - len(sample.decode("ascii", "ignore"))
    return found in _UNICODE and (found != "utf-8" or beyond_ascii >= _SURE_BYTES)


def stream_size(file: BinaryIO) -> int:
    """The length of a file that is at its start. It is at least 1, so that it can divide a position."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size or 1
