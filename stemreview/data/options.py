"""How the data is to be read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

Progress: TypeAlias = Callable[[Path, int, int], None]
"""Called while loading, with the current file, the bytes done and the bytes of all files."""

GROUP_COLUMN = "\0group"
"""The name in `Contestant.extras` of the column of `group_key`, apart from any that is kept by name."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read the data, from flags and the config. What is unset is guessed.

    `extra_keys` names columns to carry along where they exist, and changes nothing else. `opinion_keys` are
    carried along too, and are never guessed to be predictions. `keys_from` is the config file, if the
    reference or the prediction is named there and by no flag. `choices_keys` is one column of lists or a
    column for each option, and an empty name there says that no column holds choices. `recorded_key` is
    the column of the outcomes that the file's own scorer gave. `group_key` is the column to break the
    scores down by.
    """

    references: Path | None = None
    id_key: str | None = None
    reference_key: str | None = None
    prediction_keys: tuple[str, ...] = ()
    context_keys: tuple[str, ...] = ()
    split_references: str | None = None
    encoding: str | None = None
    extra_keys: tuple[str, ...] = ()
    opinion_keys: tuple[str, ...] = ()
    keys_from: Path | None = None
    choices_keys: tuple[str, ...] = ()
    recorded_key: str | None = None
    group_key: str | None = None

    @property
    def kept_keys(self) -> tuple[str, ...]:
        """The names under which columns go into `Contestant.extras`."""
        group = () if self.group_key is None else (GROUP_COLUMN,)
        return tuple(dict.fromkeys((*self.extra_keys, *self.opinion_keys, *group)))
