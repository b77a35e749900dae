"""Stages that users, and other tools, define: by a regular expression, a mapping or a Python function."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal, TypeAlias

from stemreview.errors import StemreviewError
from stemreview.scorer import regex_worker
from stemreview.scorer.catalogue import NO_STAGES, RESERVED_NAMES
from stemreview.scorer.risks import stage_checks
from stemreview.scorer.row import Side
from stemreview.scorer.stage import Stage, StageError
from stemreview.scorer.word_mapping import WordMapping

_ApplyMany: TypeAlias = Callable[[list[str]], list[str]]


@dataclass(frozen=True, slots=True)
class RegexStage:
    """Replaces every match of a pattern."""

    name: str
    pattern: str
    replace: str = ""
    side: Side | Literal["both"] = "both"


@dataclass(frozen=True, slots=True)
class MappingStage:
    """Replaces literal texts in one pass, the longest first.

    With `words`, it replaces whole words of the normalized text instead, one pair after another.
    """

    name: str
    pairs: tuple[tuple[str, str], ...]
    side: Side | Literal["both"] = "both"
    words: bool = False


@dataclass(frozen=True, slots=True)
class FunctionStage:
    """Calls a function. Only `Scorer` makes these, since a config never runs code."""

    name: str
    function: Callable[[str], str] = field(hash=False)
    side: Literal["both"] = "both"


CustomStage: TypeAlias = RegexStage | MappingStage
"""A stage that a config can hold."""


@lru_cache(maxsize=256)
def build_stage(definition: CustomStage | FunctionStage) -> Stage:
    """Equal definitions give the same object, so that pipelines share what is cached for it."""
    name, side = definition.name, definition.side
    if name in RESERVED_NAMES or name == NO_STAGES:
        raise StemreviewError(f"The name {name!r} is taken by stemreview. Give your stage another name.")
    if not name or "," in name or name != name.strip():
        raise StemreviewError(
            f"{name!r} cannot name a stage. Use a name with no comma and no space at either end."
        )
    match definition:
        case RegexStage():
            summary, apply_many = _regex(definition)
        case MappingStage():
            summary, apply_many = _mapping(definition)
        case FunctionStage():
            summary, apply_many = f"Call {name}", partial(_call, definition)
    return Stage(
        name,
        summary if side == "both" else f"{summary} ({side} only)",
        lambda text: apply_many([text])[0],
        side,
        risk=stage_checks.CHANGED_NUMBER,
        is_custom=True,
        apply_many=apply_many,
    )


def _regex(stage: RegexStage) -> tuple[str, _ApplyMany]:
    try:
        pattern = re.compile(stage.pattern)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise StemreviewError(
            f"Stage {stage.name!r} has a bad pattern {stage.pattern!r}: {error}. "
            "Write it as a Python regular expression."
        ) from None
    try:
        _with_same_groups(pattern).sub(stage.replace, "")
    except (re.error, IndexError) as error:
        raise StemreviewError(
            f"Stage {stage.name!r} has a bad replacement {stage.replace!r}: {error}. "
            "Write \\1 or \\g<name> for a group of the pattern, and \\\\ for a backslash."
        ) from None
    shown = _escaped(stage.pattern)
    summary = f"Replace /{shown}/ with {_escaped(stage.replace)}" if stage.replace else f"Drop /{shown}/"
    return summary, partial(_substitute, stage)


def _with_same_groups(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """A harmless pattern on which to try a replacement. The user's may backtrack even on an empty text."""
    names = {number: f"?P<{name}>" for name, number in pattern.groupindex.items()}
    return re.compile("".join(f"({names.get(number + 1, '')})" for number in range(pattern.groups)))


def _substitute(stage: RegexStage, texts: list[str]) -> list[str]:
    try:
        return regex_worker.substitute(stage.pattern, stage.replace, texts)
    except regex_worker.TooSlowError as error:
        problem = f"its pattern /{_escaped(stage.pattern)}/ timed out after {regex_worker.SECONDS} seconds"
        raise StageError(stage.name, problem, regex_worker.REMEDY, error.index) from None


def _mapping(stage: MappingStage) -> tuple[str, _ApplyMany]:
    table = dict(stage.pairs)
    if not table or not all(map(str.strip, table) if stage.words else table):
        raise StemreviewError(
            f'Stage {stage.name!r} has an empty mapping or key. Write it like mapping = {{colour = "color"}}.'
        )
    old, new = map(_escaped, stage.pairs[0])
    summary = f"Map {old}→{new}" + (f" and {len(table) - 1} more" if len(table) > 1 else "")
    if stage.words:
        mapping = WordMapping(stage.pairs)
        return f"{summary}, as whole words", lambda texts: list(map(mapping, texts))
    pattern = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    apply = partial(pattern.sub, lambda found: table[found[0]])
    return summary, lambda texts: list(map(apply, texts))


def _call(stage: FunctionStage, texts: list[str]) -> list[str]:
    remedy = "A function must take any text, the empty one too, and return text."
    results = []
    for index, text in enumerate(texts):
        try:
            result: object = stage.function(text)
        except Exception as error:
            raise StageError(stage.name, f"it raised {error!r}", remedy, index) from error
        if not isinstance(result, str):
            raise StageError(stage.name, f"it returned {type(result).__name__}", remedy, index)
        results.append(result)
    return results


def _escaped(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
