"""What would change a row's outcome. Hints that take long to find are found in a thread, and shown later."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from stemreview.data import Position
from stemreview.review import Results
from stemreview.scorer import (
    ANSWER_PRESET,
    Pipeline,
    Row,
    deciding_stages,
    may_hold_answer,
    would_pass_under,
    would_pass_with,
    would_pass_with_preset,
)
from stemreview.tui.background import Steps, advance, in_thread

if TYPE_CHECKING:
    from stemreview.tui.session import Session

_LONGEST_TRIED = 5000
"""Trying every stage on longer texts would slow down each key."""


class Hint(NamedTuple):
    """For a pass, the stages that it needs. For a fail, the stages, rules and preset that make it pass."""

    stages: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    preset: str | None = None


class Hints:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._is_imported = False
        self._steps: Steps = iter(())
        self._asked: tuple[Results, Position] | None = None
        self.latest: tuple[Results, Position, Hint] | None = None

    def of(self, at: Position) -> Hint:
        session, results = self._session, self._session.results
        if not session.can_preview:
            return Hint()
        if self.latest and self.latest[:2] == (results, at):
            return self.latest[2]
        if not self._is_quick(results, row := results.dataset.row(at)):
            return Hint()
        with session.previewing():
            return _find(results.pipeline, row, results.passes(at), session.preset)

    def _is_quick(self, results: Results, row: Row) -> bool:
        return (self._is_imported or not may_hold_answer(row)) and _is_short(row) and not results.is_deferred

    def step(self) -> bool:
        """Find the hint for the row under the cursor. One thread at a time does so."""
        if advance(self._steps):
            return True
        results, at = self._session.results, self._session.worklist.current
        if at is None or self._asked == (results, at) or not self._session.can_preview:
            return False
        self._asked, self._steps = (results, at), self._find_in_thread(results, at)
        return advance(self._steps)

    def _find_in_thread(self, results: Results, at: Position) -> Steps:
        if self._is_quick(results, row := results.dataset.row(at)):
            return
        preset = self._session.preset
        if may_hold_answer(row) and not self._is_imported:
            # Hints try these presets, whose modules take too long to import between two keys.
            for name in {ANSWER_PRESET, preset}:
                yield from in_thread(partial(would_pass_with_preset, Pipeline(), Row(("1",), "2"), name))
            self._is_imported = True
        with self._session.previewing():
            hint = yield from in_thread(partial(_find, results.pipeline, row, results.passes(at), preset))
        self.latest = results, at, hint


def _is_short(row: Row) -> bool:
    return sum(map(len, (*row.references, row.prediction or ""))) <= _LONGEST_TRIED


@lru_cache(maxsize=256)
def _find(pipeline: Pipeline, row: Row, passed: bool, preset_to_try: str) -> Hint:
    if passed:
        return Hint(deciding_stages(pipeline, row) if _is_short(row) else ())
    preset = would_pass_with_preset(pipeline, row, preset_to_try)
    if not _is_short(row):
        return Hint(preset=preset)
    return Hint(would_pass_with(pipeline, row), would_pass_under(pipeline, row), preset)
