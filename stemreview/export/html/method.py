"""How to reproduce a report's figures: the pipeline, the files and the command."""

import os
import platform
import shlex
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import tomlkit

from stemreview.diff import one_line
from stemreview.export.html.paths import PathShortener
from stemreview.export.job import EVERY_ROW, Job
from stemreview.project import reading_flags, stage_tables
from stemreview.scorer import Pipeline

_CONFIG = "report.toml"
_CHUNK_BYTES = 1 << 22


def gather(job: Job, shorten: PathShortener) -> dict[str, object]:
    """`config` is the text of a file that the command needs, where flags cannot state the pipeline."""
    review, pipeline = job.review, job.review.pipeline
    changed, config = review.changed_files(), _config(pipeline)
    opinion_logs = (review.opinions.log.path_of(judge.id) for judge in review.opinions.judges)

    def fingerprint(path: Path, changed: bool = False) -> tuple[str, str | None]:
        return shorten(path), None if changed else _digest(job, path)

    return {
        "stages": [(name, pipeline.summary(name)) for name in pipeline.stages],
        "match_summary": pipeline.rule.summary,
        "python": platform.python_version(),
        "reviewers": sorted(review.marks.reviewers()),
        "notes": list(map(shorten, review.notes)),
        "inputs": [fingerprint(path, path in changed) for path in dict.fromkeys(review.inputs)],
        "logs": [fingerprint(path) for path in review.log.paths_of(review.marks.reviewers(past=True))],
        "opinion_logs": [fingerprint(path) for path in opinion_logs if os.path.lexists(path)],
        "config_name": _CONFIG,
        "config": config,
        "command": " \\\n  ".join(_command(job, shorten, with_config=config is not None)),
    }


def _digest(job: Job, path: Path) -> str | None:
    hashed = sha256()
    try:
        with path.open("rb") as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                hashed.update(chunk)
                job.tick()
    except OSError:
        return None
    return hashed.hexdigest()


def _command(job: Job, shorten: PathShortener, *, with_config: bool) -> Iterator[str]:
    """Every choice is spelled out, since the pipeline in force may be a toggled one that no file holds."""
    review = job.review
    reading, opinion, pipeline = review.workspace.reading, review.request.opinion, review.pipeline
    stages = ",".join(pipeline.stages) or "none"
    flags: list[tuple[str, object]] = [
        ("--field", review.results.field),
        ("--config", _CONFIG) if with_config else ("--stages", stages),
        ("--match", pipeline.match),
        ("--tolerance", pipeline.tolerance),
        ("--annotations", shorten(review.log.folder)),
        *reading_flags(replace(reading, references=reading.references and Path(shorten(reading.references)))),
        ("--opinion", opinion and shorten(opinion.source)),
        ("--opinion-key", opinion and opinion.key),
        ("--opinion-threshold", opinion and opinion.threshold),
        ("--opinion-field", opinion and opinion.field),
        ("--only", None if job.only == EVERY_ROW else job.only),
        ("--limit", job.limit),
    ]
    paths = map(shorten, review.request.paths)
    yield "stemreview export " + " ".join(_shell_word("./" * path.startswith("-") + path) for path in paths)
    yield from (f"{flag} {_shell_word(str(value))}" for flag, value in flags if value is not None)
    if review.request.blind:
        yield f"--blind --reviewer {_shell_word(review.reviewer)}"
    yield "-o report.html"


def _shell_word(word: str) -> str:
    """A word with control characters is written as $'\\x..' escapes, so that the command can be copied."""
    if one_line(word) == word:
        return shlex.quote(word)
    try:
        spelled = os.fsencode(word)
    except UnicodeEncodeError:
        spelled = word.encode(errors="backslashreplace")
    return "$'" + "".join(f"\\x{byte:02x}" for byte in spelled) + "'"


def _config(pipeline: Pipeline) -> str | None:
    """None where --stages says it all: there is no custom stage, and the order is the catalogue's."""
    tables = stage_tables(pipeline)
    if not tables and pipeline.with_stages(pipeline.stages).stages == pipeline.stages:
        return None
    text = tomlkit.dumps({"stages": list(pipeline.stages), **({"stage": tables} if tables else {})}).strip()
    # tomlkit writes invisible characters raw, and the page would replace those by marks.
    return "".join(c if c == "\n" or one_line(c) == c else f"\\U{ord(c):08X}" for c in text)
