"""What the app holds while it runs, and the scoring that goes on between keys. No widget is known here."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stemreview.data import Position
from stemreview.figures import counted
from stemreview.review import RecordedScore, Results, Review, Worklist
from stemreview.scorer import COMMON_STAGES, PRESETS, Pipeline
from stemreview.tui.background import scoring_steps

_COUNT = re.compile(r"(?<=: )[\d,]+")
_ROWS_DONE_AT_ONCE = 5000


class Status(NamedTuple):
    text: str
    tone: Literal["", "pass", "warn", "fail"] = ""


class Done(NamedTuple):
    """An action of this sitting, and the row to which undoing it returns."""

    event: str
    at: Position | None


class Session:
    def __init__(self, review: Review, worklist: Worklist) -> None:
        self.review = review
        self.worklist = worklist
        self.status: Status | None = None
        self.done: list[Done] = []
        self.normalized = False
        self.expanded = False
        self.by_score = False
        self.digits = _digit_stages(review.saved)
        self.warnings = review.warnings
        self.recorded: list[list[RecordedScore]] = []
        self.if_toggled: dict[str, list[int]] = {}
        self.disagreements: dict[int, int] = {}
        self._followed = review.results
        self._flip: tuple[Results, Status] | None = None
        self._jobs: Iterator[object] = iter(())
        self._queue_first = False
        for items in review.dataset.sharing:
            # This builds the index of ids, which the first verdict would otherwise wait for.
            items.find("")
        self._restart()

    @property
    def results(self) -> Results:
        return self.review.results

    @property
    def small(self) -> bool:
        """Whether work on all the rows in view is too short to need slicing."""
        contestants = enumerate(self.review.dataset.contestants)
        rows = sum(len(each.items) * len(self.results.fields_of(number)) for number, each in contestants)
        return rows <= _ROWS_DONE_AT_ONCE

    @property
    def order(self) -> list[int]:
        """The contestants as the scoreboard lists them, each item set on its own."""
        cohorts = self.results.item_sets
        if self.by_score:
            cohorts = [
                sorted(each, key=lambda number: -self.results.tally_so_far(number).rate) for each in cohorts
            ]
        return [number for cohort in cohorts for number in cohort]

    def name(self, contestant: int) -> str:
        return self.review.dataset.contestants[contestant].name

    def item(self, at: Position) -> str:
        """Such as `#28`, with the field where several are in view."""
        shown = self.review.dataset.contestants[at.contestant].items.shown_id(at.item)
        return f"#{shown} {at.field}" if len(self.results.fields_of(at.contestant)) > 1 else f"#{shown}"

    def set_pipeline(self, pipeline: Pipeline, what: str) -> None:
        before = self.results
        self.review.set_pipeline(pipeline)
        self.status = Status(f"{what}: scoring…")
        self._flip = (before, self.status)
        self.follow(pin=True)

    def toggle(self, stage: str) -> None:
        pipeline = self.review.pipeline.toggled(stage)
        self.set_pipeline(pipeline, f"{stage} {'on' if stage in pipeline.stages else 'off'}")

    def set_field(self, field: str) -> None:
        self.review.set_field(field)
        self._flip = None
        self.follow(pin=False)

    def follow(self, *, pin: bool = True) -> None:
        """Rebuild the queue if the review has new results: a new pipeline or field, or a replaced log."""
        if self._followed is not self.results:
            self._followed = self.results
            self.worklist.rebuild(self.worklist.current, pin=pin)
            self._restart()

    def poll(self) -> bool:
        """Look for what other processes did to the logs and the data. Returns whether anything changed."""
        marks = self.review.marks
        news = self.review.refresh()
        self.follow()
        changed = self.review.changed_files()
        warnings = [f"{path} has changed or gone since it was read. R reloads." for path in changed]
        warnings += self.review.warnings
        if self.review.marks is not marks:
            self.status = Status(
                "A verdict log was replaced or removed. The marks now follow the disk.", "warn"
            )
        elif (fresh := _new_kinds(warnings, self.warnings)) and not (
            self.status and self.status.tone == "fail"
        ):
            self.status = Status(fresh[0], "warn")
        news = news or warnings != self.warnings
        self.warnings = warnings
        return news

    def step(self) -> bool:
        """Do a millisecond or two of what is left. Returns whether there was any."""
        # The queue and the scores take turns, so that a step is never two blocks long.
        self._queue_first ^= True
        if not self.worklist.complete and self._queue_first:
            self.worklist.build_block()
            return True
        return next(self._jobs, self) is not self or not self.worklist.complete

    def _restart(self) -> None:
        self.recorded, self.if_toggled, self.disagreements = [], {}, {}
        scoring = self._score()
        if self.small:
            self.results.finish(explain=True)
            for _ in scoring:
                pass
            while not self.worklist.complete:
                self.worklist.build_block()
        self._jobs = (None for job in (scoring, self._try_toggles()) for _ in job)

    def _score(self) -> Iterator[None]:
        results = self.results
        yield from scoring_steps(results)
        self.recorded = [self.review.recorded(number) for number in results.numbers]
        if self._flip:
            before, pending = self._flip
            yield from scoring_steps(before)
            if self.status is pending:
                self.status = Status(pending.text.removesuffix("scoring…") + self._flipped(before))
            self._flip = None
        yield from scoring_steps(results, explain=True)
        if self.review.opinion:
            disagrees = self.review.selector("disagrees")
            for number in self.review.opinion.remarks:
                count = 0
                for block in results.blocks(number):
                    count += sum(map(disagrees, results.positions(number, block)))
                    yield
                self.disagreements[number] = count

    def _flipped(self, before: Results) -> str:
        moved = {number: self.results.flips_since(before, number) for number in self.order}
        now_pass, now_fail = map(sum, zip(*moved.values(), strict=True))
        parts = [
            f"{counted(count, 'row')} now {one if count == 1 else many}"
            for count, one, many in ((now_pass, "passes", "pass"), (now_fail, "fails", "fail"))
            if count
        ]
        if not parts:
            return "no outcome changed"
        changes = [f"{self.name(n)} {up - down:+,}" for n, (up, down) in moved.items() if up or down]
        return ", ".join(parts) + (f" ({', '.join(changes)})" if 0 < len(changes) <= 3 < len(moved) else "")

    def _try_toggles(self) -> Iterator[None]:
        """What each digit key would do. This also makes that toggle instant."""
        results = self.results
        for stage in self.digits:
            other = results.under(results.pipeline.toggled(stage))
            yield from scoring_steps(other)
            self.if_toggled[stage] = [
                other.tally(n).passed - results.tally(n).passed for n in results.numbers
            ]


def _new_kinds(warnings: list[str], known: list[str]) -> list[str]:
    """A warning whose count has changed is no news."""
    kinds = {_COUNT.sub("", each) for each in known}
    return [each for each in warnings if _COUNT.sub("", each) not in kinds]


def _digit_stages(saved: Pipeline) -> tuple[str, ...]:
    """The keys keep their usual stages, but for the last, which make way for others that are in use."""
    extra = [name for name in saved.stages if name not in COMMON_STAGES]
    spare = [name for name in COMMON_STAGES[len(PRESETS["default"]) :] if name not in saved.stages]
    swaps = dict(zip(spare[max(0, len(spare) - len(extra)) :], extra, strict=False))
    return tuple(swaps.get(name, name) for name in COMMON_STAGES)
