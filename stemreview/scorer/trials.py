"""The outcomes of a few rows under very many pipelines, which share nearly all their work."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations, compress, filterfalse

from stemreview.scorer.bulk import batched
from stemreview.scorer.rewrites import strip_label
from stemreview.scorer.row import Row, Side
from stemreview.scorer.rules import matcher
from stemreview.scorer.stages import Stage

_Stages = tuple[Stage, ...]
_CACHED_COLUMNS = 48
BLOCK_ROWS = 250


class Trials:
    """Agrees with `Pipeline.passes` on every row. `tick` is called between short steps."""

    def __init__(self, rows: Sequence[Row], tick: Callable[[], None]) -> None:
        self._batches = [
            _Batch(rows[start : start + BLOCK_ROWS]) for start in range(0, len(rows), BLOCK_ROWS)
        ]
        self._tick = tick
        self._known: dict[tuple[_Stages, str], int] = {}

    def passing(self, stages: _Stages, match: str) -> int:
        """A mask of the rows that pass. Removing a label is optional, so each choice gets its chance."""
        labels = [stage for stage in stages if stage.label]
        rows = 0
        for count in range(len(labels) + 1):
            for skipped in combinations(labels, count):
                rows |= self._passing(tuple(stage for stage in stages if stage not in skipped), match)
        return rows

    def _passing(self, stages: _Stages, match: str) -> int:
        if (stages, match) not in self._known:
            outcomes = bytearray()
            for batch in self._batches:
                self._tick()
                outcomes += batch.outcomes(stages, match)
            self._known[stages, match] = int.from_bytes(outcomes, "little")
        return self._known[stages, match]


class _Batch:
    """A pair of texts for each reference of each row that can pass at all."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._size = len(rows)
        able = [place for place, row in enumerate(rows) if row.prediction is not None and not row.unparsed]
        self._owners = [place for place in able for _ in rows[place].references]
        references = [text for place in able for text in rows[place].references]
        self._references = _Column("reference", references, [rows[place] for place in self._owners])
        predictions = [row.prediction or "" for row in rows]
        self._predictions = _Column("prediction", predictions, rows)
        self._matched: dict[str, dict[tuple[str, str], bool]] = {}
        self._compare = cache(self._compare_now)

    def outcomes(self, stages: _Stages, match: str) -> bytearray:
        return self._compare(self._references.effective(stages), self._predictions.effective(stages), match)

    def _compare_now(self, on_references: _Stages, on_predictions: _Stages, match: str) -> bytearray:
        references = self._references.after(on_references)
        predictions = map(self._predictions.after(on_predictions).__getitem__, self._owners)
        outcomes = bytearray(self._size)
        for owner in compress(self._owners, self._matches(match, references, predictions)):
            outcomes[owner] = True
        return outcomes

    def _matches(self, match: str, references: Iterable[str], predictions: Iterable[str]) -> Iterable[bool]:
        matches = matcher(match)
        if match == "exact":
            return map(matches, references, predictions)
        known = self._matched.setdefault(match, {})
        pairs = list(zip(references, predictions, strict=True))
        known.update((pair, matches(*pair)) for pair in filterfalse(known.__contains__, pairs))
        return map(known.__getitem__, pairs)


class _Column:
    """One side's texts, with the row of each. A stage rewrites each distinct text once."""

    def __init__(self, side: Side, texts: list[str], rows: Sequence[Row]) -> None:
        self._side = side
        self._texts = texts
        self._labels = {"item": [row.item for row in rows], "field": [row.field for row in rows]}
        self._rewritten: dict[Stage, dict[str, str]] = {}
        self.after = lru_cache(maxsize=_CACHED_COLUMNS)(self._after)
        self._step = cache(self._step_now)

    def effective(self, stages: _Stages) -> _Stages:
        """The stages that change any of these texts, on which many pipelines agree."""
        return reduce(self._step, stages, ())

    def _step_now(self, before: _Stages, stage: Stage) -> _Stages:
        changes = stage.acts_on(self._side) and self.after(before) != self.after((*before, stage))
        return (*before, stage) if changes else before

    def _after(self, stages: _Stages) -> list[str]:
        if not stages:
            return self._texts
        texts, stage = self.after(stages[:-1]), stages[-1]
        if stage.label:
            return list(map(strip_label, texts, self._labels[stage.label]))
        known = self._rewritten.setdefault(stage, {})
        if new := list(filterfalse(known.__contains__, texts)):
            for before, after in zip(new, batched((stage,))(new), strict=True):
                known[before] = before if after == before else after
        return list(map(known.__getitem__, texts))
