"""An exported row as the text cells of a spreadsheet."""

from stemreview.data import compact_json
from stemreview.export.job import Job
from stemreview.export.rows import ExportedRow


def columns(job: Job) -> list[str]:
    """Each kept column of the input has a column of its own, so that a spreadsheet can filter on it."""
    fixed = [name for name in ExportedRow.__annotations__ if name != "extra"]
    return [*fixed, *(f"extra.{name}" for name in job.kept)]


def cells(row: ExportedRow) -> list[str]:
    """In the order of `columns`. Null is an empty cell, and a list is JSON, except the list of stages."""
    values = {**row, "stages": ",".join(row["stages"])}
    values.pop("extra", None)
    return [
        value if type(value) is str else "" if value is None else compact_json(value).decode()
        for value in (*values.values(), *row.get("extra", {}).values())
    ]
