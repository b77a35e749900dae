"""Results as people's own scripts, spreadsheets and model APIs leave them."""

import pytest

from tests.readers.support import exam_record, names, read, record, rows, write

SAID = {"role": "assistant", "content": "x"}


@pytest.mark.parametrize(
    "output",
    [
        [{"role": "user", "content": "Why?"}, SAID],
        {"status_code": 200, "body": {"choices": [{"message": SAID}]}},
        {"choices": [{"text": "x"}, {"text": "y"}]},
        {"content": [{"type": "thinking", "thinking": "Well"}, {"type": "text", "text": "x"}]},
        [{"type": "reasoning"}, {"role": "assistant", "content": [{"type": "output_text", "text": "x"}]}],
        {"candidates": [{"content": {"parts": [{"text": "Well", "thought": True}, {"text": "x"}]}}]},
        [{"generated_text": "x"}],
    ],
)
def test_the_text_of_a_reply_is_the_prediction(output):
    assert rows(read(write("r.jsonl", [{"id": 1, "answer": "a", "output": output}]))) == [("1", "a", "x")]


def test_a_chat_with_no_turn_of_the_model_is_missing():
    chat = [{"role": "user", "content": "a"}]
    assert rows(read(write("r.jsonl", [record(prediction=chat)]))) == [("1", "a", None)]


def test_text_among_objects_does_not_go_missing_in_silence():
    said = [{"answer": "a"}, "a", {"answer": "b"}]
    dataset = read(write("r.jsonl", [record(item, prediction=reply) for item, reply in enumerate(said)]))
    assert "lack 'prediction.answer'" in dataset.warnings[0]


def test_a_batch_joins_on_the_id_that_the_user_gave():
    write("run/gold.jsonl", [{"id": "q1", "answer": "a"}, {"id": "q2", "answer": "b"}])
    answered = {"id": "batch_9", "custom_id": "q2", "response": {"body": {"choices": [{"message": SAID}]}}}
    write("run/out.jsonl", [answered, {"id": "batch_8", "custom_id": "q1", "response": None}])
    assert rows(read("run")) == [("q1", "a", None), ("q2", "b", "x")]


@pytest.mark.parametrize(
    "header",
    [
        "standard_answer,answer",
        "correct_output,model_output",
        "human_answer,model_answer",
        "tgt,hyp",
        "真实标签,预测标签",
        "期望輸出,實際輸出",
        "答案,甲-7B回答",
    ],
)
def test_compound_names_tell_the_reference_from_the_prediction(header):
    assert rows(read(write("r.csv", f"序號,{header}\n1,a,x\n"))) == [("1", "a", "x")]


def test_remarks_on_a_prediction_are_no_contestants():
    assert names(read(write("r.csv", "gold,response,response_relevancy,pred_reasoning\na,x,0.9,So\n"))) == [
        "r"
    ]


def test_records_keyed_by_id_are_found_under_a_key():
    details = {"type": "GEN", "0": {"gold": "a", "pred": "x"}, "1": {"gold": "b", "pred": "b"}}
    dataset = read(write("r.json", {"accuracy": 50, "details": details}))
    assert (names(dataset), rows(dataset)) == (["r"], [("0", "a", "x"), ("1", "b", "b")])


def test_a_long_table_has_a_contestant_for_each_model():
    dataset = read(write("r.csv", "model,id,gold,pred\nbig,1,a,a\nsmall,1,a,x\nbig,2,b,b\nsmall,2,b,y\n"))
    assert (names(dataset), dataset.warnings) == (["r:big", "r:small"], ())
    assert rows(dataset, contestant=1) == [("1", "a", "x"), ("2", "b", "y")]


def test_one_run_over_two_model_versions_stays_whole():
    assert names(read(write("r.csv", "model,id,gold,pred\nv1,1,a,a\nv2,2,b,x\n"))) == ["r"]


def test_a_row_of_totals_is_no_item():
    dataset = read(write("r.csv", "id,gold,pred,right\n1,a,a,1\n2,,,1\n合計,,,2\n"))
    assert rows(dataset) == [("1", "a", "a"), ("2", (), "")]
    assert "line 4: left out" in dataset.warnings[-2]


@pytest.mark.parametrize(
    "answers",
    [
        [{"answer": "a", "answer_id": 1}, {"answer": "b", "answer_id": 2}],
        "{'text': ['a', 'b'], 'answer_start': [1, 2]}",
        "{'answer_start': array([1, 2], dtype=int32), 'text': array(['a', 'b'], dtype=object)}",
    ],
)
def test_answers_are_taken_out_of_their_annotations(answers):
    assert rows(read(write("r.json", [record(reference=answers)]))) == [("1", ("a", "b"), "a")]


def test_lists_on_both_sides_get_a_warning():
    dataset = read(write("r.jsonl", [record(reference=["B", "O"], prediction=["O", "O"])]))
    assert "both hold lists" in dataset.warnings[0]


def test_a_draft_in_unfinished_reasoning_is_no_answer():
    dataset = read(write("r.json", [exam_record(response='<think>Maybe {"stem": "哪個是紅色？"}, or')]))
    assert dataset.contestants[0].unparsed == {0}


@pytest.mark.parametrize("zeros", [1, 3, 5])
def test_stray_zero_bytes_do_not_make_utf16(zeros):
    text = "天氣不好" + "a\0" * zeros + " on the mat"
    write("gold.txt", "a\n")
    assert rows(read("gold.txt", write("pred.txt", text + "\n")))[0][2] == text
