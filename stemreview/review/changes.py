"""The items that regressed, or were fixed, from one contestant to another."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from stemreview.data import Position, first_samples, samples_of
from stemreview.review.filters import Selector
from stemreview.review.results import Results

REGRESSED, FIXED = CHANGE_FILTERS = ("regressed", "fixed")


class Changes(NamedTuple):
    """Two contestants by number. With `adjudicated`, verdicts overrule their outcomes."""

    old: int
    new: int
    adjudicated: bool = False


def change_selector(name: str, changes: Changes, results: Results) -> Selector:
    """The rows that changed, of the items that `compare` counts. It scores no more than it is asked about.

    Another contestant than the new one has its rows of the same items selected.
    """
    dataset, (old, new, adjudicated) = results.dataset, changes
    is_fix = name == FIXED
    has_repeats = any(first_samples(dataset.contestants[number]) for number in (old, new))

    def share(contestant: int, first_sample: int) -> Fraction | None:
        """The share of an item's samples that are right, or None if it is left out or not yet scored."""
        right = []
        for sample in samples_of(dataset.contestants[contestant], first_sample):
            rows = results.item_rows(contestant, sample)
            if not all(map(results.can_read, rows)):
                return None
            outcomes = [results.is_right(at, adjudicated=adjudicated) for at in rows]
            if None in outcomes:
                return None
            right += [all(outcomes)] if rows else []
        return Fraction(sum(right), len(right)) if right else None

    def has_changed(first_sample: int) -> bool:
        owner, rival = dataset.contestants[new], dataset.contestants[old]
        partners = (owner.items.partner(sample, rival.items) for sample in samples_of(owner, first_sample))
        partner = next((index for index in partners if index is not None), None)
        if partner is None or (now := share(new, first_sample)) is None:
            return False
        before = share(old, partner)
        return before is not None and before != now and (now > before) == is_fix

    had_changed = cache(has_changed)

    def selects(at: Position) -> bool:
        own = dataset.counterpart(at, new)
        if own is None or not results.can_read(own):
            return False
        if results.is_right(own, adjudicated=adjudicated) is not is_fix:
            return False
        before = None if has_repeats else dataset.counterpart(own, old)
        if (
            before
            and results.can_read(before)
            and results.is_right(before, adjudicated=adjudicated) is is_fix
        ):
            return False
        # An answer is kept for the item's other samples only once no row is waiting to be scored.
        test = has_changed if results.pending_count or not has_repeats else had_changed
        return test(samples_of(dataset.contestants[new], own.item)[0])

    return selects
