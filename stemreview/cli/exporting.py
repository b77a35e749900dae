"""`export`: the rows with their labels, or a report."""

from pathlib import Path

import click

from stemreview.cli import options
from stemreview.cli.output import say, warn
from stemreview.export import FORMATS, REPORT_ROWS, export, format_for, opinions_note
from stemreview.figures import counted
from stemreview.files import descriptor_of
from stemreview.project import Request
from stemreview.review import FILTERS, filter_name


@options.command("export", opinion=True, json=False)
@click.option(
    "--format",
    "chosen",
    type=click.Choice(list(FORMATS)),
    metavar="NAME",
    help=f"{', '.join(FORMATS)}. Default: by the suffix of -o, else jsonl.",
)
@click.option(
    "--only",
    default="all",
    metavar="FILTER",
    shell_complete=options.completing(FILTERS),
    help=f"{', '.join(FILTERS)}.",
)
@click.option(
    "-o", "--output", type=options.PATH, help="File to write, or the folder for `result`. Default: stdout."
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Most failures and judged rows in the HTML report. Default: {REPORT_ROWS}.",
)
@click.option("--force", is_flag=True, help="Replace a sheet even if it holds verdicts not yet imported.")
@options.blind
def export_command(
    request: Request, chosen: str | None, only: str, output: Path | None, *, limit: int | None, force: bool
) -> None:
    """Write every row with its label, or a report.

    jsonl, csv, xlsx, parquet and arrow hold the rows, and `import` takes them back with their verdicts filled
    in. result is a file for each contestant, html a report in one page, and markdown the scoreboard.

    \b
    Examples:
      stemreview export data/ --only fails
      stemreview export data/ -o labels.xlsx
      stemreview export data/ -o report.html
      stemreview export data/ --format result -o results/
    """
    path = None if output == Path("-") else output
    name, only = chosen or format_for(path), filter_name(only)
    review = options.open_review(request)
    count = export(review, name, path, only, warn=warn, force=force, limit=limit)
    if path is not None and descriptor_of(path) is None:
        by_default = not chosen and name == "jsonl" and path.suffix.lower() != FORMATS[name].suffix
        say(f"Wrote {counted(count, 'row')} to {path}" + " as jsonl. --format chooses another." * by_default)
    if review.opinions and name in ("jsonl", "csv"):
        # These two formats have no place to say so themselves.
        say(opinions_note(review.opinions))
