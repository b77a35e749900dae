"""The reference side of a contestant, and how its items pair with another's."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from stemreview.scorer import Texts, as_tuple

_PAIRS_COMPARED = 200
_ITEMS_SAMPLED = 400


@dataclass(frozen=True, eq=False)
class Items:
    """The reference side. Contestants with equal items in equal order share one instance.

    A reference of None means that the item lacks the field, so there is no row. An empty tuple is a row
    with no reference, which fails. `derived` holds the indexes whose id is a hash and not the file's own.
    """

    ids: Sequence[str]
    references: Mapping[str, Sequence[Texts | None]]
    contexts: Sequence[Texts]
    derived: range | frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.references)

    @cached_property
    def has_repeated_ids(self) -> bool:
        return len(set(self.ids)) < len(self.ids)

    def find(self, item: str) -> Sequence[int]:
        """The indexes of an id, in order. A repeated id has several."""
        first, repeated = self._index
        if item not in first:
            return ()
        return repeated.get(item) or (first[item],)

    def partner(self, index: int, other: "Items") -> int | None:
        """The index of the same item in `other`. Repeated ids pair by order.

        Unrelated tasks number their items alike, so the context must be equal too, or else some reference.
        Multiple-choice answers are often equal by chance, so a reference counts only if most items share one.
        """
        if other is self:
            return index
        other_index = self._with_same_id(index, other)
        if other_index is None or (
            self.contexts[index] and self.contexts[index] == other.contexts[other_index]
        ):
            return other_index
        return (
            other_index
            if self._shares_reference(index, other, other_index) and self._is_same_task(other)
            else None
        )

    def _with_same_id(self, index: int, other: "Items") -> int | None:
        """If one side has only some of an id's rows, the order counts among those with an equal context."""
        item = self.ids[index]
        own, candidates = self.find(item), other.find(item)
        if 0 < len(candidates) != len(own) and item in self._ids_with_nested_contexts(other):
            context = self.contexts[index]
            own, candidates = self._by_context[item][context], other._by_context[item].get(context, ())
        occurrence = bisect_left(own, index)
        return candidates[occurrence] if occurrence < len(candidates) else None

    def _ids_with_nested_contexts(self, other: "Items") -> set[str]:
        """The ids for which one side has all the contexts of the other."""
        if other not in self._nested:
            self._nested[other] = {
                item
                for item, own in self._by_context.items()
                if (found := other._by_context.get(item))
                and (own.keys() <= found.keys() or found.keys() <= own.keys())
            }
        return self._nested[other]

    @cached_property
    def _nested(self) -> dict["Items", set[str]]:
        return {}

    @cached_property
    def _by_context(self) -> Mapping[str, Mapping[Texts, Sequence[int]]]:
        """The indexes, by id and then by context."""
        found: dict[str, dict[Texts, list[int]]] = {}
        for index, (item, context) in enumerate(zip(self.ids, self.contexts, strict=True)):
            found.setdefault(item, {}).setdefault(context, []).append(index)
        return found

    def is_mostly_in(self, other: "Items") -> bool:
        """Whether `other` has most of these items, going by a sample of them."""
        return sum(self.partner(index, other) is not None for index in self.sampled) > len(self.sampled) / 2

    @cached_property
    def sampled(self) -> Sequence[int]:
        """Some indexes, always the same. Even steps could all land on the few items that a run lacks."""
        return Random(0).sample(range(len(self)), min(len(self), _ITEMS_SAMPLED))

    def _shares_reference(self, index: int, other: "Items", other_index: int) -> bool:
        fields = self.references.keys() & other.references.keys()
        return not fields or any(
            {*as_tuple(self.references[name][index] or "")}
            & {*as_tuple(other.references[name][other_index] or "")}
            for name in fields
        )

    def _is_same_task(self, other: "Items") -> bool:
        if other not in self._same_task:
            pairs = ((index, self._with_same_id(index, other)) for index in range(len(self)))
            alike = (
                self._shares_reference(index, other, other_index)
                for index, other_index in pairs
                if other_index is not None
            )
            first = list(islice(alike, _PAIRS_COMPARED))
            self._same_task[other] = first.count(False) <= max(1, len(first) / 3)
        return self._same_task[other]

    @cached_property
    def _same_task(self) -> dict["Items", bool]:
        return {}

    def shown_id(self, index: int) -> str:
        """What people call the item: its id, or its row number where the id is derived."""
        return str(index + 1) if index in self.derived else self.ids[index]

    @cached_property
    def _index(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        first = dict(zip(reversed(self.ids), range(len(self.ids) - 1, -1, -1), strict=True))
        repeated: dict[str, list[int]] = {}
        if len(first) < len(self.ids):
            for index, item in enumerate(self.ids):
                if first[item] != index:
                    repeated.setdefault(item, [first[item]]).append(index)
        return first, repeated
