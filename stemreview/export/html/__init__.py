"""The report: one page that works offline, for people who will not open a terminal."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import BinaryIO

import jinja2

from stemreview.analysis import paired_warnings
from stemreview.diff import visible
from stemreview.export.html import figures, lead, listing, method
from stemreview.export.html.cards import CAUSE_MEANINGS
from stemreview.export.html.labels import CAPTIONS
from stemreview.export.html.paths import PathShortener
from stemreview.export.job import Job
from stemreview.export.scoreboard import provenance
from stemreview.figures import counted, percent, percent_after_review, percent_range, word_percent

# `<` could end the script element, a lone surrogate has no UTF-8, and the rest steer a terminal or an editor.
_UNSAFE_IN_SCRIPT = re.compile("[<\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def write(job: Job, stream: BinaryIO) -> int:
    """Returns the number of rows that the page lists."""
    job.score()
    review, listed, shorten = job.review, listing.gather(job), PathShortener(job.review)
    rankings = lead.rankings(job)
    script = _joined("scripts", "search.js", "card.js", "hits.js", "list.js")
    page = _environment().get_template("page.html")
    text = page.render(
        title=lead.data_name(review),
        dates=lead.dates(review),
        source=provenance(review.results),
        warnings=list(map(shorten, paired_warnings(review, review.results.numbers))),
        blind=review.request.blind,
        rankings=rankings,
        figures=figures.gather(job, rankings),
        cause_meanings=CAUSE_MEANINGS,
        listing=listed,
        method=method.gather(job, shorten),
        data=_as_script(listed.data),
        style=_joined("styles", "page.css", "figures.css", "rows.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    stream.write(text.lstrip().encode())
    if listed.held < listed.total:
        job.warn(
            f"The report lists {listed.held:,} of {counted(listed.total, 'row')}, and says so. "
            f"For all of them, pass --limit {listed.total} (in Python, limit={listed.total})."
        )
    return listed.held


def _joined(folder: str, *names: str) -> str:
    return "\n".join((files(__name__) / folder / name).read_text(encoding="utf-8") for name in names)


def _as_script(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return _UNSAFE_IN_SCRIPT.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(counted=counted, figure="{:,}".format, percent=percent, along="{:.2%}".format)
    environment.globals.update(
        percent_range=percent_range,
        percent_after_review=percent_after_review,
        word_percent=word_percent,
        captions=CAPTIONS,
        most_hinted=listing.MOST_HINTED,
        most_passes_marked=listing.MOST_PASSES_MARKED,
    )
    return environment


def _shown(value: object) -> object:
    """Every value passes through here, so no control, direction mark or lone surrogate reaches the page."""
    return visible(value) if type(value) is str else value
