"""What one export is asked to write."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stemreview.data import Position
from stemreview.review import Review, filter_name

EVERY_ROW = "all"
REPORT_ROWS = 20_000


@dataclass(frozen=True, slots=True)
class Job:
    """`only` names a filter. `tick` is called between short steps of work, and may raise to cancel."""

    review: Review
    only: str
    tick: Callable[[], None] = lambda: None
    warn: Callable[[str], None] = warnings.warn
    limit: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "only", filter_name(self.only))

    @property
    def row_limit(self) -> int:
        """The most rows that the report lists."""
        return REPORT_ROWS if self.limit is None else self.limit

    @property
    def kept(self) -> list[str]:
        """The columns of the input that exported rows carry."""
        return list(dict.fromkeys(self.review.request.reading.extra_keys))

    def blocks(self, contestant: int | None = None) -> Iterator[list[Position]]:
        """The chosen rows of one contestant or of all, a block at a time. No block is empty."""
        results = self.review.results
        chosen = self.review.selector(self.only)
        for number in results.numbers if contestant is None else (contestant,):
            for block in results.blocks(number):
                self.tick()
                rows = results.positions(number, block)
                if positions := list(rows if self.only == EVERY_ROW else filter(chosen, rows)):
                    yield positions

    def score(self) -> None:
        """Finish the scores, causes and risks, in steps that can be cancelled."""
        self.review.results.finish(explain=True, tick=self.tick)
