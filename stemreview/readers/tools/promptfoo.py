"""promptfoo's JSON and JSONL output. The references are the values of its `equals` assertions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from stemreview.data import Contestant, Run
from stemreview.figures import counted
from stemreview.readers import limits
from stemreview.readers.columns import choices_in, question_in
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import Sample, choices_of, contestant, extras_of, natural_order
from stemreview.readers.values import (
    Json,
    as_list,
    as_object,
    as_text,
    as_texts,
    dig,
    lookup,
    numbered,
    parse_json,
)
from stemreview.scorer import Texts

_PROVIDER_ERROR = 2
_VARIABLE = re.compile(r"\{\{-?\s*([^\s{}|]+)\s*((?:\|\s*\w+\s*)*)\}\}")
_COMPUTED = re.compile(r"\{[{%]|\A(?:file://|package:)")
_FILTERS: Mapping[str, Callable[[str], str]] = {
    "trim": str.strip,
    "lower": str.lower,
    "upper": str.upper,
    "safe": str,
    "string": str,
}


class Column(NamedTuple):
    """A provider and a prompt: one column of promptfoo's table."""

    provider: str
    prompt: str
    number: str | None


def _recognise(source: Source, load: LoadState) -> bool:
    top = source.first_record
    summary = _summary(top)
    return (
        _is_result(top)
        or _is_result(dig(summary, "results", 0))
        or ("evalId" in top and "version" in summary)
        or {"version", "timestamp", "prompts"} <= summary.keys()
    )


def _summary(top: Json) -> dict[str, Json]:
    """The command line wraps what the library returns in a further `results`."""
    return as_object(dig(top, "results")) or as_object(top)


def _is_result(record: Json) -> bool:
    keys = as_object(record).keys()
    is_test = not keys.isdisjoint({"gradingResult", "testCase", "vars"})
    return is_test and "success" in keys and isinstance(record.get("prompt"), dict)


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    columns: defaultdict[Column, list[Sample]] = defaultdict(list)
    left_out: Counter[str] = Counter()
    for result in _results(source):
        assertions = _equals(result)
        references = [_rendered(assertion, result) for assertion in assertions]
        if not references or None in references:
            left_out["a computed `equals` value" if references else "no `equals` assertion"] += 1
            continue
        if any(assertion.get("transform") for assertion in assertions):
            source.warn("an `equals` assertion transforms the output, which is compared as it was logged.")
        columns[_column(result)].append(_sample(result, assertions, references, load))
    if not columns:
        raise source.error(
            "no test has an `equals` assertion with a fixed value, so there is nothing to compare",
            "Add one to the tests and run promptfoo again.",
        )
    for reason, number in left_out.items():
        source.warn(f"left out {counted(number, 'result')} with {reason}.")
    parts = _parts(list(columns))
    return [
        contestant(source, load, columns[column], Run("promptfoo"), part=parts[column]) for column in columns
    ]


def _results(source: Source) -> list[Json]:
    """The results in the order of their tests, each with its `testCase`."""
    summary = {} if _is_result(source.first_record) else _summary(source.document())
    listed = numbered("result", as_list(summary.get("results")))
    results = []
    for place, result in listed if summary else source.records():
        if not {"vars", "testCase"} & as_object(result).keys():
            raise source.error("a promptfoo result needs vars or a testCase", "Mend or remove it.", place)
        results.append(result)
    if all("testCase" in result for result in results):
        return sorted(results, key=lambda result: natural_order(as_text(result.get("testIdx")) or ""))
    return _with_tests(results, [dig(row, "test") for row in as_list(dig(summary, "table", "body"))])


def _with_tests(results: list[Json], tests: list[Json]) -> list[Json]:
    """Version 2 logs results as they end, and a result with no grade has assertions only in the table."""
    by_variables = {_variables_key(test): test for test in tests}
    rank = {key: number for number, key in enumerate(by_variables)}
    for result in results:
        if not result.get("gradingResult"):
            result.setdefault("testCase", by_variables.get(_variables_key(result)))
    return sorted(results, key=lambda result: rank.get(_variables_key(result), len(rank)))


def _variables(result: Json) -> dict[str, Json]:
    """The test's own variables. Those with an underscore are promptfoo's, and hold prompts and run ids."""
    given = as_object(dig(result, "testCase", "vars")) or as_object(dig(result, "vars"))
    return {name: given[name] for name in sorted(given) if not name.startswith("_")}


def _variables_key(result: Json) -> str | None:
    return as_text(_variables(result))


