"""The next steps to offer the reviewer: judging a whole group, repairing the scorer, or finishing.

They are computed between keys, for one pipeline.
"""

import threading
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from stemreview.analysis import Advice, Suggestion, suggest
from stemreview.data import Position
from stemreview.review import SAMPLE, Grouping
from stemreview.store import Event, Verdict
from stemreview.tui.background import Steps, advance, in_thread
from stemreview.tui.counts import open_fails, unsure_fails
from stemreview.tui.screens.waiting import CancelledError

if TYPE_CHECKING:
    from stemreview.tui.session import Session

T = TypeVar("T")

_STREAK = 3
"""After this many equal verdicts in a row, the guide offers to judge the whole group."""
_FEWEST_NEW_ERRORS = 2
_MOST_VERDICTS_SEARCHED = 2000
"""A search over more verdicts would keep a core busy for minutes, and restart after each verdict."""


class Repair(NamedTuple):
    """The best suggestion, or None if there was no search. It mends `mended` of the scorer's `errors`."""

    suggestion: Suggestion | None
    mended: int
    errors: int


class OpenFails(NamedTuple):
    """One contestant's open fails: those that wait for a verdict, and those put off with `unsure`."""

    waiting: int
    unsure: int


class Guide:
    def __init__(self, session: "Session") -> None:
        self._session, self._results = session, session.results
        self.repair: Repair | None = None
        self._errors_known = 0
        """The scorer's errors when the suggestions were last opened, or a search found none."""
        self._searched_version: object = None
        self._search: Steps = iter(())
        self._counted_group: object = None
        self._counting: Steps = iter(())
        self._group_rows: tuple[object, list[list[Position]]] = None, []
        self._group_size: tuple[object, int] = None, 0
        self._remaining: tuple[int | None, list[OpenFails]] = None, []

    @property
    def _version(self) -> int:
        return len(self._results.marks.ledger.events)

    @property
    def _is_scored(self) -> bool:
        return self._results.is_scored and not self._results.pending_corrections

    @property
    def findings(self) -> object:
        """A value that changes whenever the guide has something new to show."""
        return self.repair, self._group_size

    def step(self) -> bool:
        return self._step_group() or self._step_search()

    # Open fails

    @property
    def remaining(self) -> list[OpenFails]:
        """Each contestant's open fails. The list is empty until all rows are scored."""
        results = self._results
        if self._remaining[0] != self._version and self._is_scored:
            counts = (
                (open_fails(results, number), unsure_fails(results, number)) for number in results.numbers
            )
            self._remaining = self._version, [OpenFails(fails - unsure, unsure) for fails, unsure in counts]
        return self._remaining[1]

    @property
    def is_done(self) -> bool:
        """Whether there are verdicts, and no fail waits for one."""
        if not self.remaining or any(fails.waiting for fails in self.remaining):
            return False
        return any(self._session.counts.judged) or any(fails.unsure for fails in self.remaining)

    # The group

    @property
    def group_size(self) -> int:
        """How many rows `b` would judge, after a streak of equal verdicts. Otherwise 0."""
        group, size = self._group_size
        return size if group and group == self._group_to_offer() else 0

    def _group_to_offer(self) -> object:
        worklist = self._session.worklist
        if worklist.filter == SAMPLE or worklist.grouping is Grouping.NONE or worklist.group is None:
            return None
        events = self._results.marks.ledger.events
        last = [_single_verdict(events.get(action.event)) for action in self._session.actions[-_STREAK:]]
        if len(last) < _STREAK or len(set(last)) > 1 or last[0] is None:
            return None
        listing = worklist.filter, worklist.subset, worklist.query
        return worklist.contestant, worklist.grouping, worklist.group, listing

    def _step_group(self) -> bool:
        group = self._group_to_offer() if self._is_scored else None
        if self._counted_group != (wanted := (group, self._version)):
            self._counted_group, self._counting = wanted, self._count_group(group) if group else iter(())
        return advance(self._counting)

    def _count_group(self, group: object) -> Steps:
        """Finding a row's group is slow, so after one deciding verdict the previous rows are reused."""
        worklist, actions, blocks = self._session.worklist, self._session.actions, []
        may_reopen = self._results.marks.ledger.events[actions[-1].event].verdict is Verdict.UNSURE
        if self._group_rows[0] == (group, self._version - 1, len(actions) - 1) and not may_reopen:
            candidates = iter(self._group_rows[1])
        else:
            candidates = worklist.open_rows(worklist.contestant, worklist.group or "")
        for rows in candidates:
            blocks.append(list(filter(worklist.is_open, rows)))
            yield
        self._group_rows = (group, self._version, len(actions)), blocks
        self._group_size = group, sum(map(len, blocks))
        yield

    # The scorer

    def stop_offering_repair(self) -> None:
        """The reviewer has seen the suggestions, so only new errors bring the offer back."""
        self._errors_known = self._results.confusion_so_far().errors

    def _step_search(self) -> bool:
        errors = self._results.confusion_so_far().errors
        self._errors_known = min(self._errors_known, errors)
        is_due = errors - self._errors_known >= _FEWEST_NEW_ERRORS or (errors and self.is_done)
        if not (is_due and self._is_scored and self._session.can_preview):
            had_repair = self.repair is not None
            self.repair, self._searched_version, self._search = None, None, iter(())
            return had_repair
        if self._searched_version != self._version:
            self._searched_version, self._search = self._version, self._find_repair()
        return advance(self._search)

    def _find_repair(self) -> Steps:
        """A new verdict abandons this search, so no result rests on marks that changed under the thread."""
        if (counts := self._results.confusion_so_far()).total > _MOST_VERDICTS_SEARCHED:
            self.repair = Repair(None, 0, counts.errors)
        else:
            with self._session.previewing():
                advice = yield from _in_paused_thread(lambda tick: suggest(self._results, limit=1, tick=tick))
            self.repair = _best_repair(advice)
        if self.repair is None:
            self.stop_offering_repair()
        yield


def _single_verdict(event: Event | None) -> str | None:
    return event.verdict if event and event.via == "single" else None


def _best_repair(advice: Advice) -> Repair | None:
    errors = advice.current.errors
    for suggestion in (*advice.suggestions, *(new.suggestion for new in advice.new_stages)):
        mended = errors - suggestion.false_pass - suggestion.false_fail
        if mended > 0 and not suggestion.high_chance:
            return Repair(suggestion, mended, errors)
    return None


def _in_paused_thread(task: Callable[[Callable[[], None]], T]) -> Generator[None, None, T]:
    """Like `in_thread`, but the task's tick blocks between steps, so the thread never delays a key.

    Closing the generator cancels the task.
    """
    may_run, dropped = threading.Event(), threading.Event()

    def tick() -> None:
        may_run.wait()
        if dropped.is_set():
            raise CancelledError

    steps = in_thread(partial(task, tick))
    try:
        while True:
            may_run.set()
            try:
                next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            may_run.clear()
            yield
    finally:
        dropped.set()
        may_run.set()
