"""An export's column `corrected_references`: which cells the logs know, and which are new corrections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from stemreview.data import Position, reference_key
from stemreview.figures import listed
from stemreview.importers.cell_comparison import shows_all_references
from stemreview.importers.verdict_columns import VerdictColumns
from stemreview.review import Review, Ruling
from stemreview.store import Statement, Verdict


class CorrectionCells:
    """A correction that was ever logged is never recorded again, so an old export alters none."""

    def __init__(self, review: Review, reviewer: str, columns: VerdictColumns) -> None:
        self._dataset, self._reviewer, self._columns = review.dataset, reviewer, columns
        self._new: defaultdict[str, dict[int, Ruling]] = defaultdict(dict)

    def read(self, row: int, at: Position, history: Sequence[Statement]) -> tuple[str, ...]:
        """The correction in the table's row, spelled as in the log if it is there. Empty for none."""
        cell, texts = self._columns.correction_cell(row), self._columns.correction(row)
        if not texts or set(texts) == set(self._dataset.row(at).references):
            return ()
        for statement in reversed(history):
            if statement.is_correction and shows_all_references(cell, statement.corrected):
                return statement.corrected
        self._new[reference_key(self._dataset.row(at))][row] = Ruling(at, Verdict.BAD_REFERENCE, None, texts)
        return texts

    def rulings(self) -> dict[int, Ruling]:
        """The new corrections, by the number of the table's row."""
        sound = (rows for rows in self._new.values() if not self._problem(rows))
        return {row: ruling for rows in sound for row, ruling in rows.items()}

    def problems(self) -> Iterator[tuple[int, str]]:
        for rows in self._new.values():
            if problem := self._problem(rows):
                yield from ((row, problem) for row in rows)

    def _problem(self, rows: dict[int, Ruling]) -> str | None:
        if len({frozenset(ruling.corrected or ()) for ruling in rows.values()}) > 1:
            where = listed((self._columns.places[row] for row in rows), most=5)
            return f"the same item has different corrections at {where}"
        # An exported correction has its author among the reviewers of every row that shows it.
        authors = set.intersection(*(set(self._columns.reviewers(row)) for row in rows))
        if others := sorted(authors - {self._reviewer}):
            return (
                f"the correction is not in these logs, and may be by {listed(others)}; "
                "pass --reviewer to restore it, or give your own with `mark --reference`"
            )
        return None
