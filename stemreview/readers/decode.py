"""From the bytes on disk to UTF-8, and from that to text, a piece at a time."""

import codecs
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BufferedIOBase
from itertools import chain, islice

from stemreview.errors import StemreviewError
from stemreview.readers import encoding

CHUNK = 2**17
_HALF_A_CHARACTER = b"\xe4"
_SAVE_AS_UTF8 = "Pass --encoding NAME, or save the file as UTF-8."


class DecodeError(Exception):
    """Bytes that give no text. `line` is set where the fault has a place."""

    def __init__(self, problem: str, remedy: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.remedy = remedy
        self.line = line


def check_encoding(name: str | None) -> str | None:
    """The name, if it is that of a text encoding."""
    try:
        "a".encode(name or encoding.UTF8)
    except (LookupError, ValueError):
        remedy = "Pass one such as utf-8, utf-16, big5, gbk, shift-jis or cp1252 with --encoding."
        raise StemreviewError(f"Unknown encoding {name!r}. {remedy}") from None
    return name or None


def gunzip(file: BufferedIOBase, warn: Callable[[str], None]) -> Iterator[bytes]:
    """The unpacked bytes. Data that stops early, as that of a run still going does, gives what it has."""
    import gzip

    stream = gzip.GzipFile(fileobj=file)
    while True:
        parts, size = [], 0
        try:
            while size < CHUNK and (part := stream.read1(CHUNK)):
                parts.append(part)
                size += len(part)
        except EOFError:
            warn("the gzip data is cut off, so only its first part was read.")
        except (gzip.BadGzipFile, zlib.error):
            raise DecodeError("the gzip data is damaged", "Compress or copy the file again.") from None
        if size:
            yield b"".join(parts)
        if size < CHUNK:
            return


def to_utf8(chunks: Iterator[bytes], asked: str | None, note: Callable[[str], None]) -> Iterator[bytes]:
    """The text as UTF-8. A byte order mark beats the encoding asked for, which beats the evidence."""
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    name = encoding.announced(first)
    if name is None and asked and not _extends_ascii(asked):
        name = asked
    from_top = True
    if name is None:
        # Every candidate agrees on ASCII, so the choice waits for the first byte beyond it.
        for chunk in chunks:
            if not chunk.isascii():
                sample = b"".join([chunk, *islice(chunks, 1)])
                name, chunks, from_top = _choose(sample, asked, note), chain([sample], chunks), chunk is first
                break
            yield chunk
        else:
            return
    if _is_utf8(name):
        yield next(chunks).removeprefix(codecs.BOM_UTF8)
        yield from chunks
    else:
        yield from _transcode(chunks, name, from_top=from_top)


def _is_utf8(name: str) -> bool:
    return codecs.lookup(name).name.startswith(encoding.UTF8)


def _extends_ascii(name: str) -> bool:
    probe = b"a+b~{\x1b$B\\u"
    with suppress(UnicodeError):
        return probe.decode(name) == probe.decode("ascii")
    return False


def _choose(sample: bytes, asked: str | None, note: Callable[[str], None]) -> str:
    if asked and not _is_utf8(asked) and encoding.is_surely_utf8(sample):
        # One option serves a whole folder, in which only some files may need it.
        note(f"read as UTF-8, which it clearly is, and not as {asked}")
        return encoding.UTF8
    if asked or encoding.is_utf8(sample):
        return asked or encoding.UTF8
    match encoding.likely(sample):
        case [name]:
            note(f"read as {encoding.TITLES[name]} ({name}); pass --encoding if that is wrong")
            return name
        case []:
            raise DecodeError("the text is not UTF-8, and its encoding is unclear", _SAVE_AS_UTF8)
        case names:
            options = " or ".join(f"{encoding.TITLES[name]} ({name})" for name in names)
            raise DecodeError(f"the text is not UTF-8, and could be {options}", _SAVE_AS_UTF8)


def _transcode(chunks: Iterator[bytes], name: str, *, from_top: bool) -> Iterator[bytes]:
    try:
        for number, piece in enumerate(to_text(chunks, name)):
            data = piece.encode(encoding.UTF8, "surrogatepass") or _HALF_A_CHARACTER
            yield data if number else data.removeprefix(codecs.BOM_UTF8)
    except DecodeError as error:
        error.line = error.line if from_top else None
        raise


def to_text(chunks: Iterator[bytes], name: str) -> Iterator[str]:
    """The text in pieces. Only the last can be empty, which means that the file stops inside a character."""
    decoder = codecs.getincrementaldecoder(name)("surrogatepass")
    line = 1
    for chunk in chunks:
        try:
            piece = decoder.decode(chunk)
        except UnicodeError as error:
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            line += before.decode(name, "ignore").count("\n") if before else 0
            title = encoding.TITLES.get(name, name.upper())
            raise DecodeError(f"a byte is not valid {title}", _SAVE_AS_UTF8, line) from None
        line += piece.count("\n")
        if piece:
            yield piece
    if decoder.getstate()[0]:
        yield ""
