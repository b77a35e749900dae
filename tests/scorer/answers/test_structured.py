"""JSON and Python-style literals under the match rule `answer`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stemreview import Scorer

score = Scorer(stages=[], match="answer")

ROOM = '{"room": "Süd", "beds": 2, "extras": [true, null]}'


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        (ROOM, '{"extras":[true,null],"beds":2.0,"room":"S\\u00fcd"}'),
        (ROOM, "{'room': 'Süd', 'beds': 2, 'extras': (True, None),}"),
        (ROOM, f"As [1] says, it is {ROOM}, see [2]."),
        (ROOM, f'The form is {{"room": "a name of some length", "beds": 0}}.\n```json\n{ROOM}\n```'),
        (ROOM, f"\\boxed{{{ROOM}}}"),
        (f"```json\n{ROOM}\n```", ROOM),
        ("[3, 1, 2]", "```json\n[\n  3,\n  1,\n  2\n]\n```"),
        ("[3, 1, 2]", "3, 1, 2"),
        ("[1, 3]", "```json\n[\n  1,\n  3\n]\n```"),
        ("[[1, 2], [3, 4]]", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"),
        ('["tin", "lead"]', "tin, lead"),
        ("[]", "The list is [ ]."),
    ],
)
def test_equal_data_pass(reference, answer):
    assert score(answer, reference).passed


@pytest.mark.parametrize(
    ("reference", "answer", "cause", "reason"),
    [
        ('{"a": true}', '{"a": 1}', "edited", "The value at a is 1, not true."),
        ('{"a": [{"b": 1}]}', '{"a": [{"b": "1"}]}', "edited", 'The value at a[0].b is "1", not 1.'),
        ('["x", "y"]', '["y", "x"]', "edited", 'The value at [0] is "y", not "x".'),
        ('["x", "y"]', "y, x", "edited", 'The value at [0] is "y", not "x".'),
        ('{"a": 1, "b": 2}', '{"a": 1}', "truncated", "The answer lacks b."),
        ("[1, 2, 3]", "[1, 2, 3, 4]", "extra-after", "The answer also has [3]."),
        ('{"a": 1}', '{"b": {"a": 1}, "c":', "no-answer", "The answer has no complete JSON object or array."),
        ('{"a": 2}', '{"a": 1 + 1}', "no-answer", "The answer has no complete JSON object or array."),
    ],
)
def test_a_failure_names_the_first_difference(reference, answer, cause, reason):
    result = score(answer, reference)
    assert (result.cause, result.reason) == (cause, reason)


def test_numbers_are_exact_unless_a_tolerance_is_set():
    assert not score('{"id": 9007199254740993}', '{"id": 9007199254740992}').passed
    assert not score('{"x": 1.01}', '{"x": 1}').passed
    assert Scorer(stages=[], match="answer", tolerance=0.02)('{"x": 1.01}', '{"x": 1}').passed


@pytest.mark.parametrize(
    "answer", ["[" * 20_000, '{"a":' * 20_000, '{"a": 1e' + "9" * 50 + "}", '["' * 20_000]
)
def test_deep_or_huge_data_fail_cleanly(answer):
    assert not score(answer, '{"a": 1}').passed


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(_VALUES)
def test_any_json_equals_itself_in_another_layout(value):
    answer = json.dumps({"value": value}, indent=2, sort_keys=True, ensure_ascii=False)
    assert score(f"Here it is:\n{answer}", json.dumps({"value": value})).passed


def test_a_pair_of_numbers_is_found_in_a_fence():
    assert Scorer(preset="answer")("Here:\n```json\n[\n  3,\n  1\n]\n```", "[3, 1]").passed
