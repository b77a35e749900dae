"""Rows and contestants as earlier verdicts may know them: by other texts, or under another name."""

import os
from pathlib import Path

from stemreview.data.dataset import Dataset, Position
from stemreview.data.items import Items
from stemreview.scorer import Row, as_tuple


def row_versions(dataset: Dataset, at: Position) -> list[Row]:
    """The row as it is, then as the first release keyed it: with no response, and with its former texts."""
    row, contestant = dataset.row(at), dataset.contestants[at.contestant]
    versions = [row] if row.response is None else [row, row._replace(response=None)]
    for items, predictions, _ in contestant.formers:
        field = same_field(at.field, contestant.items, items)
        if field is not None and (references := items.references[field][at.item]) is not None:
            former = versions[-1]._replace(
                references=as_tuple(references),
                prediction=predictions[field][at.item],
                item=items.ids[at.item],
                field=field,
                context=as_tuple(items.contexts[at.item]),
            )
            versions += [former] * (former not in versions)
    return versions


def same_field(field: str, items: Items, other: Items) -> str | None:
    """What another reading of the same items calls one of their fields. A sole field may be renamed."""
    if field in other.references:
        return field
    return other.fields[0] if len(items.fields) == len(other.fields) == 1 else None


def contestant_names(dataset: Dataset) -> dict[str, list[int]]:
    """The contestants that each name may mean.

    A name gains folders, or its file's extension, while another contestant of that name is loaded.
    """
    names: dict[str, list[int]] = {}
    for number, contestant in enumerate(dataset.contestants):
        path = Path(os.path.abspath(contestant.path))  # noqa: PTH100 (names come from a link's own place)
        folders = path.parts[1:-1]
        prefixes = ["".join(f"{folder}/" for folder in folders[start:]) for start in range(len(folders) + 1)]
        bare = contestant.name.removeprefix(next(filter(contestant.name.startswith, prefixes)))
        part = bare.removeprefix(path.name) if bare.startswith(path.name) else bare.removeprefix(path.stem)
        spellings = {bare, path.name + part, path.stem + part}
        for name in {prefix + spelling for prefix in prefixes for spelling in spellings}:
            names.setdefault(name, []).append(number)
    return names | {contestant.name: [number] for number, contestant in enumerate(dataset.contestants)}
