"""New stages, made of the edits that recur among the acceptable rows that a pipeline fails."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Generic, TypeVar

from stemreview.analysis.edits import Affix, Swap
from stemreview.analysis.evidence import Evidence
from stemreview.review import RowSet
from stemreview.scorer import CustomStage, Pipeline, Row

Edit = TypeVar("Edit", Affix, Swap)

_FEWEST_ITEMS = 2
_MOST_EDITS = 20


class Learner(Generic[Edit]):
    """Learns one kind of stage. `find` gives a row's edits, and `build` the stage that makes some edits."""

    def __init__(
        self,
        evidence: Evidence,
        find: Callable[[Pipeline, Row], set[Edit]],
        build: Callable[[Sequence[Edit]], CustomStage],
    ) -> None:
        self._evidence = evidence
        self._find: Callable[[Pipeline, Row], set[Edit]] = cache(find)
        self._build: Callable[[Sequence[Edit]], CustomStage] = build

    def learn(self, base: Pipeline, rows: RowSet) -> Pipeline | None:
        """The base plus a new stage, learned from the verdicts on `rows`. The stage is last in `custom`.

        Each of its edits helps to fix at least two items, and none touches a row that the stage breaks.
        """
        evidence, before = self._evidence, self._evidence.passing(base)
        shown_by = self._recurring(base, (rows & evidence.acceptable) - before)
        edits = list(shown_by)
        while edits:
            pipeline = _with_stage(base, self._build(edits))
            after = evidence.passing(pipeline)
            false_passes = after - before - evidence.acceptable
            false_fails = (before - after) & evidence.acceptable
            harmed = [evidence.rows[index] for index in rows & (false_passes | false_fails)]
            passing = set(after)
            kept = [
                edit
                for edit in edits
                if self._count_items(passing.intersection(shown_by[edit])) >= _FEWEST_ITEMS
                and not any(map(edit.touches, harmed))
            ]
            if kept == edits:
                return None if harmed or evidence.chance.measure(pipeline).is_high else pipeline
            edits = kept
        return None

    def _recurring(self, base: Pipeline, rows: RowSet) -> dict[Edit, list[int]]:
        """The commonest edits, each with the rows that show it."""
        shown_by: dict[Edit, list[int]] = defaultdict(list)
        for index in rows:
            self._evidence.tick()
            for edit in self._find(base, self._evidence.rows[index]):
                shown_by[edit].append(index)
        items = {edit: self._count_items(indexes) for edit, indexes in shown_by.items()}
        commonest = sorted(items, key=lambda edit: (-items[edit], edit))[:_MOST_EDITS]
        return {edit: shown_by[edit] for edit in commonest if items[edit] >= _FEWEST_ITEMS}

    def _count_items(self, indexes: Iterable[int]) -> int:
        """How many items these rows have. A table may list one question under several ids."""
        rows = [self._evidence.rows[index] for index in indexes]
        questions = {(row.question.text or row.item, row.references) for row in rows}
        return min(len({row.item for row in rows}), len(questions))


def _with_stage(base: Pipeline, stage: CustomStage) -> Pipeline:
    name = base.unused_name(stage.name)
    return replace(base, custom=(*base.custom, replace(stage, name=name))).with_stages((*base.stages, name))
