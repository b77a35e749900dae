"""How commands point at rows, and at the command to run next, in words that can be typed back."""

import dataclasses
import shlex
from bisect import bisect
from collections.abc import Sequence
from typing import TypedDict

from rapidfuzz.distance import Prefix

from stemreview.cli.output import show
from stemreview.data import Items, Position
from stemreview.diff import fit, width
from stemreview.project import Request
from stemreview.review import Results

_EXCERPT_CELLS = 36
_LEAD_IN = 6


class RowEntry(TypedDict):
    contestant: str
    item: str
    field: str
    references: list[str]
    prediction: str | None
    passed: bool


def item_name(items: Items, index: int) -> str:
    """What `mark --item` takes for this item: its id, `7@2` where the id repeats, or its row number."""
    shown, item = items.shown_id(index), items.ids[index]
    if index in items.derived and not items.find(shown):
        return shown
    repeats = items.find(item)
    return f"{item}@{bisect(repeats, index)}" if len(repeats) > 1 else item


def row_entry(results: Results, at: Position) -> RowEntry:
    row = results.dataset.row(at)
    return {
        "contestant": row.contestant,
        "item": item_name(results.dataset.contestants[at.contestant].items, at.item),
        "field": row.field,
        "references": list(row.references),
        "prediction": row.prediction,
        "passed": results.passes(at),
    }


def excerpts(entry: RowEntry) -> list[str]:
    """The references and the prediction as two cells of a table, which show where they first differ."""
    prediction = "(missing)" if entry["prediction"] is None else entry["prediction"]
    texts = [" | ".join(entry["references"]), prediction]
    same = prediction[: Prefix.similarity(*texts)]
    if texts[0] != prediction and width(same[:_EXCERPT_CELLS]) > _EXCERPT_CELLS - _LEAD_IN:
        texts = ["…" + text[len(same) - _LEAD_IN :] for text in texts]
    return list(map(excerpt, texts))


def excerpt(text: str) -> str:
    return fit(text, _EXCERPT_CELLS).rstrip()


def show_rest(listed: Sequence[object], limit: int) -> None:
    if len(listed) > limit:
        show(f"and {len(listed) - limit:,} more (--limit {len(listed)} lists them all)")


def command_line(request: Request, command: str | None, *flags: str) -> str:
    """A command on the same data, field and verdicts as this run. The pipeline's flags are left out."""
    words = ["stemreview", *filter(None, [command]), *map(str, request.paths)]
    shared = {name: getattr(request, name) for name in ("field", "config", "annotations", "reviewer")}
    for name, value in {**shared, **dataclasses.asdict(request.reading)}.items():
        flag = "--" + name.replace("_keys", "_key").replace("_", "-")
        for each in filter(None, value if isinstance(value, tuple) else [value]):
            words += [flag, str(each)]
    return shlex.join([*words, *flags])
