"""Which rows are repeated samples of one item, such as the epochs of a run."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from weakref import WeakKeyDictionary

from stemreview.data.dataset import Contestant

_known: WeakKeyDictionary[Contestant, Sequence[int] | None] = WeakKeyDictionary()
_samples: WeakKeyDictionary[Contestant, dict[int, list[int]]] = WeakKeyDictionary()


def first_samples(contestant: Contestant) -> Sequence[int] | None:
    """For each index, the index of its item's first sample. None if no item has several."""
    if contestant not in _known:
        first: dict[Hashable, int] = {}
        found = tuple(map(first.setdefault, contestant.sample_of or _identities(contestant), count()))
        _known[contestant] = found if len(first) < len(found) else None
    return _known[contestant]


def samples_of(contestant: Contestant, index: int) -> Sequence[int]:
    """The indexes of all samples of the item to which this one belongs."""
    if not (firsts := first_samples(contestant)):
        return (index,)
    if contestant not in _samples:
        found: dict[int, list[int]] = {}
        for sample, first in enumerate(firsts):
            found.setdefault(first, []).append(sample)
        _samples[contestant] = found
    return _samples[contestant][firsts[index]]


def _identities(contestant: Contestant) -> Iterable[Hashable]:
    """Rows of a table are one item if their ids, references and questions are all equal.

    Without a question, that may be chance: a derived id then stands for the reference alone, which all
    items of one class share, and a file of several tasks may number each from 1.
    """
    items, (texts, choices, _) = contestant.items, contestant.questions
    inputs = (contestant.extras[name] for name in contestant.inputs)
    questions = [column for column in (items.contexts, texts, *inputs) if column and any(column)]
    if (not questions and len(items.derived) == len(items)) or not items.has_repeated_ids:
        return ()
    rows = list(zip(items.ids, *items.references.values(), *questions, *filter(None, [choices]), strict=True))
    repeated = sum(times > 1 for times in Counter(items.ids).values())
    reused = sum(times > 1 for times in Counter(row[0] for row in set(rows)).values())
    ids_name_items = reused <= max(1, repeated / 3)
    return (
        row
        if (ids_name_items and index not in items.derived) or any(column[index] for column in questions)
        else index
        for index, row in enumerate(rows)
    )
