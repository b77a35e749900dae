"""The JSON of `check` and `compare`, which the commands print and the Python API returns."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations

from stemreview.analysis import PairComparison, compare_pair, failed_by_all, grid_row
from stemreview.data import Items, Position
from stemreview.errors import StemreviewError
from stemreview.export.scoreboard import Json, identity, provenance
from stemreview.files import short
from stemreview.review import Results, Review
from stemreview.scorer import reason_for


def _item_name(items: Items, index: int) -> str:
    """What `mark --item` takes for this item: its id, `7@2` where the id repeats, or its row number."""
    shown, item = items.shown_id(index), items.ids[index]
    if index in items.derived and not items.find(shown):
        return shown
    repeats = items.find(item)
    return f"{item}@{bisect(repeats, index)}" if len(repeats) > 1 else item


def _named(results: Results, at: Position) -> Json:
    item = _item_name(results.dataset.contestants[at.contestant].items, at.item)
    return {"item": item, "field": at.field, "references": list(results.dataset.row(at).references)}


def row_entry(results: Results, at: Position) -> Json:
    """A row as the JSON lists it, named in a way that can be typed back."""
    row = results.dataset.row(at)
    return {
        "contestant": row.contestant,
        **_named(results, at),
        "prediction": row.prediction,
        "passed": results.passes(at),
        "answer": results.pipeline.answer(row),
        "reason": reason_for(results.pipeline, row),
    }


def check_report(review: Review, max_errors: int, limit: int) -> Json:
    results, found = review.results, review.results.confusion()
    return {
        **asdict(found),
        "max_errors": max_errors,
        "ok": found.total > 0 and found.errors <= max_errors,
        "contradictions": [row_entry(results, at) for at in results.contradictions()[:limit]],
        **provenance(results),
        "warnings": [*review.warnings, *verdicts_left_out(review, found.total)],
    }


def verdicts_left_out(review: Review, judged: int) -> list[str]:
    """A warning, with its remedy, if the scorer is not being tested against every verdict."""
    if elsewhere := sum(not review.results.in_view(at) for at, _ in review.marks.judged()):
        return [f"Verdicts on other fields, not counted here: {elsewhere:,}. Pass --field all for them."]
    if judged:
        return []
    return [
        f"No verdict in {short(review.log.folder)} calls a row of this data acceptable or unacceptable. "
        "Judge some rows in the app, with `mark` or with `import`, or pass --annotations if they are "
        "elsewhere."
    ]


def compare_report(review: Review, names: Sequence[str], *, adjudicated: bool, grid: bool) -> Json:
    """With no names, every pair of contestants that answered the same items."""
    results = review.results
    chosen = results.numbers_of(names) if names else results.numbers
    pairs = _pairs(results, chosen)
    if not pairs and not grid:
        raise StemreviewError(
            f"{results.shown_names[0]} is the only contestant. Pass the path of another one too."
            if len(results.names) == 1
            else "There is no pair that answered the same items. To compare two on the ids that they share, "
            "name both with --contestant."
        )
    listed = set(chosen).union(*pairs)
    return {
        **provenance(results),
        "adjudicated": adjudicated,
        "contestants": [identity(results, number) for number in results.numbers if number in listed],
        "pairs": [_pair(results, *pair, adjudicated) for pair in pairs],
        "failed_by_all": _failed_by_all(results, chosen),
        **({"grid": list(_grid(results, chosen, adjudicated))} if grid else {}),
        "warnings": review.warnings,
    }


def _pairs(results: Results, chosen: Sequence[int]) -> list[tuple[int, int]]:
    """Contestants with different items are paired only by name. A lone name is paired with its item set."""
    if chosen is not results.numbers and len(chosen) > 1:
        return list(combinations(chosen, 2))
    pairs = [pair for item_set in results.item_sets for pair in combinations(item_set, 2)]
    pairs = list(dict.fromkeys([*pairs, *results.dataset.tuned_pairs()]))
    if chosen is results.numbers:
        return pairs
    [named] = chosen
    return [(named, other) for pair in pairs if named in pair for other in pair if other != named]


def pair_counts(results: Results, first: int, second: int, found: PairComparison) -> Json:
    return {
        "first": results.names[first],
        "second": results.names[second],
        "shared": found.shared,
        "both": found.both,
        "neither": found.neither,
        "only_first": len(found.only_first),
        "only_second": len(found.only_second),
    }


def _pair(results: Results, first: int, second: int, adjudicated: bool) -> Json:
    found = compare_pair(results, first, second, adjudicated=adjudicated)
    items = results.dataset.contestants[first].items
    return {
        **pair_counts(results, first, second, found),
        "has_repeats": found.has_repeats,
        "p": found.p,
        "difference": found.difference,
        "difference_interval": list(found.difference_interval),
        "sentence": found.sentence,
        "only_first_items": [_item_name(items, index) for index in found.only_first],
        "only_second_items": [_item_name(items, index) for index in found.only_second],
    }


def _failed_by_all(results: Results, chosen: Sequence[int]) -> list[Json]:
    """The rows that every contestant fails, with each reference listed once."""
    found: dict[object, Position] = {}
    for items, number in {results.dataset.contestants[number].items: number for number in chosen}.items():
        for at in failed_by_all(results, number):
            found.setdefault((items.ids[at.item], at.field, items.references[at.field][at.item]), at)
    return [_named(results, at) for at in found.values()]


def _grid(results: Results, chosen: Sequence[int], adjudicated: bool) -> Iterator[Json]:
    for item_set in results.item_sets:
        if numbers := [number for number in chosen if number in item_set]:
            items = results.dataset.contestants[numbers[0]].items
            for index in range(len(items)):
                rows = grid_row(results, Position(numbers[0], index, ""))
                cells = {
                    results.names[number]: {
                        field: at and results.is_right(at, adjudicated=adjudicated)
                        for field, at in zip(results.dataset.fields, rows[number], strict=True)
                    }
                    for number in numbers
                }
                yield {"item": _item_name(items, index), "contestants": cells}
