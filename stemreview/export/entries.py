"""Rows as the commands' JSON lists them, named in a way that can be typed back."""

from bisect import bisect
from typing import Any, TypeAlias

from stemreview.data import Items, Position
from stemreview.review import Results

Json: TypeAlias = dict[str, Any]


def item_name(items: Items, index: int) -> str:
    """What `mark --item` takes for this item: its id, `7@2` where the id repeats, or its row number."""
    shown, item = items.shown_id(index), items.ids[index]
    if index in items.derived and not items.find(shown):
        return shown
    repeats = items.find(item)
    return f"{item}@{bisect(repeats, index)}" if len(repeats) > 1 else item


def row_entry(results: Results, at: Position) -> Json:
    row = results.dataset.row(at)
    return {
        "contestant": row.contestant,
        "item": item_name(results.dataset.contestants[at.contestant].items, at.item),
        "field": row.field,
        "references": list(row.references),
        "prediction": row.prediction,
        "passed": results.passes(at),
    }
