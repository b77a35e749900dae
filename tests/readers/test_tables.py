"""Finding the columns, and the shapes that JSON tables come in."""

import json

import pytest

from stemreview.errors import ColumnsError
from tests.readers.support import names, read, record, refusal, rows, write

TWO = [record("1", "a", "x"), record("2", "b", "y")]


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        ("answer", "output"),
        ("Answers", "RESPONSE"),
        ("label", "pred"),
        ("gold", "hypothesis"),
        ("Target", "Model Output"),
        ("expected", "actual"),
        ("actual", "predicted"),
        ("text", "pred_text"),
        ("groundTruth", "answer"),
        ("expected_output", "output"),
        ("標準答案", "模型輸出"),
    ],
)
def test_usual_names_are_guessed_and_said(reference, prediction):
    dataset = read(write("r.jsonl", [{"ID": 1, prediction: "x", reference: "a", "response_time": 3}]))
    assert rows(dataset) == [("1", "a", "x")]
    assert dataset.notes == (
        f"r.jsonl: id from 'ID'; reference from {reference!r}; prediction from {prediction!r}",
    )


def test_standard_names_win_and_only_another_prediction_is_noted():
    dataset = read(write("r.jsonl", [record(answer="no", output="no", prediction_score=1, question="q")]))
    assert (names(dataset), rows(dataset)) == (["r"], [("1", "a", "a")])
    assert dataset.notes == ("r.jsonl: the prediction could also be 'output'; see --prediction-key",)


def test_text_is_the_reference_only_with_evidence():
    assert rows(read(write("r.csv", "id,text,prediction\n1,Hello,hello\n2,b,c\n")))[1] == ("2", "b", "c")
    assert "--reference-key" in refusal(write("r.csv", "id,text,prediction\n1,A fine film,positive\n"))


def test_two_possible_references_are_asked_about_unless_equal():
    path = write("r.csv", "id,answer,label,output\n1,a,b,c\n")
    with pytest.raises(ColumnsError, match=r"id, answer, label, output.*--reference-key") as caught:
        read(path)
    assert caught.value.guesses == {"id": "id", "prediction": "output"}
    assert rows(read(path, reference_key="LABEL")) == [("1", "b", "c")]
    assert rows(read(write("r.csv", "id,answer,label,output\n1,a,a,c\n"))) == [("1", "a", "c")]


@pytest.mark.parametrize(
    ("option", "flag"),
    [
        ({"id_key": "nope"}, "--id-key"),
        ({"reference_key": "nope"}, "--reference-key"),
        ({"prediction_keys": ("nope",)}, "--prediction-key"),
        ({"context_keys": ("nope",)}, "--context-key"),
    ],
)
def test_an_unknown_key_lists_the_columns(option, flag):
    message = refusal(write("r.jsonl", TWO), **option)
    assert "no column 'nope'. The columns are: id, reference, prediction" in message
    assert flag in message


def test_several_prediction_columns_are_several_contestants():
    path = write("r.csv", "id,gold,pred_small,large output,pred_time\n1,a,x,y,3\n")
    dataset = read(path)
    assert names(dataset) == ["r:large output", "r:pred_small"]
    assert [rows(dataset, contestant=n) for n in (0, 1)] == [[("1", "a", "y")], [("1", "a", "x")]]
    assert names(read(path, prediction_keys=("pred_small",))) == ["r"]
    nested = write("n.jsonl", [{"gold": "a", "predictions": {"one": "x", "two": "y"}}])
    assert names(read(nested)) == ["n:predictions.one", "n:predictions.two"]


def test_dotted_paths_reach_nested_keys():
    path = write("r.jsonl", [{"m": {"n": 5, "a.b": ["x", "y"]}, "out": [{"t": "p"}], "doc": {"q": "why"}}])
    dataset = read(
        path, id_key="m.n", reference_key="m.a.b", prediction_keys=("out.0.t",), context_keys=("doc.q",)
    )
    assert rows(dataset) == [("5", ("x", "y"), "p")]
    assert dataset.contestants[0].items.contexts == ("why",)


