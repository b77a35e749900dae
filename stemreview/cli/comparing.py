"""`compare`: contestants side by side, the regression gate, and the grid of items."""

import os
import sys
from collections.abc import Iterable
from itertools import groupby

import click

from stemreview.analysis import WER_RULE, PairComparison, gate_obstacle, gate_warnings, points
from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, show_table, warn
from stemreview.cli.pointers import EXCERPT_CELLS, excerpts, show_answer, show_rest, whole_references
from stemreview.diff import fit
from stemreview.errors import StemreviewError
from stemreview.export import (
    ADJUDICATED_RULE,
    REPEATS_RULE,
    Comparison,
    Json,
    Pair,
    chance_note,
    comparison_markdown,
    heading,
)
from stemreview.figures import counted, percent
from stemreview.project import Request
from stemreview.review import Results

_SIGNS = {True: "✓", False: "✗", None: "·"}
_NEEDS_TWO = "--fail-if-worse needs two different contestants: --contestant OLD --contestant NEW."


@options.command("compare")
@options.repeatable("--contestant", "names", "NAME", "Twice for a pair, the old first. Default: every pair.")
@click.option("--fail-if-worse", is_flag=True, help="Exit 1 if the second gets fewer right, at p < 0.05.")
@options.by
@click.option("--grid", is_flag=True, help="Print every item, by contestant and field.")
@click.option("--adjudicated", is_flag=True, help="Let verdicts overrule the outcomes.")
@options.count("--limit", 20, "Items to list.")
@options.printed_format
def compare_command(
    request: Request,
    *,
    names: tuple[str, ...],
    fail_if_worse: bool,
    grid: bool,
    adjudicated: bool,
    limit: int,
    printed: str,
    as_json: bool,
) -> None:
    """Tell whether one contestant is really better than another.

    The test is McNemar's, on the items that only one of the two gets right. Repeated samples of an
    item count as one item. Rows that every contestant fails are pointed out, since their reference may be
    wrong. For sentences, the difference in word error rate is given too, with a paired bootstrap interval.
    --fail-if-worse does not test that.

    \b
    Examples:
      stemreview compare data/
      stemreview compare data/ --contestant 1_careful --contestant 4_sloppy
      stemreview compare runs/ --contestant old --contestant new --fail-if-worse --format markdown
      stemreview compare runs/ --by subject
      stemreview compare data/ --grid
    """
    printed = options.one_format(printed, as_json)
    if fail_if_worse and len(names) != 2:
        raise click.UsageError(_NEEDS_TWO)
    if grid and printed == "markdown":
        raise click.UsageError("--grid is for text and JSON. Leave it out, or --format.")
    review = options.open_review(request, warns=False)
    comparison = Comparison(review, names, adjudicated, review.dataset.breakdown)
    try:
        warn(*comparison.warnings)
    except StemreviewError:
        # A name may be unknown because its file could not be read, which a warning says.
        warn(*review.warnings)
        raise
    if fail_if_worse and not comparison.is_old_and_new:
        raise StemreviewError(_NEEDS_TWO)
    gated = comparison.pairs[0].accuracy if fail_if_worse else None
    obstacle = gate_obstacle(gated) if gated else None
    try:
        if printed == "json":
            outcome = {"ok": not gated.is_worse and not obstacle} if gated else {}
            show_json(comparison.report(grid=grid) | outcome)
        elif printed == "markdown":
            click.echo(comparison_markdown(comparison, limit, obstacle).encode(), nl=False)
        else:
            _show_text(comparison, limit, grid=grid)
    except BrokenPipeError:
        # A reader that stops early, as `head` does, must not turn a failing gate into a success.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if obstacle:
        raise StemreviewError(obstacle)
    if gated:
        _report_gate(comparison.pairs[0])


def _report_gate(pair: Pair) -> None:
    accuracy = pair.accuracy
    old, new = accuracy.names
    figures = f"{accuracy.difference_text}, p {accuracy.p_text}"
    if accuracy.is_worse:
        say(f"Failed: {new} is worse than {old}: {figures}.")
        sys.exit(1)
    warn(*gate_warnings(accuracy))
    if pair.words and pair.words.direction > 0:
        warn(f"The gate counts right items, and not word errors, which rose. {pair.words.sentence}.")
    verdict = "better than" if accuracy.is_significant else "not shown to be worse than"
    say(f"Passed: {new} is {verdict} {old}: {figures}.")


def _show_text(comparison: Comparison, limit: int, *, grid: bool) -> None:
    results, pairs, adjudicated = comparison.results, comparison.pairs, comparison.adjudicated
    if not grid:
        comparison.require_pairs()
    show(heading(results) + " · after review" * adjudicated)
    if grid:
        _show_grid(results, comparison.grid(), adjudicated)
        _show_groups(comparison)
    elif len(pairs) == 1:
        _show_pair(comparison, pairs[0])
        _show_groups(comparison)
        _show_differing(comparison, pairs[0], limit)
    else:
        _show_pairs(pairs)
        _show_words(comparison)
        _show_groups(comparison)
    if not grid and any(pair.accuracy.has_repeats for pair in pairs):
        show(REPEATS_RULE)
    if adjudicated:
        show(ADJUDICATED_RULE)
    _show_failed_by_all(comparison.failed_by_all(), limit, whole=results.pipeline.compares_answers)


