"""The scoreboard as a Markdown table, to paste into a pull request."""

from collections.abc import Iterator
from typing import BinaryIO

from stemreview.analysis import measure_agreement
from stemreview.export.agreement import opinion_sentences, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, groups_table, headline_notes, repeats_table
from stemreview.export.job import Job
from stemreview.export.markup import cell, code, markdown_table, provenance_line
from stemreview.export.score_cells import AFTER_REVIEW, FIELD_INDENT, score_table
from stemreview.export.scoreboard import Scoreboard, Table, assumption, build_scoreboard
from stemreview.review import Review

_FIELDS_NOTE = "Only one of several fields is scored. “All fields” counts the items that pass in every one."


def write(job: Job, stream: BinaryIO) -> int:
    job.score()
    board = build_scoreboard(job.review, to_show=True)
    stream.write(scoreboard_markdown(job.review, board).encode())
    return len(board["contestants"])


def scoreboard_markdown(review: Review, board: Scoreboard) -> str:
    repeats, groups = repeats_table(board), groups_table(board)
    lines = [
        *_table(score_table(board)),
        *(markdown_table(groups, texts=(0, 1), named=(0,)) if groups else []),
        *([*_table(repeats), REPEATS_NOTE] if repeats else []),
        *([_FIELDS_NOTE] if any("all_fields" in score for score in board["contestants"]) else []),
        provenance_line(board),
        *filter(None, [assumption(review, board)]),
        *(f"\n{sentence}" for sentence in _opinions(review)),
        *(f"\n{code(note)}" for note in headline_notes(board)),
        *(f"\nWarning: {code(warning)}" for warning in board["warnings"]),
    ]
    return "\n".join([*lines, ""])


def _opinions(review: Review) -> Iterator[str]:
    if opinions := review.opinions:
        yield from opinion_sentences(measure_agreement(review.results, opinions), code)
        yield opinions_note(opinions, code)


def _table(table: Table) -> list[str]:
    headings = table.headings
    rows = [
        [
            f"**{text}**" if text and name == AFTER_REVIEW else text
            for name, text in zip(headings, row, strict=True)
        ]
        for row in table.rows
    ]
    texts = [at for at, name in enumerate(headings) if name in ("contestant", "recorded", "reported")]
    return markdown_table(Table(headings, rows), texts, quote=_name)


def _name(text: str) -> str:
    return "↳ " + cell(text.lstrip()) if text.startswith(FIELD_INDENT) else cell(text)
