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
    assert [contestant.run.headline.value for contestant in contestants] == [6 / 40, 1 / 40]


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
def test_a_value_that_cannot_be_known_leaves_a_row_with_no_reference(output, value):
    dataset = read(output(promptfoo_result(0, value, "x"), promptfoo_result(1, "a", "b")))
    assert (pairs(dataset.contestants[0]), dataset.warnings) == ([((), "x"), (("a",), "b")], ())
    assert rows(dataset.contestants[0])[0].context[-1] == f"equals: {value}"


def test_a_logged_value_serves_the_providers_that_failed_too(output):
    graded = promptfoo_result(0, "{{question | title}}", "x")
    graded["gradingResult"]["componentResults"][0]["metadata"] = {"renderedAssertionValue": "Oslo"}
    broken = {**graded, "provider": {"id": "second"}, "response": {}, "gradingResult": None}
    first, second = read(output(broken, graded)).contestants
    assert (pairs(first), pairs(second)) == ([(("Oslo",), "x")], [(("Oslo",), None)])
    assert first.items is second.items


@pytest.mark.parametrize("given", [{"b": [2], "a": 1}, '{"b":[2],"a":1}'])
def test_objects_are_compared_whatever_the_order_of_their_keys(output, given):
    contestant = only(output(promptfoo_result(0, {"a": 1, "b": [2]}, given)))
    assert pairs(contestant) == [(('{"a": 1, "b": [2]}',), '{"a": 1, "b": [2]}')]


def test_a_provider_error_is_missing_and_a_failed_assertion_is_not(output):
    broken = promptfoo_result(0, "a", "", response={"error": "busy"}, gradingResult=None, failureReason=2)
    contestant = only(output(broken, promptfoo_result(1, "a", "b", error="Expected a")))
    assert contestant.predictions["text"] == (None, "b")
    assert outcomes(contestant)["equals"] == [False, False]


def test_the_whole_tests_outcome_is_the_main_one(output):
    contestant = only(output(promptfoo_result(0, "a", "a", success=False)))
    assert list(outcomes(contestant).items()) == [("success", [False]), ("equals", [True])]


def test_equals_in_a_set_are_several_references(output):
    inner = [{"type": "equals", "value": "a"}, {"type": "not-equals", "value": "c"}]
    nested = {"type": "assert-set", "assert": [*inner, {"type": "equals", "value": "b"}]}
    assert pairs(only(output(asserting(promptfoo_result(0, "", "b"), nested)))) == [(("a", "b"), "b")]


def test_an_assertions_transform_is_noted(output):
    assertion = {"type": "equals", "value": "a", "transform": "output[0]"}
    assert (
        "transforms the output" in read(output(asserting(promptfoo_result(0, "", "b"), assertion))).notes[0]
    )


def test_the_response_before_a_tests_transform_is_kept(output):
    result = promptfoo_result(0, "4", "4", response={"output": "4", "raw": "Answer: 4"})
    assert only(output(result)).full_outputs is None
    result["testCase"]["options"] = {"transform": "output.slice(8)"}
    assert only(output(result)).full_outputs == ["Answer: 4"]


@pytest.mark.parametrize(
    ("kind", "value", "references"),
    [
        ("icontains", "{{question}}", ("Question 0?",)),
        ("contains-any", ["a", "{{question}}"], ("a", "Question 0?")),
        ("icontains-any", "a, b", ("a", "b")),
        ("contains-all", ["a", "b"], ("a, b",)),
        ("similar", "a", ("a",)),
        ("not-contains", "a", ()),
        ("llm-rubric", "It is polite.", ()),
    ],
)
def test_other_assertions_give_the_references(output, kind, value, references):
    result = asserting(promptfoo_result(0, "", "b"), {"type": "is-json"}, {"type": kind, "value": value})
    contestant = only(output(result))
    assert (pairs(contestant), outcomes(contestant)) == ([(references, "b")], {"success": [False]})


def test_repeats_are_samples_of_one_test_and_other_assertions_make_another(output):
    tests = [
        asserting(
            promptfoo_result(test, "", "b", variables={"q": "?"}), {"type": "llm-rubric", "value": rubric}
        )
        for test, rubric in enumerate(("Polite", "Polite", "Brief"))
    ]
    contestant = only(output(*tests))
    for column in (contestant.sample_of, contestant.items.ids):
        assert column[0] == column[1] != column[2]


def test_each_column_has_its_own_pass_rate_with_errors_in_the_total(tmp_path):
    document = promptfoo_output(*(promptfoo_result(0, "a", "a", name, at) for at, name in enumerate("xy")))
    counts = [{"testPassCount": 1, "testFailCount": 0, "testErrorCount": errors} for errors in (0, 3)]
    document["results"]["prompts"] = [{"metrics": metrics} for metrics in counts]
    document["config"] = {"description": "quiz"}
    runs = [contestant.run for contestant in read(write(tmp_path / "out.json", document)).contestants]
    assert [(run.model, run.task, run.headline.value) for run in runs] == [
        ("x", "quiz", 1),
        ("y", "quiz", 0.25),
    ]


def test_a_run_that_wrote_no_results_says_why(tmp_path):
    with pytest.raises(StemreviewError, match="--no-write"):
        read(write(tmp_path / "out.json", promptfoo_output()))


def test_version_2_takes_its_order_and_the_assertions_of_errors_from_the_table(tmp_path):
    results = [promptfoo_result(1, "b", "b"), promptfoo_result(0, "a", "", response={}, gradingResult=None)]
    table = {"body": [{"test": result["testCase"]} for result in reversed(results)]}
    dropped = ("testCase", "testIdx", "promptIdx", "failureReason")
    old = [{key: value for key, value in result.items() if key not in dropped} for result in results]
    del old[1]["gradingResult"]
    summary = {"version": 2, "results": old, "table": table}
    for document in (summary, {"results": {**summary, "results": old[::-1]}}):
        assert pairs(only(write(tmp_path / "out.json", document))) == [(("a",), None), (("b",), "b")]
