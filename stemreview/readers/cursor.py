"""A careful JSON parser that never holds more than a window of the text, whatever its layout."""

import json
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from stemreview.readers import limits
from stemreview.readers.values import DECODER, Json

WINDOW = 2**17
_OUTLINED = 100
_BLANK = re.compile(r"[ \t\r\n\ufeff]*")
_NUMBER_TAIL = re.compile(r"[0-9.eE+-]*\Z")
_CUT_TOKEN = re.compile(r"[\w.+\\\ufffd-]{0,12}\s*\Z")
_CAUSES = {
    ("```",): "a Markdown fence",
    ("//", "/*", "#"): "a comment",
    ("'", "None", "True", "False"): "Python's notation",
}

Keys: TypeAlias = tuple[str, ...]
Passed: TypeAlias = Callable[[Keys, Json], None]
"""Told the keys and the first element of an array."""


class JsonError(Exception):
    """Text that is not JSON. `cut` means that it is sound up to its end, which comes too soon."""

    def __init__(self, problem: str, line: int, *, cut: bool) -> None:
        super().__init__(problem)
        self.line = line
        self.cut = cut


class Cursor:
    """A position in JSON text that arrives in pieces. Values larger than the window are read by member."""

    def __init__(self, pieces: Iterator[str] | str) -> None:
        self._pieces, self._text = (iter(()), pieces) if isinstance(pieces, str) else (pieces, "")
        self._at = 0
        self._counted = 0
        self._line = 1
        self._ended = isinstance(pieces, str)

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> str:
        """The next character that is not blank, or "" at the end."""
        while True:
            self._at = _BLANK.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._fill(1):
                return self._text[self._at : self._at + 1]

    def value(self, depth: int = 0) -> Json:
        opener = self.peek()
        if depth > limits.MAX_DEPTH:
            raise limits.too_deep()
        wanted = WINDOW
        while True:
            try:
                return self._decode()
            except JsonError as error:
                if not error.cut or self._ended:
                    raise
            held = len(self._text) - self._at
            if held >= WINDOW and opener == "[":
                return [self.value(depth + 1) for _ in self.elements()]
            if held >= WINDOW and opener == "{":
                return {key: self.value(depth + 1) for key in self.members()}
            limits.check_record(held)
            self._fill(wanted)
            wanted = min(wanted * 4, limits.MAX_RECORD_BYTES + 1)

    def elements(self) -> Iterator[None]:
        """Stop before each element of the array that starts here. The caller reads the element."""
        return self._steps("]")

    def members(self) -> Iterator[str]:
        """Each key of the object that starts here. The caller reads its value."""
        for _ in self._steps("}"):
            if self.peek() != '"':
                raise self.error("Expecting a key in double quotes")
            key = self.value()
            if self.peek() != ":":
                raise self.error("Expecting ':'")
            self._at += 1
            yield key

    def walk(self, keys: Keys, passed: Passed | None = None, above: Keys = ()) -> Iterator[Json]:
        """The elements of the array under the keys. `passed` hears of the other arrays."""
        opener = self.peek()
        if len(above) > limits.MAX_DEPTH:
            raise limits.too_deep()
        if opener == "{":
            for key in self.members():
                yield from self.walk(keys, passed, (*above, key))
        elif opener == "[":
            for index, _ in enumerate(self.elements()):
                element = self.value()
                if above == keys:
                    yield element
                elif passed and not index:
                    passed(above, element)
        else:
            self.value()

    def outline(self, depth: int) -> Json:
        """The value, with each array in the top levels cut down to its first elements."""
        opener = self.peek()
        if opener == "{" and depth:
            return {key: self.outline(depth - 1) for key in self.members()}
        if opener != "[":
            return self.value()
        elements = enumerate(self.value() for _ in self.elements())
        return [element for index, element in elements if index < _OUTLINED]

    def finish(self) -> None:
        if self.peek():
            raise self.error("More follows the end of the document")

    def error(self, problem: str) -> JsonError:
        cut = not self.peek()
        return JsonError(self._cause(self._at) or problem, self.line, cut=cut)

    def _cause(self, at: int) -> str | None:
        """The fault at a position in plain words, where it is one that people often make."""
        rest = self._text[at : at + 8]
        if rest.startswith(("]", "}")) and self._text[max(at - 200, 0) : at].rstrip().endswith(","):
            return "a comma before a closing bracket"
        return next((cause for starts, cause in _CAUSES.items() if rest.startswith(starts)), None)

    def _steps(self, closer: str) -> Iterator[None]:
        self._at += 1
        if self.peek() != closer:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
            if self.peek() != closer:
                raise self.error(f"Expecting ',' or '{closer}'")
        self._at += 1

    def _decode(self) -> Json:
        try:
            value, end = DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise limits.too_deep() from None
        except json.JSONDecodeError as error:
            line = self.line + self._text.count("\n", self._at, error.pos)
            cut = error.msg.startswith("Unterminated") or bool(_CUT_TOKEN.match(self._text, error.pos))
            raise JsonError(self._cause(error.pos) or error.msg.removesuffix(" at"), line, cut=cut) from None
        if not self._ended and isinstance(value, int | float) and _NUMBER_TAIL.match(self._text, end):
            raise JsonError("The number may go on", self.line, cut=True)
        self._at = end
        return value

    def _fill(self, wanted: int) -> bool:
        """Drop what was read and take at least one more piece. False if there is none."""
        self._line = self.line
        pieces = [self._text[self._at :]]
        held = len(pieces[0])
        for piece in self._pieces:
            pieces.append(piece)
            held += len(piece)
            if held >= wanted:
                break
        else:
            self._ended = True
        self._text = "".join(pieces)
        self._at = self._counted = 0
        return len(pieces) > 1


def sketch(text: str) -> list[Json]:
    """The values at the start of a text that may be cut off or damaged, as far as they can be made out."""
    cursor, values = Cursor(text), list[Json]()
    try:
        while cursor.peek() and len(values) < 200:
            values.append(None)
            _sketch_into(cursor, values, -1, 0)
    except (JsonError, limits.LimitError):
        return values[:-1] if values[-1] is None else values
    return values


def _sketch_into(cursor: Cursor, parent: Json, key: str | int, depth: int) -> None:
    try:
        parent[key] = cursor.value()
    except JsonError:
        opener = cursor.peek()
        if depth > 8 or opener not in ("[", "{"):
            raise
        inner: Json = [] if opener == "[" else {}
        parent[key] = inner
        if opener == "[":
            for _ in cursor.elements():
                inner.append(None)
                _sketch_into(cursor, inner, -1, depth + 1)
        else:
            for name in cursor.members():
                inner[name] = None
                _sketch_into(cursor, inner, name, depth + 1)
