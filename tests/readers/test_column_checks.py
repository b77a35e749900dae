"""Tables whose names alone would mislead."""

import pytest

from stemreview.data import Items
from tests.readers.support import names, read, refusal, rows, write

ANSWERS = ["Oslo", "Lima", "Cairo"]
GIVEN = ["oslo.", "Quito", "Cairo"]
READ = list(zip("012", ANSWERS, GIVEN, strict=True))


def table(name="run.jsonl", **columns):
    columns = {key: values if isinstance(values, list) else [values] * 3 for key, values in columns.items()}
    return write(name, [{"id": n, **{key: values[n] for key, values in columns.items()}} for n in range(3)])


@pytest.mark.parametrize(
    ("columns", "flag"),
    [
        ({"reference": "wiki/Oslo", "answer": ANSWERS, "prediction": GIVEN}, "--reference-key 'answer'"),
        ({"reference": "", "gold": ANSWERS, "prediction": GIVEN}, "--reference-key 'gold'"),
        ({"answer": "na", "text": ANSWERS, "pred_text": GIVEN}, "--reference-key 'text'"),
        ({"answer": ANSWERS, "prediction": None, "output": GIVEN}, "--prediction-key 'output'"),
    ],
)
def test_a_column_that_matches_is_named_beside_one_that_never_does(columns, flag):
    (warning,) = read(table(**columns)).warnings
    assert "2 match" in warning
    assert flag in warning


def test_no_rival_is_named_where_the_choice_matches_or_was_the_users():
    assert read(table(reference=ANSWERS, answer=GIVEN, prediction=GIVEN)).warnings == ()
    assert (
        read(table(reference="x", answer=ANSWERS, prediction=GIVEN), reference_key="reference").warnings == ()
    )


def test_measures_of_a_prediction_are_no_contestants():
    about = {"pred_em": 1, "pred_chrf": "0.5", "response_model": "m", "judge_response": "yes"}
    dataset = read(table(answer=ANSWERS, response=GIVEN, base_model_response=GIVEN, **about))
    assert names(dataset) == ["run:base_model_response", "run:response"]


def test_columns_of_numbers_are_contestants_where_the_answers_are_numbers():
    assert names(read(table(answer=4, pred=4, pred_small=5))) == ["run:pred", "run:pred_small"]


@pytest.mark.parametrize("answer", [4, "4", [["4"]] * 3, ["4", "4.5", "1,000"]])
def test_a_model_that_answers_in_numbers_is_kept_beside_one_that_chats(answer):
    assert names(read(table(answer=answer, pred="It is 4", pred_terse=4))) == ["run:pred", "run:pred_terse"]


@pytest.mark.parametrize(
    "columns",
    [
        {"instruction": "Name it.", "output": ANSWERS, "prediction": GIVEN},
        {"instruction": "Name it.", "output": ANSWERS, "model_response": GIVEN},
        {"outputs": [[text] for text in ANSWERS], "pred": GIVEN},
        {"Actual Text": ANSWERS, "Generated Text": GIVEN},
        {"正解": ANSWERS, "出力": GIVEN},
        {"ground_truth": ANSWERS, "transcription": GIVEN},
        {"answer": ANSWERS, "response": [{"why": "because", "ans": text} for text in GIVEN]},
    ],
)
def test_further_usual_layouts_need_no_flag(columns):
    dataset = read(table(**columns))
    assert (names(dataset), rows(dataset)) == (["run"], READ)


def test_output_beside_prediction_is_otherwise_asked_about():
    assert "--reference-key" in refusal(table(output=ANSWERS, prediction=GIVEN))


def test_an_input_that_is_no_context_is_kept_for_showing():
    (contestant,) = read(table(prompt=["p", "q", "r"], label=ANSWERS, predict=GIVEN)).contestants
    assert (list(contestant.items.contexts), contestant.inputs_of(1)) == ([()] * 3, {"prompt": "q"})
    (contestant,) = read(table(prompt="long", question="q", label=ANSWERS, predict=GIVEN)).contestants
    assert contestant.inputs_of(1) == {}


