"""From a request to a review: find the workspace, then read the data and any opinion."""

from collections.abc import Mapping
from dataclasses import replace

from stemreview.data import Dataset, Progress
from stemreview.errors import StemreviewError
from stemreview.importers import load_opinion, opinion_columns
from stemreview.project import Request, Workspace
from stemreview.readers import load, load_tables
from stemreview.review import Review


def open_review(
    request: Request, progress: Progress | None = None, tables: Mapping[str, object] | None = None
) -> Review:
    """`tables` holds data in memory, to be read in place of the request's paths."""
    workspace, kept = Workspace.find(request), request.reading.extra_keys
    extra_keys = dict.fromkeys((*kept, *(opinion_columns(request.opinion) if request.opinion else ())))
    reading = replace(workspace.reading, extra_keys=tuple(extra_keys))
    dataset = load(request.paths, reading, progress) if tables is None else load_tables(tables, reading)
    for name in kept:
        dataset = _checked_kept_column(dataset, name)
    opinion = load_opinion(dataset, request.opinion, reading.encoding) if request.opinion else None
    return Review(request, workspace, dataset, opinion)


def _checked_kept_column(dataset: Dataset, name: str) -> Dataset:
    remedy = "Check the name given to --keep. A dotted path reaches nested keys."
    columns = [contestant.extras[name] for contestant in dataset.contestants if name in contestant.extras]
    if not columns:
        raise StemreviewError(f"The data has no column {name!r}. {remedy}")
    if any(map(any, columns)):
        return dataset
    return replace(dataset, warnings=(*dataset.warnings, f"The column {name!r} has no values. {remedy}"))
