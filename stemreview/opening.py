"""From a request to a review: find the workspace, then read the data and any opinion."""

from dataclasses import replace

from stemreview.data import Progress
from stemreview.importers import load_opinion, opinion_columns
from stemreview.project import Request, Workspace
from stemreview.readers import load
from stemreview.review import Review


def open_review(request: Request, progress: Progress | None = None) -> Review:
    workspace = Workspace.find(request)
    extra_keys = opinion_columns(request.opinion) if request.opinion else ()
    reading = replace(workspace.reading, extra_keys=extra_keys)
    dataset = load(request.paths, reading, progress)
    opinion = load_opinion(dataset, request.opinion, reading.encoding) if request.opinion else None
    return Review(request, workspace, dataset, opinion)
