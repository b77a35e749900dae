"""A folder of `<contestant>_evaluation_result.json` files, each a list of outcomes with normalized texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from stemreview.data import ALL_FIELDS, Position, digest
from stemreview.export.job import Job
from stemreview.export.jsonl import json_lines
from stemreview.review import Results
from stemreview.scorer import Batch, BatchScorer

_ENDING = "_evaluation_result.json"
_LONGEST_NAME_BYTES = 200
_UNSAFE = re.compile(r'^\.+|[\0-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|]+')


def file_names(contestants: Sequence[str]) -> list[str]:
    """Names that stay inside the folder, and differ even where a disk ignores case or accents' spelling."""
    stems = [
        _UNSAFE.sub("_", name).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore") for name in contestants
    ]
    uses = Counter(map(_folded, stems))
    return [
        (stem if uses[_folded(stem)] == 1 else f"{stem}-{digest(name)[:8]}") + _ENDING
        for stem, name in zip(stems, contestants, strict=True)
    ]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def write(job: Job, stream: BinaryIO, contestant: int) -> int:
    count = 0
    stream.write(b"[")
    for positions in job.blocks(contestant):
        stream.write(b",\n" if count else b"\n")
        stream.write(json_lines(_records(job.review.results, positions), b",\n"))
        count += len(positions)
    stream.write(b"\n]\n")
    return count


def _records(results: Results, positions: list[Position]) -> Iterator[dict[str, object]]:
    rows = list(map(results.dataset.row, positions))
    compared = BatchScorer(results.pipeline).compare(Batch.of(rows))
    for at, row, passed, *texts in zip(positions, rows, compared.passed, *compared.columns(), strict=True):
        reference, normal_reference, normal_prediction = texts
        corrected = results.corrected_references(at)
        yield {
            "qid": row.item,
            "ispass": bool(passed),
            "label": reference,
            "pred": row.prediction or "",
            "nlabel": normal_reference,
            "npred": normal_prediction,
            **({"field": row.field} if results.field == ALL_FIELDS else {}),
            **({"corrected_references": corrected} if corrected else {}),
        }
