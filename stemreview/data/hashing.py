"""The hash behind verdict keys and derived ids. Logs depend on it, so its output never changes."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256

import orjson


def compact_json(value: object) -> bytes:
    """Compact UTF-8 JSON, with lone surrogates (which orjson refuses) as `\\udxxx` escapes."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return text.encode("utf-8", "backslashreplace")


def digest(value: object) -> str:
    return sha256(compact_json(value)).hexdigest()[:32]


def context_digest(context: Sequence[str]) -> str | None:
    return digest(context) if context else None


def derived_id(references: Iterable[str], context: Sequence[str]) -> str:
    """The id of an item that has none of its own."""
    return digest(["item", sorted(references), context_digest(context)])[:12]
