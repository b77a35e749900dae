"""Finding the header of a table of cells, below any title, and giving each column a name of its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from stemreview.readers import limits, names
from stemreview.readers.syntax.levels import index_names, is_role, two_levels
from stemreview.readers.syntax.source import Source

ROWS_SEARCHED = 60


class Header(NamedTuple):
    """The columns' titles, and the indexes of the rows that they stand in. With no header there are no rows.

    `unnamed` holds the columns that got their names from pandas' row of index names.
    """

    titles: list[str]
    rows: range
    unnamed: Sequence[int] = ()


def count_usual_names(row: Sequence[str]) -> int:
    """How much a row looks like a header: its number of distinct usual names."""
    return len({names.fold(cell) for cell in row[:200] if len(cell) < 60 and names.is_usual(cell)})


def count_asked(row: Sequence[str], asked: Sequence[str]) -> int:
    return len({*map(names.fold, names.among(row, asked))}) if asked else 0


def find_header(rows: Sequence[Sequence[str]], asked: Sequence[str]) -> int | None:
    """The index of the header among a table's first rows, or None if all are blank.

    The user's keys decide, but one key alone may be a cell of data, and does not outweigh a usual header.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return None
    scores, counts = [count_usual_names(row) for row in rows], [count_asked(row, asked) for row in rows]
    guess = _guess(rows, filled, scores)
    first = counts.index(max(counts))
    if not counts[first]:
        return guess
    if first < guess:
        return first if filled[first] >= filled[guess] or counts[first] > max(counts[guess], 1) else guess
    return first if counts[first] > 1 else guess


def _guess(rows: Sequence[Sequence[str]], filled: Sequence[int], scores: Sequence[int]) -> int:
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


def numbered_columns(count: int) -> list[str]:
    return [f"column {number}" for number in range(1, count + 1)]


def read_header(source: Source, rows: Sequence[Sequence[str]], at: int) -> Header:
    """The header that `find_header` found, with its other rows if it has several."""
    width = len(rows[at])
    if _is_data(source, rows, at):
        return Header(numbered_columns(width), range(0))
    rows = [[cell.strip() for cell in row[:width]] + [""] * (width - len(row)) for row in rows]
    titles, first = list(rows[at]), at
    if found := two_levels(rows, at, source.asked):
        titles, first = found
        at = first + 1
    elif _has_more_levels(rows, at, source.asked):
        remedy = "Save it with a row for each item and model, as pandas' `stack` gives it."
        raise source.error("its header has three rows or more, and at most two are read", remedy)
    elif at > 1 and all(all(row) for row in rows[at - 2 : at]) and not count_asked(titles, source.asked):
        source.note(f"its header is the row {', '.join(titles[:5])}, and the rows above it are left out")
    index = index_names(titles, rows[at + 1 : at + 2], is_likely=bool(found))
    titles = [index.get(column, title) for column, title in enumerate(titles)]
    return Header(titles, range(first, at + 1 + bool(index)), list(index))


def _has_more_levels(rows: Sequence[Sequence[str]], at: int, asked: Sequence[str]) -> bool:
    """Whether a name spans several columns, and pandas' row of index names is three or four rows down."""
    titles = rows[at]
    spans = any(is_role(name, asked) and after in ("", name) for name, after in pairwise(titles))
    if not spans or titles[0]:
        return False
    return any(row[0] and index_names(titles, [row], is_likely=True) for row in rows[at + 3 : at + 5])


def _is_data(source: Source, rows: Sequence[Sequence[str]], at: int) -> bool:
    """If the user asks for `column 1` or the like where the row has other text, there is no header.

    A config's keys cover other files too, so a first row that names both sides stays a header.
    """
    row = rows[at]
    cells = zip(numbered_columns(len(row)), row, strict=True)
    if not any(name in source.asked and cell.strip() not in ("", name) for name, cell in cells):
        return False
    is_first = all(len([*filter(None, above)]) < len(row) for above in rows[:at])
    return not (is_first and names.among(row, names.REFERENCE) and names.among(row, names.PREDICTION))


def column_names(source: Source, row: Sequence[str], place: str) -> list[str]:
    limits.check_columns(len(row))
    found: dict[str, None] = {}
    for number, cell in enumerate(row, 1):
        name = cell.strip().lstrip("\ufeff") or f"column {number}"
        if name in found:
            if names.is_usual(name) or name in source.asked:
                raise source.error(f"two columns are named {name!r}", "Rename one of them.", place)
            source.warn(f"two columns are named {name!r}; the later one is '{name} ({number})'.", place)
        while name in found:
            name = f"{name} ({number})"
        found[name] = None
    return list(found)
