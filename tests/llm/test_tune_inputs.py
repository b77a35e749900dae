"""What `tune` and `judge` send of an item."""

import json
from pathlib import Path

import pytest

from stemreview.data import Position
from stemreview.llm import JudgePrompt, row_to_judge
from stemreview.llm.tune_inputs import Input, inputs_of
from stemreview.readers import load, load_tables
from tests.llm.tuning import riddle
from tests.support import FILES, write_records


def sent(rows):
    return list(map(str, inputs_of(load_tables({"run": rows}).contestants[0])[0]))


def sent_from(path):
    return list(map(str, inputs_of(load([path]).contestants[0])[0]))


def judge_is_asked(path):
    prompt = JudgePrompt("{question}|{response}")
    return prompt.about(row_to_judge(load([path]), Position(0, 0, "text"))).partition("|")[0]


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ("Go.", "Go.\n\nWhy?\n\nBecause.\n\nA. x"),
        ("<{input}> in \\boxed{context}", "<Why?\n\nBecause.\n\nA. x> in \\boxed{context}"),
        ('{{context}} as {"a": {b}}', 'Why?\n\nBecause.\n\nA. x as {"a": {b}}'),
        ("{context}|{question}", "Because.|Why?\n\nA. x"),
        ("{context}|{question}|{choices}", "Because.|Why?|A. x"),
    ],
)
def test_the_input_follows_the_prompt_or_fills_its_placeholders(prompt, message):
    assert Input("Why?\n\nBecause.", "Why?", "A. x").after(prompt) == message


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ({"question": "Rhine or Po?", "choices": ["Rhine", "Po"]}, "Rhine or Po?\n\nA. Rhine\nB. Po"),
        ({"question": "Which? (a) Rhine (b) Po", "choices": ["Rhine", "Po"]}, "Which? (a) Rhine (b) Po"),
        ({"context": "A passage.", "problem": "Which?"}, "A passage.\n\nWhich?"),
        ({"instruction": "Add.", "input": "1 and 2"}, "Add.\n\n1 and 2"),
        ({"question": "Which?", "context": "It is Zed, they say."}, "Which?\n\nIt is Zed, they say."),
        ({"question": "Which?", "context": "Zed"}, "Which?"),
        ({"prompt": "Which?", "text": "Q: Which? A: Zed"}, "Which?"),
        (
            {"input": [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "Zed"}]},
            "Which?",
        ),
        ({"text": "Zed"}, ""),
    ],
)
def test_a_table_gives_its_question_and_choices_once_and_no_column_of_answers(columns, text):
    assert sent([{"reference": "Zed", "prediction": "", **columns}]) == [text]


def test_a_task_of_copying_keeps_its_input_with_a_warning():
    rows = [{"question": f"Say w{n}", "reference": f"w{n}", "prediction": ""} for n in range(3)]
    inputs, [warning] = inputs_of(load_tables({"run": rows}).contestants[0])
    assert list(map(str, inputs)) == ["Say w0", "Say w1", "Say w2"]
    assert "--context-key" in warning


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_few_shot_examples_that_are_items_are_dropped(gap):
    def prompt(number):
        shots = (f"Q: riddle {shot}?\nA:{gap}secret{shot}x" for shot in ((number + 1) % 3, 99))
        return "\n\n".join(["Solve.", *shots, f"Q: riddle {number}?\nA:"])

    texts = sent([riddle(number, question=prompt(number)) for number in range(3)])
    assert texts == [f"Solve.\n\nQ: riddle 99?\nA:{gap}secret99x\n\nQ: riddle {n}?\nA:" for n in range(3)]


def test_promptfoo_gives_only_the_variables_of_its_prompt():
    checks = [{"type": "icontains", "value": "paris"}, {"type": "llm-rubric", "value": "Says Paris"}]
    given = {"country": 'La "France"', "answer": "France", "hint_for_grader": "Paris, on the Seine"}
    result = {
        "success": True,
        "prompt": {"raw": json.dumps([{"role": "user", "content": 'Capital of La "France"?'}])},
        "testCase": {"vars": given, "assert": checks},
        "response": {"output": "Paris"},
    }
    path = write_records(Path("results.jsonl"), [result])
    assert sent_from(path) == [judge_is_asked(path)] == ['La "France"']


def test_lm_eval_gives_its_prompt_where_the_document_has_no_usual_input():
    lines = next((FILES / "logs").rglob("samples_triviaqa*")).read_text().splitlines()
    sample = json.loads(lines[0])
    sample |= {"doc": {"clue": "Capital?", "worked": "It is Paris."}, "arguments": [["Clue: Capital?", {}]]}
    path = write_records(Path("samples_mine.jsonl"), [sample])
    assert sent_from(path) == [judge_is_asked(path)] == ["Clue: Capital?"]
