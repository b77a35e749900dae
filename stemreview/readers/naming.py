"""Telling contestants with equal names apart."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stemreview.data import Contestant


def in_name_order(contestants: Sequence[Contestant]) -> tuple[Contestant, ...]:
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
    folders = [Path(os.path.abspath(each.path)).parts[1:-1] for each in group]  # noqa: PTH100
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
