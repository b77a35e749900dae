"""The public Python API: the headless commands, as calls that return their JSON shapes."""

import os
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Literal, NotRequired, TypeAlias, TypedDict, TypeVar

import msgspec

from stemreview.data import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.export import ExportedRow, Job, Scoreboard, batches, build_scoreboard, export, format_for
from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.review import CLEAR, Review, Ruling, chosen_rows, log_entries
from stemreview.scorer import Cause, parse_stages
from stemreview.store import Verdict

AnyPath: TypeAlias = str | os.PathLike[str]
Said: TypeAlias = Literal["acceptable", "unacceptable", "unsure", "bad_reference", "clear"]
Word = TypeVar("Word", bound=StrEnum)


class LoggedSubject(TypedDict):
    key: str
    replaces: list[str]
    item: str
    field: str
    references: list[str]
    prediction: str | None
    context: str | None
    contestant: str | None
    passed: bool | None
    verdict: NotRequired[str | None]
    note: NotRequired[str | None]


class LoggedEvent(TypedDict):
    """An undo has `undoes`, and any other event has the rest of the optional keys."""

    v: int
    id: str
    at: str
    reviewer: str
    op: str
    undone: bool
    undoes: NotRequired[str | None]
    verdict: NotRequired[str | None]
    note: NotRequired[str | None]
    via: NotRequired[str]
    pipeline: NotRequired[list[str]]
    match: NotRequired[str]
    subjects: NotRequired[list[LoggedSubject]]


class History(TypedDict):
    events: list[LoggedEvent]
    warnings: list[str]


class Evaluation:
    """Results under one pipeline, as `load` returns them. Each call sees everyone's latest verdicts."""

    def __init__(self, review: Review) -> None:
        self._review = review

    def __repr__(self) -> str:
        names = [each.name for each in self._review.dataset.contestants]
        return f"<Evaluation of {names}, field {self._review.results.field!r}>"

    def _current(self) -> Review:
        self._review.refresh()
        return self._review

    def score(self) -> Scoreboard:
        """The scoreboard, as `stemreview score --json` prints it."""
        return build_scoreboard(self._current())

    def rows(self, only: str = "all") -> Iterator[ExportedRow]:
        """The rows that a filter chooses, as `stemreview export` prints them, made as you iterate."""
        return chain.from_iterable(batches(Job(self._current(), only)))

    def mark(
        self,
        contestant: str,
        verdict: Said,
        *,
        item: str | int | None = None,
        cause: str | None = None,
        note: str | None = None,
    ) -> str | None:
        """Record a verdict on one item, or on a cause's open rows. The contestant `all` is every one.

        Returns the action's id once it is on disk, or None if no row was left to mark.
        """
        if (item is None) == (cause is None):
            raise StemreviewError("Say which rows are meant: pass either `item` or `cause`.")
        if not isinstance(note, str | None):
            raise StemreviewError(f"The note {note!r} is not text. Pass a string, or None.")
        said = None if verdict == CLEAR else _word(Verdict, verdict, CLEAR)
        review = self._current()
        rows = chosen_rows(
            review.results, [contestant], str(item) if cause is None else _word(Cause, cause), said
        )
        event = review.judge((Ruling(at, said, note) for at in rows), "bulk" if cause else "single")
        return event.id if event else None

    def undo(self, id: str) -> str:
        """Undo one of your actions, by its id or the start of it. Returns the id of the undo."""
        return self._review.undo(id).id

    def log(self) -> History:
        """Every reviewer's actions, oldest first, as `stemreview log --json` prints them."""
        review = self._current()
        events = msgspec.convert(list(log_entries(review.marks)), list[LoggedEvent])
        return {"events": events, "warnings": review.warnings}

    def export(self, path: AnyPath, format: str | None = None, only: str = "all") -> int:
        """Write a file, by default in the format of its suffix. Returns the number of rows written."""
        target = Path(path)
        return export(self._current(), format or format_for(target), target, only)


def load(
    *paths: AnyPath,
    field: str | None = None,
    stages: str | Sequence[str] | None = None,
    preset: str | None = None,
    match: str | None = None,
    config: AnyPath | None = None,
    annotations: AnyPath | None = None,
    reviewer: str | None = None,
    references: AnyPath | None = None,
    id_key: str | None = None,
    reference_key: str | None = None,
    prediction_key: str | Sequence[str] = (),
    context_key: str | Sequence[str] = (),
    split_references: str | None = None,
    encoding: str | None = None,
) -> Evaluation:
    """Read files and folders of results. Each keyword is the command line's option of that name."""
    if not paths:
        raise StemreviewError("There is nothing to load. Pass a file or a folder of results.")
    request = Request(
        paths=tuple(Path(each).absolute() for each in paths),
        field=field,
        stages=None if stages is None else _stages(stages),
        preset=preset,
        match=match,
        config=_absolute(config),
        annotations=_absolute(annotations),
        reviewer=reviewer,
        reading=ReadOptions(
            references=_absolute(references),
            id_key=id_key,
            reference_key=reference_key,
            prediction_keys=_several(prediction_key),
            context_keys=_several(context_key),
            split_references=split_references,
            encoding=encoding,
        ),
    )
    return Evaluation(open_review(request))


def _absolute(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path).absolute()


def _several(keys: str | Sequence[str]) -> tuple[str, ...]:
    return (keys,) if isinstance(keys, str) else tuple(keys)


def _stages(stages: str | Sequence[str]) -> tuple[str, ...]:
    """A list of names, or the text of --stages. No stage is named `none`."""
    return parse_stages(stages if isinstance(stages, str) else ",".join(stages))


def _word(kind: type[Word], given: str, *more: str) -> Word:
    try:
        return kind(given)
    except ValueError:
        choices = ", ".join((*kind, *more))
        raise StemreviewError(
            f"There is no {kind.__name__.lower()} {given!r}. Choose one of: {choices}."
        ) from None
