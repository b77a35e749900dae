"""Putting the contestants of all files into one dataset: shared items, distinct names, warnings and notes."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from pathlib import Path

from stemreview.data import Contestant, Dataset, Items, first_samples
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.readers.reader import as_tuples
from stemreview.readers.syntax import Source


def assemble(
    read: Mapping[Source, Sequence[Contestant]],
    side_files: Sequence[Source],
    faults: Sequence[InputError],
    recorded_key: str | None,
) -> Dataset:
    contestants = _share_items([contestant for found in read.values() for contestant in found])
    sources = [*read, *side_files]
    warnings = [*map(str, faults), *(warning for source in sources for warning in source.warnings)]
    holders: defaultdict[Items, list[Contestant]] = defaultdict(list)
    for contestant in contestants:
        holders[contestant.items].append(contestant)
    notes = defaultdict(list)
    for source in sources:
        for note in source.notes:
            notes[note].append(source.title)
    for items, group in holders.items():
        paths = list(dict.fromkeys(contestant.path for contestant in group))
        for message, is_fault in _item_remarks(items, group, recorded_key):
            if is_fault:
                warnings.append(f"{_some(list(map(str, paths)))}: {message}")
            else:
                notes[message] += [path.name for path in paths]
    return Dataset(
        _in_name_order(contestants),
        tuple(dict.fromkeys(file for source in sources for file in source.files)),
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


def _item_remarks(
    items: Items, holders: Sequence[Contestant], recorded_key: str | None
) -> Iterator[tuple[str, bool]]:
    """Repeated ids and items with no reference, each with whether it is a fault.

    A tool that scores its rows may do so without references, as it does with a rubric or with tests.
    """
    if repeated := _repeated(items):
        ids = _listed("id", repeated)
        if len(repeated) > 1 and _are_all_sampled(holders[0]):
            yield "rows with the same id are taken for samples of one item", False
        else:
            yield f"repeated {ids}. All rows are kept, and pair across contestants by order.", True
    lacking = {
        index
        for column in items.references.values()
        if not all(column)
        for index, texts in enumerate(column)
        if texts == ()
    }
    if not lacking:
        return
    lack = f"no reference for {_listed('item', [items.shown_id(index) for index in sorted(lacking)])}"
    if len(lacking) == len(items) and all(holder.run.tool for holder in holders):
        lack = "the task has no reference"
    if all(holder.recorded or recorded_key in holder.extras for holder in holders):
        yield f"{lack}, so only the match rule recorded can pass such rows", False
    else:
        yield f"{lack}. A row without one always fails.", True


def _repeated(items: Items) -> list[str]:
    if len(items.derived) == len(items) or not items.has_repeated_ids:
        return []
    counts = Counter(compress(items.ids, (index not in items.derived for index in range(len(items)))))
    return [item for item, count in counts.items() if count > 1]


def _are_all_sampled(contestant: Contestant) -> bool:
    """Whether each id is one item, and most items have several samples. A few duplicates are a slip."""
    sizes = Counter(first_samples(contestant) or ())
    return len(sizes) == len(set(contestant.items.ids)) and 2 * list(sizes.values()).count(1) < len(sizes)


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
