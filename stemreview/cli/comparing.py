"""`compare`: contestants side by side, and the grid of items."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import click

from stemreview.analysis import Duel, duel, failed_by_all, grid_row
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table
from stemreview.cli.pointers import excerpt, excerpts, item_name, row_entry, show_rest
from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.export import heading, provenance
from stemreview.figures import counted, percent
from stemreview.project import Request
from stemreview.review import Results, is_correct

_SIGNS = {True: "✓", False: "✗", None: "·"}


@click.command("compare")
@options.with_request()
@click.option(
    "--contestant", "names", multiple=True, metavar="NAME", help="Twice for a pair. Default: every pair."
)
@click.option("--grid", is_flag=True, help="Print every item, by contestant and field.")
@click.option("--adjudicated", is_flag=True, help="Let verdicts overrule the outcomes.")
@click.option(
    "--limit", type=click.IntRange(min=0), default=20, metavar="N", help="Items to list. Default: 20."
)
@options.as_json
def compare_command(
    request: Request, *, names: tuple[str, ...], grid: bool, adjudicated: bool, limit: int, as_json: bool
) -> None:
    """Tell whether one contestant is really better than another.

    The test is McNemar's, on the items that only one of the two gets right. Rows that every contestant
    fails are pointed out, since their reference may be wrong.

    \b
    Examples:
      stemreview compare data/
      stemreview compare data/ --contestant 1_careful --contestant 4_sloppy
      stemreview compare data/ --grid
    """
    review = options.open_review(request)
    results = review.results
    chosen = results.numbers_of(names) if names else results.numbers
    pairs = _pairs(results, chosen)
    if not pairs and not grid:
        raise StemreviewError(_no_pair(results))
    duels = [duel(results, *pair, adjudicated=adjudicated) for pair in pairs]
    suspects = _suspects(results, chosen)
    if as_json:
        report = {
            "adjudicated": adjudicated,
            "pairs": [_entry(results, each) for each in duels],
            "failed_by_all": [_suspect(results, at) for at in suspects],
            **({"grid": list(_grid_entries(results, chosen, adjudicated))} if grid else {}),
        }
        show_json({**provenance(results), **report, "warnings": review.warnings})
        return
    show(heading(provenance(results)) + " · after review" * adjudicated)
    if grid:
        _show_grid(results, chosen, adjudicated)
    elif len(duels) == 1:
        _show_pair(results, duels[0], adjudicated, limit)
    else:
        _show_pairs(results, duels)
    if adjudicated:
        show("A row with no deciding verdict counts as its outcome says.")
    _show_suspects(results, suspects, limit)


def _pairs(results: Results, chosen: Sequence[int]) -> list[tuple[int, int]]:
    """Contestants of different item sets meet only where the user names them. One name meets its own set."""
    cohorts = results.item_sets
    if chosen is results.numbers:
        return [pair for cohort in cohorts for pair in combinations(cohort, 2)]
    if len(chosen) > 1:
        return list(combinations(chosen, 2))
    [one] = chosen
    return [(one, other) for cohort in cohorts if one in cohort for other in cohort if other != one]


def _no_pair(results: Results) -> str:
    if len(results.numbers) == 1:
        return f"{_name(results, 0)} is the only contestant. Pass the path of another one too."
    return (
        "There is no pair that answered the same items. To compare two on the ids that they share, "
        "name both with --contestant."
    )


def _name(results: Results, contestant: int) -> str:
    return results.dataset.contestants[contestant].name


def _entry(results: Results, found: Duel) -> dict[str, object]:
    items = results.dataset.contestants[found.first].items
    return {
        "first": _name(results, found.first),
        "second": _name(results, found.second),
        "shared": found.shared,
        "both": found.both,
        "neither": found.neither,
        "only_first": len(found.only_first),
        "only_second": len(found.only_second),
        "p": found.p,
        "sentence": found.sentence,
        "only_first_items": [item_name(items, index) for index in found.only_first],
        "only_second_items": [item_name(items, index) for index in found.only_second],
    }


def _show_pairs(results: Results, duels: Sequence[Duel]) -> None:
    rows = (
        [_name(results, it.first), _name(results, it.second), f"{it.both:,}", f"{it.neither:,}", it.sentence]
        for it in duels
    )
    show_table(["first", "second", "both", "neither", "only the first, to only the second"], rows, (0, 1, 4))
    show(f"Each p is for one pair alone. Among {len(duels):,} pairs, a small one is likelier by chance.")


def _show_pair(results: Results, found: Duel, adjudicated: bool, limit: int) -> None:
    sides = ((found.first, found.only_first), (found.second, found.only_second))
    if found.shared:
        totals = [(_name(results, number), found.both + len(alone), len(alone)) for number, alone in sides]
        rows = (
            [name, f"{right:,}/{found.shared:,}", percent(right / found.shared), f"{alone:,}"]
            for name, right, alone in totals
        )
        show_table(["contestant", "right", "score", "alone"], rows)
        show(f"Both are right on {counted(found.both, 'item')}, and neither on {found.neither:,}.")
    show(found.sentence)
    for (winner, alone), (loser, _) in zip(sides, reversed(sides), strict=True):
        if alone and limit:
            show()
            show(f"Only {_name(results, winner)} is right:")
            wrong = (_wrong_row(results, found.first, item, loser, adjudicated) for item in alone[:limit])
            entries = [row_entry(results, at) for at in wrong]
            lines = ([each["item"], each["field"], *excerpts(each)] for each in entries)
            show_table(["item", "field", "reference", _name(results, loser)], lines, left=range(4))
            show_rest(alone, limit)


def _wrong_row(results: Results, first: int, item: int, loser: int, adjudicated: bool) -> Position:
    """The first row that the loser has wrong, of an item given by its index in the first contestant."""
    rows = filter(None, grid_row(results, Position(first, item, ""))[loser])
    return next(at for at in rows if results.in_view(at) and not _is_right(results, at, adjudicated))


def _is_right(results: Results, at: Position | None, adjudicated: bool) -> bool | None:
    if at is None:
        return None
    return is_correct(results.passes(at), results.marks.mark(at)) if adjudicated else results.passes(at)


def _grids(
    results: Results, chosen: Sequence[int], adjudicated: bool
) -> Iterator[tuple[list[str], dict[str, list[list[bool | None]]]]]:
    """For each item set: its chosen contestants' names, and each item's cells by contestant and field."""
    for cohort in results.item_sets:
        if numbers := [number for number in chosen if number in cohort]:
            items = results.dataset.contestants[numbers[0]].items
            rows = (grid_row(results, Position(numbers[0], index, "")) for index in range(len(items)))
            cells = {
                item_name(items, index): [
                    [_is_right(results, at, adjudicated) for at in row[n]] for n in numbers
                ]
                for index, row in enumerate(rows)
            }
            yield [_name(results, number) for number in numbers], cells


def _grid_entries(results: Results, chosen: Sequence[int], adjudicated: bool) -> Iterator[dict[str, object]]:
    for names, cells in _grids(results, chosen, adjudicated):
        for item, row in cells.items():
            by_field = (dict(zip(results.dataset.fields, each, strict=True)) for each in row)
            yield {"item": item, "contestants": dict(zip(names, by_field, strict=True))}


def _show_grid(results: Results, chosen: Sequence[int], adjudicated: bool) -> None:
    for names, cells in _grids(results, chosen, adjudicated):
        rows = (
            [item, *("".join(map(_SIGNS.__getitem__, each)) for each in row)] for item, row in cells.items()
        )
        show_table(["item", *names], rows, left=range(len(names) + 1))
        show()
    absent = "no row, or a bad reference" if adjudicated else "no row"
    show(f"A sign for each field ({', '.join(results.dataset.fields)}): ✓ right, ✗ wrong, · {absent}.")


def _suspects(results: Results, chosen: Sequence[int]) -> list[Position]:
    """The rows that every contestant fails, each reference once."""
    found: dict[object, Position] = {}
    for number in {results.dataset.contestants[number].items: number for number in chosen}.values():
        items = results.dataset.contestants[number].items
        for at in failed_by_all(results, number):
            found.setdefault((items.ids[at.item], at.field, items.references[at.field][at.item]), at)
    return list(found.values())


def _suspect(results: Results, at: Position) -> dict[str, object]:
    entry = row_entry(results, at)
    return {"item": entry["item"], "field": entry["field"], "references": entry["references"]}


def _show_suspects(results: Results, suspects: Sequence[Position], limit: int) -> None:
    if suspects:
        show()
        show(f"Possible bad references: every contestant fails {counted(len(suspects), 'row')}.")
    if entries := [row_entry(results, at) for at in suspects[:limit]]:
        rows = ([each["item"], each["field"], excerpt(" | ".join(each["references"]))] for each in entries)
        show_table(["item", "field", "reference"], rows, left=range(3))
        show_rest(suspects, limit)
