"""The columns beside the predictions that hold a model's text too: its whole response, or another answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stemreview.readers import names
from stemreview.readers.columns import checks, guess
from stemreview.readers.syntax import RawTable

_MOST_COMPARED = 50
_SHORTEST_RESPONSE = 40
_NEARLY_ALL = 0.9


class Outputs(NamedTuple):
    """The keys of the predictions, and for some of those, the key of the response that each was taken from.

    `displaced` is the column that the names alone point to, where the values point to another.
    """

    keys: tuple[str, ...]
    responses: dict[str, str]
    displaced: str | None = None


def plan_outputs(
    table: RawTable, keys: Sequence[str], reference: str | None, taken: Sequence[str], *, is_guessed: bool
) -> Outputs:
    """For plain references. `reference` is None where they are in another file."""
    free = [name for name in table.top if name not in (*taken, reference)]
    displaced = None
    if is_guessed and len(keys) == 1 and (better := _better_form(table, keys[0], free, reference)):
        displaced, keys = keys[0], [better]
    responses = {key: name for key in keys if (name := _response(table, key, free, keys))}
    for key, name in responses.items():
        table.source.note(f"{name!r} is the response from which {key!r} was extracted")
    if is_guessed:
        _name_others(table, keys, [name for name in free if name not in keys], responses, reference)
    return Outputs(tuple(keys), responses, displaced)


def _better_form(table: RawTable, key: str, free: Sequence[str], reference: str | None) -> str | None:
    """Names cannot choose between two forms of one answer, such as `short_output` and `detailed_output`."""
    if reference is None or len(names.words(key)) < 2 or (owner := names.owner(key)) is None:
        return None
    forms = [
        name
        for name in free
        if name != key and names.owner(name) == owner and names.output_words(name) == names.output_words(key)
    ]
    if not forms or checks.matches(table, reference, key):
        return None
    count, best = max((checks.matches(table, reference, name), name) for name in forms)
    return best if count >= len(table.sample) / 4 or _is_extracted(table, best, key) else None


def _response(table: RawTable, key: str, free: Sequence[str], keys: Sequence[str]) -> str | None:
    """Of two contestants, one is the other's response only if its name says so."""
    owner = names.owner(key) or frozenset()
    found = (
        name
        for name in free
        if name != key
        and names.owner(name) == owner
        and (name not in keys or names.is_response(name) > names.is_response(key))
    )
    return next((name for name in found if _is_extracted(table, key, name)), None)


def _is_extracted(table: RawTable, answer: str, response: str) -> bool:
    pairs = [
        (short.strip().casefold(), long.strip().casefold())
        for short, long in zip(guess.predicted(table, answer), guess.predicted(table, response), strict=True)
        if short and long
    ]
    return sum(short in long and short != long for short, long in pairs) > len(pairs) / 2


def answer_is_response(table: RawTable, key: str, predictions: Sequence[str]) -> bool:
    """Whether `answer` is long and holds the prediction even more often than a worked solution would."""
    if len(predictions) > 1 or names.fold(key) != "answer":
        return False
    texts = zip(guess.predicted(table, predictions[0]), guess.predicted(table, key), strict=True)
    pairs = [(short.strip(), long or "") for short, long in texts if short]
    holding = sum(
        len(long) > max(_SHORTEST_RESPONSE, 2 * len(short))
        and short in long
        and bool(re.search(rf"(?<![0-9A-Za-z]){re.escape(short)}(?![0-9A-Za-z])", long))
        for short, long in pairs
    )
    return holding > 0.9 * len(pairs)


def _name_others(
    table: RawTable,
    keys: Sequence[str],
    free: Sequence[str],
    responses: dict[str, str],
    reference: str | None,
) -> None:
    are_words = guess.answers_are_words(table, keys, reference)
    others = [
        name
        for name in free
        if names.owner(name) is not None
        and any(guess.predicted(table, name))
        and not (are_words and guess.is_numeric(table, name))
    ]
    unnamed = (
        _unnamed(table, keys, [name for name in free if name not in others], reference) if reference else []
    )
    warned = reference and _warn_of_better(table, keys, others + unnamed, reference)
    owners = {frozenset[str](), *map(names.owner, keys)}
    others = [name for name in others if name != warned and name not in responses.values()]
    if models := [
        name
        for name in others
        if reference and names.owner(name) not in owners and checks.matches(table, reference, name)
    ]:
        flags = " ".join(f"--prediction-key {name!r}" for name in (*keys, *models))
        table.source.warn(
            f"more results may be in {', '.join(map(repr, models))}, and are not scored. "
            f"To score them too, pass {flags}."
        )
    if rest := [name for name in others + unnamed if name not in (*models, warned)]:
        table.source.note(
            f"the prediction could also be {' or '.join(map(repr, rest))}; see --prediction-key"
        )


def _unnamed(table: RawTable, keys: Sequence[str], free: Sequence[str], reference: str) -> list[str]:
    """The columns of no usual name that match often, and are no copy of the reference or of a prediction.

    Small numbers match by chance, so they count only where the predictions never match.
    """
    rows = len(table.sample)
    free = [name for name in free if not names.among([name], names.MODEL + names.METHOD + names.TASK)]
    numbers_count = not any(checks.matches(table, reference, key) for key in keys)
    return [
        name
        for name in [name for name in free if not names.is_about_item(name)][:_MOST_COMPARED]
        if rows / 2 <= checks.matches(table, reference, name) < rows
        and (numbers_count or not guess.is_numeric(table, name))
        and all(checks.matches(table, key, name) < _NEARLY_ALL * rows for key in keys)
    ]


def _warn_of_better(
    table: RawTable, keys: Sequence[str], others: Sequence[str], reference: str
) -> str | None:
    rows = len(table.sample)
    chosen = max(checks.matches(table, reference, key) for key in keys)
    counts = {name: checks.matches(table, reference, name) for name in others}
    best = max(counts, key=counts.__getitem__, default=None)
    if best is None or counts[best] < (2 * chosen + rows / 10):
        return None
    table.source.warn(
        f"{keys[0]!r} equals {reference!r} in {chosen or 'none'} of the first {rows} rows, "
        f"but {counts[best]} match with {best!r} as the prediction. "
        f"If it is that, pass --prediction-key {best!r}."
    )
    return best
