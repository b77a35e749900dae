"""From a request to a review: find the workspace, then read the data and any opinion."""

from collections.abc import Mapping
from dataclasses import replace

from stemreview.data import Dataset, Progress
from stemreview.errors import StemreviewError
from stemreview.importers import load_opinion, opinion_columns
from stemreview.project import Request, Workspace
from stemreview.readers import load, load_tables, with_recorded_column
from stemreview.review import Review


def open_review(
    request: Request, progress: Progress | None = None, tables: Mapping[str, object] | None = None
) -> Review:
    """`tables` holds data in memory, to be read in place of the request's paths."""
    workspace = Workspace.find(request)
    recorded_key = workspace.reading.recorded_key
    judged_in = [*(opinion_columns(request.opinion) if request.opinion else ()), recorded_key]
    reading = replace(workspace.reading, opinion_keys=tuple(filter(None, judged_in)))
    dataset = load(request.paths, reading, progress) if tables is None else load_tables(tables, reading)
    for name in reading.extra_keys:
        dataset = _checked_kept_column(dataset, name)
    if recorded_key:
        # A config covers every file beneath it, and some may lack the column.
        dataset = with_recorded_column(dataset, recorded_key, is_required=bool(request.reading.recorded_key))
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
