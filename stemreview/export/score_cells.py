"""The scoreboard as the cells of a table."""

from collections.abc import Mapping
from typing import Any

from stemreview.export.scoreboard import ContestantScore, Scoreboard, Table, headline_cell, is_reviewed
from stemreview.figures import (
    count_range,
    error_percent,
    percent,
    percent_after_review,
    percent_range,
    word_percent,
)
from stemreview.scorer import rule_named

FIELD_INDENT = "  "
AFTER_REVIEW = "after review"


def score_table(board: Scoreboard) -> Table:
    """Contestants are grouped by item set. A column that is empty for everyone is left out."""
    scores = sorted(board["contestants"], key=lambda score: score["item_set"])
    rows, reviewed = [], is_reviewed(board)
    for score in scores:
        cells = _cells(score, several_sets=scores[-1]["item_set"] > 1, reviewed=reviewed)
        # Character edits do not explain another tool's outcomes.
        rows.append(cells | {"CER": ""} if rule_named(board["match"]).is_recorded else cells)
        rows += [
            {"contestant": FIELD_INDENT + field["field"], **_score_cells(field, reviewed=reviewed)}
            for field in score.get("fields", ())
        ]
    return table_of(rows)


def table_of(rows: list[dict[str, str]]) -> Table:
    """The first row has every heading."""
    headings = [heading for heading in rows[0] if any(row.get(heading) for row in rows)]
    return Table(headings, [[row.get(heading, "") for heading in headings] for row in rows])


def headline_cells(score: Mapping[str, Any], *, reviewed: bool) -> dict[str, str]:
    """The figures that a contestant and its groups share. Once there are verdicts, their score leads."""
    correct, total, open_items = (score["adjudicated"][key] for key in ("passed", "total", "open"))
    after = {
        AFTER_REVIEW: percent_after_review(correct, total, open_items),
        "correct": f"{count_range(correct, correct + open_items)}/{total:,}",
    }
    return {
        **(after if reviewed else {}),
        **_score_cells(score, reviewed=reviewed),
        "95% interval": percent_range(*score["interval"]) if score["total"] else "",
        "WER": word_percent(score["wer"]),
        "WER after review": word_percent(score["adjudicated_wer"]) if reviewed else "",
    }


def _score_cells(counts: Mapping[str, Any], *, reviewed: bool = False) -> dict[str, str]:
    score = percent(counts["rate"]) if counts["total"] else ""
    return {"passed": "{passed:,}/{total:,}".format_map(counts), "raw score" if reviewed else "score": score}


def _cells(score: ContestantScore, *, several_sets: bool, reviewed: bool) -> dict[str, str]:
    recorded = score.get("recorded", [])
    return {
        "contestant": score["label"],
        "item set": str(score["item_set"]) if several_sets else "",
        **headline_cells(score, reviewed=reviewed),
        "all fields": _score_cells(score["all_fields"])["passed"] if "all_fields" in score else "",
        "CER": error_percent(score["cer"]),
        "risky": f"{score['risky']:,}" if score["risky"] else "",
        "unparsed": f"{score['unparsed']:,}" if score["unparsed"] else "",
        "stale": f"{score['stale']:,}" if score["stale"] else "",
        "conflicts": f"{score['conflicts']:,}" if score["conflicts"] else "",
        "recorded": ", ".join("{metric} {passed:,}/{total:,}".format_map(metric) for metric in recorded),
        "differs": f"{recorded[0]['differs']:,}" if recorded else "",
        "reported": headline_cell(score),
    }