def test_rows_that_would_share_verdicts_are_pointed_out():
    path = write("run.csv", "text,label,prediction\ngood,yes,no\nfine,yes,no\n")
    assert "--context-key 'text'" in read(path).notes[-1]
    assert "--context-key" not in str(read(path, context_keys=("text",)).notes)


def test_a_table_with_no_header_is_read_by_column_numbers():
    path = write("run.tsv", "Oslo\toslo.\nLima\tQuito\n")
    assert "'column 1'" in refusal(path)
    dataset = read(path, reference_key="column 1", prediction_keys=("column 2",))
    assert [row[1:] for row in rows(dataset)] == [("Oslo", "oslo."), ("Lima", "Quito")]


def test_a_blank_header_cell_keeps_its_header():
    dataset = read(
        write("run.csv", ",guess,seconds\nOslo,x,1\n"), reference_key="column 1", prediction_keys=("guess",)
    )
    assert [row[1:] for row in rows(dataset)] == [("Oslo", "x")]


def test_a_file_that_asks_other_questions_is_not_joined_unasked():
    train = table("train.jsonl", question=["one", "two", "three"], answer=ANSWERS)
    run = table(question=["four", "five", "three"], prediction=GIVEN)
    assert "--references" in refusal(run)
    (warning,) = read(run, references=train).warnings
    assert "line 1: 2 of 3 outputs have another context" in warning


def test_a_prompt_around_the_question_is_the_same_question():
    table("test.jsonl", question=["One?", "Two?", "Three?"], answer=ANSWERS)
    dataset = read(table(question=["Q: one", "Q: two", "Q: three"], prediction=GIVEN))
    assert (rows(dataset), dataset.warnings) == (READ, ())


def test_answers_by_id_under_a_key_are_joined():
    write("dev.json", [{"_id": "a1", "answer": "Oslo"}, {"_id": "b2", "answer": "Lima"}])
    run = write("run.json", {"answer": {"b2": "Quito", "a1": "oslo"}, "sp": {"a1": [["Norway", 0]]}})
    assert rows(read(run)) == [("a1", "Oslo", "oslo"), ("b2", "Lima", "Quito")]


def test_two_objects_by_id_are_told_apart_by_name():
    write("data/gold.json", dict(zip("012", ANSWERS, strict=True)))
    write("data/run.json", dict(zip("012", GIVEN, strict=True)))
    dataset = read("data")
    assert (names(dataset), rows(dataset), dataset.warnings) == (["run"], READ, ())


def test_two_arrays_of_texts_pair_by_position():
    references, run = write("refs.json", [["Oslo", "Christiania"], "Lima"]), write("run.json", ["oslo", None])
    assert "--references" in refusal(run)
    found = [row[1:] for row in rows(read(run, references=references))]
    assert found == [(("Oslo", "Christiania"), "oslo"), ("Lima", None)]


def test_items_of_other_tasks_are_no_partners_for_an_equal_letter():
    table("data/a.jsonl", question=["p", "q", "r"], answer=["A", "B", "C"], prediction="A")
    table("data/b.jsonl", question=["s", "q", "u"], answer=["A", "C", "D"], prediction="A")
    table("data/c.jsonl", question=["Q: p", "Q: q", "Q: r"], answer=["A", "B", "C"], prediction="A")
    first, other_task, other_prompt = (contestant.items for contestant in read("data").contestants)
    assert [first.partner(index, other_task) for index in range(3)] == [None, 1, None]
    assert [first.partner(index, other_prompt) for index in range(3)] == [0, 1, 2]


