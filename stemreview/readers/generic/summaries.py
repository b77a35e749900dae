"""The records of a table that are no items, such as a row of averages or a summary on the last line."""

import re
from collections.abc import Sequence

from stemreview.readers import names
from stemreview.readers.columns import Layout
from stemreview.readers.syntax import Batch
from stemreview.readers.values import Json

_LONGEST_LABEL = 30
_FIGURE = re.compile(r"(?i)[-\d.,/% ]*|n/?a|nan")


def rows_in_doubt(batch: Batch, layout: Layout) -> list[int]:
    """The rows with a blank or a dash for a reference, or in a table of cells, with no id of an item."""
    columns = [batch.column(layout.reference)]
    if layout.blank_is_absent and layout.id in batch.columns():
        columns.append(batch.column(layout.id))
    doubtful = [column for column in columns if not all(column) or "-" in column]
    rows = [row for row, cells in enumerate(zip(*doubtful, strict=True)) if not all(cells) or "-" in cells]
    return rows + _labels_below_numbers(columns[1]) if len(columns) > 1 else rows


def _labels_below_numbers(ids: Sequence[Json]) -> list[int]:
    """The last rows, where their ids are words such as `Total` and all the other ids are numbers."""
    end = len(ids)
    while end and (not ids[end - 1] or _is_label(ids[end - 1])):
        end -= 1
    rows = [row for row in range(end, len(ids)) if ids[row]]
    return rows if rows and end and all(str(item).isdecimal() for item in ids[:end]) else []


def summary_rows(batch: Batch, layout: Layout, rows: list[int]) -> set[int]:
    """Of the rows in doubt, those with nothing but a label, or labelled as totals with no reference."""
    blanks = (None, "") if layout.blank_is_absent else (None,)
    naming = [batch.column(key) for key in (layout.id, *layout.contexts)]
    shown = [batch.column(key) for key in layout.inputs if layout.blank_is_absent]
    references, *_ = answers = [batch.column(key) for key in (layout.reference, *layout.predictions)]
    has_ids = layout.id in batch.columns()
    labelled = set(_labels_below_numbers(naming[0])) if layout.blank_is_absent else set()

    def is_summary(row: int) -> bool:
        if row in labelled and _FIGURE.fullmatch(references[row] or ""):
            return True
        titles = [column[row] for column in naming if column[row] not in blanks]
        if layout.blank_is_absent and not references[row] and names.TOTALS & {*map(names.fold, titles)}:
            return True
        cells = [column[row] for column in answers if column[row] not in blanks]
        if cells and not (has_ids or titles):
            # With nothing else to go by, `mean` or a dash is an answer.
            return False
        asked = [column[row] for column in shown if column[row]]
        # A percentage beside `Accuracy` is that figure.
        cells = cells[:1] + [cell for cell in cells[1:] if not str(cell).endswith("%")]
        return all(map(_is_label, titles + cells + asked))

    return set(filter(is_summary, rows))


def _is_label(cell: Json) -> bool:
    """Whether a cell is a dash, or says `Average`, `Mean score:` or the like."""
    if not isinstance(cell, str) or len(cell) > _LONGEST_LABEL:
        return False
    words = names.words(cell)
    return cell == "-" or (len(words) < 3 and all(map(str.isalpha, words)) and bool(names.TOTALS & {*words}))
