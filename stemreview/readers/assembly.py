"""Putting the contestants of all files into one dataset: shared items, distinct names, warnings and notes."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from pathlib import Path

from stemreview.data import Contestant, Dataset, Items
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.readers.reader import as_tuples
from stemreview.readers.syntax import Source


def assemble(
    read: Mapping[Source, Sequence[Contestant]], side_files: Sequence[Source], faults: Sequence[InputError]
) -> Dataset:
    contestants = _share_items([contestant for found in read.values() for contestant in found])
    sources = [*read, *side_files]
    warnings = [*map(str, faults), *(warning for source in sources for warning in source.warnings)]
    holders: defaultdict[Items, dict[str, None]] = defaultdict(dict)
    for contestant in contestants:
        holders[contestant.items][str(contestant.path)] = None
    for items, paths in holders.items():
        warnings += [f"{_some(list(paths))}: {warning}" for warning in _item_warnings(items)]
    notes = defaultdict(list)
    for source in sources:
        for note in source.notes:
            notes[note].append(source.title)
    return Dataset(
        _in_name_order(contestants),
        tuple(source.path for source in sources),
        tuple(dict.fromkeys(warnings)),
        tuple(f"{_some(titles)}: {note}" for note, titles in notes.items()),
        tuple(fault.path for fault in faults),
    )


def _some(files: Sequence[str]) -> str:
    return " and ".join(files) if len(files) < 3 else f"{files[0]} and {len(files) - 1} other files"


def _share_items(contestants: Sequence[Contestant]) -> list[Contestant]:
    """Give contestants with equal items in equal order one instance of them."""
    shared: dict[Items, Items] = {}
    for items in dict.fromkeys(contestant.items for contestant in contestants):
        shared[items] = next((other for other in set(shared.values()) if equal_items(items, other)), items)
    return [
        replace(contestant, items=shared[contestant.items], predictions=as_tuples(contestant.predictions))
        for contestant in contestants
    ]


def equal_items(one: Items, other: Items) -> bool:
    columns = attrgetter("ids", "references", "contexts")
    return len(one.derived) == len(other.derived) and columns(one) == columns(other)


def _item_warnings(items: Items) -> Iterator[str]:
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
    if len(items.derived) == len(items) or len(set(items.ids)) == len(items):
        return []
    counts = Counter(compress(items.ids, (index not in items.derived for index in range(len(items)))))
    return [item for item, count in counts.items() if count > 1]


def _listed(noun: str, ids: Sequence[str]) -> str:
    return f"{noun}{'s' if len(ids) > 1 else ''} {listed(ids, most=5, width=40)}"


def _in_name_order(contestants: Sequence[Contestant]) -> tuple[Contestant, ...]:
    """Equal names gain as many of their folders as it takes, and within a folder their file's full name."""
    groups = defaultdict(list)
    for contestant in contestants:
        groups[contestant.name].append(contestant)
    named: dict[str, Contestant] = {}
    for group in sorted(groups.values(), key=len):
        for contestant, wanted in zip(group, _distinct_names(group), strict=True):
            name, number = wanted, 1
            while name in named:
                number += 1
                name = f"{wanted} ({number})"
            named[name] = replace(contestant, name=name)
    return tuple(named[name] for name in sorted(named))


def _distinct_names(group: Sequence[Contestant]) -> list[str]:
    folders = [Path(os.path.abspath(member.path)).parts[1:-1] for member in group]  # noqa: PTH100
    depth = 0
    while len({folder[::-1][:depth] for folder in folders}) < len(set(folders)):
        depth += 1
    names = []
    for contestant, folder in zip(group, folders, strict=True):
        siblings = {other.path for other, where in zip(group, folders, strict=True) if where == folder}
        name = contestant.name
        if len(siblings) > 1:
            name = contestant.path.name + "".join(name.partition(":")[1:])
        names.append("/".join([*folder[::-1][:depth][::-1], name]))
    return names