@pytest.mark.parametrize(
    "members",
    [
        {"answers": {"text": ["a", "b"], "answer_start": [0, 3]}, "output": "x"},
        {"answers": [{"text": "a"}, {"text": "b"}], "output": ["x", "y"]},
        {"answer": {"value": "a", "aliases": ["a", "b"]}, "output": {"text": "x", "tokens": 1}},
        {"doc": {"answer": ["a", "b"]}, "response": {"choices": [{"message": {"content": "x"}}]}},
        {"answer": "['a', 'b']", "output": "x"},
        {"answer": '["a", "\\u0062"]', "output": "x"},
        {"answer": "['a'\n 'b']", "output": "x"},
        {"answer": ["a", None, "b"], "output": [["x"]]},
    ],
)
def test_wrapped_references_and_predictions(members):
    assert rows(read(write("r.jsonl", [{"id": 1, **members}]))) == [("1", ("a", "b"), "x")]


@pytest.mark.parametrize("text", ["[1, 2]", "[sic]", "['a'] or ['b']", "['a', b]", "['\\x']"])
def test_text_that_only_resembles_a_list_stays_whole(text):
    assert rows(read(write("r.jsonl", [record("1", text)])))[0][1] == text


def test_a_list_stays_whole_where_the_answer_is_a_list_or_on_request():
    assert rows(read(write("r.jsonl", [record("1", "['a', 'b']", "['a']")])))[0][1] == "['a', 'b']"
    assert (
        rows(read(write("r.jsonl", [record("1", "['a', 'b']")]), split_references=""))[0][1] == "['a', 'b']"
    )


def test_a_separator_splits_only_on_request_and_is_suggested():
    path = write("r.jsonl", [record("1", "a | b |"), record("2", " c ")])
    assert "--split-references ' | '" in read(path).warnings[0]
    dataset = read(path, split_references="|")
    assert ([row[1] for row in rows(dataset)], dataset.warnings) == ([("a", "b"), " c "], ())


def test_an_object_for_a_plain_reference_needs_a_path():
    assert "--prediction-key" in refusal(write("r.jsonl", [record("1", "a", {"x": "a", "y": "b"})]))


def test_numbers_keep_their_digits():
    path = write(
        "r.jsonl", '{"id": 1.0, "reference": [4.10, 1e3, -0, true], "prediction": ' + "9" * 5000 + "}"
    )
    assert rows(read(path)) == [("1.0", ("4.10", "1e3", "-0", "true"), "9" * 5000)]


@pytest.mark.parametrize(
    "content",
    [
        TWO,
        {"model": "m", "steps": [{"name": "load"}], "data": {"results": TWO}},
        {"predictions": TWO},
        {"1": {"reference": "a", "prediction": "x"}, "2": {"reference": "b", "prediction": "y"}},
        {"id": [1, 2], "references": ["a", "b"], "predictions": ["x", "y"], "model": "m"},
        {"id": {"0": 1, "1": 2}, "reference": {"0": "a", "1": "b"}, "prediction": {"0": "x", "1": "y"}},
        {"0": TWO[0], "1": TWO[1]},
        {"columns": ["id", "reference", "prediction"], "data": [[1, "a", "x"], [2, "b", "y"]]},
        "\n".join(json.dumps(row, indent=2) for row in TWO),
        json.dumps(TWO[:1]) + "\n" + json.dumps(TWO[1:]),
        "id,reference,prediction\n1,a,x\n2,b,y\n",
    ],
)
@pytest.mark.parametrize("name", ["r.json", "r.jsonl", "r.txt", "r.csv"])
def test_every_shape_gives_the_same_rows_under_any_name(content, name):
    dataset = read(write(name, content if isinstance(content, str) else json.dumps(content)))
    assert (names(dataset), rows(dataset), dataset.warnings) == (
        ["r"],
        [("1", "a", "x"), ("2", "b", "y")],
        (),
    )


