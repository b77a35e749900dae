"""The scoreboard as a Markdown table, to paste into a pull request."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from stemreview.diff import one_line
from stemreview.export.job import Job
from stemreview.export.scoreboard import assumption, build_scoreboard, score_table


def write(job: Job, stream: BinaryIO) -> int:
    job.score()
    board = build_scoreboard(job.review)
    headings, rows = score_table(board)
    stages = ", ".join(map(_code, board["stages"])) or "none"
    tolerance = f", tolerance {board['tolerance']:g}" if "tolerance" in board else ""
    names = [heading in ("contestant", "recorded") for heading in headings]
    lines = [
        _line(headings),
        _line(":--" if is_name else "--:" for is_name in names),
        *(
            _line(_cell(text) if is_name else text for text, is_name in zip(row, names, strict=True))
            for row in rows
        ),
        "",
        f"Field {_code(board['field'])}, stages {stages}, match {_code(board['match'])}{tolerance}. "
        f"stemreview {board['version']}, Unicode {board['unicode_version']}.",
        assumption(job.review),
        *(f"\nWarning: {_code(warning)}" for warning in board["warnings"]),
    ]
    stream.write("\n".join([*lines, ""]).encode())
    return len(rows)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(text: str) -> str:
    return _code(text).replace("|", "\\|")


def _code(text: str) -> str:
    """Only a code span keeps a forge from making links, emoji and mentions of `#1`, `:x:` and `@name`."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip("` ") != text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""
