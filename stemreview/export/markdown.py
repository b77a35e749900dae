"""The scoreboard as a Markdown table, to paste into a pull request."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from stemreview.analysis import measure_agreement
from stemreview.diff import one_line
from stemreview.export.agreement import opinion_sentences, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, headline_notes, repeats_table
from stemreview.export.job import Job
from stemreview.export.scoreboard import FIELD_INDENT, Table, assumption, build_scoreboard, score_table

_FIELDS_NOTE = "Only one of several fields is scored. “All fields” counts the items that pass in every one."


def write(job: Job, stream: BinaryIO) -> int:
    job.score()
    board = build_scoreboard(job.review)
    repeats = repeats_table(board)
    stages = ", ".join(map(_code, board["stages"])) or "none"
    tolerance = f", tolerance {board['tolerance']:g}" if "tolerance" in board else ""
    lines = [
        *_table(score_table(board)),
        *([*_table(repeats), REPEATS_NOTE] if repeats else []),
        *([_FIELDS_NOTE] if any("all_fields" in score for score in board["contestants"]) else []),
        f"Field {_code(board['field'])}, stages {stages}, match {_code(board['match'])}{tolerance}. "
        f"stemreview {board['version']}, Unicode {board['unicode_version']}.",
        assumption(job.review),
        *(f"\n{sentence}" for sentence in _opinions(job)),
        *(f"\n{_code(note)}" for note in headline_notes(board)),
        *(f"\nWarning: {_code(warning)}" for warning in board["warnings"]),
    ]
    stream.write("\n".join([*lines, ""]).encode())
    return len(board["contestants"])


def _opinions(job: Job) -> Iterator[str]:
    if opinions := job.review.opinions:
        yield from opinion_sentences(measure_agreement(job.review.results, opinions), _code)
        yield opinions_note(opinions, _code)


def _table(table: Table) -> list[str]:
    names = [heading in ("contestant", "recorded", "reported") for heading in table.headings]
    rows = (
        _line(_cell(text) if is_name else text for text, is_name in zip(row, names, strict=True))
        for row in table.rows
    )
    return [_line(table.headings), _line(":--" if is_name else "--:" for is_name in names), *rows, ""]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(text: str) -> str:
    if text.startswith(FIELD_INDENT):
        return "↳ " + _cell(text.lstrip())
    return _code(text).replace("|", "\\|")


def _code(text: str) -> str:
    """Only a code span keeps a forge from making links, emoji and mentions of `#1`, `:x:` and `@name`."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip("` ") != text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""
