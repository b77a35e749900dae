"""Reading a whole table into columns, sharing what an earlier file already holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar, cast

from stemreview.data import Items
from stemreview.readers import limits, names
from stemreview.readers.blocks import Block, check_block, read_block
from stemreview.readers.cursor import Cursor, JsonError
from stemreview.readers.fields import Answers
from stemreview.readers.format import Load, make_items
from stemreview.readers.layout import Layout
from stemreview.readers.sheet import Sheet, Slice, in_slices
from stemreview.readers.source import Source
from stemreview.readers.values import Json
from stemreview.scorer import Texts

SMALL_FILE = 2**16
"""Below this many bytes, setting up the typed decoder costs more than it saves."""

_T = TypeVar("_T")


@dataclass
class Gathered:
    """A table's items and each contestant's answers. `ids` has None where `items` has a derived id."""

    items: Items
    ids: list[str | None]
    answers: list[Answers] = field(default_factory=list)
    extras: list[list[str | None]] = field(default_factory=list)


def gather(sheet: Sheet, layout: Layout, load: Load) -> Gathered:
    known = cast(list[Gathered], load.memo.setdefault(Gathered, []))
    columns = _Columns(layout, known)
    for block in _blocks(sheet, layout):
        if (layout.only or layout.skip_contexts) and None in block.ids:
            # A derived id stands for all the fields and the context.
            return gather(sheet, replace(layout, only=None, skip_contexts=False), load)
        columns.add(block)
    gathered = columns.finish(sheet.source)
    if all(gathered.items is not each.items for each in known):
        known.append(Gathered(gathered.items, gathered.ids))
    return gathered


class _Columns:
    """Columns that grow by blocks. A text equal to an earlier file's or its reference is stored once."""

    def __init__(self, layout: Layout, known: Sequence[Gathered]) -> None:
        self.ids: list[str | None] = []
        self._references: dict[str, list[Texts | None]] = {}
        self._contexts: list[Texts] = []
        self._answers = [Answers({}) for _ in layout.predictions]
        self._extras: list[list[str | None]] = [[] for _ in layout.extras]
        self._known = known
        self._earlier: Gathered | None = None

    def add(self, block: Block) -> None:
        start, size = len(self.ids), len(block.ids)
        if not start:
            self._earlier = next((each for each in reversed(self._known) if _begins(each, block)), None)
        if earlier := self._earlier:
            block.ids = _shared(block.ids, earlier.ids, start)
            block.contexts = _shared(block.contexts, earlier.items.contexts, start)
            for name, column in block.references.items():
                block.references[name] = _shared(column, earlier.items.references.get(name, ()), start)
        self.ids += block.ids
        self._contexts += block.contexts
        _extend(self._references, block.references, start, size)
        limits.check_fields(len(self._references))
        for ours, new in zip(self._answers, block.answers, strict=True):
            for name, texts in new.predictions.items():
                new.predictions[name] = share_with_references(texts, block.references[name])
            _extend(ours.predictions, new.predictions, start, size)
            ours.unparsed += [start + index for index in new.unparsed]
        for extra, values in zip(self._extras, block.extras, strict=True):
            extra += values

    def finish(self, source: Source) -> Gathered:
        earlier = self._earlier
        ours = self.ids, self._references, self._contexts
        if earlier and ours == (earlier.ids, earlier.items.references, earlier.items.contexts):
            return Gathered(earlier.items, earlier.ids, self._answers, self._extras)
        return Gathered(make_items(*ours, source), self.ids, self._answers, self._extras)


def _begins(table: Gathered, block: Block) -> bool:
    """Whether a table starts with the block's first reference."""
    ours = table.items.references
    return all(column[:1] == ours.get(name, [None])[:1] for name, column in block.references.items())


def share_with_references(texts: Sequence[str | None], references: Sequence[Json]) -> list[str | None]:
    return [right if right == text else text for right, text in zip(references, texts, strict=True)]


def _shared(new: list[_T], earlier: Sequence[_T], start: int) -> list[_T]:
    old = earlier[start : start + len(new)]
    return old if isinstance(old, list) and old == new else new


def _extend(
    columns: dict[str, list[_T | None]], new: dict[str, list[_T | None]], start: int, size: int
) -> None:
    for name in new:
        if name not in columns:
            columns[name] = [None] * start
    for name, column in columns.items():
        column += new.get(name) or [None] * size


def _blocks(sheet: Sheet, layout: Layout) -> Iterator[Block]:
    """The table's blocks: by the typed decoder where it can, and by the careful parser otherwise."""
    slices = sheet.slices()
    if sheet.plain_json and sheet.source.size >= SMALL_FILE:
        from stemreview.readers.fast import TypedReader, byte_slices, suits

        if suits(layout):
            reader, done = TypedReader(sheet.source, layout), 0
            for data in byte_slices(sheet.source):
                block = None if data is None else reader.read(data) or _parsed_block(sheet, layout, data)
                if block is None:
                    break
                done += len(block.ids)
                yield block
            else:
                return
            # Only the careful parser knows the place of a fault, so it takes over from the top.
            slices = in_slices(islice(sheet.source.records(), done, None))
    left_out: list[str] = []
    for part in slices:
        yield check_block(read_block(sheet.source, layout, _without_strays(part, layout, left_out).column))
    if left_out:
        more = f" and {len(left_out) - 3:,} more" if len(left_out) > 3 else ""
        sheet.source.warn(
            "left out, having no id, reference or prediction of an item.", ", ".join(left_out[:3]) + more
        )


def _parsed_block(sheet: Sheet, layout: Layout, data: bytes) -> Block | None:
    """The block for a slice that the typed decoder declined, or None if the slice has a fault to report."""
    try:
        cursor = Cursor(data.decode())
        records: list[Json] = []
        if sheet.source.is_array:
            records += cursor.walk(())
            cursor.finish()
        while cursor.peek():
            records.append(cursor.value())
    except (JsonError, UnicodeError):
        return None
    part = Slice(records, ())
    return None if _strays(part, layout) else check_block(read_block(sheet.source, layout, part.column))


def _strays(part: Slice, layout: Layout) -> set[int]:
    """The records that are no item at all, such as a summary on the last line."""
    references = part.column(layout.reference)
    if layout.blank_is_absent and not all(references) and (totals := _totals(part, layout, references)):
        return totals
    strays = (
        {index for index, value in enumerate(references) if value is None} if None in references else set()
    )
    for key in (layout.id, *layout.predictions, *layout.contexts) if strays else ():
        column = part.column(key)
        strays = {index for index in strays if column[index] is None}
    return strays


def _totals(part: Slice, layout: Layout, references: Sequence[Json]) -> set[int]:
    """The rows that a spreadsheet's author adds under the items, which two blank cells would make pass."""
    return {
        index
        for key in (layout.id, *layout.contexts)
        for index, cell in enumerate(part.column(key))
        if not references[index] and cell and names.fold(cell) in names.TOTALS
    }


def _without_strays(part: Slice, layout: Layout, left_out: list[str]) -> Slice:
    if not (strays := _strays(part, layout)):
        return part
    left_out += [place for index, place in enumerate(part.places) if index in strays]
    return replace(part, records=[each for index, each in enumerate(part.records) if index not in strays])
