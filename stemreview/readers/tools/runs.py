"""Runs that a tool spreads over several files, and the way back to reading one of them as a plain table."""

import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TypeVar

from stemreview.data import Contestant, Headline, Run
from stemreview.errors import ColumnsError, InputError
from stemreview.readers.columns import layout
from stemreview.readers.generic import TABLES
from stemreview.readers.reader import CompanionError, LoadState
from stemreview.readers.syntax import RawTable, Source, tables_in
from stemreview.readers.tools.samples import Sample, contestant, left_out_without
from stemreview.readers.tools.scores import GRADED_MEAN, mean_of, outcomes_of
from stemreview.readers.values import Json, as_references, list_in_text
from stemreview.scorer import Texts

_T = TypeVar("_T")
_GRADED = re.compile(
    r"(?i)rouge|bleu|chrf|f1|bert|cider|meteor|similarity|perplexity|bits_per|(?<![a-z])(?:[wct]er|mrr)(?![a-z])"
)


def folders_of(source: Source) -> tuple[str, ...]:
    """The names of the folders above a file, however its path was spelled."""
    return Path(os.path.abspath(source.folder)).parts if source.folder else ()  # noqa: PTH100


def model_of(source: Source, *kinds: str) -> str | None:
    """The model of a file at `KIND/MODEL/FILE`."""
    folders = folders_of(source)
    return folders[-1] if len(folders) > 2 and folders[-2] in kinds else None


def twin(source: Source, own: str, other: str) -> Path | None:
    """The file's folder with `other` in place of the nearest `own`: from `reviews/m` to `reports/m`."""
    folders = folders_of(source)
    if source.folder is None or own not in folders:
        return None
    depth = folders[::-1].index(own)
    below = folders[len(folders) - depth :]
    return Path(os.path.normpath(source.folder.joinpath(*[".."] * (depth + 1), other, *below)))


def files_in(load: LoadState, folder: Path | None, suffix: str = ".json") -> Mapping[str, Source]:
    """The folder's files of one kind, by their stem."""
    return load.cached(
        (folder, suffix), lambda: {file.stem: file for file in load.within(folder) if file.suffix == suffix}
    )


def read_companion(
    load: LoadState, file: Source | None, read: Callable[[Source], _T] = Source.document
) -> _T | None:
    """What another file of the run holds. If it is damaged, that is a warning and the run still opens."""
    if file is None:
        return None
    load.claim(file)
    try:
        with file.borrowed():
            return read(file)
    except InputError as error:
        load.faults.append(error.with_traceback(None))
        return None


def open_instead(source: Source, load: LoadState, files: Iterable[Source], remedy: str) -> NoReturn:
    """Let a summary or another companion stand for the files that hold the run's items."""
    for file in files:
        load.include(file)
        load.claim(source)
    raise CompanionError(source.path, "this file describes a run, but does not hold its answers", remedy)


def first_table(source: Source) -> RawTable | None:
    return next(tables_in(source), None)


def column_names(source: Source) -> Collection[str]:
    """The columns of a Parquet or Arrow file, or the keys of a JSON file's first record."""
    batch = next(source.arrow_batches(), None) if source.is_arrow else None
    return batch.columns() if batch else source.first_record


def is_picked(source: Source, load: LoadState, *, joins: bool = False) -> bool:
    """Whether the user chose columns that the file has, and so wants it read as a plain table.

    A file that `joins` can also take its references from `--references`.
    """
    options = load.options
    keys = list(options.prediction_keys)
    if not options.references:
        keys += filter(None, [options.id_key, options.reference_key, *options.context_keys])
    table = first_table(source) if keys else None
    if not (table and all(layout.find_key(table, key) for key in keys)):
        return joins and bool(options.references) and not keys
    source.note("read as a plain table, without the tool's own scores, since key options choose its columns")
    return True


def read_as_table(source: Source, load: LoadState, run: Run, problem: str, remedy: str) -> list[Contestant]:
    """Predictions that lack the tool's references may have some in another column or another file."""
    try:
        return [replace(found, run=run) for found in TABLES.read(source, load)]
    except ColumnsError:
        raise source.error(problem, remedy) from None


def scored_contestant(
    source: Source,
    load: LoadState,
    samples: Sequence[Sample],
    run: Run,
    main: str | None,
    reported: Headline | None,
    part: str | None = None,
) -> Contestant:
    """A contestant from a tool with many metrics, given the main one and any figure that the tool reports.

    A metric such as ROUGE gives no outcomes, even where it is 0 or 1 on every item of a short run.
    """
    names = dict.fromkeys([*filter(None, [main]), *(name for sample in samples for name in sample.scores)])
    columns = {name: [sample.scores.get(name) for sample in samples] for name in names}
    kept = [name for name in names if outcomes_of(columns[name]) and not _GRADED.search(name)]
    means = {name: mean_of(columns[name]) for name in names if name not in kept}
    mean = means.get(main or "")
    if reported:
        is_mean = mean is not None and math.isclose(mean, reported.value, abs_tol=1e-4)
        is_graded = mean is not None or not 0 <= reported.value <= 1
        reported = replace(reported, basis=GRADED_MEAN if is_mean else reported.basis, is_graded=is_graded)
    elif main and mean is not None:
        reported = Headline(main, mean, GRADED_MEAN, is_graded=True)
    if main and main in kept:
        samples = left_out_without(main, samples, source, run.tool)
    samples = [sample._replace(scores={name: sample.scores.get(name) for name in kept}) for sample in samples]
    return contestant(source, load, samples, replace(run, headline=reported), part=part, figures=means)


def table_references(value: Json, prediction: str | None, load: LoadState) -> Texts:
    """References as a table gives them: a text such as `['a', 'b']` is two, unless the prediction is one."""
    is_whole = load.options.split_references == "" or list_in_text(prediction or "") is not None
    return as_references(value, lists_in_text=not is_whole)
