"""The stages `reasoning` and `run-on`."""

import pytest

from stemreview import Scorer

REASONING = Scorer(stages=["reasoning"])
RUN_ON = Scorer(stages=["run-on"])


@pytest.mark.parametrize(
    "response",
    [
        "Oslo",
        "<think>Bergen?</think>\n\nOslo",
        "Bergen is on the coast.\n</think>\nOslo",
        "<think>Bergen</think><think>No.</think> Oslo",
        "<THINKING>Bergen</THINKING>Oslo",
        "<reasoning>Bergen</reasoning>\n<output>Oslo</output>",
        "<seed:think>Bergen</seed:think>Oslo",
        "[THINK]Bergen[/THINK]Oslo",
        "◁think▷Bergen◁/think▷Oslo",
        "Thinking...\nBergen\n...done thinking.\n\nOslo",
        "<|begin_of_thought|>Bergen<|end_of_thought|><|begin_of_solution|>Oslo<|end_of_solution|>",
        "<|channel|>analysis<|message|>Bergen<|end|><|start|>assistant<|channel|>final<|message|>Oslo",
        "analysisPerhaps Bergen.assistantfinalOslo",
        "Oslo\n<reasoning>Bergen is smaller.</reasoning>",
        "<think>Hm.</think>Oslo<think>Or is it Bergen",
    ],
)
def test_the_reply_is_kept(response):
    assert REASONING(response, "Oslo").answer == "Oslo"


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ("<think>It is \\boxed{Oslo}", "The response ends inside its reasoning."),
        ("[THINK]Oslo", "The response ends inside its reasoning."),
        ("<|channel|>analysis<|message|>Oslo", "The response ends inside its reasoning."),
        ("<think>Oslo</think>\n", "The response ends with its reasoning."),
        ("<think>Oslo</think><|im_end|>", "The response ends with its reasoning."),
    ],
)
def test_reasoning_alone_is_no_answer(response, reason):
    score = Scorer(preset="answer")(response, "Oslo")
    assert (score.passed, score.answer, score.cause, score.reason) == (False, None, "no-answer", reason)


@pytest.mark.parametrize(
    "response",
    [
        "<think>The capital, then. <answer>Oslo</answer>",
        "<think>Hm.</think>Oslo<|im_end|>\n<|im_start|>user\nAnd Peru?<|im_end|><think>Hm.</think>Lima",
    ],
)
def test_broken_tags_leave_the_first_turns_answer(response):
    assert Scorer(preset="answer")(response, "Oslo").answer == "Oslo"


def test_a_reference_that_is_all_reasoning_is_kept():
    assert REASONING.normalize("<think>Oslo", side="reference") == "<think>Oslo"


ASKED = "How many legs do three spiders have?"


@pytest.mark.parametrize("question", [ASKED, None])
@pytest.mark.parametrize(
    ("kept", "rest"),
    [
        ("24", "\n\nQuestion: How many wings has a bee?\nAnswer: 4"),
        ("The answer is 24.", "\nQ: Name the largest moon of Saturn.\nA: Titan"),
        ("The answer is 24.", " Q: What do bees make? A: Honey"),
        ("\\boxed{24}", "\n\n**Problem:** Find the least prime above ninety."),
        ("#### 24", "\n\n[Question]A crate holds 9 jars. How many jars fill two crates?"),
        ("24", "\nUser: thanks\nAssistant: You are welcome"),
        ("\nB", "\nWhich animal has wings?\nA. bee\nB. worm\nAnswer:\nA"),
        ("24", "</s>"),
        ("24", "<|endoftext|>Bees have 6 legs."),
        ("答案是24。", "\n问题：蜜蜂有几只翅膀？\n答案是4。"),
    ],
)
def test_a_run_on_is_cut_off(kept, rest, question):
    assert RUN_ON(kept + rest, "24", question=question).answer == kept


@pytest.mark.parametrize(
    "response",
    [
        f"Question: {ASKED}\nAnswer: 24",
        f"Let me restate it.\nQuestion: {ASKED}\nAnswer: 24",
        "A spider has eight.\n\n**Question:** how many legs do 3 spiders have?\nAnswer: 24",
        "Question 1: Legs of one?\nAnswer: 8\nQuestion 2: And of the whole group?\nAnswer: 24",
        "The corners are these.\nP: (0, 3)\nQ: (8, 0)\nThe area is 24.",
        "I count 8 each.\nProblem: one may have lost a leg. I ignore that, so 24.",
    ],
)
def test_a_response_to_its_own_question_stays_whole(response):
    assert RUN_ON(response, "24", question=ASKED).answer == response