def _show_pairs(pairs: list[Pair]) -> None:
    def cells(accuracy: PairComparison) -> list[str]:
        figures = [points(accuracy.difference), accuracy.interval_text]
        counts = [f"{accuracy.both:,}", f"{accuracy.neither:,}"]
        return [*accuracy.names, *counts, *(figures if accuracy.shared else ["", ""]), accuracy.sentence]

    headings = ["first", "second", "both", "neither", "difference", "95% interval"]
    rows = (cells(pair.accuracy) for pair in pairs)
    show_table([*headings, "only the first, to only the second"], rows, (0, 1, 6))
    show("The difference is the second's score less the first's, in points.")
    show(chance_note(len(pairs), "pair"))


def _show_pair(comparison: Comparison, pair: Pair) -> None:
    accuracy = pair.accuracy
    first, second = accuracy.names
    if not accuracy.shared:
        show(accuracy.sentence)
        return
    sides = zip(accuracy.names, accuracy.scores, (accuracy.only_first, accuracy.only_second), strict=True)
    rows = (
        [name, f"{right:,}/{total:,}", percent(right / total), f"{len(alone):,}"]
        for name, (right, total, _), alone in sides
    )
    show_table(["contestant", "right", "score", "ahead on" if accuracy.has_repeats else "alone"], rows)
    both = "Both are equally often right" if accuracy.has_repeats else "Both are right"
    show(f"{both} on {counted(accuracy.both, 'item')}, and neither on {accuracy.neither:,}.")
    show(accuracy.sentence)
    changes = f"{len(accuracy.only_first):,} regressed, {len(accuracy.only_second):,} fixed, "
    show(f"From {first} to {second}: {changes * comparison.is_old_and_new}{accuracy.difference_text}.")
    if pair.words:
        show(f"{pair.words.sentence}.")
        show(WER_RULE)


def _show_words(comparison: Comparison) -> None:
    if (table := comparison.words_table()).rows:
        show()
        show_table(*table, (0, 1))
        show(WER_RULE)


def _show_groups(comparison: Comparison) -> None:
    for pair in comparison.pairs:
        if pair.groups:
            show()
            show_table(*comparison.groups_table(pair))
    if (count := sum(len(pair.groups) for pair in comparison.pairs)) > 1:
        show(chance_note(count, "group"))


def _show_differing(comparison: Comparison, pair: Pair, limit: int) -> None:
    accuracy, labels = pair.accuracy, comparison.results.shown_names
    sides = (
        ("Regressed", pair.first, pair.second, accuracy.only_first),
        ("Fixed", pair.second, pair.first, accuracy.only_second),
    )
    for change, winner, loser, items in sides:
        if items and limit:
            show()
            if comparison.is_old_and_new:
                how = "more often right" if accuracy.has_repeats else "right only"
                show(f"{change}, {how} in {labels[winner]}:")
            elif accuracy.has_repeats:
                show(f"{labels[winner]} is ahead:")
            else:
                show(f"Only {labels[winner]} is right:")
            entries = comparison.wrong_rows(pair, loser, items[:limit])
            _show_wrong_rows(comparison.results, labels[loser], entries)
            show_rest(len(items), limit)


def _show_wrong_rows(results: Results, loser: str, entries: Iterable[Json]) -> None:
    if results.pipeline.compares_answers:
        for entry in entries:
            show_answer(f"{loser} ", entry)
    else:
        rows = ([row["item"], row["field"], *excerpts(row, results.pipeline)] for row in entries)
        show_table(["item", "field", "reference", loser], rows, left=range(4))


def _show_grid(results: Results, grid: Iterable[Json], adjudicated: bool) -> None:
    def signs(by_field: dict[str, bool | None]) -> str:
        return "".join(_SIGNS[is_right] for is_right in by_field.values())

    for names, entries in groupby(grid, lambda entry: list(entry["contestants"])):
        rows = ([entry["item"], *map(signs, entry["contestants"].values())] for entry in entries)
        show_table(["item", *map(results.shown_name, names)], rows, left=range(len(names) + 1))
        show()
    absent = "no row, or a bad reference" if adjudicated else "no row"
    show(f"A sign for each field ({', '.join(results.dataset.fields)}): ✓ right, ✗ wrong, · {absent}.")


def _show_failed_by_all(entries: list[Json], limit: int, *, whole: bool) -> None:
    def references(row: Json) -> str:
        return whole_references(row) if whole else fit(" | ".join(row["references"]), EXCERPT_CELLS).rstrip()

    if entries:
        show()
        show(f"Possible bad references: every contestant fails {counted(len(entries), 'row')}.")
    if rows := [[row["item"], row["field"], references(row)] for row in entries[:limit]]:
        show_table(["item", "field", "reference"], rows, left=range(3))
        show_rest(len(entries), limit)
