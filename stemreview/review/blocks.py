"""Normalizes and compares a block of rows in bulk, with the same result as `Pipeline.compare` on each."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count, filterfalse, groupby, islice, repeat
from typing import cast

from stemreview.data import Contestant, Items
from stemreview.scorer import Pipeline, Stage, batched, closest, strip_label


@dataclass(frozen=True, slots=True)
class Compared:
    """One contestant's rows of a block, as parallel columns. An item with no row passes, with "" in each."""

    passed: bytearray
    references: list[str]
    predictions: list[str]
    normal_references: list[str]
    normal_predictions: list[str]


class Block:
    """Consecutive items of one field, with the references normalized once for all who share them."""

    def __init__(self, pipeline: Pipeline, items: Items, field: str, span: slice) -> None:
        self._pipeline, self._field, self._span = pipeline, field, span
        self._ids = items.ids[span]
        self._raw = items.references[field][span]
        self._seen: dict[tuple[Stage, ...], dict[str, str]] = {}
        self.absent: list[int] = []
        self._several: dict[int, list[tuple[str, str]]] = {}
        stages = tuple(stage for stage in pipeline.running if stage.acts_on("reference"))
        if set(map(type, self._raw)) == {str}:
            self._single = cast("list[str]", list(self._raw))
            self._normal = self._through(stages, self._single)
        else:
            self._normalize_uneven(stages)

    def _normalize_uneven(self, stages: tuple[Stage, ...]) -> None:
        """An item with no row, or with other than one reference, holds "" in the single columns."""
        texts = [text for raw in self._raw for text in ((raw,) if isinstance(raw, str) else raw or ())]
        pairs = zip(texts, self._through(stages, texts), strict=True)
        self._single, self._normal = [""] * len(self._raw), [""] * len(self._raw)
        for offset, raw in enumerate(self._raw):
            if raw is None:
                self.absent.append(offset)
            elif isinstance(raw, str):
                self._single[offset], self._normal[offset] = next(pairs)
            else:
                self._several[offset] = list(islice(pairs, len(raw)))

    def compare(self, contestant: Contestant, *, find_closest: bool) -> Compared:
        """Without `find_closest`, only `passed` holds for rows with a choice of texts."""
        column = contestant.predictions[self._field][self._span]
        missing = list(compress(count(), map(operator.is_, column, repeat(None))))
        predictions = cast("list[str]", list(column))
        for offset in missing:
            predictions[offset] = ""
        normal_predictions, readings = self._normalize(predictions)
        for offset in missing:
            normal_predictions[offset] = ""
            readings.pop(offset, None)
        references, normal_references = self._single.copy(), self._normal.copy()
        matches = self._pipeline.matches
        passed = bytearray(map(matches, normal_references, normal_predictions))

        barred = {*missing, *self._unparsed(contestant)}
        for offset in {*self._several, *readings}.difference(self.absent):
            wanted = self._several.get(offset, [(references[offset], normal_references[offset])])
            given = readings.get(offset) or [normal_predictions[offset]]
            if find_closest:
                best = closest(wanted, given, column[offset], None if offset in barred else matches)
                passed[offset], references[offset] = best[:2]
                normal_references[offset], normal_predictions[offset] = best[2:]
            else:
                passed[offset] = any(matches(normal, each) for _, normal in wanted for each in given)
        for offset in barred:
            passed[offset] = False
        for offset in self.absent:
            passed[offset], predictions[offset], normal_predictions[offset] = True, "", ""
        return Compared(passed, references, predictions, normal_references, normal_predictions)

    def _unparsed(self, contestant: Contestant) -> Sequence[int]:
        if not contestant.unparsed:
            return ()
        start = self._span.start
        return [item - start for item in contestant.unparsed.intersection(range(start, self._span.stop))]

    def _normalize(self, texts: list[str]) -> tuple[list[str], dict[int, list[str]]]:
        """The normalized predictions, and every reading of those from which a label can be removed."""
        size = len(texts)
        owners: Sequence[int] = range(size)
        stages = (stage for stage in self._pipeline.running if stage.acts_on("prediction"))
        for label, run in groupby(stages, lambda stage: stage.label):
            if label is None:
                texts = self._through(tuple(run), texts)
                continue
            labels = map(self._ids.__getitem__, owners) if label == "item" else repeat(self._field)
            stripped = list(map(strip_label, texts, labels))
            changed = list(map(operator.ne, stripped, texts))
            owners = [*owners, *compress(owners, changed)]
            texts = [*stripped, *compress(texts, changed)]
        readings: dict[int, list[str]] = {}
        for owner, text in zip(owners[size:], texts[size:], strict=True):
            readings.setdefault(owner, [texts[owner]]).append(text)
        return texts[:size], readings

    def _through(self, stages: tuple[Stage, ...], texts: list[str]) -> list[str]:
        """An answer is often the reference, or another contestant's, and is normalized only once."""
        seen = self._seen.setdefault(stages, {})
        new = list(filterfalse(seen.__contains__, texts))
        seen.update(zip(new, batched(stages)(new), strict=True))
        return list(map(seen.__getitem__, texts))
