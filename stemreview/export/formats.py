"""The export formats, and the one call that writes any of them."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from stemreview.errors import StemreviewError
from stemreview.export import result
from stemreview.export.destination import (
    opened,
    refuse_input_folder,
    refuse_protected,
    refuse_unimported,
    refuse_wrong_kind,
)
from stemreview.export.job import EVERY_ROW, Job
from stemreview.review import Review


@dataclass(frozen=True, slots=True)
class Format:
    """`suffix` is "" for a format that writes a folder."""

    summary: str
    suffix: str
    binary: bool = False


FORMATS: Mapping[str, Format] = {
    "jsonl": Format("every row, for scripts", ".jsonl"),
    "csv": Format("every row, as a table", ".csv"),
    "xlsx": Format("a workbook to edit and import", ".xlsx", binary=True),
    "result": Format("a result file for each contestant", ""),
    "html": Format("a report to send, in one page", ".html"),
    "markdown": Format("the scoreboard, for a pull request", ".md"),
    "parquet": Format("every row, for data frames", ".parquet", binary=True),
    "arrow": Format("every row, in Arrow's file format", ".arrow", binary=True),
}
"""Each format has a module of its name with a `write` function, which is imported on first use."""

_BY_SUFFIX = {
    **{format.suffix: name for name, format in FORMATS.items() if format.suffix},
    ".feather": "arrow",
    ".htm": "html",
    ".markdown": "markdown",
}


def format_for(path: Path | None) -> str:
    """The format that a path's suffix asks for, else JSONL."""
    return _BY_SUFFIX.get(path.suffix.lower() if path else "", "jsonl")


def export(
    review: Review,
    format: str,
    path: Path | None,
    only: str = EVERY_ROW,
    tick: Callable[[], None] | None = None,
    *,
    warn: Callable[[str], None] = warnings.warn,
    force: bool = False,
    limit: int | None = None,
) -> int:
    """Write the rows that the filter `only` chooses, to stdout if `path` is None. Returns how many.

    `tick` is called often and may raise to cancel, which leaves an older file whole. `warn` is told what the
    user should know of a finished export. Markdown has a row for each contestant. `force` replaces a sheet
    even if it holds verdicts that are not imported. `limit` is the most rows that the report lists.
    """
    if format not in FORMATS:
        raise StemreviewError(f"There is no format {format!r}. Choose one of: {', '.join(FORMATS)}.")
    if limit is not None and format != "html":
        raise StemreviewError(
            f"--limit is for the HTML report, not for {format}. Leave it out, or choose rows with --only."
        )
    job = Job(review, only, tick or (lambda: None), warn, limit)
    if path is not None:
        refuse_wrong_kind(path, FORMATS[format].suffix)
    if not FORMATS[format].suffix:
        return _export_folder(job, path)
    refuse_protected(review, [path])
    if not force:
        refuse_unimported(review, path)
    with opened(path, binary=FORMATS[format].binary) as stream:
        count: int = import_module(f"stemreview.export.{format}").write(job, stream)
    return count


def _export_folder(job: Job, folder: Path | None) -> int:
    if folder is None:
        raise StemreviewError("The result format is a file for each contestant. Name their folder with -o.")
    review = job.review
    paths = [folder / name for name in result.file_names(review.results.names)]
    refuse_input_folder(review, folder)
    refuse_protected(review, [folder, *paths])
    count = 0
    for number, path in enumerate(paths):
        with opened(path) as stream:
            count += result.write(job, stream, number)
    for data in review.request.paths:
        if folder.resolve().is_relative_to(data.resolve()):
            job.warn(f"{folder} lies under {data}, so its files will open as contestants there. Move it out.")
    return count
