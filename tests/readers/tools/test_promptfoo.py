import pytest

from stemreview.data import derived_id
from stemreview.errors import StemreviewError
from tests.readers.tools.support import (
    only,
    outcomes,
    pairs,
    passed,
    promptfoo_output,
    promptfoo_result,
    read,
    rows,
    write,
)
from tests.support import acceptance


@pytest.fixture(params=["json", "jsonl", "library"])
def output(request, tmp_path):
    def build(*results):
        if request.param == "jsonl":
            return write(tmp_path / "out.jsonl", list(results))
        document = promptfoo_output(*results)
        return write(tmp_path / "out.json", document if request.param == "json" else document["results"])

    return build


def asserting(result, *assertions):
    return {**result, "testCase": {**result["testCase"], "assert": list(assertions)}, "gradingResult": None}


def test_each_provider_of_a_real_run_is_a_contestant():
    few, zero = contestants = read(acceptance("promptfoo")).contestants
    assert [sum(outcomes(contestant)["equals"]) for contestant in contestants] == [6, 1]
    assert [passed(contestant, "strict") for contestant in contestants] == [6, 1]
    assert [contestant.predictions["text"].count(None) for contestant in contestants] == [0, 1]
    assert (len(few.items), few.items.ids) == (40, zero.items.ids)
    assert few.recorded[0].recipes == ()


def test_id_field_and_context_are_pinned(output):
    variables = {"topic": "art", "gold": "red", "ask": "Which?", "_conversation": [{"prompt": "Be brief."}]}
    (row,) = rows(only(output(promptfoo_result(4, "{{gold}}!", "x", variables=variables))))
    assert (row.references, row.field, row.context) == (("red!",), "text", ("Which?", "art"))
    assert row.item == derived_id(["red!"], ["Which?", "art"])


def test_results_follow_the_order_of_the_tests(output):
    results = [promptfoo_result(test, str(test), "x") for test in (10, 2, 9)]
    assert only(output(*results)).items.references["text"] == ("2", "9", "10")


def test_prompts_are_named_by_a_short_label_or_by_number(output):
    results = [promptfoo_result(0, "a", "a", "first", prompt) for prompt in (1, 0)]
    for number, label in enumerate(("terse", "polite"), 2):
        results.append({**promptfoo_result(0, "a", "a", "second", number), "prompt": {"label": label}})
    results.append({**promptfoo_result(0, "a", "a", prompt=4), "provider": {"id": "x", "label": "third"}})
    names = [contestant.name.removeprefix("out:") for contestant in read(output(*results)).contestants]
    assert names == ["first:prompt-1", "first:prompt-2", "second:polite", "second:terse", "third"]


@pytest.mark.parametrize(
    ("value", "reference"),
    [
        ("{{ row.city }}", "Oslo"),
        ("{{ word | trim | upper }} {{n}}", "TEA 4"),
        (7, "7"),
        ("{not a template}", "{not a template}"),
    ],
)
def test_values_are_rendered(output, value, reference):
    variables = {"row": {"city": "Oslo"}, "word": " tea ", "n": 4}
    assert pairs(only(output(promptfoo_result(0, value, "x", variables=variables)))) == [((reference,), "x")]


@pytest.mark.parametrize(
    "value", ["{{absent}}", "{{question | title}}", "{% if a %}b{% endif %}", "file://a.py"]
)
def test_a_value_that_cannot_be_known_is_left_out_with_a_warning(output, value):
    dataset = read(output(promptfoo_result(0, value, "x"), promptfoo_result(1, "a", "b")))
    assert pairs(dataset.contestants[0]) == [(("a",), "b")]
    assert "left out 1 result with a computed `equals` value" in dataset.warnings[0]


@pytest.mark.parametrize("given", [{"b": [2], "a": 1}, '{"b":[2],"a":1}'])
def test_objects_are_compared_whatever_the_order_of_their_keys(output, given):
    contestant = only(output(promptfoo_result(0, {"a": 1, "b": [2]}, given)))
    assert pairs(contestant) == [(('{"a": 1, "b": [2]}',), '{"a": 1, "b": [2]}')]


def test_a_provider_error_is_missing_and_a_failed_assertion_is_not(output):
    broken = promptfoo_result(0, "a", "", response={"error": "busy"}, gradingResult=None, failureReason=2)
    contestant = only(output(broken, promptfoo_result(1, "a", "b", error="Expected a")))
    assert contestant.predictions["text"] == (None, "b")
    assert outcomes(contestant)["equals"] == [False, False]


def test_the_equals_outcome_is_kept_apart_from_the_whole_tests(output):
    contestant = only(output(promptfoo_result(0, "a", "a", success=False)))
    assert list(outcomes(contestant).items()) == [("equals", [True]), ("success", [False])]


def test_equals_in_a_set_are_several_references(output):
    inner = [{"type": "equals", "value": "a"}, {"type": "not-equals", "value": "c"}]
    nested = {"type": "assert-set", "assert": [*inner, {"type": "equals", "value": "b"}]}
    assert pairs(only(output(asserting(promptfoo_result(0, "", "b"), nested)))) == [(("a", "b"), "b")]


def test_a_transform_is_warned_of(output):
    result = asserting(
        promptfoo_result(0, "", "b"), {"type": "equals", "value": "a", "transform": "output[0]"}
    )
    assert "transforms the output" in read(output(result)).warnings[0]


def test_without_equals_there_is_nothing_to_compare(output):
    loose = asserting(promptfoo_result(0, "", "b"), {"type": "contains", "value": "b"})
    with pytest.raises(StemreviewError, match="nothing to compare"):
        read(output(loose))
    dataset = read(output(loose, promptfoo_result(1, "a", "b", variables=loose["vars"])))
    assert pairs(dataset.contestants[0]) == [(("a",), "b")]
    assert "left out 1 result with no `equals`" in dataset.warnings[0]


def test_version_2_takes_its_order_and_the_assertions_of_errors_from_the_table(tmp_path):
    results = [promptfoo_result(1, "b", "b"), promptfoo_result(0, "a", "", response={}, gradingResult=None)]
    table = {"body": [{"test": result["testCase"]} for result in reversed(results)]}
    dropped = ("testCase", "testIdx", "promptIdx", "failureReason")
    old = [{key: value for key, value in result.items() if key not in dropped} for result in results]
    del old[1]["gradingResult"]
    summary = {"version": 2, "results": old, "table": table}
    for document in (summary, {"results": {**summary, "results": old[::-1]}}):
        assert pairs(only(write(tmp_path / "out.json", document))) == [(("a",), None), (("b",), "b")]
