import pytest

from tests.readers.support import refusal
from tests.readers.tools import runs as r
from tests.readers.tools import support as s


@pytest.mark.parametrize("path", [".", ".deepeval", *r.DEEPEVAL])
def test_the_hidden_file_is_found(path):
    r.save(r.DEEPEVAL | {".deepeval/.deepeval-cache.json": "{", ".deepeval/.temp_test_run_data.json": "{"})
    dataset = s.read(path, extra_keys=("name",))
    (found,) = dataset.contestants
    assert not dataset.warnings
    assert (found.run.tool, found.run.model, found.run.task) == ("DeepEval", "small", "sums")
    assert s.pairs(found) == [(("4",), "It is four"), (("6",), "It is five")]
    assert (s.outcomes(found), found.run.headline.value) == ({"success": [True, False]}, 0.5)
    assert found.extras == {"name": ("test_case_0", "test_case_1")}
    assert "Correctness 0.500" in dataset.notes[0]


def test_copies_of_the_latest_run_are_one_contestant():
    r.save(r.DEEPEVAL | {".deepeval/.latest_run_full.json": r.DEEPEVAL_RUN})
    assert len(s.read(".").contestants) == 1
    r.save(
        {
            "runs/20250102_030405": r.DEEPEVAL_RUN,
            "runs/20250101_030405": r.deepeval(r.case(0, "4", "4", True)),
        }
    )
    assert [one.name for one in s.read(".").contestants] == ["20250101_030405", "20250102_030405"]


def test_cases_need_no_expected_output():
    r.save({"run.json": r.deepeval(r.case(0, None, "Hello", True), r.case(1, None, "Go away", False))})
    dataset = s.read("run.json")
    assert (s.outcomes(dataset.contestants[0]), dataset.warnings) == ({"success": [True, False]}, ())


@pytest.mark.parametrize(
    "turns",
    [
        {"turns": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]},
        {"testCases": [{"input": "Hi", "actualOutput": "Hello"}]},
    ],
)
def test_a_conversation_is_one_row(turns):
    chat = {"name": "chat", "success": False, "scenario": "A greeting", "expectedOutcome": "A reply", **turns}
    r.save({"run.json": r.deepeval(conversationalTestCases=[chat])})
    found = s.only("run.json")
    assert s.pairs(found) == [(("A reply",), "user: Hi\nassistant: Hello")]
    assert (s.outcomes(found), found.items.contexts) == ({"success": [False]}, ("A greeting",))


def test_a_case_with_no_outcome_is_left_out():
    r.save({"run.json": r.deepeval(r.case(0, "4", "4", True), r.case(1, "6", "6", None))})
    dataset = s.read("run.json")
    assert dataset.contestants[0].left_out == {1}
    assert "1 test case with no outcome left out" in dataset.warnings[0]


@pytest.mark.parametrize("path", [".", *r.DEEPEVAL])
def test_a_run_that_was_uploaded_says_so(path):
    r.save({".deepeval/.latest_test_run.json": {"testRunLink": "link"}})
    assert "kept only a link" in refusal(path)
    r.save({".deepeval/.latest_run_full.json": r.DEEPEVAL_RUN})
    assert len(s.only(path).items) == 2
