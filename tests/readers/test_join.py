import pytest

from stemreview.data import ReadOptions
from stemreview.errors import ColumnsError
from stemreview.readers import load_tables
from tests.readers.support import exam_record, names, read, record, refusal, rows, write

GOLD = [{"id": n, "question": f"q{n}", "answer": text} for n, text in enumerate("abc", 1)]
JOINED = [("1", "a", "x"), ("2", "b", None), ("3", "c", "z")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.jsonl", [{"id": "3", "output": "z"}, {"id": 1, "output": "x"}]),
        ("m.json", {"3": "z", "1": "x"}),
        ("m.json", {"3": {"response": "z"}, "1": {"response": "x"}}),
        ("m.json", [2, {"qid_source": 3, "response": "z"}, {"qid_source": 1, "response": "x"}]),
        ("m.csv", "id,prediction\n3,z\n1,x\n"),
    ],
)
def test_outputs_join_the_reference_file_however_it_is_reached(name, content):
    gold, path = write("data/questions.jsonl", GOLD), write(f"data/{name}", content)
    for dataset in read("data"), read(path), read(gold, path), read("data", references=gold):
        assert (names(dataset), rows(dataset), dataset.warnings) == (["m"], JOINED, ())
        assert dataset.files == (path, gold)
        assert dataset.contestants[0].items.contexts == ("q1", "q2", "q3")
        assert any("no output for 1 of 3 items" in note for note in dataset.notes)


def test_references_in_another_loaded_folder_are_found():
    write("gold/dev.jsonl", GOLD)
    write("runs/m.json", {"1": "x", "3": "z"})
    assert rows(read("gold", "runs")) == JOINED


def test_the_flag_beats_a_files_own_references_and_needs_no_usual_names():
    gold = write("g.json", {"1": ["a", "b"]})
    assert rows(read(write("m.jsonl", [record("1", "old", "x")]), references=gold)) == [
        ("1", ("a", "b"), "x")
    ]
    assert rows(read(write("m.csv", "id,said\n1,x\n"), references=gold)) == [("1", ("a", "b"), "x")]


def test_keys_apply_to_the_file_that_has_them():
    gold = write("g.csv", "no,right,note\n1,a,\n")
    path = write("m.csv", "no,said,note\n1,x,n\n")
    dataset = read(
        path,
        references=gold,
        id_key="no",
        reference_key="right",
        prediction_keys=("said",),
        extra_keys=("note",),
    )
    assert (rows(dataset), dataset.contestants[0].extras) == ([("1", "a", "x")], {"note": ["n"]})


def test_unknown_and_repeated_outputs_are_reported():
    gold = write("g.jsonl", GOLD)
    dataset = read(write("m.csv", "id,output\n1,x\n1,again\n3,z\n9,w\n"), references=gold)
    assert rows(dataset) == JOINED
    assert dataset.warnings == (
        "m.csv: left out 2 of 4 outputs, with no item of their own in g.jsonl (id 1 again, id 9).",
    )
    assert "no output has the id" in refusal(write("m.csv", "id,output\n9,w\n"), references=gold)


def test_without_ids_outputs_join_by_context_and_then_by_position():
    gold = write("g.jsonl", GOLD)
    assert rows(read(write("m.csv", "Question,output\nq3,z\nq1,x\n"), references=gold)) == JOINED
    dataset = read(write("m.jsonl", [{"output": text} for text in ("x", None, "z")]), references=gold)
    assert rows(dataset) == JOINED
    assert any("joined by position" in note for note in dataset.notes)
    assert "2 outputs for the 3 items" in refusal(write("m.csv", "output\nx\nz\n"), references=gold)


def test_two_fitting_reference_files_are_asked_about_unless_equal():
    write("dev.jsonl", GOLD)
    write("copy.jsonl", GOLD)
    write("m.json", {"1": "x", "3": "z"})
    assert rows(read(".")) == JOINED
    write("copy.jsonl", [{**row, "answer": "other"} for row in GOLD])
    assert "could be in copy.jsonl or dev.jsonl" in refusal(".")


def test_outputs_with_no_references_say_what_to_pass():
    path = write("m.csv", "id,output\n1,x\n")
    assert "--references" in refusal(path)
    gold = write("g.jsonl", GOLD * 200)
    write(gold, gold.read_bytes() + b"oops\n{}\n")
    assert "g.jsonl, line 601" in refusal(path)


def test_responses_are_split_into_the_references_fields():
    examples = [{k: v for k, v in exam_record(qid).items() if k != "response"} for qid in "123"]
    write("gold.json", {"examples": examples})
    write("m.json", {"3": {"response": "no idea"}, "1": {"response": '```\n{"qid": 2, "A": "梨"}\n```'}})
    (contestant,) = read(".").contestants
    assert contestant.predictions == {"stem": (None, None, "no idea"), "A": ("梨", None, "no idea")}
    assert contestant.unparsed == {2}


def test_a_table_in_memory_is_not_joined_to_files_in_the_working_folder():
    gold = write("gold.jsonl", GOLD)
    tables = {"org/model": [{"id": 1, "output": "x"}]}
    with pytest.raises(ColumnsError):
        load_tables(tables)
    dataset = load_tables(tables, ReadOptions(references=gold))
    assert dataset.notes[0].startswith("table 'org/model': ")
