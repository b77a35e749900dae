"""One line of a verdict log, and its JSON form."""

import os
from enum import StrEnum
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Struct, UnsetType

from stemreview.data import compact_json
from stemreview.store.lines import line_decoder, timestamp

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
    `corrected_references` are those that a `bad_reference` gives, or that another verdict was given against.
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
    corrected_references: tuple[str, ...] | UnsetType | None = UNSET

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
    """The cells that an import read, so that the next import knows which have changed.

    It decides no verdict. `number` counts the reviewer's imports, and `rows` are those that differ from the
    last import of the same table.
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


def new_event(reviewer: str, op: Literal["judge", "resolve", "undo"], **content: Any) -> Event:
    return Event(v=1, id=os.urandom(8).hex(), at=timestamp(), reviewer=reviewer, op=op, **content)


def encode(event: Event) -> bytes:
    return compact_json(event.to_json()) + b"\n"


decode = line_decoder(Event, VERSION, "a verdict")
