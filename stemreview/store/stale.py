"""Recognize a stale verdict: one that was given on an earlier version of a row."""

from typing import Literal, TypeAlias

from stemreview.data import context_digest
from stemreview.scorer import Row
from stemreview.store.events import Verdict
from stemreview.store.ledger import Statement

Part: TypeAlias = Literal["references", "context", "prediction"]


def changed_part(statement: Statement, row: Row) -> Part | None:
    """The part of `row` that changed since `statement` was made on its item and field, if exactly one did.

    A different prediction counts as a change only for the same contestant, and never for a `bad_reference`.
    """
    old = statement.subject
    parts: list[Part] = []
    if sorted(old.references) != sorted(row.references):
        parts.append("references")
    if old.context != context_digest(row.context):
        parts.append("context")
    if statement.verdict is not Verdict.BAD_REFERENCE and old.prediction != row.prediction:
        if old.contestant != row.contestant:
            return None
        parts.append("prediction")
    return parts[0] if len(parts) == 1 else None