def _nested(nodes: Json, key: str, depth: int = 0) -> Iterator[dict[str, Json]]:
    """Assertions, or their results, with those inside sets."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep()
    for node in as_list(nodes):
        yield as_object(node)
        yield from _nested(dig(node, key), key, depth + 1)


def _graded(result: Json) -> list[dict[str, Json]]:
    grades = list(_nested([dig(result, "gradingResult")], "componentResults"))
    return [grade for grade in grades if dig(grade, "assertion", "type") == "equals"]


def _equals(result: Json) -> list[dict[str, Json]]:
    """The `equals` assertions. promptfoo has already merged those of `defaultTest` into each test."""
    declared = [
        node for node in _nested(dig(result, "testCase", "assert"), "assert") if node.get("type") == "equals"
    ]
    return declared or [grade["assertion"] for grade in _graded(result)]


def _rendered(assertion: dict[str, Json], result: Json) -> str | None:
    """The text that was expected, or None where it takes a script or a template engine to know it."""
    value = assertion.get("value")
    if not isinstance(value, str):
        return as_text(_sorted_keys(value))
    if _COMPUTED.search(_VARIABLE.sub("", value)):
        return None
    variables = _variables(result)
    texts = {found[0]: _filled(found, variables) for found in _VARIABLE.finditer(value)}
    if None in texts.values():
        return None
    return _VARIABLE.sub(lambda found: texts[found[0]] or "", value)


def _filled(found: re.Match[str], variables: dict[str, Json]) -> str | None:
    text = as_text(lookup(variables, found[1]))
    names = found[2].replace("|", " ").split()
    if text is None or text.startswith("file://") or not _FILTERS.keys() >= set(names):
        return None
    for name in names:
        text = _FILTERS[name](text)
    return text


def _sorted_keys(value: Json) -> Json:
    """promptfoo compares objects by structure, so both sides are written with their keys in one order."""
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value)}
    return [_sorted_keys(member) for member in value] if isinstance(value, list) else value


def _parsed(output: Json) -> Json:
    """When the expected value is an object, promptfoo parses the output as JSON if it can."""
    with suppress(ValueError):
        if isinstance(output, str) and isinstance(value := parse_json(output), dict | list):
            return value
    return output


def _sample(result: Json, assertions: list[Json], references: list[str | None], load: LoadState) -> Sample:
    # `error` is set when an assertion fails too, so it says nothing about the output.
    failed = result.get("failureReason") == _PROVIDER_ERROR and dig(result, "response", "error")
    output = None if failed else dig(result, "response", "output")
    structured = any(isinstance(assertion.get("value"), dict | list) for assertion in assertions)
    grades = [grade.get("pass") is True for grade in _graded(result)]
    variables = _variables(result)
    return Sample(
        None,
        as_texts(list(dict.fromkeys(references))),
        as_text(_sorted_keys(_parsed(output)) if structured else output),
        _context(result, assertions, references),
        {"equals": any(grades) if grades or output is None else None, "success": result.get("success")},
        extras_of(result, load.options),
        question=question_in(variables),
        choices=choices_of(result, load.options, choices_in(variables)),
    )


def _context(result: Json, assertions: list[Json], references: list[str | None]) -> Texts:
    """The variables, without those that hold the answer."""
    templates = [value for assertion in assertions if isinstance(value := assertion.get("value"), str)]
    answers = {found[1] for template in templates for found in _VARIABLE.finditer(template)}
    texts = [as_text(value) for name, value in _variables(result).items() if name not in answers]
    return as_texts([text for text in texts if text not in references])


def _column(result: Json) -> Column:
    provider, prompt = result.get("provider"), as_object(result.get("prompt"))
    name = dig(provider, "label") or dig(provider, "id") or provider
    label = prompt.get("label") or prompt.get("display") or result.get("promptId")
    return Column(as_text(name) or "provider", as_text(label) or "", as_text(result.get("promptIdx")))


def _parts(columns: list[Column]) -> dict[Column, str | None]:
    """What tells each column from the others: its provider, and its prompt where a provider has several."""
    if len(columns) == 1:
        return {columns[0]: None}
    columns.sort(key=lambda column: (natural_order(column.number or ""), column.prompt))
    parts: dict[Column, str | None] = {}
    for column in columns:
        siblings = [other for other in columns if other.provider == column.provider]
        labels = [other.prompt for other in siblings]
        # A prompt with no label of its own is labelled with its whole template.
        named = len(set(labels)) == len(labels) and all(
            re.fullmatch(r"[\w .-]{1,30}", label) for label in labels
        )
        prompt = column.prompt if named else f"prompt-{siblings.index(column) + 1}"
        parts[column] = column.provider if len(siblings) == 1 else f"{column.provider}:{prompt}"
    return parts


READER = Reader(_recognise, _read)
