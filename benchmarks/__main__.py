"""Measure stemreview against its baselines and targets, and print the tables as Markdown."""

import compileall
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks import answers, commands, growth, report, screen, speech, suggesting
from benchmarks.data import Scratch
from benchmarks.figures import HEADINGS, DisagreementError, Figure, Plan, table_line
from benchmarks.process import ROOT
from benchmarks.prose import LANGUAGES

MEASURES: dict[str, Callable[[Plan], Iterator[Figure]]] = {
    "score": commands.score,
    "scorer": commands.scorer,
    "wer": speech.speed,
    "rescore": commands.rescore,
    "first-frame": screen.first_frame,
    "latency": screen.latency,
    "long-texts": screen.long_texts,
    "opening": screen.opening,
    "scaling": commands.scaling,
    "growth": growth.growth,
    "suggest": suggesting.speed,
    "report": report.speed,
    "accuracy": answers.accuracy,
    "answer-speed": answers.speed,
}


@click.command(context_settings={"show_default": True})
@click.option("--only", type=click.Choice(list(MEASURES)), multiple=True, help="A measure. Repeatable.")
@click.option("--rows", type=click.IntRange(min=400), default=1_000_000, help="The larger size.")
@click.option("--language", type=click.Choice(list(LANGUAGES), case_sensitive=False), multiple=True)
@click.option("--tile", type=click.Path(exists=True, path_type=Path), help="Also score this data, repeated.")
@click.option("--tile-rows", type=click.IntRange(min=400), default=200_000, help="Rows to repeat it to.")
@click.option(
    "--answers", "labelled", type=click.Path(exists=True, path_type=Path), help="Folder of labelled answers."
)
@click.option("--repeat", type=click.IntRange(min=1), default=1, help="Runs of each whole process.")
@click.option("--keys", type=click.IntRange(min=1), default=60, help="Presses for each latency.")
@click.option(
    "--scratch",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(tempfile.gettempdir(), "stemreview-benchmark"),
    help="Where the generated data is kept between runs.",
)
@click.option(
    "--update",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Markdown page in which to replace each table, between <!-- NAME --> and <!-- end -->.",
)
def main(
    *,
    only: tuple[str, ...],
    rows: int,
    language: tuple[str, ...],
    tile: Path | None,
    tile_rows: int,
    labelled: Path | None,
    repeat: int,
    keys: int,
    scratch: Path,
    update: Path | None,
) -> None:
    """Run the benchmark. A missed target is reported; only counts that disagree make it fail."""
    # The thread that notes when output arrives must not wait for the one that interprets it.
    sys.setswitchinterval(0.0002)
    # Installing compiles a package, as it did the baselines' libraries.
    compileall.compile_dir(ROOT / "stemreview", quiet=1)
    languages = language or tuple(LANGUAGES)
    plan = Plan(
        Scratch(scratch.resolve()),
        rows,
        languages,
        tile,
        tile_rows,
        repeat,
        keys,
        labelled and labelled.resolve(),
    )
    start, loads, figures, sections = time.monotonic(), [os.getloadavg()[0]], [], {}
    for name in only or MEASURES:
        lines = [table_line(HEADINGS), table_line(["---"] * len(HEADINGS))]
        click.echo("\n".join([f"\n## {name}\n", *lines]))
        try:
            for figure in MEASURES[name](plan):
                figures.append(figure)
                loads.append(os.getloadavg()[0])
                lines.append(table_line(figure.cells()))
                click.echo(lines[-1])
        except DisagreementError as error:
            raise click.ClickException(str(error)) from error
        sections[name] = "\n".join(lines)
    summary = _summary(figures, loads, time.monotonic() - start)
    click.echo(f"\n{summary}")
    if update:
        _update(update, {**sections, "summary": summary} if len(sections) == len(MEASURES) else sections)


def _summary(figures: list[Figure], loads: list[float], seconds: float) -> str:
    targets = [figure for figure in figures if figure.at_least or figure.at_most]
    met = sum(figure.met for figure in targets)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{met} of {len(targets)} targets are met, and all pass counts agree.\n"
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, "
        f"Linux, Python {platform.python_version()}. The run took {seconds / 60:.0f} min, "
        f"at a load average of {min(loads):.1f} to {max(loads):.1f}."
    )


def _update(page: Path, sections: dict[str, str]) -> None:
    def fresh(found: re.Match[str]) -> str:
        name = found[1]
        return f"<!-- {name} -->\n{sections[name]}\n<!-- end -->" if name in sections else found[0]

    text = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?s)<!-- (\S+) -->\n.*?<!-- end -->", fresh, text), encoding="utf-8")


if __name__ == "__main__":
    main()
