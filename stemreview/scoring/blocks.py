"""Normalizes and compares a block of rows in bulk, with the same result as `Pipeline.compare` on each."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, filterfalse, groupby, islice
from typing import cast

from stemreview.model import Contestant, Items
from stemreview.text.batch import batched
from stemreview.text.pipeline import Pipeline, closest
from stemreview.text.rewrites import strip_label
from stemreview.text.stages import Stage


@dataclass(frozen=True, slots=True)
class Compared:
    """One contestant's rows of a block, as parallel columns. Rows that pass by being equal raw are left out.

    `offsets` count from the start of the block. `length` is that of the normalized references of all rows.
    """

    offsets: list[int]
    passed: list[bool]
    references: list[str]
    predictions: list[str]
    normal_references: list[str]
    normal_predictions: list[str]
    length: int


class Block:
    """Consecutive items of one field, with the references normalized once for all who share them."""

    def __init__(self, pipeline: Pipeline, items: Items, field: str, span: slice) -> None:
        self._pipeline, self._field, self._span = pipeline, field, span
        self._ids = items.ids[span]
        self._raw = items.references[field][span]
        self._symmetric = all(stage.side == "both" or stage.label for stage in pipeline.running)
        self._seen: dict[tuple[Stage, ...], dict[str, str]] = {}
        self.absent: list[int] = []
        self._several: dict[int, list[tuple[str, str]]] = {}
        normalize = batched(tuple(stage for stage in pipeline.running if stage.acts_on("reference")))
        if set(map(type, self._raw)) == {str}:
            self._single = cast("list[str]", list(self._raw))
            self._normal = normalize(self._single)
        else:
            self._normalize_uneven(normalize)
        self._length = sum(map(len, self._normal))

    def __len__(self) -> int:
        return len(self._raw)

    def _normalize_uneven(self, normalize: Callable[[list[str]], list[str]]) -> None:
        """An item with no row, or with other than one reference, holds "" in the single columns."""
        texts = [text for raw in self._raw for text in ((raw,) if isinstance(raw, str) else raw or ())]
        pairs = zip(texts, normalize(texts), strict=True)
        self._single, self._normal = [""] * len(self), [""] * len(self)
        for offset, raw in enumerate(self._raw):
            if raw is None:
                self.absent.append(offset)
            elif isinstance(raw, str):
                self._single[offset], self._normal[offset] = next(pairs)
            else:
                self._several[offset] = list(islice(pairs, len(raw)))

    def compare(self, contestant: Contestant, *, find_closest: bool) -> Compared:
        """Without `find_closest`, only `offsets` and `passed` hold for rows with a choice of texts."""
        column = contestant.predictions[self._field][self._span]
        barred = self._barred(contestant, column)
        needed = self._to_compare(column, barred)
        offsets = list(compress(range(len(self)), needed))
        predictions = [text or "" for text in compress(column, needed)]
        normal_predictions, readings = self._normalize(predictions, offsets)
        references = list(compress(self._single, needed))
        normal_references = list(compress(self._normal, needed))
        matches = self._pipeline.matches
        passed = list(map(matches, normal_references, normal_predictions))
        length = self._length

        unusual = barred.union(self._several, readings)
        for offset in unusual:
            if not needed[offset]:
                continue
            place = bisect_left(offsets, offset)
            if column[offset] is None and offset not in self._several:
                passed[place] = False
                normal_predictions[place] = ""
                continue
            wanted = self._several.get(offset, [(references[place], normal_references[place])])
            given = [""] if column[offset] is None else readings.get(offset) or [normal_predictions[place]]
            if find_closest:
                best = closest(wanted, given, column[offset], None if offset in barred else matches)
                passed[place], references[place], normal_references[place], normal_predictions[place] = best
                length += len(normal_references[place]) - len(self._normal[offset])
            else:
                passed[place] = offset not in barred and any(
                    matches(normal, each) for _, normal in wanted for each in given
                )
        return Compared(
            offsets, passed, references, predictions, normal_references, normal_predictions, length
        )

    def _barred(self, contestant: Contestant, column: Sequence[str | None]) -> set[int]:
        """The rows that fail under any pipeline: those with a missing or an unparsed prediction."""
        barred = set() if all(column) else {offset for offset, text in enumerate(column) if text is None}
        if contestant.unparsed:
            start = self._span.start
            barred.update(
                item - start for item in contestant.unparsed.intersection(range(start, self._span.stop))
            )
        return barred

    def _to_compare(self, column: Sequence[str | None], barred: set[int]) -> list[bool]:
        needed = list(map(operator.ne, column, self._raw)) if self._symmetric else [True] * len(self)
        for offset in barred:
            needed[offset] = True
        for offset in self.absent:
            needed[offset] = False
        return needed

    def _normalize(self, texts: list[str], offsets: list[int]) -> tuple[list[str], dict[int, list[str]]]:
        """The normalized predictions, and every reading of those from which a label can be removed."""
        owners = list(offsets)
        stages = (stage for stage in self._pipeline.running if stage.acts_on("prediction"))
        for label, run in groupby(stages, lambda stage: stage.label):
            if label is None:
                texts = self._through(tuple(run), texts)
                continue
            labels = (
                [self._ids[owner] for owner in owners] if label == "item" else [self._field] * len(owners)
            )
            stripped = list(map(strip_label, texts, labels))
            changed = list(map(operator.ne, stripped, texts))
            owners += list(compress(owners, changed))
            texts = [*stripped, *compress(texts, changed)]
        count = len(offsets)
        readings: dict[int, list[str]] = {}
        if len(texts) > count:
            first = dict(zip(offsets, texts, strict=False))
            for owner, text in zip(owners[count:], texts[count:], strict=True):
                readings.setdefault(owner, [first[owner]]).append(text)
        return texts[:count], readings

    def _through(self, stages: tuple[Stage, ...], texts: list[str]) -> list[str]:
        """Contestants often give the same answer, which is normalized only for the first."""
        seen = self._seen.setdefault(stages, {})
        new = list(filterfalse(seen.__contains__, texts))
        seen.update(zip(new, batched(stages)(new), strict=True))
        return list(map(seen.__getitem__, texts))
