"""JSON values, and the texts that they stand for.

These texts feed the verdict keys, so the text of a given value must never change.
"""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeAlias

from stemreview.readers import limits
from stemreview.scorer import Texts

Json: TypeAlias = Any
"""A dict, list, str, bool, int, `Real` or None. NaN is None."""


class Real(float):
    """A number that remembers its digits, so that `4.10` is not compared as `4.1`."""

    __slots__ = ("written",)
    written: str

    def __new__(cls, written: str) -> Self:
        number = super().__new__(cls, written)
        number.written = written
        return number


def _integer(written: str) -> int | Real:
    # Python refuses to convert very long integers, and reads -0 as 0.
    return Real(written) if len(written) > 600 or written == "-0" else int(written)


def json_decoder(make_object: Callable[[list[tuple[str, Json]]], Json] | None = None) -> json.JSONDecoder:
    """The definition of how JSON is read: it takes NaN, lone surrogates and raw control characters."""
    return json.JSONDecoder(
        object_pairs_hook=make_object,
        parse_float=Real,
        parse_int=_integer,
        parse_constant=lambda name: None if name == "NaN" else Real(name),
        strict=False,
    )


DECODER = json_decoder()

STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_LIST = re.compile(rf"\s*+\[\s*+(?:(?:{STRING.pattern})[\s,]*+)*+\]\s*+")
# SQuAD's answers with their offsets, as a data frame writes them into a cell.
_SPANS = re.compile(
    rf"""\{{(?=.*['"]answer_start['"]:)(?:['"]answer_start[^{{}}'"]*+['"]:[^'"]*+)?"""
    rf"""['"]text['"]: ?(?:array\()?({_LIST.pattern})""",
    re.DOTALL,
)


def parse_json(text: str | bytes) -> Json:
    """Parse a small document. Raises ValueError if it is not JSON in UTF-8."""
    try:
        return DECODER.decode(text if isinstance(text, str) else text.decode("utf-8-sig"))
    except RecursionError:
        raise limits.too_deep() from None


def as_text(value: Json) -> str | None:
    """Null is None, a number its digits as written, a boolean `true` or `false`, a container JSON text."""
    if value is None or isinstance(value, str):
        return value
    return _json_text(value, 0)


def _json_text(value: Json, depth: int) -> str:
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    if isinstance(value, Real):
        return value.written
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple):
        return "[" + ", ".join([_json_text(member, depth + 1) for member in value]) + "]"
    if isinstance(value, dict):
        members = [f"{_json_text(key, 0)}: {_json_text(inner, depth + 1)}" for key, inner in value.items()]
        return "{" + ", ".join(members) + "}"
    return json.dumps(value, ensure_ascii=False)


def as_id(value: Json) -> str | None:
    """An id as text, or None where there is none and one has to be derived."""
    return as_text(value) or None


def as_prediction(value: Json) -> str | None:
    """The text of a prediction. Of several candidates the first counts, and an empty list is missing."""
    while isinstance(value, list):
        value = value[0] if value else None
    return as_text(value)


def as_texts(value: Json) -> Texts:
    """The texts in a value: none for null, one for each member of a list that is not null, or else one."""
    if isinstance(value, str):
        return value
    members = value if isinstance(value, list) else [value]
    texts = tuple([text for member in members if (text := as_text(member)) is not None])
    return texts[0] if len(texts) == 1 else texts


def as_references(value: Json, separator: str | None = None, *, lists_in_text: bool = False) -> Texts:
    """The references in a value, as `as_texts` finds them.

    With `lists_in_text`, a string such as `['a', 'b']` is that list. With a separator, each text is split at
    it, the parts are trimmed and the empty ones dropped.
    """
    if lists_in_text and isinstance(value, str) and (members := list_in_text(value)) is not None:
        value = members
    texts = as_texts(value)
    if not separator:
        return texts
    parts: list[str] = []
    for text in (texts,) if isinstance(texts, str) else texts:
        pieces = text.split(separator)
        parts += pieces if len(pieces) == 1 else filter(None, map(str.strip, pieces))
    return as_texts(parts)


def list_in_text(text: str) -> list[str] | None:
    """The strings of a list as JSON, Python or NumPy writes it, or None if the text is anything else."""
    if spans := _SPANS.match(text):
        text = spans[1]
    if not _LIST.fullmatch(text):
        return None
    try:
        return [string_literal(literal) for literal in STRING.findall(text)]
    except (ValueError, SyntaxError):
        return None


def string_literal(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    try:
        return str(parse_json(literal))
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(literal))


def content_text(content: Json) -> str | None:
    """The text of a chat message, without its reasoning and media parts."""
    if not isinstance(content, list):
        return as_text(content)
    parts = (part if isinstance(part, str) else dig(part, "text") for part in content)
    return "\n".join([part for part in parts if isinstance(part, str)])


def last_user_turn(chat: list[Json]) -> Json:
    """The content of the last user message, which follows any instructions and examples, or of the last."""
    last = dig([message for message in chat if dig(message, "role") == "user"] or chat, -1)
    return dig(last, "content") if isinstance(last, dict) else last


def as_object(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def numbered(noun: str, values: Iterable[Json]) -> Iterator[tuple[str, Json]]:
    """Each value with its place for messages, such as `record 7`."""
    return ((f"{noun} {number}", value) for number, value in enumerate(values, 1))


def dig(value: Json, *steps: str | int) -> Json:
    """The value under these keys and indexes, or None where the data has another shape."""
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return None
    return value


def lookup(value: Json, name: str) -> Json:
    """The value at a dotted path such as `doc.answers.0`. A key that itself holds dots is found too.

    A key applied to a list of objects gives the list of their values.
    """
    if isinstance(value, dict):
        if name in value or "." not in name:
            return value.get(name)
        for key, inner in value.items():
            if name.startswith(f"{key}.") and (found := lookup(inner, name[len(key) + 1 :])) is not None:
                return found
    elif isinstance(value, list):
        index, dot, rest = name.partition(".")
        if not (index.isdecimal() and len(index) < 10):
            members = [lookup(member, name) for member in value if isinstance(member, dict)]
            return [member for member in members if member is not None] or None
        element = dig(value, int(index))
        return lookup(element, rest) if dot else element
    return None


def flatten(record: dict[str, Json], depth: int = 1) -> dict[str, Json]:
    """The record with each nested object replaced by its members, under dotted names."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    flat: dict[str, Json] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": inner for name, inner in flatten(value, depth + 1).items()}
        else:
            flat[key] = value
    return flat
