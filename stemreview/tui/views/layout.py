"""How the parts of a pane share its rows."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from stemreview.tui.lines import Line

Part: TypeAlias = Callable[[int | None], Iterable[Line]]
"""Gives its lines folded to a number of rows, or whole for None."""


def share_rows(parts: Sequence[Part], rows: int | None, long: Container[int] = ()) -> list[Iterable[Line]]:
    """Each part's lines. The parts take a row each in turn, until they need no more or none is left.

    A part that has any lines gets one row, even if that overruns `rows`. The parts whose index is in
    `long` are known to need every row, which saves folding them to find out.
    """
    if rows is None:
        return [part(None) for part in parts]
    rows = max(1, rows)
    needs = [
        rows if index in long else len(list(islice(part(rows), rows))) for index, part in enumerate(parts)
    ]
    turns = sorted((turn, index) for index, need in enumerate(needs) for turn in range(need))
    taken = [index for _, index in turns[:rows]]
    return [part(max(1, taken.count(index))) for index, part in enumerate(parts)]
