"""The HTML report beside the plain export, on as many failures as the page holds."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import stemreview
from benchmarks.figures import Figure, Plan
from benchmarks.process import run

_ROWS = 80_000
"""A quarter of the generated rows fail, which fills the report's 20,000."""


def speed(plan: Plan) -> Iterator[Figure]:
    rows = min(_ROWS, plan.rows)
    for language in plan.languages:
        data, name = plan.data(language, rows), f"{language}, {rows:,}"
        with tempfile.TemporaryDirectory() as scratch:
            page, plain = (
                run(stemreview("export", data, Path(scratch), "--format", format), times=plan.repeat)
                for format in ("html", "jsonl")
            )
        yield Figure("the report", name, page.seconds, plain.seconds, "JSON Lines export")
