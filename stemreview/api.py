"""The public Python API: the headless commands, as calls that return their JSON shapes."""

import json
import logging
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

from stemreview.data import Breakdown, ReadOptions, compact_json
from stemreview.errors import StemreviewError
from stemreview.export import (
    Comparison,
    ExportedRow,
    Job,
    Json,
    Scoreboard,
    batches,
    build_scoreboard,
    check_report,
    export,
    format_for,
    rounded,
    suggest_report,
)
from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.review import Review, chosen_rulings, log_entries, verdict_named
from stemreview.scorer import Cause, Scorer, parse_stages, scorer_for

AnyPath: TypeAlias = str | os.PathLike[str]
VerdictName: TypeAlias = Literal[
    "acceptable", "unacceptable", "unsure", "bad_reference", "clear",
    "algorithm-error", "algorithm error", "algorithm_error", "model-error", "model error", "model_error",
    "bad-reference", "bad reference",
]  # fmt: skip
Choice = TypeVar("Choice", bound=StrEnum)


class Evaluation:
    """Results under one pipeline, as `load` returns them. Each call sees everyone's latest verdicts."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._breakdowns: dict[str, Breakdown] = {}

    def __repr__(self) -> str:
        return f"<Evaluation of {self._review.results.names}, field {self._review.results.field!r}>"

    def _current(self) -> Review:
        self._review.refresh()
        return self._review

    @property
    def scorer(self) -> Scorer:
        """The scorer that gives these results, to use on other data."""
        return scorer_for(self._review.pipeline)

    def _breakdown(self, by: str | None) -> Breakdown | None:
        by = _optional_text("by", by)
        if by is not None and by not in self._breakdowns:
            self._breakdowns[by] = self._review.dataset.breakdown_by(by)
        return None if by is None else self._breakdowns[by]

    def score(self, *, by: str | None = None) -> Scoreboard:
        """The scoreboard, as `stemreview score --json` prints it. `by` names a column to break it down by."""
        return rounded(build_scoreboard(self._current(), breakdown=self._breakdown(by)))

    def rows(self, only: str = "all") -> Iterator[ExportedRow]:
        """The rows that a filter chooses, as `stemreview export` prints them, made as you iterate."""
        return chain.from_iterable(batches(Job(self._current(), _text("only", only))))

    def check(self, max_errors: int = 0, *, limit: int = 10) -> Json:
        """The scorer against the verdicts, as `stemreview check --json` prints it. See its key `ok`."""
        return check_report(self._current(), _count("max_errors", max_errors), _count("limit", limit))

    def suggest(self, false_pass_weight: float = 2.0, *, limit: int = 5) -> Json:
        """The pipelines that best agree with the verdicts, as `stemreview suggest --json` prints them."""
        if not isinstance(false_pass_weight, int | float):
            raise StemreviewError(f"`false_pass_weight` is {false_pass_weight!r}. Pass a number above 0.")
        return suggest_report(self._current(), float(false_pass_weight), _count("limit", limit, least=1))

    def compare(
        self,
        *contestants: str | Sequence[str],
        adjudicated: bool = False,
        grid: bool = False,
        by: str | None = None,
    ) -> Json:
        """The named contestants, or every pair, as `stemreview compare --json` prints them."""
        names = [name for given in contestants for name in _several("contestants", given)]
        return Comparison(self._current(), names, adjudicated, self._breakdown(by)).report(grid=grid)

    def mark(
        self,
        contestant: str,
        verdict: VerdictName,
        *,
        item: str | int | None = None,
        cause: str | None = None,
        note: str | None = None,
        reference: str | Sequence[str] | None = None,
    ) -> str | None:
        """Record a verdict on one item, or on a cause's open rows. The contestant `all` is every one.

        With `bad_reference`, `reference` is the item's right reference, or all of them.
        Returns the action's id once it is on disk, or None if no row was left to mark.
        """
        if (item is None) == (cause is None):
            raise StemreviewError("Say which rows are meant: pass either `item` or `cause`.")
        note = _optional_text("note", note)
        chosen, texts, review = verdict_named(verdict), _references(reference), self._current()
        target = str(item) if cause is None else _choice(Cause, cause)
        rulings = chosen_rulings(
            review.results, [_text("contestant", contestant)], target, chosen, note, texts
        )
        was_warned = review.new_folder_warning
        event = review.judge(rulings, "bulk" if cause else "single")
        if review.new_folder_warning != was_warned:
            logging.getLogger("stemreview").warning(review.new_folder_warning)
        return event.id if event else None

    def undo(self, id: str) -> str:
        """Undo one of your actions, by its id or the start of it. Returns the id of the undo."""
        return self._review.undo(_text("id", id)).id

    def log(self) -> Json:
        """Every reviewer's actions, oldest first, as `stemreview log --json` prints them."""
        review = self._current()
        events = json.loads(compact_json(list(log_entries(review.marks))))
        return {"events": events, "warnings": review.warnings}

    def export(
        self,
        path: AnyPath,
        format: str | None = None,
        only: str = "all",
        *,
        force: bool = False,
        limit: int | None = None,
    ) -> int:
        """Write a file, by default in the format of its suffix. Returns the number of rows written.

        A sheet that holds verdicts or notes not yet imported is replaced only with `force`. `limit` is the
        most failures and judged rows that the HTML report lists, by default 20,000.
        """
        format = _optional_text("format", format)
        target, only = _path("path", path), _text("only", only)
        limit = None if limit is None else _count("limit", limit)
        return export(self._current(), format or format_for(target), target, only, force=force, limit=limit)


