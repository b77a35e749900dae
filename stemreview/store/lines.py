"""Decoding one line of a log, and telling damage from a newer format."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

import msgspec

Entry = TypeVar("Entry")


class DamagedLineError(ValueError):
    """A line that is not an entry of its log."""


class UnknownVersionError(ValueError):
    """A line in a format that this release does not know."""


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def line_decoder(kind: type[Entry], version: int, noun: str) -> Callable[[bytes], Entry]:
    decoder = msgspec.json.Decoder(kind)

    def decode(line: bytes) -> Entry:
        try:
            return decoder.decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return decode_with_stdlib(line)

    def decode_with_stdlib(line: bytes) -> Entry:
        """This accepts the lone surrogates and BOM that msgspec refuses."""
        try:
            value = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise DamagedLineError("it is cut off or is not JSON") from error
        if isinstance(value, dict) and value.get("v", version) != version:
            raise UnknownVersionError(json.dumps(value["v"])[:20])
        try:
            return msgspec.convert(value, kind)
        except (msgspec.ValidationError, ValueError) as error:
            raise DamagedLineError(f"it is not {noun}: {error}") from error

    return decode
