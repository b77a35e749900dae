"""When a verdict that matches no row was given on an earlier form of this one."""

from typing import Literal, TypeAlias

from stemreview.data import context_digest
from stemreview.scorer import Row
from stemreview.store.ledger import Statement
from stemreview.store.verdict import Verdict

Part: TypeAlias = Literal["references", "context", "prediction"]


def changed_part(statement: Statement, row: Row) -> Part | None:
    """The one part in which a row of the same item and field differs from what was judged, if just one does.

    Another contestant's different prediction is no change, and a bad reference is not about any prediction.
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
