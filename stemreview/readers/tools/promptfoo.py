"""promptfoo's JSON and JSONL output. Every result is a row, and its `success` is the outcome."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from stemreview.data import Contestant, Headline, Recipe, Run, compact_json, digest, natural_order
from stemreview.readers import limits, names
from stemreview.readers.columns import choices_in, question_in
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.promptfoo_assertions import (
    RECIPES,
    VARIABLE,
    Assertion,
    Rendered,
    assertions,
    described,
    expected,
    grades,
    references,
    rendered_values,
    sorted_keys,
    variables,
)
from stemreview.readers.tools.samples import Sample, choices_of, contestant, extras_of
from stemreview.readers.tools.scores import headline, is_number
from stemreview.readers.values import Json, as_list, as_object, as_text, as_texts, dig, numbered, parse_json
from stemreview.scorer import Texts

_PROVIDER_ERROR = 2
_PROMPT_COUNTS = ("testPassCount", "testFailCount", "testErrorCount")
_RUN_COUNTS = ("successes", "failures", "errors")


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
    document = {} if _is_result(source.first_record) else source.document()
    summary = _summary(document)
    results = _results(source, summary)
    if not results:
        raise source.error("it holds no results", "Run promptfoo eval again, without --no-write.")
    checks = list(map(assertions, results))
    tests, logged = list(map(_test_key, results, checks)), list(map(rendered_values, results))
    # A result that ended in an error takes the rendered values from the others of its test.
    rendered: defaultdict[str, Rendered] = defaultdict(dict)
    for test, values in zip(tests, logged, strict=True):
        rendered[test] |= values
    columns: defaultdict[Column, list[Sample]] = defaultdict(list)
    kinds = {one.kind for asserted in checks for one in asserted}
    is_graded = any(result.get("score") not in (0, 1, None) for result in results)
    for result, asserted, test, values in zip(results, checks, tests, logged, strict=True):
        _note_limits(source, asserted)
        sample = _sample(result, asserted, rendered[test] | values, load, is_graded=is_graded)
        columns[_column(result)].append(sample._replace(sample_of=test))
    parts, task, found = _parts(list(columns)), as_text(dig(document, "config", "description")), []
    for column, samples in columns.items():
        figure = _pass_rate(summary, column, samples, is_alone=len(columns) == 1)
        run = Run("promptfoo", column.provider, task or None, figure)
        found.append(contestant(source, load, samples, run, partial(_recipes, kinds), parts[column]))
    return found


def _test_key(result: Json, asserted: Sequence[Assertion]) -> str:
    """Equal for the repeats of a test, each of which has a `testIdx` of its own."""
    own = filter(None, (dig(result, "testCase", key) for key in ("description", "options")))
    try:
        return digest(repr([variables(result), list(map(tuple, asserted)), *own]))
    except RecursionError:
        raise limits.too_deep() from None


def _note_limits(source: Source, asserted: Sequence[Assertion]) -> None:
    if len(asserted) > 1:
        source.note("some tests have several assertions; --keep gradingResult.reason shows which one failed")
    if any(one.transforms for one in asserted):
        source.note("an assertion transforms the output, which is shown and compared as it was logged")


def _recipes(kinds: set[str], metric: str) -> list[Recipe]:
    """One kind of assertion may decide every test, even where others are asserted beside it."""
    used = {"success": kinds, "equals": {"equals"}}.get(metric, set())
    return [recipe for kind, recipe in RECIPES.items() if kind in used]


def _pass_rate(
    summary: Json, column: Column, samples: Sequence[Sample], *, is_alone: bool
) -> Headline | None:
    """promptfoo counts errors in its total."""
    prompts = {str(number): prompt for number, prompt in enumerate(as_list(summary.get("prompts")))}
    counts = [dig(prompts, column.number or "", "metrics", key) for key in _PROMPT_COUNTS]
    if counts[0] is None and is_alone:
        counts = [dig(summary, "stats", key) for key in _RUN_COUNTS]
    total = sum(filter(is_number, counts))
    if not (total and is_number(counts[0])):
        return None
    return headline("pass rate", counts[0] / total, [sample.scores["success"] for sample in samples])


def _results(source: Source, summary: dict[str, Json]) -> list[Json]:
    """The results in the order of their tests, each with its `testCase`."""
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


def _variables_key(result: Json) -> str | None:
    return as_text(variables(result))


def _parsed(output: Json) -> Json:
    """When the expected value is an object, promptfoo parses the output as JSON if it can."""
    with suppress(ValueError):
        if isinstance(output, str) and isinstance(value := parse_json(output), dict | list):
            return value
    return output


def _sample(
    result: Json, asserted: list[Assertion], rendered: Rendered, load: LoadState, *, is_graded: bool
) -> Sample:
    # `error` is set when an assertion fails too, so it says nothing about the output.
    failed = result.get("failureReason") == _PROVIDER_ERROR and dig(result, "response", "error")
    output = None if failed else dig(result, "response", "output")
    equals = [one.value for one in asserted if one.kind == "equals"]
    structured = any(isinstance(value, dict | list) for value in equals)
    given = variables(result)
    answers = references(asserted, given, rendered)
    # Released verdicts are attached to the values of `equals` as they are filled in here.
    filled = [expected(value, given, {}) for value in equals]
    if filled and None not in filled:
        context, former = _context(given, equals, filled), as_texts(list(dict.fromkeys(filled)))
    else:
        # These are what the output was held to, and they tell apart tests with the same variables.
        terms = [described(one, given, rendered) for one in asserted if one.kind != "equals" or not answers]
        used = [one.value for one in asserted if one.kind == "equals" or references([one], given, rendered)]
        context, former = [*_context(given, used, answers), *terms], None
    sample = Sample(
        None,
        as_texts(list(dict.fromkeys(answers))),
        as_text(sorted_keys(_parsed(output)) if structured else output),
        as_texts(context),
        _scores(result, lacks_output=bool(equals) and output is None, is_graded=is_graded),
        extras_of(result, load),
        _untransformed(result),
        question_in(given),
        choices_of(result, load.options, choices_in(given)),
        model_input=_model_input(result, given, context),
    )
    if former is None or former == sample.references:
        return sample
    return sample._replace(former=sample._replace(references=former))


def _scores(result: Json, *, lacks_output: bool, is_graded: bool) -> dict[str, Json]:
    equal = [
        grade.get("pass") is True for grade in grades(result) if dig(grade, "assertion", "type") == "equals"
    ]
    scores = {
        "success": result.get("success"),
        "equals": False if lacks_output else all(equal) if equal else None,
    }
    named = as_object(result.get("namedScores"))
    # `score` only repeats `success` unless some assertion is graded or weighted.
    graded = {"score": result.get("score")} if is_graded else {}
    return scores | graded | {name: value for name, value in named.items() if name not in scores}


def _untransformed(result: Json) -> str | None:
    """A test's transform replaces the output in the log, but some providers keep their response as `raw`."""
    transforms = any(dig(result, "testCase", "options", key) for key in ("transform", "postprocess"))
    raw = dig(result, "response", "raw")
    return as_text(raw) if transforms and raw != dig(result, "response", "output") else None


def _context(
    given: dict[str, Json], values: Sequence[Json], answers: Sequence[str | None]
) -> list[str | None]:
    """The variables, without those that hold the answer."""
    names = {found[1] for value in values if isinstance(value, str) for found in VARIABLE.finditer(value)}
    texts = [as_text(value) for name, value in given.items() if name not in names]
    return [text for text in texts if text not in answers]


def _model_input(result: Json, given: dict[str, Json], context: Sequence[str | None]) -> Texts:
    """The variables that the prompt used. A script or a rubric may read the answer from any other."""
    answers = names.among(given, names.REFERENCE + names.REFERENCE_BESIDE_PREDICTION)
    texts = [as_text(value) or "" for name, value in given.items() if name not in answers]
    prompt = as_text(dig(result, "prompt", "raw")) or ""
    # A chat prompt is logged as JSON, with its texts escaped.
    used = [text for text in texts if text in prompt or compact_json(text).decode()[1:-1] in prompt]
    return as_texts([text for text in used or texts if text in context] or question_in(given))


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
