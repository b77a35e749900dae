"""Finding the header of a table of cells, below any title, and giving each column a name of its own."""

from collections import Counter
from collections.abc import Sequence

from stemreview.readers import limits, names
from stemreview.readers.source import Source

ROWS_SEARCHED = 60


def usual_names(row: Sequence[str]) -> int:
    """How much a row looks like a header: its number of distinct usual names."""
    return len({names.fold(cell) for cell in row[:200] if len(cell) < 60 and names.is_usual(cell)})


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the header among a table's first rows, or None if all are blank.

    It is the first row about as full as the table is wide, unless a later one has two usual names and it has
    fewer. A title, or a line such as `Date: | today`, is narrower than the table.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return None
    counts = Counter(filter(None, filled))
    wide = [count for count in counts if count > 1] or [1]
    width = max(wide, key=lambda count: (counts[count], count))
    first = next(index for index, count in enumerate(filled) if count >= max(width - 1, min(width, 2)))
    named = next((index for index, row in enumerate(rows) if usual_names(row) > 1), None)
    if named is not None and (
        named <= first or usual_names(rows[first]) == 0 or filled[first] < filled[named]
    ):
        return named
    lone = next((index for index, row in enumerate(rows[: first + 2]) if filled[index] >= width), first)
    return first if usual_names(rows[first]) or not rows[first][0].strip() else lone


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
