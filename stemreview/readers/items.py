"""What is done to every format's items once they are read: sharing equal ones, and warning of odd ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from stemreview.data import Contestant, Items

_STEP = 20_000


def share_items(contestants: Sequence[Contestant]) -> list[Contestant]:
    """Give contestants with equal items in equal order one instance of them."""
    distinct: list[Items] = []
    shared: dict[Items, Items] = {}
    for items in dict.fromkeys(contestant.items for contestant in contestants):
        shared[items] = next((other for other in distinct if equal_items(items, other)), items)
        if shared[items] is items:
            distinct.append(items)
    return [replace(contestant, items=shared[contestant.items]) for contestant in contestants]


def equal_items(one: Items, other: Items) -> bool:
    if (len(one), set(one.fields), len(one.derived)) != (len(other), set(other.fields), len(other.derived)):
        return False
    pairs = [(one.ids, other.ids), (one.contexts, other.contexts)]
    columns = [*pairs, *((one.references[name], other.references[name]) for name in one.fields)]
    return all(
        list(ours[at : at + _STEP]) == list(theirs[at : at + _STEP])
        for ours, theirs in columns
        for at in range(0, len(one), _STEP)
    )


def oddities(items: Items) -> Iterator[str]:
    """A warning for repeated ids, and one for items with no reference."""
    if repeated := _repeated(items):
        yield f"repeated {_listed('id', repeated)}. All rows are kept, and pair across contestants by order."
    lacking = {
        index
        for column in items.references.values()
        if not all(column)
        for index, texts in enumerate(column)
        if texts == ()
    }
    if lacking:
        shown = [items.shown_id(index) for index in sorted(lacking)]
        yield f"no reference for {_listed('item', shown)}. A row without one always fails."


def _repeated(items: Items) -> list[str]:
    if len(items.derived) == len(items):
        return []
    seen: set[str] = set()
    for at in range(0, len(items), _STEP):
        seen.update(items.ids[at : at + _STEP])
    if len(seen) == len(items):
        return []
    counts = Counter(compress(items.ids, (index not in items.derived for index in range(len(items)))))
    return [item for item, count in counts.items() if count > 1]


def _listed(noun: str, ids: Sequence[str]) -> str:
    more = f" and {len(ids) - 5:,} more" if len(ids) > 5 else ""
    return f"{noun}{'s' if len(ids) > 1 else ''} {', '.join(item[:40] for item in ids[:5])}{more}"
