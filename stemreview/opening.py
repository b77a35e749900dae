"""From a request to a review: find the workspace, then read the data and any opinion."""

import os
from collections.abc import Mapping
from dataclasses import replace

from stemreview.data import Dataset, Progress
from stemreview.errors import StemreviewError
from stemreview.importers import load_opinion, opinion_columns
from stemreview.project import OpinionRequest, Request, Workspace
from stemreview.readers import load, load_tables, with_recorded_column
from stemreview.review import Opinions, Review
from stemreview.store import OpinionLog


def open_review(
    request: Request, progress: Progress | None = None, tables: Mapping[str, object] | None = None
) -> Review:
    """`tables` holds data in memory, to be read in place of the request's paths."""
    workspace = Workspace.find(request)
    recorded_key = workspace.reading.recorded_key
    log = OpinionLog(workspace.annotations)
    judge = _stored_judge(log, request.opinion) if request.opinion else None
    to_import = None if judge else request.opinion
    judged_in = [*(opinion_columns(to_import) if to_import else ()), recorded_key]
    reading = replace(workspace.reading, opinion_keys=tuple(filter(None, judged_in)))
    dataset = load(request.paths, reading, progress) if tables is None else load_tables(tables, reading)
    for name in reading.extra_keys:
        dataset = _checked_kept_column(dataset, name)
    if recorded_key:
        # A config covers every file beneath it, and some may lack the column.
        dataset = with_recorded_column(dataset, recorded_key, is_required=bool(request.reading.recorded_key))
    imported = load_opinion(dataset, to_import, reading.encoding) if to_import else None
    if imported and any(record.judge.name == imported.name for record in log.records):
        # Exports and `agreement` tell opinions apart by name.
        imported = replace(imported, name=f"{imported.name} (--opinion)")
    opinions = Opinions(dataset, log, imported, judge)
    if judge and not opinions:
        raise StemreviewError(f"The judge {judge} has no opinion on this data. Run `stemreview judge` on it.")
    return Review(request, workspace, dataset, opinions)


def _stored_judge(log: OpinionLog, request: OpinionRequest) -> str | None:
    """The judge that `--opinion` names, by its name or its log. A file or folder of that name comes first."""
    source = request.source
    for judge in (record.judge for record in log.records):
        is_its_log = os.path.realpath(source) == os.path.realpath(log.path_of(judge))
        if is_its_log or (source == judge.name and not os.path.lexists(source)):
            if request != OpinionRequest(source):
                raise StemreviewError(f"{judge.name} is a stored judge. Leave out the --opinion-* options.")
            return judge.name
    return None


def _checked_kept_column(dataset: Dataset, name: str) -> Dataset:
    remedy = "Check the name given to --keep. A dotted path reaches nested keys."
    columns = [contestant.extras[name] for contestant in dataset.contestants if name in contestant.extras]
    if not columns:
        raise StemreviewError(f"The data has no column {name!r}. {remedy}")
    if any(map(any, columns)):
        return dataset
    return replace(dataset, warnings=(*dataset.warnings, f"The column {name!r} has no values. {remedy}"))
