"""What the tools' logs have in common: scored samples, and the contestant that they make."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeGuard

from stemreview.data import Contestant, ReadOptions, Recipe, Recorded
from stemreview.readers.format import Load, Rows
from stemreview.readers.source import Source
from stemreview.readers.values import Json, as_references, as_text, dig, lookup
from stemreview.scorer import RegexStage, Texts, as_tuple

SQUAD_STAGES = ("lower", "ascii-punct", "articles", "collapse")

_DIGITS = re.compile(r"([0-9]+)")


class Sample(NamedTuple):
    """One item as a tool logged it. `scores` holds each scorer's value, the main one first."""

    item: str | None
    references: Texts
    prediction: str | None
    context: Texts
    scores: Mapping[str, Json]
    extras: tuple[str | None, ...]
    full_output: str | None = None


def contestant(
    source: Source,
    load: Load,
    samples: Sequence[Sample],
    tool: str,
    recipes: Callable[[str], Iterable[Recipe]] = lambda metric: (),
    part: str | None = None,
) -> Contestant:
    """A contestant with the outcomes of each scorer that only ever says pass or fail."""
    rows, options = Rows(), load.options
    keys = (options.id_key, options.reference_key, *options.prediction_keys, *options.context_keys)
    if options.references or any(keys):
        source.note(f"read as {tool} wrote it, so --references and the key options do not apply")
    for each in samples:
        references = as_references(list(as_tuple(each.references)), options.split_references)
        rows.add(each.item, references, each.prediction, each.context, each.full_output)
    recorded = [
        Recorded(tool, metric, outcomes, tuple(dict.fromkeys(recipes(metric))))
        for metric in dict.fromkeys(name for each in samples for name in each.scores)
        if (outcomes := _outcomes([each.scores.get(metric) for each in samples]))
    ]
    columns = zip(options.extra_keys, zip(*(each.extras for each in samples), strict=True), strict=False)
    extras = {key: column for key, column in columns if any(each is not None for each in column)}
    return rows.contestant(source, part, recorded, extras)


def _outcomes(values: Sequence[Json]) -> list[bool | None] | None:
    if all(value is None for value in values) or any(value not in (0, 1, None) for value in values):
        return None
    return [None if value is None else bool(value) for value in values]


def extras_of(record: Json, options: ReadOptions) -> tuple[str | None, ...]:
    return tuple([as_text(lookup(record, key)) for key in options.extra_keys])


def recipe(*stages: str | RegexStage, match: str = "exact") -> Recipe:
    names = tuple(each if isinstance(each, str) else each.name for each in stages)
    return Recipe(names, match, tuple(each for each in stages if not isinstance(each, str)))


def is_pattern(pattern: Json) -> TypeGuard[str]:
    """Whether a value from a log is a regular expression that a stage can run."""
    try:
        re.compile(pattern)
    except (TypeError, re.error, OverflowError, RecursionError):
        return False
    return True


def first_record(source: Source) -> dict[str, Json]:
    """The object that a file starts with, alone or in an array, as far as its head shows."""
    first = dig(source.preview, 0)
    return as_object(dig(first, 0) if isinstance(first, list) else first)


def as_object(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def content_text(content: Json) -> str | None:
    """The text of a chat message. Of a list of parts, reasoning and media are no part of it."""
    if not isinstance(content, list):
        return as_text(content)
    parts = (part if isinstance(part, str) else dig(part, "text") for part in content)
    return "\n".join([part for part in parts if isinstance(part, str)])


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `9` before `10`."""
    return [(len(part) if index % 2 else 0, part) for index, part in enumerate(_DIGITS.split(text))]
