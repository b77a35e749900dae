"""What the user asked for, by flags or by the arguments of `load`."""

from dataclasses import dataclass
from pathlib import Path

from stemreview.data import ReadOptions


@dataclass(frozen=True, slots=True)
class OpinionRequest:
    """Another scorer's results: `source` is a file, a folder, or a column of the data."""

    source: str
    key: str | None = None
    threshold: float | None = None
    field: str | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """The flags of one run. None leaves a choice to the config, and then to the default."""

    paths: tuple[Path, ...]
    field: str | None = None
    stages: tuple[str, ...] | None = None
    preset: str | None = None
    match: str | None = None
    config: Path | None = None
    annotations: Path | None = None
    reviewer: str | None = None
    blind: bool = False
    opinion: OpinionRequest | None = None
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)
