"""Tables that were pasted one below another, each under its own header."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from stemreview.readers import names
from stemreview.readers.syntax.header import Header, column_names, count_usual_names
from stemreview.readers.syntax.levels import is_role
from stemreview.readers.syntax.raw_table import Batch, RawTable
from stemreview.readers.syntax.source import Source

_Cell = TypeVar("_Cell")
_ROLES = (names.ID, names.REFERENCE, names.PREDICTION)


class Sections:
    """The header that is in force during one pass over the rows.

    A row as wide as `width` is data if neither its first cell nor its last is among `words`.
    """

    def __init__(
        self, source: Source, header: Header, rows: Sequence[Sequence[str]], *, aligns: bool
    ) -> None:
        self._source, self._titles, self._aligns = source, header.titles, aligns
        self._rows = [_trimmed(rows[index]) for index in header.rows]
        self._folded = [names.fold(title) for title in header.titles]
        self.width = len(header.titles)
        self.order: list[int | None] | None = None
        self.has_moved = False
        words = {*header.titles, *(cell for row in self._rows for cell in row), *sum(_ROLES, ())} - {""}
        self.words = {spell(word) for word in words for spell in (str, str.lower, str.upper, str.title)}

    def take_header(self, row: Sequence[str], place: str) -> bool:
        """Whether the row is a header. If so, `aligned` follows it from here on."""
        cells = _trimmed(row)
        if cells in self._rows:
            self.width, self.order = len(self._titles), None
            return True
        if len(self._rows) != 1 or self.words.isdisjoint(cells) or not self._is_header(cells):
            return False
        order = [self._column(index, cells, place) for index in range(len(self._titles))]
        for column in sorted({*range(len(cells))} - {*order}):
            if is_role(cells[column], self._source.asked):
                self._source.warn(
                    f"the first header has no column {cells[column]!r}, so it is left out.", place
                )
        self._source.note("it has several headers, and each row is read under the one above it")
        self.width, self.order, self.has_moved = len(row), order, True
        return True

    def aligned(self, row: Sequence[_Cell], blank: _Cell) -> list[_Cell]:
        """The cells in the order of the first header."""
        order = self.order if self.order and self._aligns else range(len(self._titles))
        return [blank if column is None or column >= len(row) else row[column] for column in order]

    def _is_header(self, cells: Sequence[str]) -> bool:
        """Data may hold a column's name by chance, as `7,reference,prediction` does, but not all of them."""
        own, first = {names.fold(cell) for cell in cells if cell}, set(filter(None, self._folded))
        shared, usual = own & first, count_usual_names(cells)
        asked = {*map(names.fold, self._source.asked)} & first
        if not asked <= own or not (
            names.among(cells, names.PREDICTION) or any(map(names.model_word, cells))
        ):
            # Usual names alone outweigh no flag, and make no header without a prediction.
            usual = 0
        if names.among(cells, names.ID) and names.among(self._titles, names.ID):
            return len(shared) > 1 or usual > 2
        return len(shared) > 2 or (len(shared) == 2 and shared == first) or usual == len(cells) > 2

    def _column(self, index: int, cells: Sequence[str], place: str) -> int | None:
        """Where a later header has a column of the first: under its name, or another for the same role."""
        title, folded = self._titles[index], [names.fold(cell) for cell in cells]
        if self._folded[index] in folded:
            return folded.index(self._folded[index])
        others = [cell for cell, name in zip(cells, folded, strict=True) if name not in self._folded]
        for role in _ROLES:
            if names.among([title], role) and len(found := names.among(others, role)) == 1:
                return cells.index(found[0])
        if is_role(title, self._source.asked):
            problem = f"this second header has no column {title!r}"
            raise self._source.error(problem, "Split the table here, or give its parts one header.", place)
        return None


def _trimmed(row: Sequence[str]) -> list[str]:
    cells = [cell.strip().lstrip("\ufeff") for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def cell_table(
    source: Source,
    header: Header,
    rows: Sequence[Sequence[str]],
    place: str,
    batches: Callable[[Sections, list[str]], Iterator[Batch]],
) -> RawTable:
    """The table under a header. Its `former` table follows no later header, and leaves the index unnamed."""
    columns = column_names(source, header.titles, place)
    has_changed = bool(header.unnamed)

    def read(columns: list[str], *, aligns: bool) -> Iterator[Batch]:
        nonlocal has_changed
        sections = Sections(source, header, rows, aligns=aligns)
        yield from batches(sections, columns)
        has_changed |= sections.has_moved

    def former() -> RawTable | None:
        unnamed = [f"column {at + 1}" if at in header.unnamed else name for at, name in enumerate(columns)]
        return RawTable(source, lambda: read(unnamed, aligns=False), header=unnamed) if has_changed else None

    return RawTable(source, lambda: read(columns, aligns=True), header=columns, former=former)
