"""Results in the forms that leave the program."""

from stemreview.export.agreement import agreement_parts, opinions_note
from stemreview.export.breakdown import REPEATS_NOTE, fields_note, groups_table, headline_notes, repeats_table
from stemreview.export.comparison import (
    ADJUDICATED_RULE,
    REPEATS_RULE,
    Comparison,
    Pair,
    chance_note,
    pair_counts,
)
from stemreview.export.destination import loss_on_replacing, refuse_protected, refuse_wrong_kind
from stemreview.export.formats import FORMATS, export, format_for
from stemreview.export.job import REPORT_ROWS, Job
from stemreview.export.markdown import scoreboard_markdown
from stemreview.export.pull_request import comparison_markdown
from stemreview.export.reports import check_report, row_entry
from stemreview.export.rows import ExportedRow, batches
from stemreview.export.score_cells import score_table
from stemreview.export.scoreboard import (
    Json,
    Scoreboard,
    assumption,
    build_scoreboard,
    heading,
    identity,
    provenance,
    rounded,
)
from stemreview.export.suggestions import suggest_report
