"""What the app holds while it runs: the review, the queue, the status line and the view's settings."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from stemreview.data import Position
from stemreview.errors import StemreviewError, WriteError
from stemreview.figures import counted
from stemreview.files import short
from stemreview.project import save_columns
from stemreview.review import Changes, Offer, Results, Review, Worklist, better_preset, fitting_preset
from stemreview.scorer import CustomStage, Pipeline, StageError
from stemreview.tui.asking import Asking
from stemreview.tui.background import Steps, advance, in_thread
from stemreview.tui.correcting import rescoring_steps
from stemreview.tui.counts import JudgedCounts
from stemreview.tui.disagreements import DISAGREES
from stemreview.tui.hints import Hints
from stemreview.tui.scoring import DeferredScoring, Scoring
from stemreview.tui.stage_keys import answer_stages, stage_keys

StatusTone: TypeAlias = Literal["", "pass", "warn", "fail"]

_BLOCKS_BEFORE_CHANGE = 8
"""How many blocks are scored before a slow pipeline takes effect. Later blocks join the queue afterwards."""
_COUNT = re.compile(r"(?<=: )[\d,]+")


class Status(NamedTuple):
    text: str
    tone: StatusTone = ""


class SavedAction(NamedTuple):
    """An action since the app opened, and the row to which undoing it returns."""

    event: str
    at: Position | None


class Change(NamedTuple):
    """A slow pipeline that the user has chosen. The previous pipeline stays in force until `steps` end."""

    results: Results
    description: str
    steps: Steps


class Session:
    def __init__(self, review: Review, worklist: Worklist) -> None:
        self.review, self.dataset, self.worklist = review, review.dataset, worklist
        self.preset = fitting_preset(self.dataset)
        """The preset that hints name, and that one key switches to."""
        self.status: Status | None = None
        self.actions: list[SavedAction] = []
        self.normalized = self.expanded = False
        self.sorted_by = "name"
        self.can_preview = True
        self.stage_keys = stage_keys(review.saved, review.pipeline)
        self.change: Change | None = None
        self.written: set[str] = set()
        self.hints = Hints(self)
        self.counts = JudgedCounts(review)
        self.asking = Asking()
        self._rescoring: Steps = iter(())
        self._offer: Offer | None = None
        self._offering = self._look_for_offer()
        self.warnings = review.warnings
        for items in self.dataset.sharing:
            # This builds the index of ids, which the first verdict would otherwise wait for.
            items.find("")
        self.scoring = Scoring(self, self.results, lambda: None)
        self.scoring.start()

    @property
    def results(self) -> Results:
        return self.review.results

    @property
    def pipeline(self) -> Pipeline:
        """The pipeline that the user chose last, which is in force unless a change is under way."""
        return self.change.results.pipeline if self.change else self.review.pipeline

    @property
    def offer(self) -> Offer | None:
        """A preset that suits the data far better, for as long as the user has chosen no pipeline."""
        return self._offer if self.pipeline == self.review.saved and self.review.origin != "saved" else None

    @property
    def named_model(self) -> str | None:
        return self.review.request.llm.model or self.review.workspace.config.model

    def _look_for_offer(self) -> Steps:
        with self.previewing():
            self._offer = yield from in_thread(partial(better_preset, self.review))

    def step(self, *, may_change: bool) -> bool:
        """Do a moment of background work. Unless `may_change`, a chosen pipeline is kept waiting."""
        if self.change and may_change:
            if not advance(self.change.steps):
                self.change = None
            return True
        return (
            self._step_corrections() or self.hints.step() or self._step_after_scores() or self.scoring.step()
        )

    def _step_corrections(self) -> bool:
        if advance(self._rescoring):
            return True
        self._rescoring = rescoring_steps(self.results)
        return advance(self._rescoring)

    def _step_after_scores(self) -> bool:
        """The count of saved rows and the preset's estimate wait for the scores, which matter more."""
        results = self.results
        if results.progress < 1 or (
            results.has_sentences(self.worklist.contestant) and not results.is_explained
        ):
            return False
        return self.counts.step() or (self.pipeline == self.review.saved and advance(self._offering))

    @property
    def order(self) -> list[int]:
        """The contestants as the scoreboard lists them, one item set after another."""
        results = self.results

        def rank(number: int) -> float:
            if self.sorted_by == "WER" and results.is_explained and results.has_sentences(number):
                return results.word_edits(number, adjudicated=True).rate or 0
            return 0 if self.sorted_by == "name" else -results.tally_so_far(number).adjudicated_rate

        return [number for item_set in results.item_sets for number in sorted(item_set, key=rank)]

    def others_after(self, contestant: int) -> list[int]:
        """The other contestants in the scoreboard's order, starting below this one and wrapping around."""
        order = self.order
        place = order.index(contestant)
        return order[place + 1 :] + order[:place]

    def name(self, contestant: int) -> str:
        return self.results.shown_names[contestant]

    def item(self, at: Position) -> str:
        """The row's name, such as `#28`, with its field where several are in view."""
        shown = self.dataset.contestants[at.contestant].items.shown_id(at.item)
        return f"#{shown} {at.field}" if len(self.results.fields_of(at.contestant)) > 1 else f"#{shown}"

    def say(self, text: str, tone: StatusTone = "") -> None:
        self.status = Status(text, tone)

    def report(self, error: StemreviewError, tone: StatusTone = "warn") -> None:
        """Show an error. A stage that failed is turned off, so that it cannot freeze the app again."""
        if not isinstance(error, StageError):
            self.say(str(error), "fail" if isinstance(error, WriteError) else tone)
            return
        self.change = None
        self.review.disable_stage(error)
        self.say(self.review.stage_failures[error.stage], "fail")
        try:
            self.follow_results()
        except StageError as another:
            self.report(another)

    @contextmanager
    def previewing(self) -> Iterator[None]:
        """Wraps a trial of other pipelines. If a stage in use fails there, it stays on and previews stop."""
        try:
            yield
        except StageError as error:
            if error.stage not in self.review.pipeline.stages:
                raise
            self.can_preview = False
            self.review.notes.append(f"Stopped trying other pipelines. {error}")
            raise StemreviewError(self.review.notes[-1]) from error

    def set_pipeline(self, pipeline: Pipeline, change: str, *, keep_keys: bool = False) -> None:
        if failed := pipeline.disabled.intersection(pipeline.stages):
            raise StemreviewError(f"{min(failed)} failed, so it stays off until R reloads. ! shows why.")
        if not keep_keys or set(answer_stages(pipeline)) - self.stage_keys.keys():
            self.stage_keys = stage_keys(self.review.saved, pipeline)
        self.status = pending = Status(f"{change}: scoring…")
        self.change = None
        if pipeline != self.review.pipeline and (chosen := self.results.under(pipeline)).pending_count:
            self.change = Change(chosen, change, self._prepare(chosen, change, pending))
        else:
            self._put_in_force(pipeline, change, pending)

    def _prepare(self, chosen: Results, change: str, pending: Status) -> Steps:
        scoring = DeferredScoring(chosen, self.worklist)
        yield from scoring.quick_rows(_BLOCKS_BEFORE_CHANGE)
        yield from scoring.cursor_row()
        self.change = None
        self._put_in_force(chosen.pipeline, change, pending)

    def _put_in_force(self, pipeline: Pipeline, change: str, pending: Status) -> None:
        before = self.results
        self.review.set_pipeline(pipeline)

        def announce() -> None:
            nonlocal pending
            if self.status is pending:
                flips, wer = self._describe_flips(before), self.scoring.describe_wer()
                self.status = pending = Status(f"{change}: {flips}{wer}")

        self.follow_results(before, announce)

    def toggle(self, stage: str) -> None:
        pipeline = self.pipeline.toggled(stage)
        self.set_pipeline(pipeline, f"{stage} {'on' if stage in pipeline.stages else 'off'}", keep_keys=True)

    def set_preset(self, name: str) -> None:
        self.set_pipeline(self.pipeline.with_preset(name), f"preset {name}")

    def put_stage(self, stage: CustomStage, in_place_of: str | None = None) -> None:
        """Turn on a stage that the user has written or edited."""
        self.written.add(stage.name)
        self.review.stage_failures.pop(in_place_of or stage.name, None)
        self.set_pipeline(self.pipeline.with_custom(stage, in_place_of), f"{stage.name} on (w saves it)")

    def reset_pipeline(self) -> None:
        """The stages that the user has written since the last save are turned off, but not lost."""
        saved = self.review.saved
        own = (stage for stage in self.pipeline.custom if stage.name in self.written)
        kept = saved.with_definitions(stage for stage in own if not saved.definition(stage.name))
        self.set_pipeline(kept, f"Pipeline reset ({self.review.origin})")

    def set_field(self, field: str) -> None:
        self.review.set_field(field)
        self.follow_results(pin=False)
        if self.change:
            self.set_pipeline(self.pipeline, self.change.description, keep_keys=True)

    def show_changes(self, name: str, changes: Changes) -> None:
        """The status names the old contestant, since a narrow queue's title has no room for it."""
        self.worklist.show_changes(name, changes)
        self.say(f"{name.capitalize()} in {self.name(changes.new)} since {self.name(changes.old)}")

    def follow_results(
        self, before: Results | None = None, announce: Callable[[], None] = lambda: None, *, pin: bool = True
    ) -> None:
        """List and score anew if the pipeline or the field has changed, or a log was replaced."""
        if self.scoring.results is not self.results:
            self.scoring = Scoring(self, before or self.results, announce)
            self.worklist.rebuild(self.worklist.current or self.worklist.anchor, pin=pin)
            self.scoring.start()

    def save_columns(self) -> None:
        workspace = self.review.workspace
        save_columns(workspace.config_path, workspace.reading)
        self.say(f"Columns saved in {short(workspace.config_path)}", "pass")

    def poll(self) -> bool:
        """Look for what other processes did to the logs and the data. Returns whether anything changed."""
        review, marks, old_warnings = self.review, self.review.marks, self.warnings
        # Read before the refresh, so that a batch counts as ended only once all its opinions are loaded.
        is_between_batches = self.asking.is_between_batches
        has_events = review.refresh()
        if self.worklist.filter == DISAGREES and not review.opinions:
            self.worklist.show("fails")
            self.say("The judge's opinions are gone from the disk, so the fails are listed.", "warn")
            has_events = True
        self.follow_results()
        if is_between_batches and (summary := self.asking.continue_or_report(review)):
            self._report_asking(summary)
        changed_files = [
            f"{path} has changed or gone since it was read. R reloads." for path in review.changed_files()
        ]
        self.warnings = changed_files + review.warnings
        # A warning is not new if only its count has changed.
        kinds = {_COUNT.sub("", warning) for warning in old_warnings}
        new = [warning for warning in self.warnings if _COUNT.sub("", warning) not in kinds]
        if review.marks is not marks:
            self.say("A verdict log was replaced or removed. The marks now follow the disk.", "warn")
        elif new and not (self.status and self.status.tone == "fail"):
            self.say(new[0], "warn")
        self.warnings += filter(None, [self.asking.problem])
        return has_events or is_between_batches or self.warnings != old_warnings

    def _report_asking(self, summary: str) -> None:
        """Keep the summary in the notes, since the next key clears the status. It never replaces an error."""
        if summary != self.asking.problem:
            self.review.notes.append(summary)
        if not (self.status and self.status.tone == "fail"):
            self.say(summary, "warn" if self.asking.problem else "")

    def _describe_flips(self, before: Results) -> str:
        flips = {self.name(number): self.results.flips_since(before, number) for number in self.order}
        now_pass, now_fail = map(sum, zip(*flips.values(), strict=True))
        totals = [
            f"{counted(count, 'row')} now {singular if count == 1 else plural}"
            for count, singular, plural in ((now_pass, "passes", "pass"), (now_fail, "fails", "fail"))
            if count
        ]
        overruled = self.results.confusion_so_far().false_pass - before.confusion_so_far().false_pass
        if overruled > 0 and now_pass and self.results.has_sentences(self.worklist.contestant):
            totals.insert(1, f"{overruled:,} against {'its verdict' if overruled == 1 else 'their verdicts'}")
        changes = [f"{name} {up - down:+,}" for name, (up, down) in flips.items() if up or down]
        details = f" ({', '.join(changes)})" if 0 < len(changes) <= 3 < len(flips) else ""
        return ", ".join(totals) + details or "no outcome changed"