def test_one_record_with_lists_is_not_a_table_of_columns():
    assert rows(read(write("r.json", record("1", ["a", "b"], ["x", "y"])))) == [("1", ("a", "b"), "x")]


def test_columns_of_unequal_length_are_refused():
    path = write("r.json", {"references": ["a", "b"], "predictions": ["x"]})
    assert "references has 2, predictions has 1" in refusal(path)


def test_each_array_of_results_in_a_file_is_a_contestant():
    dataset = read(write("r.json", {"one": TWO * 3000, "notes": [{"by": "me"}], "two": TWO}))
    assert {contestant.name: len(contestant.items) for contestant in dataset.contestants} == {
        "r:one": 6000,
        "r:two": 2,
    }


def test_a_record_that_is_no_item_is_left_out_with_its_place():
    dataset = read(write("r.jsonl", [*TWO, {"accuracy": 0.5}, {"id": 3}]))
    assert rows(dataset)[2:] == [("3", (), None)]
    assert dataset.warnings[0].startswith("r.jsonl, line 3: left out")


def test_a_context_or_id_that_first_appears_late_is_read():
    plain = [{"reference": "a", "prediction": "a"}] * 2000
    items = read(write("r.jsonl", [*plain, record("last", question="q")])).contestants[0].items
    assert (items.ids[-1], items.contexts[-1], items.contexts[0]) == ("last", "q", ())


def test_extra_keys_are_kept_where_they_exist():
    path = write("r.jsonl", [record(judge={"ok": True}, score=0.50), record("2")])
    extras = read(path, extra_keys=("judge.ok", "Score", "nope")).contestants[0].extras
    assert extras == {"judge.ok": ["true", None], "Score": ["0.5", None]}


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ('{"id": 2, "reference": "cut', "line 2: this is not valid JSON"),
        ('{"id": 2, "reference": "a",}', "line 2: this is not valid JSON"),
        ("// note", "line 2: this is not valid JSON (Expecting value at '// note')"),
        ("{'id': 2}", "double quotes"),
        ("```", "at '```'"),
    ],
)
def test_damage_in_the_middle_refuses_the_file(damage, said):
    line = json.dumps(record())
    assert said in refusal(write("r.jsonl", f"{line}\n{damage}\n{line}\n"))


def test_results_that_begin_far_into_the_file_are_found():
    write("a.json", {"prompt": "x" * 400_000, "results": TWO})
    write("b.json", {"notes": ["x" * 200_000] * 2, "id": [1, 2], "gold": ["a", "b"], "output": ["x", "y"]})
    write("c.jsonl", [{"id": n, "reference": "a"} for n in range(300)] + [record("last")])
    dataset = read(".")
    assert rows(dataset) == rows(dataset, contestant=1) == [("1", "a", "x"), ("2", "b", "y")]
    assert rows(dataset, contestant=2)[-2:] == [("299", "a", None), ("last", "a", "a")]


@pytest.mark.parametrize("title", ["", "My run\n", "Model:,small\n\n"])
def test_a_header_with_no_usual_name_is_found_below_a_title(title):
    path = write("r.csv", f"{title},left,right\n0,a,x\n1,b,y\n".replace(",left", "n,left", bool(title)))
    assert [row[1:] for row in rows(read(path, reference_key="left", prediction_keys=("right",)))] == [
        ("a", "x"),
        ("b", "y"),
    ]


def test_long_runs_keyed_by_id_may_be_joined_with_cat():
    runs = [{f"{run}{n}": {"answer": "a", "output": "b"} for n in range(300)} for run in "xy"]
    dataset = read(write("r.json", "".join(map(json.dumps, runs))))
    assert [item for item, _, _ in rows(dataset)] == [*runs[0], *runs[1]]
