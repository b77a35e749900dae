"""`compare`: contestants side by side, and the grid of items."""

from collections.abc import Iterable
from itertools import groupby

import click

from stemreview.analysis import compare_pair, wrong_row
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table
from stemreview.cli.pointers import excerpt, excerpts, show_answer, show_rest, whole_references
from stemreview.data import Position
from stemreview.export import Json, compare_report, heading, row_entry
from stemreview.figures import counted, percent
from stemreview.project import Request
from stemreview.review import Results

_SIGNS = {True: "✓", False: "✗", None: "·"}


@options.command("compare")
@options.repeatable("--contestant", "names", "NAME", "Twice for a pair. Default: every pair.")
@click.option("--grid", is_flag=True, help="Print every item, by contestant and field.")
@click.option("--adjudicated", is_flag=True, help="Let verdicts overrule the outcomes.")
@options.count("--limit", 20, "Items to list.")
def compare_command(
    request: Request, *, names: tuple[str, ...], grid: bool, adjudicated: bool, limit: int, as_json: bool
) -> None:
    """Tell whether one contestant is really better than another.

    The test is McNemar's, on the items that only one of the two gets right. Repeated samples of an
    item count as one item. Rows that every contestant fails are pointed out, since their reference may be
    wrong.

    \b
    Examples:
      stemreview compare data/
      stemreview compare data/ --contestant 1_careful --contestant 4_sloppy
      stemreview compare data/ --grid
    """
    review = options.open_review(request)
    report = compare_report(review, names, adjudicated=adjudicated, grid=grid)
    if as_json:
        show_json(report)
        return
    results, pairs = review.results, report["pairs"]
    show(heading(results) + " · after review" * adjudicated)
    if grid:
        _show_grid(results, report["grid"], adjudicated)
    elif len(pairs) == 1:
        _show_pair(results, pairs[0], adjudicated, limit)
    else:
        _show_pairs(results, pairs)
    if not grid and any(pair["has_repeats"] for pair in pairs):
        show("Each item counts once, for the contestant that has the larger share of its samples right.")
    if adjudicated:
        show("A row with no deciding verdict counts as its outcome says.")
    _show_failed_by_all(report["failed_by_all"], limit, whole=results.pipeline.compares_answers)


def _show_pairs(results: Results, pairs: list[Json]) -> None:
    labels = dict(zip(results.names, results.shown_names, strict=True))
    rows = (
        [
            labels[pair["first"]],
            labels[pair["second"]],
            f"{pair['both']:,}",
            f"{pair['neither']:,}",
            pair["sentence"],
        ]
        for pair in pairs
    )
    show_table(["first", "second", "both", "neither", "only the first, to only the second"], rows, (0, 1, 4))
    show(f"Each p is for one pair alone. Among {len(pairs):,} pairs, a small one is likelier by chance.")


def _show_pair(results: Results, pair: Json, adjudicated: bool, limit: int) -> None:
    first, second = (results.names.index(pair[side]) for side in ("first", "second"))
    found = compare_pair(results, first, second, adjudicated=adjudicated)
    sides = ((first, second, found.only_first), (second, first, found.only_second))
    labels = results.shown_names
    if found.shared:
        rows = (
            [labels[number], f"{right:,}/{total:,}", percent(right / total), f"{len(alone):,}"]
            for (number, _, alone), (right, total, _) in zip(sides, found.scores, strict=True)
        )
        show_table(["contestant", "right", "score", "ahead on" if found.has_repeats else "alone"], rows)
        both = "Both are equally often right" if found.has_repeats else "Both are right"
        show(f"{both} on {counted(found.both, 'item')}, and neither on {found.neither:,}.")
    show(found.sentence)
    for winner, loser, items in sides:
        if items and limit:
            show()
            show(f"{labels[winner]} is ahead:" if found.has_repeats else f"Only {labels[winner]} is right:")
            listed = (Position(first, item, "") for item in items[:limit])
            wrong = (wrong_row(results, at, loser, adjudicated=adjudicated) for at in listed)
            _show_wrong_rows(results, labels[loser], (row_entry(results, at) for at in wrong))
            show_rest(len(items), limit)


def _show_wrong_rows(results: Results, loser: str, entries: Iterable[Json]) -> None:
    if results.pipeline.compares_answers:
        for entry in entries:
            show_answer(f"{loser} ", entry)
    else:
        rows = ([row["item"], row["field"], *excerpts(row)] for row in entries)
        show_table(["item", "field", "reference", loser], rows, left=range(4))


def _show_grid(results: Results, grid: list[Json], adjudicated: bool) -> None:
    def signs(by_field: dict[str, bool | None]) -> str:
        return "".join(_SIGNS[is_right] for is_right in by_field.values())

    for names, entries in groupby(grid, lambda entry: list(entry["contestants"])):
        rows = ([entry["item"], *map(signs, entry["contestants"].values())] for entry in entries)
        show_table(["item", *map(results.shown_name, names)], rows, left=range(len(names) + 1))
        show()
    absent = "no row, or a bad reference" if adjudicated else "no row"
    show(f"A sign for each field ({', '.join(results.dataset.fields)}): ✓ right, ✗ wrong, · {absent}.")


def _show_failed_by_all(entries: list[Json], limit: int, *, whole: bool) -> None:
    if entries:
        show()
        show(f"Possible bad references: every contestant fails {counted(len(entries), 'row')}.")
    if entries[:limit]:
        rows = (
            [
                row["item"],
                row["field"],
                whole_references(row) if whole else excerpt(" | ".join(row["references"])),
            ]
            for row in entries[:limit]
        )
        show_table(["item", "field", "reference"], rows, left=range(3))
        show_rest(len(entries), limit)
