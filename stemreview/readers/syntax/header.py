"""Finding the header of a table of cells, below any title, and giving each column a name of its own."""

from collections import Counter
from collections.abc import Sequence

from stemreview.readers import limits, names
from stemreview.readers.syntax.source import Source

ROWS_SEARCHED = 60


def count_usual_names(row: Sequence[str]) -> int:
    """How much a row looks like a header: its number of distinct usual names."""
    return len({names.fold(cell) for cell in row[:200] if len(cell) < 60 and names.is_usual(cell)})


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the header among a table's first rows, or None if all are blank."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return None
    scores = [count_usual_names(row) for row in rows]
    wide = _first_wide(rows, filled, scores)
    named = next((index for index, score in enumerate(scores) if score > 1), None)
    if named is None or (named > wide and scores[wide] and filled[wide] >= filled[named]):
        return wide
    # A row of group titles can stand just above the header.
    return max(range(named, min(named + 2, len(rows))), key=scores.__getitem__)


def _first_wide(rows: Sequence[Sequence[str]], filled: Sequence[int], scores: Sequence[int]) -> int:
    """The first row with as many cells as most rows have. The header of an index column may be blank."""
    counts = Counter(count for count in filled if count > 1)
    width = max(counts, key=lambda count: (counts[count], count), default=1)
    return next(
        index
        for index, count in enumerate(filled)
        if count >= width or (count == width - 1 > 1 and (scores[index] or not rows[index][0].strip()))
    )


def column_names(source: Source, row: Sequence[str], place: str) -> list[str]:
    limits.check_columns(len(row))
    found: dict[str, None] = {}
    for number, cell in enumerate(row, 1):
        name = cell.strip().lstrip("\ufeff") or f"column {number}"
        if name in found:
            if names.is_usual(name):
                raise source.error(f"two columns are named {name!r}", "Rename one of them.", place)
            source.warn(f"two columns are named {name!r}; the later one is '{name} ({number})'.", place)
        while name in found:
            name = f"{name} ({number})"
        found[name] = None
    return list(found)
