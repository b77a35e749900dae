"""Reading a whole table into columns. Items that an earlier table has too are stored once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

from stemreview.data import Items, Questions
from stemreview.figures import listed
from stemreview.readers import limits
from stemreview.readers.columns import Answers, Layout
from stemreview.readers.generic.cells import ItemBlock, read_answers, read_extra, read_items
from stemreview.readers.generic.summaries import rows_in_doubt, summary_rows
from stemreview.readers.reader import LoadState, make_items
from stemreview.readers.syntax import Batch, RawTable
from stemreview.scorer import Texts

_T = TypeVar("_T")


@dataclass
class Gathered:
    """A table's items, the answers under each prediction key, and the texts under each extra key.

    `wholes` holds the lists and nulls in object references. `former` is the table as the first release read
    it, where that differs.
    """

    items: Items
    answers: list[Answers]
    extras: dict[str, list[str | None]]
    questions: Questions
    wholes: Mapping[str, Sequence[str | None]]
    former: "Gathered | None" = None

    def amended(
        self,
        references: Mapping[str, Sequence[Texts | None]],
        predictions: Sequence[dict[str, list[str | None]]] = (),
        ids: Sequence[str] = (),
    ) -> "Gathered":
        """With other columns for some fields, or other ids. Verdicts on the texts so far still count."""
        items, answers = self.items, self.answers
        if references or ids:
            own: Sequence[str | None] = ids or [
                None if at in items.derived else item for at, item in enumerate(items.ids)
            ]
            items = make_items(own, {**items.references, **references}, items.contexts)
        if predictions:
            pairs = zip(answers, predictions, strict=True)
            answers = [replace(found, predictions=found.predictions | new) for found, new in pairs]
        return replace(self, items=items, answers=answers, former=self.former or self)


@dataclass
class _KnownItems:
    """The items of a table that was read before, and the blocks that they were made of."""

    items: Items
    questions: Questions
    wholes: Mapping[str, Sequence[str | None]]
    blocks: list[ItemBlock]


def gather(table: RawTable, layout: Layout, load: LoadState) -> Gathered:
    reader = _ItemReader(layout, load.cached(_KnownItems, list[_KnownItems]))
    answers = [Answers({}) for _ in layout.predictions]
    extras: dict[str, list[str | None]] = {key: [] for key in layout.extras}
    start = 0
    for whole_batch in table.batches():
        batch, block = reader.read(whole_batch)
        for found, key in zip(answers, layout.predictions, strict=True):
            new = read_answers(table.source, layout, batch, key, block.references, block.wholes)
            _extend(found.wholes, new.wholes, start, len(block.ids))
            _extend(found.predictions, new.predictions, start, len(block.ids))
            found.unparsed.update(start + index for index in new.unparsed)
        for key, column in extras.items():
            column += read_extra(layout, batch, key)
        start += len(block.ids)
    if reader.left_out:
        message = "left out, having no id, reference or prediction of an item."
        table.source.warn(message, listed(reader.left_out, most=3))
    known = reader.finish(table)
    return Gathered(known.items, answers, extras, known.questions, known.wholes)


class _ItemReader:
    """Reads the reference side of a table, reusing the blocks of an earlier table that starts alike."""

    def __init__(self, layout: Layout, known: list[_KnownItems]) -> None:
        self._layout, self._known = layout, known
        self._item_layout = replace(layout, predictions=(), extras=(), inputs=(), responses=())
        self._earlier: _KnownItems | None = None
        self._blocks: list[ItemBlock] = []
        self._fields: set[str] = set()
        self.left_out: list[str] = []

    def read(self, batch: Batch) -> tuple[Batch, ItemBlock]:
        """The batch without the records that are not items, and its items."""
        layout = self._layout
        digest = batch.fingerprint((layout.id, layout.reference, *layout.contexts, *layout.questions.all))
        origin = (self._item_layout, digest) if digest else None
        block = self._earlier_block()
        if not (block and origin and block.origin == origin):
            # Whether a record with no id or reference is an item depends on its predictions too.
            if doubtful := rows_in_doubt(batch, layout):
                origin, batch = None, self._without(batch, summary_rows(batch, layout, doubtful))
            block = self._shared(replace(read_items(layout, batch), origin=origin))
        self._blocks.append(block)
        self._fields.update(block.references, block.wholes)
        limits.check_fields(len(self._fields))
        return batch, block

    def finish(self, table: RawTable) -> _KnownItems:
        if self._earlier and self._earlier.blocks == self._blocks:
            return self._earlier
        whole = ItemBlock([], {}, [])
        for block in self._blocks:
            _extend(whole.references, block.references, len(whole.ids), len(block.ids))
            _extend(whole.wholes, block.wholes, len(whole.ids), len(block.ids))
            whole.ids += block.ids
            whole.contexts += block.contexts
        items = make_items(whole.ids, whole.references, whole.contexts, table.source)
        questions = Questions(
            self._joined([block.questions for block in self._blocks], ""),
            self._joined([block.choices for block in self._blocks], ()),
            self._joined([block.meanings for block in self._blocks], ()),
        )
        self._known.append(_KnownItems(items, questions, whole.wholes, self._blocks))
        return self._known[-1]

    def _joined(self, parts: Sequence[Sequence[_T] | None], blank: _T) -> tuple[_T, ...] | None:
        """One column from each block's part of it, or None if no block has a part."""
        if not any(parts):
            return None
        pairs = zip(parts, self._blocks, strict=True)
        return tuple(chain.from_iterable(part or [blank] * len(block.ids) for part, block in pairs))

    def _earlier_block(self) -> ItemBlock | None:
        """The earlier table's block at the position that is being read."""
        blocks, number = self._earlier.blocks if self._earlier else [], len(self._blocks)
        return blocks[number] if number < len(blocks) else None

    def _shared(self, block: ItemBlock) -> ItemBlock:
        if not self._blocks:
            self._earlier = next((seen for seen in reversed(self._known) if seen.blocks[:1] == [block]), None)
        earlier = self._earlier_block()
        return earlier if earlier and earlier == block else block

    def _without(self, batch: Batch, rows: set[int]) -> Batch:
        if not rows:
            return batch
        self.left_out += [place for row, place in enumerate(batch.places) if row in rows]
        return batch.only(row for row in range(len(batch.records)) if row not in rows)


def _extend(
    columns: dict[str, list[_T | None]], new: Mapping[str, Sequence[_T | None]], start: int, size: int
) -> None:
    """Append `size` rows to columns that have `start`. A field that either side lacks is filled with None."""
    for name in new:
        if name not in columns:
            columns[name] = [None] * start
    for name, column in columns.items():
        column += new.get(name) or [None] * size
