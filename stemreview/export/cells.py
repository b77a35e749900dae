"""An exported row as the text cells of a spreadsheet."""

from stemreview.data import compact_json
from stemreview.export.rows import ExportedRow

_TRUTH = {True: "true", False: "false", None: ""}


def cells(row: ExportedRow) -> list[str]:
    """In the order of `COLUMNS`. Null is an empty cell."""
    return [
        row["contestant"],
        row["item"],
        row["field"],
        _listed(row["references"]),
        row["prediction"] or "",
        _TRUTH[row["passed"]],
        row["cause"] or "",
        row["risk"] or "",
        row["verdict"] or "",
        row["label"],
        _TRUTH[row["correct"]],
        row["label_source"],
        _TRUTH[row["stale"]],
        row["note"] or "",
        _listed(row["reviewers"]),
        ",".join(row["stages"]),
        row["match"],
        _listed(row["context"]),
        row["key"],
    ]


def _listed(texts: list[str]) -> str:
    return compact_json(texts).decode() if texts else "[]"
