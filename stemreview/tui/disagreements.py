"""The rows on which a judge disagrees with the scorer, counted a block at a time as the logs change."""

from collections import Counter
from typing import NamedTuple

from stemreview.review import Review, Worklist, block_of
from stemreview.tui.background import take

DISAGREES = "disagrees"


class _Count(NamedTuple):
    """One block's disagreements. `as_of` holds the opinion log's version and the marks that were counted."""

    as_of: object = None
    rows: int = 0
    open: int = 0


class Disagreements:
    """`rows` counts each contestant's disagreements, and `open` those that no verdict decides yet."""

    def __init__(self, review: Review, worklist: Worklist) -> None:
        self._review, self._worklist, self._results = review, worklist, review.results
        self.rows, self.open = Counter[int](), Counter[int]()
        self._counts: dict[tuple[int, int], _Count] = {}
        self._due: dict[tuple[int, int], None] = {}
        self._logs: tuple[int, int] | None = None

    def step(self) -> bool:
        """Look at one block, the cursor's first. Returns whether there was one to look at."""
        review, results = self._review, self._results
        if not (review.opinions or self._counts) or results.progress < 1:
            return False
        if self._logs != (logs := (review.opinions.log.version, len(review.marks.ledger.events))):
            self._logs = logs
            # Queued blocks keep their position, so that all get counted even while a log keeps growing.
            self._due |= {
                (number, block): None for number in results.numbers for block in results.blocks(number)
            }
        if not self._due:
            return False
        at = self._worklist.current
        self._count(*take(self._due, (self._worklist.contestant, block_of(at.item if at else 0))))
        return True

    def _count(self, contestant: int, block: int) -> None:
        review, results, marks = self._review, self._results, self._review.marks
        marked = [marks.block_bytes(contestant, field, block) for field in results.fields_of(contestant)]
        as_of, old = (review.opinions.log.version, marked), self._counts.get((contestant, block), _Count())
        if as_of == old.as_of:
            return
        positions = results.positions(contestant, block)
        rows = list(filter(review.selector(DISAGREES), positions)) if review.opinions else []
        new = _Count(as_of, len(rows), len(rows) - sum(map(results.is_decided, rows)))
        self._counts[contestant, block] = new
        self.rows[contestant] += new.rows - old.rows
        self.open[contestant] += new.open - old.open
        if rows and self._worklist.filter == DISAGREES:
            self._worklist.admit(rows)
