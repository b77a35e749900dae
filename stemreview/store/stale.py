"""Recognize a stale verdict: one that was given on an earlier version of a row.

A verdict that matches no row is stale for the rows with which it shares a signature. A signature is the texts
without one part, so finding those rows takes a lookup and no search.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import UNSET

from stemreview.data import context_digest, response_digest
from stemreview.scorer import Row
from stemreview.store.events import Subject, Verdict
from stemreview.store.ledger import Statement

Part: TypeAlias = Literal["references", "context", "prediction", "response", "id"]
Signature: TypeAlias = tuple[object, ...]


def question_of(texts: Subject | Row) -> tuple[str, str, tuple[str, ...], str | None]:
    """The id, the field, the sorted references and the digest of the context."""
    context = texts.context if isinstance(texts, Subject) else context_digest(texts.context)
    return texts.item, texts.field, tuple(sorted(texts.references)), context


def statement_signatures(statement: Statement) -> list[Signature]:
    """A different output counts as a change only for the same contestant, and never for a `bad_reference`."""
    subject = statement.subject
    if statement.verdict is Verdict.BAD_REFERENCE:
        return _signatures(subject, [None], None, by_context=True)
    return _signatures(subject, [(subject.prediction, subject.response)], subject.contestant, by_context=True)


def row_signatures(row: Row, *, is_derived: bool) -> list[Signature]:
    outputs = [None, (row.prediction, UNSET), (row.prediction, response_digest(row))]
    return _signatures(row, outputs, row.contestant, by_context=is_derived)


def _signatures(
    texts: Subject | Row, outputs: Sequence[Signature | None], contestant: str | None, *, by_context: bool
) -> list[Signature]:
    """With `by_context`, the context may stand in for an id, which is derived from the references."""
    item, field, references, context = question_of(texts)
    signatures: list[Signature] = []
    for output in outputs:
        signatures.append(("references", item, field, context, output))
        signatures.append(("context", item, field, references, output))
        if by_context and context:
            signatures.append(("references", None, field, context, output))
    if contestant is not None:
        signatures.append(("output", item, field, references, context, contestant))
    return signatures


def what_changed(statement: Statement, versions: list[Row]) -> tuple[Part, Row]:
    """The part that makes a statement stale for a row, and the version of the row that is closest to it."""
    row = min(versions, key=lambda version: len(_changed_texts(statement, version)))
    parts = _changed_texts(statement, row) or ["response" if statement.subject.item == row.item else "id"]
    return parts[0], row


def _changed_texts(statement: Statement, row: Row) -> list[Part]:
    old = statement.subject
    parts: list[Part] = []
    if sorted(old.references) != sorted(row.references):
        parts.append("references")
    if old.context != context_digest(row.context):
        parts.append("context")
    if statement.verdict is not Verdict.BAD_REFERENCE and old.prediction != row.prediction:
        parts.append("prediction")
    return parts
