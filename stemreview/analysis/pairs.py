"""Which contestants can be compared without being named."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import combinations, product

from stemreview.analysis.statistics import kappa
from stemreview.data import Contestant
from stemreview.review import NOT_ONE_RANKING, Results, Review

_LEAST_AGREEMENT = 0.8


def comparable_pairs(results: Results) -> list[tuple[int, int]]:
    """The pairs that answered the same items, or nearly the same."""
    contestants = results.dataset.contestants
    pairs = [pair for item_set in results.item_sets for pair in combinations(item_set, 2)]
    for first_set, second_set in combinations(results.item_sets, 2):
        if _are_one_benchmark(contestants[first_set[0]], contestants[second_set[0]]):
            pairs += sorted((min(pair), max(pair)) for pair in product(first_set, second_set))
    return list(dict.fromkeys([*pairs, *results.dataset.tuned_pairs()]))


def paired_warnings(review: Review, contestants: Iterable[int]) -> list[str]:
    """The review's warnings, for contestants that are compared on the items that they share."""
    warnings = review.warnings
    pairs = set(combinations(sorted(contestants), 2))
    if NOT_ONE_RANKING in warnings and pairs <= set(comparable_pairs(review.results)):
        warnings.remove(NOT_ONE_RANKING)
    return warnings


def _are_one_benchmark(first: Contestant, second: Contestant) -> bool:
    """Whether the two share most item ids, with references that agree far more often than by chance.

    Ids are not enough, since unrelated benchmarks number their items alike. Nor is raw agreement, since two
    benchmarks with few possible answers often have the same reference.
    """
    items, others = first.items, second.items
    if first.run.task and second.run.task and first.run.task != second.run.task:
        return False
    fields = [name for name in items.fields if name in others.references]
    references: Counter[tuple[Hashable, Hashable]] = Counter()
    contexts_differ = False
    for index in items.sampled:
        if fields and (same_id := others.find(items.ids[index])):
            partner = items.partner(index, others)
            at = same_id[0] if partner is None else partner
            references[items.references[fields[0]][index], others.references[fields[0]][at]] += 1
            contexts_differ |= items.contexts[index] != others.contexts[at]
    agreement = kappa(references)
    is_alike = not contexts_differ if agreement is None else agreement >= _LEAST_AGREEMENT
    return bool(references) and is_alike and items.is_mostly_in(others) and others.is_mostly_in(items)