def load(
    *paths: AnyPath | Mapping[str, object],
    field: str | None = None,
    stages: str | Sequence[str] | None = None,
    preset: str | None = None,
    match: str | None = None,
    tolerance: float | None = None,
    config: AnyPath | None = None,
    annotations: AnyPath | None = None,
    reviewer: str | None = None,
    references: AnyPath | None = None,
    id_key: str | None = None,
    reference_key: str | None = None,
    prediction_key: str | Sequence[str] = (),
    context_key: str | Sequence[str] = (),
    choices_key: str | Sequence[str] = (),
    recorded_key: str | None = None,
    split_references: str | None = None,
    encoding: str | None = None,
    keep: str | Sequence[str] = (),
) -> Evaluation:
    """Read files and folders of results, or one dict of tables in memory by their contestants' names.

    A table is an iterable of dicts, a pandas, Polars or Arrow table, or a Hugging Face Dataset. Each keyword
    is the command line's option of that name.
    """
    if not paths:
        raise StemreviewError("There is nothing to load. Pass a file or a folder of results.")
    tables = paths[0] if len(paths) == 1 and isinstance(paths[0], Mapping) else None
    request = Request(
        paths=() if tables is not None else tuple(map(_data_path, paths)),
        field=_optional_text("field", field),
        stages=None if stages is None else _stages(stages),
        preset=_optional_text("preset", preset),
        match=_optional_text("match", match),
        tolerance=tolerance,
        config=_absolute("config", config),
        annotations=_absolute("annotations", annotations),
        reviewer=_optional_text("reviewer", reviewer),
        reading=ReadOptions(
            references=_absolute("references", references),
            id_key=_optional_text("id_key", id_key),
            reference_key=_optional_text("reference_key", reference_key),
            prediction_keys=_several("prediction_key", prediction_key),
            context_keys=_several("context_key", context_key),
            choices_keys=_several("choices_key", choices_key),
            recorded_key=_optional_text("recorded_key", recorded_key),
            split_references=_optional_text("split_references", split_references),
            encoding=_optional_text("encoding", encoding),
            extra_keys=_several("keep", keep),
        ),
    )
    return Evaluation(open_review(request, tables=tables))


def _data_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise StemreviewError(
            f"A value of type {type(path).__name__} cannot be loaded here. Pass paths, or else one dict "
            'that names each table, as in load({"run-a": records, "run-b": frame}).'
        )
    return _path("path", path).absolute()


def _count(name: str, value: int, least: int = 0) -> int:
    if not isinstance(value, int) or value < least:
        raise StemreviewError(f"`{name}` is {value!r}. Pass a whole number, {least} or more.")
    return value


def _path(name: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise StemreviewError(f"`{name}` is {reprlib.repr(path)}. Pass a path, as a string or a Path.")
    return Path(path)


def _absolute(name: str, path: AnyPath | None) -> Path | None:
    return None if path is None else _path(name, path).absolute()


def _text(name: str, value: object, remedy: str = "Pass a string.") -> str:
    if not isinstance(value, str):
        raise StemreviewError(f"`{name}` has the value {reprlib.repr(value)}, which is not text. {remedy}")
    # The JSON encoders refuse subclasses of str, such as NumPy's.
    return str.__str__(value)


def _optional_text(name: str, value: object) -> str | None:
    return None if value is None else _text(name, value)


def _several(name: str, given: object, remedy: str = "Pass a string, or a list of them.") -> tuple[str, ...]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        given = () if given is None else (given,)
    return tuple(_text(name, value, remedy) for value in given)


def _references(given: str | Sequence[str] | None) -> tuple[str, ...]:
    remedy = "Pass a string, or a list of one or more strings."
    texts = _several("reference", given, remedy)
    if given is not None and (not texts or isinstance(given, Mapping)):
        raise StemreviewError(f"`reference` is {given!r}. {remedy}")
    return texts


def _stages(stages: str | Sequence[str]) -> tuple[str, ...]:
    remedy = "`load` takes stages by name. To use a function as a stage, make a `Scorer`."
    return parse_stages(",".join(_several("stages", stages, remedy)))


def _choice(kind: type[Choice], given: str) -> Choice:
    try:
        return kind(given)
    except ValueError:
        choices = ", ".join(kind)
        raise StemreviewError(
            f"There is no {kind.__name__.lower()} {given!r}. Choose one of: {choices}."
        ) from None
