"""What a verdict is attached to: raw text, never a file name, row number, contestant or pipeline.

Logs depend on these hashes, so they never change.
"""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256

import orjson

from stemreview.scorer import Row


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
    return id_from_digest(references, context_digest(context))


def id_from_digest(references: Iterable[str], context: str | None) -> str:
    """As `derived_id`, from the digest of the context, which is all that a log has of it."""
    return digest(["item", sorted(references), context])[:12]


def response_digest(row: Row) -> str | None:
    return None if row.response is None else digest(row.response)


def output_key(row: Row) -> str:
    parts = [
        "output",
        row.item,
        row.field,
        sorted(row.references),
        context_digest(row.context),
        row.prediction,
    ]
    return digest(parts if row.response is None else [*parts, response_digest(row)])


def reference_key(row: Row) -> str:
    return digest(["reference", row.item, row.field, sorted(row.references), context_digest(row.context)])
