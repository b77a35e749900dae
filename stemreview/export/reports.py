"""The JSON of `check` and of single rows, which the commands print and the Python API returns."""

from bisect import bisect
from dataclasses import asdict

from stemreview.data import Items, Position
from stemreview.export.scoreboard import Json, provenance
from stemreview.files import short
from stemreview.review import Results, Review
from stemreview.scorer import reason_for


def item_name(items: Items, index: int) -> str:
    """What `mark --item` takes for this item: its id, `7@2` where the id repeats, or its row number."""
    shown, item = items.shown_id(index), items.ids[index]
    if index in items.derived and not items.find(shown):
        return shown
    repeats = items.find(item)
    return f"{item}@{bisect(repeats, index)}" if len(repeats) > 1 else item


def named_row(results: Results, at: Position) -> Json:
    item = item_name(results.dataset.contestants[at.contestant].items, at.item)
    return {"item": item, "field": at.field, "references": list(results.dataset.row(at).references)}


def row_entry(results: Results, at: Position, *, corrected: bool = False) -> Json:
    """A row as the JSON lists it, named in a way that can be typed back.

    With `corrected`, its outcome and reason are those against any corrected references.
    """
    row = results.corrected_row(at) if corrected else results.dataset.row(at)
    correction = results.corrected_references(at)
    return {
        "contestant": row.contestant,
        **named_row(results, at),
        "corrected_references": None if correction is None else list(correction),
        "prediction": row.prediction,
        "passed": results.passes_corrected(at) if corrected else results.passes(at),
        "answer": results.pipeline.answer(row),
        "reason": reason_for(results.pipeline, row),
    }


def check_report(review: Review, max_errors: int, limit: int) -> Json:
    results, counts = review.results, review.results.confusion()
    return {
        **asdict(counts),
        "max_errors": max_errors,
        "ok": counts.total > 0 and counts.errors <= max_errors,
        "contradictions": [row_entry(results, at, corrected=True) for at in results.contradictions()[:limit]],
        **provenance(results),
        "warnings": [*review.warnings, *verdicts_left_out(review, counts.total)],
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
