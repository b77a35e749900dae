"""What a verdict is attached to: raw text, never a file name, row number, contestant or pipeline."""

from stemreview.data.hashing import context_digest, digest
from stemreview.scorer import Row


def output_key(row: Row) -> str:
    context = context_digest(row.context)
    return digest(["output", row.item, row.field, sorted(row.references), context, row.prediction])


def reference_key(row: Row) -> str:
    return digest(["reference", row.item, row.field, sorted(row.references), context_digest(row.context)])
