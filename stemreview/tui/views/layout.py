"""How the parts of a pane share its rows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TypeAlias

from stemreview.tui.lines import Line

Part: TypeAlias = Callable[[int | None], Iterable[Line]]
"""Gives its lines folded to a number of rows, or whole for None."""


def share_rows(parts: Sequence[Part], rows: int | None) -> list[Iterable[Line]]:
    """Each part's lines. The parts take a row each in turn, until they need no more or none is left.

    A part that has any lines gets one row, even if that overruns `rows`.
    """
    if rows is None:
        return [part(None) for part in parts]
    rows = max(1, rows)
    needs = [len(list(islice(part(rows), rows))) for part in parts]
    turns = sorted((turn, index) for index, need in enumerate(needs) for turn in range(need))
    taken = [index for _, index in turns[:rows]]
    return [part(max(1, taken.count(index))) for index, part in enumerate(parts)]
