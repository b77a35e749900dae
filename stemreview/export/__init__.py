"""Results in the forms that leave the program."""

from stemreview.export.agreement import agreement_parts, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, fields_note, headline_notes, repeats_table
from stemreview.export.destination import loss_on_replacing, refuse_protected, refuse_wrong_kind
from stemreview.export.formats import FORMATS, export, format_for
from stemreview.export.job import Job
from stemreview.export.reports import check_report, compare_report, pair_counts, row_entry
from stemreview.export.rows import ExportedRow, batches
from stemreview.export.scoreboard import (
    Json,
    Scoreboard,
    assumption,
    build_scoreboard,
    heading,
    identity,
    provenance,
    score_table,
)
from stemreview.export.suggestions import suggest_report
