"""The report: one page that works offline, for people who will not open a terminal."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import BinaryIO

import jinja2

from stemreview.diff import visible
from stemreview.export.html import figures, listing, method
from stemreview.export.job import Job
from stemreview.export.scoreboard import provenance
from stemreview.figures import counted, percent, percent_range
from stemreview.review import caption


def write(job: Job, stream: BinaryIO) -> int:
    """Returns the number of rows that the page lists."""
    job.score()
    review, listed, script = job.review, listing.gather(job), _asset("report.js")
    page = _environment().from_string(_asset("report.html"))
    text = page.render(
        source=provenance(review.results),
        warnings=review.warnings,
        blind=review.request.blind,
        figures=figures.gather(job),
        listing=listed,
        method=method.gather(job),
        style=_asset("report.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    stream.write(text.lstrip().encode())
    return len(listed.entries)


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        caption=caption, counted=counted, figure="{:,}".format, percent=percent, along="{:.2%}".format
    )
    environment.globals.update(percent_range=percent_range)
    return environment


def _shown(value: object) -> object:
    """Every value passes through here, so no control, direction mark or lone surrogate reaches the page."""
    return visible(value) if type(value) is str else value
