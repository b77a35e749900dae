"""One line of a verdict log, and its JSON form."""

import json
import os
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Struct, UnsetType

from stemreview.data import compact_json

VERSION = 1

Via: TypeAlias = Literal["single", "bulk", "sample", "import"]


class Verdict(StrEnum):
    """A person's statement about the text. It never depends on the pipeline."""

    ACCEPTABLE = "acceptable"
    UNACCEPTABLE = "unacceptable"
    UNSURE = "unsure"
    BAD_REFERENCE = "bad_reference"


class Subject(Struct, frozen=True, gc=False):
    """One key that an event is about, with its texts. A verdict or note set here overrides the event's.

    `context`, `response` and `file` are digests. The first release wrote neither of the last two.
    """

    key: str
    replaces: tuple[str, ...] = ()
    item: str = ""
    field: str = ""
    references: tuple[str, ...] = ()
    prediction: str | None = None
    context: str | None = None
    response: str | UnsetType | None = UNSET
    contestant: str | None = None
    file: str | UnsetType = UNSET
    passed: bool | None = None
    verdict: Verdict | UnsetType | None = UNSET
    note: str | UnsetType | None = UNSET

    @property
    def predates_responses(self) -> bool:
        return self.response is UNSET


class SheetRow(Struct, frozen=True, gc=False, array_like=True):
    """The cells of an imported table for one output key. An empty cell is "".

    `exported` is the verdict that the row was exported with, or None if the table does not show it.
    """

    key: str
    exported: str | None
    verdict: str
    note: str


class Sheet(Struct, frozen=True, gc=False):
    """What an import read, so that the next one knows which cells have changed. It decides no verdict.

    `number` counts the reviewer's imports, and `rows` are those that differ from this table's last.
    """

    path: str
    column: str
    number: int
    rows: tuple[SheetRow, ...]


class Event(Struct, frozen=True, gc=False, kw_only=True):
    """One action of one reviewer. `at`, `via`, `pipeline` and `match` are for audit and decide nothing."""

    v: Literal[1]
    id: str
    at: str = ""
    reviewer: str
    op: Literal["judge", "resolve", "undo"]
    verdict: Verdict | None = None
    note: str | None = None
    via: str = "single"
    pipeline: tuple[str, ...] = ()
    match: str = "exact"
    subjects: tuple[Subject, ...] = ()
    undoes: str | None = None
    sheet: Sheet | UnsetType = UNSET

    def to_json(self) -> dict[str, Any]:
        members: dict[str, Any] = msgspec.to_builtins(self)
        if self.op == "undo":
            return {name: members[name] for name in ("v", "id", "at", "reviewer", "op", "undoes")}
        del members["undoes"]
        return members


class DamagedLineError(ValueError):
    """A line that is not an event."""


class UnknownVersionError(ValueError):
    """A line in a format that this release does not know."""


_DECODER = msgspec.json.Decoder(Event)


def new_event(reviewer: str, op: Literal["judge", "resolve", "undo"], **content: Any) -> Event:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return Event(v=1, id=os.urandom(8).hex(), at=now, reviewer=reviewer, op=op, **content)


def encode(event: Event) -> bytes:
    return compact_json(event.to_json()) + b"\n"


def decode(line: bytes) -> Event:
    try:
        return _DECODER.decode(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return _decode_with_stdlib(line)


def _decode_with_stdlib(line: bytes) -> Event:
    """Tell a newer format from damage, and accept the lone surrogates and BOM that msgspec refuses."""
    try:
        value = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise DamagedLineError("it is cut off or is not JSON") from error
    if isinstance(value, dict) and value.get("v", VERSION) != VERSION:
        raise UnknownVersionError(json.dumps(value["v"])[:20])
    try:
        return msgspec.convert(value, Event)
    except (msgspec.ValidationError, ValueError) as error:
        raise DamagedLineError(f"it is not a verdict: {error}") from error
