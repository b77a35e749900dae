"""The outcomes of a few rows under very many pipelines, which share nearly all their work."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, compress, filterfalse

from stemreview.model import Row, Side
from stemreview.scoring.outcomes import BLOCK
from stemreview.text.batch import batched
from stemreview.text.match import matcher
from stemreview.text.rewrites import strip_label
from stemreview.text.stages import Stage

_Stages = tuple[Stage, ...]
_CACHED_COLUMNS = 24


class Trials:
    """Agrees with `Pipeline.passes` on every row. `tick` is called between short steps."""

    def __init__(self, rows: Sequence[Row], tick: Callable[[], None]) -> None:
        self._batches = [_Batch(rows[start : start + BLOCK]) for start in range(0, len(rows), BLOCK)]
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
        self._rows = rows
        able = [place for place, row in enumerate(rows) if row.prediction is not None and not row.unparsed]
        self._owners = [place for place in able for _ in rows[place].references]
        self._raw: dict[Side, list[str]] = {
            "reference": [text for place in able for text in rows[place].references],
            "prediction": [rows[place].prediction or "" for place in self._owners],
        }
        self._rewritten: dict[Stage, dict[str, str]] = {}
        self._matched: dict[str, dict[tuple[str, str], bool]] = {}
        self._column = lru_cache(maxsize=_CACHED_COLUMNS)(self._normalize)

    def outcomes(self, stages: _Stages, match: str) -> bytearray:
        references = self._column("reference", tuple(each for each in stages if each.acts_on("reference")))
        predictions = self._column("prediction", tuple(each for each in stages if each.acts_on("prediction")))
        outcomes = bytearray(len(self._rows))
        for owner in compress(self._owners, self._matches(match, references, predictions)):
            outcomes[owner] = True
        return outcomes

    def _matches(self, match: str, references: list[str], predictions: list[str]) -> Iterable[bool]:
        matches = matcher(match)
        if match == "exact":
            return map(matches, references, predictions)
        known = self._matched.setdefault(match, {})
        pairs = list(zip(references, predictions, strict=True))
        known.update((pair, matches(*pair)) for pair in filterfalse(known.__contains__, pairs))
        return map(known.__getitem__, pairs)

    def _normalize(self, side: Side, stages: _Stages) -> list[str]:
        if not stages:
            return self._raw[side]
        texts, stage = self._column(side, stages[:-1]), stages[-1]
        if stage.label:
            rows = map(self._rows.__getitem__, self._owners)
            labels = [row.item if stage.label == "item" else row.field for row in rows]
            return list(map(strip_label, texts, labels))
        known = self._rewritten.setdefault(stage, {})
        if new := list(set(texts).difference(known)):
            for before, after in zip(new, batched((stage,))(new), strict=True):
                known[before] = before if after == before else after
        return list(map(known.__getitem__, texts))