SAID = [f"I would say {text}" for text in GIVEN]


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({"pred": GIVEN, "model_outputs": SAID}, "run"),
        ({"prediction": GIVEN, "raw_response": SAID}, "run"),
        ({"prediction": GIVEN, "response": [{"role": "assistant", "content": text} for text in SAID]}, "run"),
        ({"short_output": GIVEN, "detailed_output": SAID}, "run"),
        ({"extracted_answer": GIVEN, "response": SAID}, "run:extracted_answer"),
        ({"pred_a": GIVEN, "a_raw_output": SAID, "pred_b": GIVEN}, "run:pred_a"),
    ],
)
def test_the_response_is_kept_beside_the_answer_extracted_from_it(columns, name):
    dataset = read(table(answer=ANSWERS, **columns))
    first, *others = dataset.contestants
    assert (first.name, rows(dataset), first.full_outputs, dataset.warnings) == (name, READ, SAID, ())
    assert not any(other.full_outputs for other in others)


@pytest.mark.parametrize("other", ["long_answer", "solution", "gold_response", "judge_output", "b_response"])
def test_another_text_that_holds_the_prediction_is_not_its_response(other):
    dataset = read(table(reference=ANSWERS, prediction=GIVEN, **{other: SAID}))
    assert dataset.contestants[0].full_outputs is None


def test_the_form_of_the_answer_that_matches_is_taken_unless_a_flag_says_otherwise():
    path = table(answer=ANSWERS, predicted_label=[3, 1, 2], predicted_class=GIVEN)
    assert rows(read(path)) == READ
    assert [row[2] for row in rows(read(path, prediction_keys=("predicted_label",)))] == ["3", "1", "2"]


@pytest.mark.parametrize("other", ["parsed_answer", "chosen"])
def test_a_column_that_matches_far_better_is_named(other):
    dataset = read(table(answer=ANSWERS, response=SAID, answer_copy=ANSWERS, **{other: GIVEN}))
    (warning,) = dataset.warnings
    assert rows(dataset)[0][2] == SAID[0]
    assert f"--prediction-key {other!r}" in warning


def test_another_models_column_is_not_dropped_in_silence():
    (warning,) = read(table(answer=ANSWERS, prediction=GIVEN, baseline_output=GIVEN)).warnings
    assert "--prediction-key 'prediction' --prediction-key 'baseline_output'" in warning


def test_a_column_of_no_usual_name_is_noted_if_it_often_matches():
    copies = {"tidy": [text.lower() for text in GIVEN], "city": ANSWERS}
    dataset = read(table(reference=ANSWERS, prediction=GIVEN, alpha=["Oslo", "Lima", "Giza"], **copies))
    assert dataset.notes == ("run.jsonl: the prediction could also be 'alpha'; see --prediction-key",)


def test_a_column_in_another_role_is_not_guessed_to_be_the_reference():
    assert rows(read(table(answer=ANSWERS, label="city", prediction=GIVEN), context_keys=("label",))) == READ


@pytest.mark.parametrize(
    "columns",
    [
        {"answer": ANSWERS, "alpha": SAID},
        {"answer": ["1", "2", "3"], "alpha": ["1", "2", "4"]},
        {"answer": SAID, "correct": [1, 0, 1]},
        {"ground_truth": ["shut the gate"] * 3, "alpha": "shut the late"},
    ],
)
def test_a_folder_names_results_whose_columns_are_unclear(columns):
    table("data/run.jsonl", reference=ANSWERS, prediction=GIVEN)
    table("data/other.jsonl", **columns)
    (warning,) = read("data").warnings
    assert "other.jsonl" in warning
    assert "--prediction-key" in warning


def test_a_folder_passes_over_questions_in_silence():
    table("data/run.jsonl", reference=ANSWERS, prediction=GIVEN)
    said = [f"It is {text}" for text in ANSWERS]
    table("data/test.jsonl", answer=ANSWERS, solution=said, long_answer=said, topic="maps", level=1)
    assert read("data").warnings == ()


def test_repeated_ids_pair_by_context_only_where_one_side_is_a_part_of_the_other():
    def items(*contexts):
        return Items(["x"] * len(contexts), {"text": [text[0] for text in contexts]}, contexts)

    whole = items("a", "b", "c")
    assert [whole.partner(index, items("b", "c")) for index in range(3)] == [None, 0, 1]
    assert [whole.partner(index, items("a", "b, reworded")) for index in range(3)] == [0, 1, None]
