"""promptfoo's assertions: what each expected, and the references that they give a result."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from stemreview.data import Recipe
from stemreview.readers import limits
from stemreview.readers.tools.samples import recipe
from stemreview.readers.values import Json, as_list, as_object, as_text, dig, lookup

Rendered: TypeAlias = dict[str, str]
"""The text that promptfoo made of each template or file that an assertion names as its value."""

VARIABLE = re.compile(r"\{\{-?\s*([^\s{}|]+)\s*((?:\|\s*\w+\s*)*)\}\}")
_COMPUTED = re.compile(r"\{[{%]|\A(?:file://|package:)")
_FILTERS: Mapping[str, Callable[[str], str]] = {
    "trim": str.strip,
    "lower": str.lower,
    "upper": str.upper,
    "safe": str,
    "string": str,
}
_HOLDS_ANSWER = re.compile(
    r"i?contains(?:-any|-all)?|starts-with|similar(?::\w+)?|levenshtein|rouge-n|bleu|gleu|meteor"
    r"|(?:model-graded-)?factuality"
)
RECIPES: Mapping[str, Recipe] = {
    "equals": recipe(),
    "starts-with": recipe(match="prefix"),
    **dict.fromkeys(("contains", "contains-any"), recipe(match="contains")),
    **dict.fromkeys(("icontains", "icontains-any"), recipe("lower", match="contains")),
}


class Assertion(NamedTuple):
    kind: str
    value: Json
    transforms: bool


def variables(result: Json) -> dict[str, Json]:
    """The test's own variables. Those with an underscore are promptfoo's, and hold prompts and run ids."""
    given = as_object(dig(result, "testCase", "vars")) or as_object(dig(result, "vars"))
    return {name: given[name] for name in sorted(given) if not name.startswith("_")}


def _nested(nodes: Json, key: str, depth: int = 0) -> list[dict[str, Json]]:
    """Assertions, or their results, with those inside sets."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    found = []
    for node in map(as_object, as_list(nodes)):
        found.append(node)
        if key in node:
            found += _nested(node[key], key, depth + 1)
    return found


def grades(result: Json) -> list[dict[str, Json]]:
    """The result of each assertion. Older versions repeat one of them as the result of the whole test."""
    return _nested([dig(result, "gradingResult")], "componentResults")


def assertions(result: Json) -> list[Assertion]:
    """promptfoo has already merged the assertions of `defaultTest` into each test."""
    nodes = _nested(dig(result, "testCase", "assert"), "assert")
    return [
        Assertion(kind, node.get("value"), bool(node.get("transform")))
        for node in nodes or [as_object(grade.get("assertion")) for grade in grades(result)]
        if (kind := as_text(node.get("type"))) and kind != "assert-set"
    ]


def rendered_values(result: Json) -> Rendered:
    return {
        value: text
        for grade in grades(result)
        if isinstance(value := dig(grade, "assertion", "value"), str)
        and isinstance(text := dig(grade, "metadata", "renderedAssertionValue"), str)
    }


def expected(value: Json, given: dict[str, Json], rendered: Rendered) -> str | None:
    """The text that was expected, or None where it takes a script or a template engine to know it.

    Older versions log no rendered value, and none is logged for a list or after a provider's error.
    """
    if not isinstance(value, str):
        return as_text(sorted_keys(value))
    if value in rendered:
        return rendered[value]
    if "{" not in value:
        return None if _COMPUTED.match(value) else value
    if _COMPUTED.search(VARIABLE.sub("", value)):
        return None
    texts = {found[0]: _filled(found, given) for found in VARIABLE.finditer(value)}
    if None in texts.values():
        return None
    return VARIABLE.sub(lambda found: texts[found[0]] or "", value)


def _filled(found: re.Match[str], given: dict[str, Json]) -> str | None:
    text = as_text(lookup(given, found[1]))
    names = found[2].replace("|", " ").split()
    if text is None or text.startswith("file://") or not _FILTERS.keys() >= set(names):
        return None
    for name in names:
        text = _FILTERS[name](text)
    return text


def sorted_keys(value: Json) -> Json:
    """promptfoo compares objects by structure, so both sides are written with their keys in one order."""
    if isinstance(value, dict):
        return {key: sorted_keys(value[key]) for key in sorted(value)}
    return [sorted_keys(member) for member in value] if isinstance(value, list) else value


def references(asserted: Sequence[Assertion], given: dict[str, Json], rendered: Rendered) -> list[str]:
    """The known values of `equals`, or else of the first other assertion whose value is an answer."""
    equal = (expected(one.value, given, rendered) for one in asserted if one.kind == "equals")
    if known := [text for text in equal if text is not None]:
        return known
    for one in asserted:
        if _HOLDS_ANSWER.fullmatch(one.kind):
            texts = (expected(value, given, rendered) for value in as_list(one.value) or [one.value])
            known = [text for text in texts if text is not None]
            if known and one.kind.endswith("-all"):
                return [", ".join(known)]
            if known and one.kind.endswith("-any") and isinstance(one.value, str):
                return [part.strip() for part in known[0].split(",")]
            if known:
                return known
    return []


def described(assertion: Assertion, given: dict[str, Json], rendered: Rendered) -> str:
    value = expected(assertion.value, given, rendered) or as_text(assertion.value)
    return f"{assertion.kind}: {value}" if value else assertion.kind
