"""The share of the scorer's errors on unseen rows that the first suggestion removes, from 300 verdicts."""

import json
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from stemreview.analysis import suggest
from stemreview.figures import percent
from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.review import Results, Ruling, sample_order
from stemreview.store import Verdict

_VERDICTS = 300


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("column")
@click.option("--draws", type=click.IntRange(min=1), default=10, show_default=True)
def main(file: Path, column: str, draws: int) -> None:
    """FILE is JSONL with one contestant. COLUMN is true or Yes where the prediction is right."""
    labels = [json.loads(line)[column] in (True, "Yes") for line in file.read_bytes().splitlines()]
    gains = [_gain(file, labels, seed) for seed in range(draws)]
    click.echo(f"{percent(statistics.mean(gains))} ({percent(min(gains))} to {percent(max(gains))})")


def _gain(file: Path, labels: Sequence[bool], seed: int) -> float:
    order = sample_order(len(labels), seed)
    with tempfile.TemporaryDirectory() as folder:
        review = open_review(Request((file,), annotations=Path(folder), reviewer="first"))
        rows = list(review.results.positions(0))
        review.judge(
            Ruling(rows[index], Verdict.ACCEPTABLE if labels[index] else Verdict.UNACCEPTABLE)
            for index in order[:_VERDICTS]
        )
        first = suggest(review.results).suggestions[0].pipeline

    def errors(results: Results) -> int:
        return sum(results.passes(rows[index]) != labels[index] for index in order[_VERDICTS:])

    return 1 - errors(review.results.under(first)) / max(1, errors(review.results))


if __name__ == "__main__":
    main()
