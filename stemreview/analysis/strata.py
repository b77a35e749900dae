"""Stratifying a sample's passes and fails by whether an opinion disputes them. No verdict is read here."""

from collections.abc import Collection
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from stemreview.review import Opinion, Opinions, Results

_MOST_GAPS = 0.02
_MOST_STRAY_GAPS = 2
_FEWEST_JUDGED = 3


class SplitObstacle(Enum):
    """Why an opinion cannot split an outcome's items into two strata."""

    UNCOVERED = f"it covers under {1 - _MOST_GAPS:.0%} of them"
    UNEVEN = "the ones that it lacks are not spread evenly over the sample and the rest"
    ONE_SIDED = f"one part has under {_FEWEST_JUDGED} judged items so far"


class Split(NamedTuple):
    """An opinion on the `size` items of one outcome. It was not asked about those in `gaps`."""

    size: int
    decided: int
    disputed: frozenset[int]
    gaps: frozenset[int]

    def obstacle(self, judged: Collection[int]) -> SplitObstacle | None:
        """Why the `judged` sample cannot be stratified by this split, or None if it can.

        A judge that was asked only about open rows has no opinion on the sampled items, which then represent
        neither stratum. A stratum with hardly any sample would widen the interval by most of its size.
        """
        expected_gaps = len(self.gaps) * len(judged) / self.size
        if abs(len(self.gaps.intersection(judged)) - expected_gaps) > _MOST_STRAY_GAPS:
            return SplitObstacle.UNEVEN
        disputed = len(self.disputed.intersection(judged))
        return SplitObstacle.ONE_SIDED if min(disputed, len(judged) - disputed) < _FEWEST_JUDGED else None


class Strata(NamedTuple):
    """`splits` has the outcomes of which the opinion covers all items, or nearly all."""

    opinion: str
    splits: dict[bool, Split]

    @property
    def coverage(self) -> int:
        return sum(split.decided for split in self.splits.values())


def outcome_sizes(results: Results, contestant: int) -> dict[bool, int]:
    """The number of items of each outcome that occurs."""
    tally = results.tally(contestant)
    sizes = {False: tally.total - tally.passed, True: tally.passed}
    return {passed: size for passed, size in sizes.items() if size}


def choose_strata(results: Results, contestant: int, opinions: Opinions) -> Strata:
    """The imported opinion, or else the judge with the widest coverage, and of equals the first by name."""
    return _choose_strata(results, contestant, opinions, opinions.log.version)


@lru_cache(maxsize=16)
def _choose_strata(results: Results, contestant: int, opinions: Opinions, _version: int) -> Strata:
    """Cached, since the app asks after every verdict and a judge hashes each row."""
    sizes = outcome_sizes(results, contestant)
    candidates = []
    for opinion in [opinions.imported] if opinions.imported else opinions:
        splits = {
            passed: _split(results, contestant, opinion, passed, size) for passed, size in sizes.items()
        }
        candidates.append(Strata(opinion.name, {passed: split for passed, split in splits.items() if split}))
    return max(candidates, key=lambda strata: strata.coverage)


def _split(results: Results, contestant: int, opinion: Opinion, passed: bool, size: int) -> Split | None:
    """None if the opinion lacks too many items. It disputes an item if it gives the opposite outcome."""
    if opinion.field not in (None, *results.fields_of(contestant)):
        return None
    disputed, gaps, decided = set(), set(), 0
    for item in range(len(results.dataset.contestants[contestant].items)):
        if results.item_passes(contestant, item) is not passed:
            continue
        # A failing item's passing rows are left aside, since a judge is seldom asked about them all.
        rows = [at for at in results.item_rows(contestant, item) if results.passes(at) == passed]
        remarks = [opinion.on(at) for at in rows if opinion.field in (None, at.field)]
        decisions = [remark.passed for remark in remarks if remark]
        if len(decisions) < len(remarks):
            gaps.add(item)
            if len(gaps) > _MOST_GAPS * size:
                return None
        elif False in decisions if passed else decisions.count(True) == len(rows):
            disputed.add(item)
        decided += bool(decisions) and None not in decisions
    return Split(size, decided, frozenset(disputed), frozenset(gaps))
