"""Stages that users, and other tools, define for themselves."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from stemreview.scorer.row import Side


@dataclass(frozen=True, slots=True)
class RegexStage:
    """A stage of the user's, or of another tool's, that replaces every match of a pattern."""

    name: str
    pattern: str
    replace: str = ""
    side: Side | Literal["both"] = "both"


@dataclass(frozen=True, slots=True)
class MappingStage:
    """A stage of the user's that replaces literal texts in one pass, the longest first."""

    name: str
    pairs: tuple[tuple[str, str], ...]
    side: Side | Literal["both"] = "both"


CustomStage: TypeAlias = RegexStage | MappingStage
