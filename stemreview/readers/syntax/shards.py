"""Parquet and Arrow tables that are saved as several files, which are told by their names."""

import re
from pathlib import Path

from stemreview.errors import InputError

_SHARD = re.compile(
    r"""(?: (?P<table>.+)-(?P<number>\d+)-of-(?P<count>\d+)(?:-[0-9a-f]+)?  # datasets
        | (?:part[-.]|[0-9a-f]{32}-)(?P<part>\d+)(?:-[-0-9a-z]+)?  # pyarrow, Spark and Dask
    )(?:\.\w+)?\.(?:parquet|arrow|feather)""",
    re.VERBOSE,
)

_BESIDE_SHARDS = re.compile(
    r"state\.json|dataset_(?:info|dict)\.json|cache-[0-9a-f]{16}(?:_\d+_of_\d+)?\.arrow"
)


def is_bookkeeping(path: Path) -> bool:
    """Whether this is a file that `datasets` keeps beside a saved table's shards."""
    return bool(_BESIDE_SHARDS.fullmatch(path.name)) and (
        path.name.startswith("dataset_") or path.with_name("dataset_info.json").exists()
    )


def shards_of(path: Path, remedy: str = "Pass one file.") -> list[Path]:
    """The files of a table, in order, given any of them or a folder with no other sharded table."""
    is_folder, wanted = path.is_dir(), _SHARD.fullmatch(path.name)
    if not (is_folder or wanted):
        return [path]
    tables: dict[tuple[str, ...], list[tuple[int, Path]]] = {}
    for file in (path if is_folder else path.parent).glob("[!.]*"):
        if name := _SHARD.fullmatch(file.name):
            shard = int(name["number"] or name["part"]), file
            tables.setdefault(name.group("table", "count"), []).append(shard)
    if wanted:
        return [file for _, file in sorted(tables.get(wanted.group("table", "count"), [(0, path)]))]
    if len(tables) != 1:
        raise InputError(path, "this is a folder, and not that of one Parquet or Arrow table", remedy)
    return [file for _, file in sorted(tables.popitem()[1])]


def table_name(shard: Path) -> str | None:
    """What the shards' names share, or their folder's name where that is only `data` or `part`."""
    if not (name := _SHARD.fullmatch(shard.name)):
        return None
    return shard.parent.resolve().name if name["table"] in (None, "data") else name["table"]


def stated_count(shard: Path) -> int:
    """How many shards the name says that there are, or 0."""
    name = _SHARD.fullmatch(shard.name)
    return int(name["count"] or 0) if name else 0
