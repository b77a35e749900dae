"""What every front end works through: toggle, judge, undo, refresh."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from stemreview.data import ALL_FIELDS, DEFAULT_FIELD, Dataset, Position
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.files import short
from stemreview.project import Request, Workspace, save_pipeline
from stemreview.review.cache import OutcomeCache
from stemreview.review.filters import Selector, build_selector, filter_name
from stemreview.review.headline import ReportedScore, reported_score
from stemreview.review.marks import Marks
from stemreview.review.opinion import ItemOpinion, Opinion
from stemreview.review.opinions import Opinions
from stemreview.review.recorded import RecordedScore, recorded_score
from stemreview.review.results import Results
from stemreview.review.rulings import Ruling, spelled_out
from stemreview.review.start import starting_point
from stemreview.scorer import TEXT_FIELD, Pipeline, StageError
from stemreview.store import Action, Decision, Event, Ledger, Log, OpinionLog, Via, new_event

NOT_ONE_RANKING = "The contestants answered different sets of items, so this is not one ranking."


class Review:
    """Loaded data, the pipeline in force, and the verdicts. An action is on disk before any mark changes.

    `saved` is the pipeline that the data opens with, and `origin` says where it comes from.
    """

    def __init__(
        self, request: Request, workspace: Workspace, dataset: Dataset, opinions: Opinions | None = None
    ) -> None:
        self.request = request
        self.workspace = workspace
        self.dataset = dataset
        self.opinions = Opinions(dataset, OpinionLog(workspace.annotations)) if opinions is None else opinions
        self.reviewer = workspace.reviewer
        self.log = Log(workspace.annotations, workspace.reviewer)
        self.notes = [*dataset.notes, *self.opinions.notes]
        self.stage_failures: dict[str, str] = {}
        self._stamps = {path: _stamp(path) for path in dataset.files}
        self._files = [self.log.name_of(contestant.path) for contestant in dataset.contestants]
        marks = self._build_marks(Ledger(self.log.read().events))
        self._cache = OutcomeCache(dataset)
        self._choose_pipeline()
        self.results = Results(dataset, self._cache, marks, self.saved, self._known_field(workspace.field))

    def _build_marks(self, ledger: Ledger) -> Marks:
        return Marks(self.dataset, ledger, self.reviewer if self.request.blind else None, self._files)

    def _choose_pipeline(self) -> None:
        """Flags or a config replace the pipeline of a tool's log, whose stages can still be toggled."""
        start = starting_point(self.dataset, self._cache)

        def chosen(request: Request) -> tuple[Pipeline, str]:
            pipeline, origin = self.workspace.pipeline(request, start.pipeline.custom if start else ())
            if start is None or origin != "default":
                return pipeline, origin
            return replace(start.pipeline, custom=pipeline.custom, tolerance=pipeline.tolerance), start.origin

        self.saved, self.origin = chosen(self.request)
        self._without_flags, origin = chosen(Request(self.request.paths))
        if start and self.origin == origin != "saved":
            self.notes.append(start.note)
        is_asked_for = self.request.match and self.saved.rule.is_recorded
        if is_asked_for and not self.dataset.has_recorded:
            raise StemreviewError(
                "The data holds no recorded outcomes. Name a column of passes and fails with --recorded-key."
            )

    def _known_field(self, field: str | None) -> str:
        fields = self.dataset.fields
        if field is None:
            return _first_field(self.dataset)
        if field != ALL_FIELDS and field not in fields:
            source = "" if self.request.field else f"{short(self.workspace.config_path)}: "
            choices = ", ".join((*fields, ALL_FIELDS))
            raise StemreviewError(f"{source}The data has no field {field!r}. Choose one of: {choices}.")
        return field

    @property
    def pipeline(self) -> Pipeline:
        return self.results.pipeline

    @property
    def marks(self) -> Marks:
        return self.results.marks

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Every file that was read as data."""
        return (*self.dataset.files, *self.opinions.files)

    @property
    def new_folder_warning(self) -> str | None:
        is_new = self.log.has_made_folder or self.opinions.log.has_made_folder
        return self.workspace.new_folder_warning if is_new else None

    @property
    def warnings(self) -> list[str]:
        found = [*self.dataset.warnings, *self.workspace.warnings, *self.log.warnings]
        found += filter(None, [self.new_folder_warning, *self.stage_failures.values()])
        if self.request.tolerance is not None and not self.pipeline.rule.judge:
            found.append(f"The match rule {self.pipeline.match} ignores --tolerance. Add --preset answer.")
        unrecorded = [contestant.name for contestant in self.dataset.contestants if not contestant.recorded]
        if unrecorded and self.pipeline.rule.is_recorded:
            found.append(
                f"No outcomes are recorded for {listed(unrecorded, most=5)}, so those rows are scored by the "
                f"stages and match {self.pipeline.without_recorded.match}. "
                "Pass --preset or --stages to score all contestants alike."
            )
        found += self.opinions.warnings
        contestants = enumerate(self.dataset.contestants)
        if lacking := [run.name for number, run in contestants if not self.results.fields_of(number)]:
            found.append(
                f"Not scored, for lack of the field {self.results.field!r}: {listed(lacking, most=5)}. "
                "Pass --field all, or choose another field."
            )
        if len(self.results.item_sets) > 1:
            found.append(NOT_ONE_RANKING)
        if stale := self.marks.stale_rows():
            found.append(
                f"Rows with a stale verdict: {stale:,}. Those are on other texts, and do not count. "
                "The filter `stale` lists them."
            )
        if unmatched := len(self.marks.unmatched.lost):
            found.append(
                f"Verdicts that match no loaded row: {unmatched:,}. "
                f"They are kept in {short(self.log.folder)}."
            )
        return found

    def defer_slow_scoring(self) -> None:
        """From now on the main thread scores nothing under a slow pipeline. See `Results`."""
        self._cache.defers_slow = True
        self.set_pipeline(self.pipeline)

    def set_pipeline(self, pipeline: Pipeline) -> None:
        self.results = self.results.under(pipeline)

    def disable_stage(self, error: StageError) -> None:
        """Turn off the stage that failed, in every pipeline that this review scores with."""
        name = error.stage
        self.stage_failures[name] = f"Turned off {name}. {error}"
        if name in self.saved.stages:
            self.origin += f" without {name}"
        self.saved = self.saved.with_disabled(name)
        self._without_flags = self._without_flags.with_disabled(name)
        self.set_pipeline(self.pipeline.with_disabled(name))

    def set_field(self, field: str) -> None:
        self.results = Results(self.dataset, self._cache, self.marks, self.pipeline, self._known_field(field))

    def save_pipeline(self, pipeline: Pipeline | None = None) -> Path:
        """Save a pipeline, by default the one in force."""
        pipeline = pipeline or self.pipeline
        save_pipeline(self.workspace.config_path, pipeline, self.saved)
        self.saved = self._without_flags = pipeline
        self.origin = "saved"
        return self.workspace.config_path

    @property
    def baseline(self) -> Pipeline:
        """What the filter `newly-passing` compares with: the pipeline that the data opened with.

        While that one is in force, it is the pipeline that there would be without flags.
        """
        return self._without_flags if self.pipeline == self.saved else self.saved

    def selector(self, name: str) -> Selector:
        opinions_on = self.opinions_on if self.opinions else None
        return build_selector(filter_name(name), self.results, self.baseline, opinions_on)

    def opinions_on(self, at: Position) -> list[tuple[Opinion, ItemOpinion]]:
        """What the other scorers say of a row. A blind review hides it until the reviewer's own verdict."""
        if self.marks.hides(at):
            return []
        return [(opinion, remark) for opinion in self.opinions if (remark := opinion.on(at))]

    def recorded(self, contestant: int) -> list[RecordedScore]:
        """The scores that the contestant's own tool wrote down, the main one first."""
        return [
            recorded_score(self.dataset, self._cache, self.pipeline, contestant, recorded)
            for recorded in self.dataset.contestants[contestant].recorded
        ]

    def reported(self, contestant: int) -> ReportedScore | None:
        run = self.dataset.contestants[contestant].run
        main = next(iter(self.recorded(contestant)), None) if run.headline else None
        return reported_score(run, self.results.tally(contestant).rate, main)

    def compose(
        self, rulings: Iterable[Ruling], via: Via, *, resolve: bool = False, only_changes: bool = False
    ) -> Event | None:
        """The event that would record these rulings as one action, or None if it would say nothing."""
        self.refresh()
        action = Action(self.reviewer, via, self.pipeline.stages, self.pipeline.match, resolve, only_changes)
        decisions = (
            self._decision(full)
            for ruling in rulings
            for full in spelled_out(ruling, self.results, self.reviewer, resolve=resolve)
        )
        return action.compose(self.marks.attached, decisions)

    def _decision(self, ruling: Ruling) -> Decision:
        at, verdict, note, corrected, withdraws = ruling
        passed = self.results.passes(at) if self.results.can_read(at) else None
        row, file = self.dataset.row(at), self._files[at.contestant]
        return Decision(row, passed, verdict, note, file, corrected or (), bool(withdraws))

    def judge(
        self,
        rulings: Iterable[Ruling],
        via: Via = "single",
        *,
        resolve: bool = False,
        only_changes: bool = False,
    ) -> Event | None:
        """Compose one action and record it. Raises WriteError if it is not saved."""
        event = self.compose(rulings, via, resolve=resolve, only_changes=only_changes)
        return event and self._record(event)

    def undo(self, event_id: str) -> Event:
        """Undo one of the reviewer's own actions, by its id or the start of it. Returns the undo."""
        self.refresh()
        ledger = self.marks.ledger
        found = [event for known, event in ledger.events.items() if event_id and known.startswith(event_id)]
        if len(found) != 1:
            problem = "Several actions start with" if found else "No action has"
            raise StemreviewError(
                f"{problem} the id {event_id!r} in {short(self.log.folder)}. `stemreview log` lists the ids."
            )
        [event] = found
        if event.op == "undo":
            raise StemreviewError(f"{event.id} is an undo, which cannot be undone. Judge the rows again.")
        if event.id in ledger.undone:
            raise StemreviewError(f"{event.id} is undone already.")
        if event.reviewer != self.reviewer:
            raise StemreviewError(
                f"{event.id} is by {event.reviewer!r}, and you are {self.reviewer!r}. Overrule it with "
                "`mark --resolve`, or pass --reviewer if it is yours."
            )
        return self._record(new_event(self.reviewer, "undo", undoes=event.id))

    def _record(self, event: Event) -> Event:
        self.log.append(event)
        self.refresh()
        return event

    def refresh(self) -> bool:
        """Read what any process has written to the logs. Returns whether there was anything."""
        has_new_opinions = self.opinions.log.refresh()
        events, restart = self.log.read()
        ledger = self.marks.ledger
        if restart and not set(ledger.events.values()) <= set(events):
            marks = self._build_marks(Ledger(events))
            self.results = Results(self.dataset, self._cache, marks, self.pipeline, self.results.field)
            return True
        touched = ledger.add(events)
        self.results.recount(self.marks.update(touched))
        return bool(touched) or has_new_opinions

    def changed_files(self) -> list[Path]:
        """The data files that have changed or gone since they were read."""
        return [path for path, stamp in self._stamps.items() if _stamp(path) != stamp]


def _first_field(dataset: Dataset) -> str:
    """`stem` or else the first field, unless that would leave out a contestant: then all fields."""
    if DEFAULT_FIELD in dataset.fields:
        return DEFAULT_FIELD
    first = dataset.fields[0]
    shared = all(first in items.fields or items.fields == (TEXT_FIELD,) for items in dataset.sharing)
    return first if shared else ALL_FIELDS


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
