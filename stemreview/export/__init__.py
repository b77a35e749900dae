"""Results in the forms that leave the program."""

from stemreview.export.agreement import agreement_parts
from stemreview.export.audit import check_report, suggest_report
from stemreview.export.comparison import compare_report
from stemreview.export.destination import refuse_protected, refuse_wrong_kind
from stemreview.export.entries import Json, row_entry
from stemreview.export.formats import FORMATS, export, format_for
from stemreview.export.job import Job
from stemreview.export.rows import ExportedRow, batches
from stemreview.export.scoreboard import (
    Scoreboard,
    assumption,
    build_scoreboard,
    heading,
    provenance,
    score_table,
)

__all__ = [
    "FORMATS",
    "ExportedRow",
    "Job",
    "Json",
    "Scoreboard",
    "agreement_parts",
    "assumption",
    "batches",
    "build_scoreboard",
    "check_report",
    "compare_report",
    "export",
    "format_for",
    "heading",
    "provenance",
    "refuse_protected",
    "refuse_wrong_kind",
    "row_entry",
    "score_table",
    "suggest_report",
]
