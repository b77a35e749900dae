"""How the data is to be read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

Progress: TypeAlias = Callable[[Path, int, int], None]
"""Called while loading, with the current file, the bytes done and the bytes of all files."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read the data, from flags and the config. What is unset is guessed.

    `only_field` is a hint from a command that needs one field: a reader may leave out the others where
    the file has this one. `extra_keys` names further columns to keep where they exist. `keys_from` is the
    config, where that and no flag names the reference or the prediction. `skip_contexts` is a hint too, from
    a command that neither shows a context nor needs a key.
    """

    references: Path | None = None
    id_key: str | None = None
    reference_key: str | None = None
    prediction_keys: tuple[str, ...] = ()
    context_keys: tuple[str, ...] = ()
    split_references: str | None = None
    encoding: str | None = None
    extra_keys: tuple[str, ...] = ()
    only_field: str | None = None
    skip_contexts: bool = False
    keys_from: Path | None = None
