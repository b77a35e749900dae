"""Lay out a table as lines of text, whatever the width of its characters."""

from collections.abc import Iterable, Sequence

from stemreview.diff.display import fit, one_line, width


def table_lines(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> list[str]:
    """The heading line, then the rows. Columns are aligned right, except those whose index is in `left`."""
    lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join(
            fit(cell, widths[n], "left" if n in left else "right") for n, cell in enumerate(line)
        ).rstrip()
        for line in lines
    ]
