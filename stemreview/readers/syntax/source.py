"""The input that every reader is given: a file that can also be read as JSON records."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count, islice
from types import GenericAlias
from typing import TYPE_CHECKING

import msgspec

from stemreview.errors import InputError
from stemreview.readers import limits
from stemreview.readers.syntax import undecoded
from stemreview.readers.syntax.text_file import TextFile
from stemreview.readers.values import DECODER, Json, as_object, dig, json_decoder, numbered

if TYPE_CHECKING:
    from stemreview.readers.syntax.raw_table import Batch

LINE_SUFFIXES = (".jsonl", ".ndjson")
JSON_SUFFIXES = (".json", *LINE_SUFFIXES)
PREVIEW_VALUES = 250
INSTALL_PYARROW = (
    "Run `pip install 'stemreview[parquet]'` or `pip install pyarrow` in stemreview's environment."
)

_OBJECTS_PER_PROGRESS = 1000
_QUOTED_CHARS = 12
_FIRST_OBJECT = re.compile(r'\s*(?:\[\s*(?:-?\d+\s*,\s*)*)?\{\s*"')
# Files that were joined with `cat` may have a byte order mark between two values.
_VALUE_START = re.compile(r"[^ \t\r\n\ufeff]")
_CUT_TOKEN = re.compile(r"[\w.+\\\ufffd-]{0,12}\s*\Z")


class CutOffError(InputError):
    """JSON that is valid as far as it goes, but ends too soon. `line` is where its last value starts."""

    line: int


class RepeatedKeys(dict[str, Json]):
    """An object that has some key twice. In an object keyed by id, each of its `pairs` is a row."""

    def __init__(self, pairs: list[tuple[str, Json]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class Source(TextFile):
    """A file to read. JSONL is read by line. A JSON document stays in memory until `borrowed` ends."""

    line_noun = "line"
    members: Sequence["Source"] = ()
    """The files of a zip archive that holds several."""
    fault: InputError | None = None
    """Why an archive cannot be read as one file."""
    _borrowers = 0

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Like `reading`. The content is freed when the outermost block ends, and read again if needed."""
        self._borrowers += 1
        try:
            with self.reading():
                yield
        finally:
            self._borrowers -= 1
            if not self._borrowers:
                for name in ("head", "preview", "undecoded_array", "_first_values", "_unpacked"):
                    vars(self).pop(name, None)

    @property
    def starts_with_object(self) -> bool:
        """Whether the text starts like a JSON object, or an array of them, whatever the file's name."""
        return bool(_FIRST_OBJECT.match(self.head))

    @cached_property
    def is_array(self) -> bool:
        return self.head.lstrip().startswith("[")

    @cached_property
    def preview(self) -> list[Json]:
        """The first top-level JSON values, up to any damage: one for a document, and several for JSONL.

        A top-level array may have only its first elements. For text that is not JSON the list is empty.
        Parquet and Arrow give their first rows, as JSONL does.
        """
        if self.is_arrow:
            return [record for _, record in islice(self.records(), PREVIEW_VALUES)]
        if not (self.starts_with_object or self.suffix in JSON_SUFFIXES):
            return []
        if self.undecoded_array is not None:
            with suppress(UnicodeError):
                return [undecoded.decode(msgspec.json.encode(self.undecoded_array[:PREVIEW_VALUES]))]
        return self._first_values[0]

    @property
    def first_record(self) -> dict[str, Json]:
        """The object that the file starts with, alone or in an array. It is empty if there is none."""
        first = dig(self.preview, 0)
        return as_object(dig(first, 0) if isinstance(first, list) else first)

    @cached_property
    def undecoded_array(self) -> list[msgspec.Struct] | None:
        """The elements of a top-level array, or None if only the standard decoder can read the file."""
        if not (self.is_array and self.is_utf8):
            return None
        data, first = self.read_bytes().removeprefix(codecs.BOM_UTF8), {}
        with suppress(ValueError, RecursionError):
            first = as_object(DECODER.raw_decode(self.head, self.head.index("{"))[0])
        return undecoded.split(
            lambda record: msgspec.json.decode(data, type=GenericAlias(list, record)), first
        )

    def document(self) -> Json:
        """The whole file as one JSON value."""
        values, is_whole = self._first_values
        if is_whole and len(values) == 1:
            return values[0]
        found = list(islice(self._values(), 2))
        if not found:
            raise self.empty_error()
        if len(found) > 1:
            raise self._invalid("More follows the end of the document", found[1][0])
        return found[0][1]

    def records(self) -> Iterator[tuple[str, Json]]:
        """Each line of JSONL, element of an array or row of Arrow, with its place: `line 7` or `record 7`.

        A last line that is cut off is left out with a warning. Other damage is an error.
        """
        if self.is_arrow:
            for batch in self.arrow_batches():
                yield from zip(batch.places, batch.objects(), strict=True)
            return
        if self.is_array:
            yield from numbered("record", self._elements())
            return
        line = 0
        try:
            for line, record in self._values():
                yield f"{self.line_noun} {line}", record
        except CutOffError as error:
            if not line:
                raise
            self.warn("the last record is cut off and was left out.", f"line {error.line}")

    def arrow_batches(self) -> Iterator["Batch"]:
        try:
            from stemreview.readers.syntax.arrow import batches
        except ImportError:
            raise self.error(
                "Parquet and Arrow are read by pyarrow, which is missing", INSTALL_PYARROW
            ) from None
        return batches(self)

    @cached_property
    def _first_values(self) -> tuple[list[Json], bool]:
        """The first top-level values, and whether they are the whole file."""
        values: list[Json] = []
        if self.head.lstrip().startswith(("{", "[")):
            # The fault is raised again when the file is read.
            with suppress(InputError):
                values.extend(value for _, value in islice(self._values(), PREVIEW_VALUES))
                return values, len(values) < PREVIEW_VALUES
        return values, False

    def _elements(self) -> Iterator[Json]:
        """The elements of the top-level array, or of several arrays in a row."""
        values, is_whole = self._first_values
        if is_whole and len(values) == 1:
            yield from values[0]
            return
        for line, array in self._values():
            if not isinstance(array, list):
                raise self._invalid("More follows the end of the document", line)
            yield from array

    def _values(self) -> Iterator[tuple[int, Json]]:
        """Each top-level value and its line. The text is read whole only if some line is not one value."""
        with self.reading():
            decoder, offset = self._document_decoder(), 0
            for number, line in enumerate(self.lines(limited=False), 1):
                if not line.isspace():
                    try:
                        value = decoder.decode(line)
                    except json.JSONDecodeError:
                        yield from self._values_from(offset, number)
                        return
                    yield number, value
                    decoder = DECODER
                offset += len(line)

    def _values_from(self, offset: int, line: int) -> Iterator[tuple[int, Json]]:
        """The values in any layout from an offset in the text, which is the start of that line."""
        text, decoder = self.text(), self._document_decoder()
        start = end = offset
        while found := _VALUE_START.search(text, end):
            line += text.count("\n", start, found.start())
            start = found.start()
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                raise self._damage(error, line) from None
            yield line, value

    def _damage(self, error: json.JSONDecodeError, value_line: int) -> InputError:
        # In JSONL, a record that is not closed is noticed only on the next line.
        is_jsonl = self.suffix in LINE_SUFFIXES and not self.is_array
        line = value_line if is_jsonl and (value_line > 1 or error.lineno == 2) else error.lineno
        if error.msg.startswith("Unterminated"):
            limits.check_line(len(error.doc) - error.pos)
        elif not _CUT_TOKEN.match(error.doc, error.pos):
            found = error.doc[error.pos : error.pos + _QUOTED_CHARS].partition("\n")[0]
            return self._invalid(f"{error.msg.removesuffix(' at')} at {found!r}", line)
        remedy = "Let the run finish, or copy the file again."
        cut = CutOffError(self.path, "the JSON ends too soon", remedy, f"line {line}")
        cut.line = value_line
        return cut

    def _invalid(self, problem: str, line: int) -> InputError:
        return self.error(f"this is not valid JSON ({problem})", "Mend that line.", f"line {line}")

    def _document_decoder(self) -> json.JSONDecoder:
        """A decoder that keeps repeated keys. Its hook lets the screen repaint, and the user cancel."""
        numbers = count(1)

        def make_object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
            if not next(numbers) % _OBJECTS_PER_PROGRESS:
                self.advance()
            members = dict(pairs)
            return members if len(members) == len(pairs) else RepeatedKeys(pairs)

        return json_decoder(make_object)
