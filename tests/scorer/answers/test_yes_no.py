"""References that are yes or no."""

import pytest

from stemreview import Scorer

SCORER = Scorer(preset="answer")


def passing(response, question="Can a moth hear a bat?"):
    return "/".join(word for word in ("yes", "no") if SCORER(response, word, question=question).passed)


@pytest.mark.parametrize(
    ("response", "said"),
    [
        *((word, "yes") for word in ("YES", "Yes.", "**Yes**", "True", "Y", "yep", "Correct.", "是的", "对")),
        *((word, "no") for word in ("No!", "false", "N", "Nope", "\\boxed{\\text{No}}", "不是", "错误")),
        ("Yes, there is no doubt about it.", "yes"),
        ("Yes it can.", "yes"),
        ("No it cannot.", "no"),
        ("No. It is true that moths have ears, though.", "no"),
        ("It has no ears on its head, but the answer is yes.", "yes"),
        ("The statement is false.", "no"),
        ("That is not true.", "no"),
        ("Is it true? Moths have ears. So, yes.", "yes"),
        ("Yes. Wait, no, that's wrong. The answer is no.", "no"),
        ("不能，飞蛾没有耳朵。", "no"),
        ("这个说法是正确的。", "yes"),
        ("A moth can hear a bat.", "yes"),
        ("A moth cannot hear a bat, as it is too small.", "no"),
        ("Yes or no.", ""),
        ("Yes and no.", ""),
        ("Maybe.", ""),
        ("No one knows.", ""),
        ("There is no way to tell.", ""),
        ("It is unclear whether a moth can hear a bat.", ""),
        ("Moths fly at night.", ""),
    ],
)
def test_yes_or_no(response, said):
    assert passing(response) == said


@pytest.mark.parametrize(
    ("response", "said"),
    [
        ("There are more moths than bats.", "yes"),
        ("There are more bats than moths.", "no"),
        ("There are fewer bats than moths.", "yes"),
    ],
)
def test_a_restated_comparison(response, said):
    assert passing(response, "Are there more moths than bats?") == said


@pytest.mark.parametrize("reference", ["Yes", "TRUE", "\\text{Yes}", "是", "正确"])
def test_any_usual_reference(reference):
    assert SCORER("yes", reference).passed
    assert SCORER("no", reference).cause == "unrelated"


def test_only_a_restatement_is_risky():
    assert SCORER("A moth can hear a bat.", "yes", question="Can a moth hear a bat?").risk
    assert not SCORER("Yes, it can.", "yes").risk


def test_neither_yes_nor_no_is_no_answer():
    assert SCORER("Maybe.", "yes").cause == "no-answer"
