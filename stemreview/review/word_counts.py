"""Word errors added up by item and by contestant, as scored and after review."""

import threading
from collections import defaultdict
from operator import add, sub

from stemreview.data import Position
from stemreview.review.labels import Mark
from stemreview.review.outcomes import ABSENT, items_of
from stemreview.review.rows import Rows
from stemreview.scorer import WordEdits


class WordCounts:
    """Totals are kept by block, so that a verdict recounts one block."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._lock = rows, threading.Lock()
        self._due = [set(rows.blocks(contestant)) for contestant in rows.numbers]
        self._blocks: dict[tuple[int, int, bool], WordEdits] = {}
        self._totals: defaultdict[tuple[int, bool], WordEdits] = defaultdict(WordEdits)

    def forget(self, contestant: int, block: int) -> None:
        self._due[contestant].add(block)

    def total(self, contestant: int, *, adjudicated: bool) -> WordEdits:
        for block in sorted(self._due[contestant]):
            self.count(contestant, block)
        return self._totals[contestant, adjudicated]

    def count(self, contestant: int, block: int) -> None:
        rows, fields = self._rows, self._rows.fields_of(contestant)
        raw = after = WordEdits.total(rows.outcomes(name).word_total(contestant, block) for name in fields)
        if any(any(rows.marks.block_bytes(contestant, name, block)) for name in fields):
            after = WordEdits.total(filter(None, self.items(contestant, block, adjudicated=True)))
        # An export's thread and the screen may count the same block.
        with self._lock:
            for adjudicated, edits in ((False, raw), (True, after)):
                old = self._blocks.get((contestant, block, adjudicated), WordEdits())
                others = map(sub, self._totals[contestant, adjudicated], old)
                self._totals[contestant, adjudicated] = WordEdits(*map(add, others, edits))
                self._blocks[contestant, block, adjudicated] = edits
        self._due[contestant].discard(block)

    def items(self, contestant: int, block: int, *, adjudicated: bool) -> list[WordEdits | None]:
        """None for an item that has no row in view, or that a bad reference takes out of the score."""
        rows, start = self._rows, items_of(block).start
        columns, left_out = [], set()
        for name in rows.fields_of(contestant):
            outcomes = rows.outcomes(name)
            column: list[WordEdits | None] = [
                None if outcome == ABSENT else edits
                for edits, outcome in zip(
                    outcomes.word_edits(contestant, block),
                    outcomes.block_so_far(contestant, block),
                    strict=True,
                )
            ]
            for offset, byte in enumerate(rows.marks.block_bytes(contestant, name, block) * adjudicated):
                if byte and (edits := column[offset]):
                    column[offset] = self._after_review(Position(contestant, start + offset, name), edits)
                    if column[offset] is None:
                        left_out.add(offset)
            columns.append(column)
        if len(columns) == 1:
            return columns[0]
        return [
            WordEdits.total(filter(None, parts)) if any(parts) and offset not in left_out else None
            for offset, parts in enumerate(zip(*columns, strict=True))
        ]

    def _after_review(self, at: Position, edits: WordEdits) -> WordEdits | None:
        rows, mark = self._rows, self._rows.mark(at)
        if mark is Mark.BAD_REFERENCE:
            return None
        if rows.corrected_references(at):
            edits = rows.rescorer.word_edits(rows.corrected_row(at))
        return WordEdits(reference_words=edits.reference_words) if mark is Mark.ACCEPTABLE else edits
