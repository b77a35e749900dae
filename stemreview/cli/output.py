"""Printing. Users' text passes through here, so that none of it can steer the terminal."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from stemreview.data import Progress, compact_json
from stemreview.diff import fit, table_lines, visible

_PROGRESS_AFTER_SECONDS = 0.5
_PROGRESS_EVERY_SECONDS = 0.1


def show(text: str = "") -> None:
    """A result, on stdout."""
    click.echo(visible(text))


def say(text: str) -> None:
    """Anything else, on stderr."""
    click.echo(visible(text), err=True)


def warn(*warnings: str) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


def show_json(value: object) -> None:
    text = compact_json(value).decode()
    if sys.stdout.isatty():
        # JSON escapes the C0 controls, but not the others that a terminal obeys.
        text = "".join(c if c.isprintable() or c > "\uffff" else f"\\u{ord(c):04x}" for c in text)
    click.echo(text.encode())


def count_cells(counts: Iterable[int]) -> list[str]:
    return [f"{count:,}" for count in counts]


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)) -> None:
    for number, line in enumerate(table_lines(headings, rows, left)):
        click.secho(line, bold=number == 0 or None)


@contextmanager
def loading() -> Iterator[Progress | None]:
    """Shows how far a long load is, on a terminal only."""
    due = time.monotonic() + _PROGRESS_AFTER_SECONDS
    shown = False

    def progress(path: Path, done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + _PROGRESS_EVERY_SECONDS, True
            click.echo(f"\rReading {done / max(total, 1):4.0%}  {fit(path.name, 50)}", err=True, nl=False)

    try:
        yield progress if sys.stderr.isatty() else None
    finally:
        if shown:
            click.echo("\r\x1b[K", err=True, nl=False)
