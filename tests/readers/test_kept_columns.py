"""`extra_keys` carries columns along in every format, and changes nothing else."""

import openpyxl
import pytest

from stemreview.data import ReadOptions
from stemreview.readers import load_tables
from tests.readers.support import contents, exam_record, names, read, record, write
from tests.readers.tools import support as tools

GOLD = [{"id": 1, "answer": "a", "topic": "maths"}]
QUESTION = {"id": "q1", "question": "Q?", "answers": [{"text": "a"}], "level": "hard"}
SQUAD = {"data": [{"title": "Oslo", "paragraphs": [{"context": "a", "qas": [QUESTION]}]}]}
INSPECT_SAMPLE = tools.inspect_sample(1, "a", "a", metadata={"topic": "maths"})
EVENTS = [
    tools.evals_event(1, 0, "sampling", prompt="Q?", sampled="a", model="small"),
    tools.evals_event(2, 0, "match", expected="a", picked="a"),
]
PROMPTFOO = tools.promptfoo_output(tools.promptfoo_result(0, "a", "a", latencyMs=12))
CASES = {
    "jsonl": ({"r.jsonl": [record(meta={"topic": "maths"})]}, {"meta.topic": "maths"}),
    "csv": ({"r.csv": "gold,output,Topic\na,a,maths\n"}, {"topic": "maths"}),
    "keyed": ({"r.json": {"7": {"answer": "a", "output": "a", "topic": "maths"}}}, {"topic": "maths"}),
    "exam": ({"r.json": [exam_record() | {"topic": "maths"}]}, {"topic": "maths"}),
    "joined": (
        {"gold.jsonl": GOLD, "r.jsonl": [{"id": 1, "output": "a", "cost": 2}]},
        {"topic": "maths", "cost": "2"},
    ),
    "lm-eval": ({"r.jsonl": [tools.lm_sample(0, "a", "a")]}, {"doc.question": "Question 0?"}),
    "inspect": (
        {"r.json": tools.inspect_header() | {"samples": [INSPECT_SAMPLE]}},
        {"metadata.topic": "maths"},
    ),
    "promptfoo": ({"r.json": PROMPTFOO}, {"latencyMs": "12", "vars.question": "Question 0?"}),
    "openai-evals": ({"r.jsonl": EVENTS}, {"picked": "a", "model": "small", "run_id": "r"}),
    "squad": ({"dev.json": SQUAD, "r.json": {"q1": "a"}}, {"title": "Oslo", "level": "hard"}),
    "squad-records": (
        {"dev.json": SQUAD, "r.json": [{"id": "q1", "prediction_text": "a", "no_answer_probability": 0.5}]},
        {"title": "Oslo", "no_answer_probability": "0.5"},
    ),
}


def kept(dataset):
    (contestant,) = dataset.contestants
    return {name: list(column) for name, column in contestant.extras.items()}


def without_extras(dataset):
    return names(dataset), [columns[:-1] for columns in contents(dataset)], dataset.notes, dataset.warnings


@pytest.mark.parametrize("case", CASES)
def test_each_format_keeps_the_columns_that_it_has(case):
    files, expected = CASES[case]
    for name, content in files.items():
        write(name, content)
    dataset = read(".", extra_keys=(*expected, "absent"))
    assert kept(dataset) == {name: [text] for name, text in expected.items()}
    assert without_extras(dataset) == without_extras(read("."))


def test_a_workbook_keeps_a_column():
    book = openpyxl.Workbook()
    for row in (["gold", "output", "topic"], ["a", "a", "maths"]):
        book.active.append(row)
    book.save("r.xlsx")
    assert kept(read("r.xlsx", extra_keys=("topic",))) == {"topic": ["maths"]}


def test_a_table_in_memory_keeps_a_column():
    dataset = load_tables({"run": [record(topic="maths")]}, ReadOptions(extra_keys=("topic",)))
    assert kept(dataset) == {"topic": ["maths"]}


def test_a_column_that_the_first_records_lack_is_kept():
    path = write("r.jsonl", [*map(record, range(300)), record("last", error="timeout")])
    assert kept(read(path, extra_keys=("error",))) == {"error": [None] * 300 + ["timeout"]}


def test_the_outputs_own_column_counts_over_that_of_the_references():
    write("gold.jsonl", GOLD)
    path = write("r.jsonl", [{"id": 1, "output": "a", "topic": "own"}])
    assert kept(read(path, extra_keys=("topic",))) == {"topic": ["own"]}


def test_a_kept_column_is_still_a_contestant_and_an_opinion_is_not():
    path = write("r.csv", "gold,pred_a,pred_b\nx,x,yes\n")
    assert names(read(path, extra_keys=("pred_b",))) == ["r:pred_a", "r:pred_b"]
    assert kept(read(path, opinion_keys=("pred_b",))) == {"pred_b": ["yes"]}
