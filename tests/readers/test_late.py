"""What first appears below the records from which the columns are guessed is read, or named."""

import pytest

from tests.cli.running import write_csv
from tests.readers.support import names, read, rows, write

FIRST = {"reference": "a", "prediction": "a"}


def table(later, first=FIRST, start=300, name="r.jsonl"):
    return write(name, [{"id": n} | (first if n < start else later) for n in range(400)])


@pytest.mark.parametrize("name", ["r.jsonl", "r.json"])
@pytest.mark.parametrize("start", [100, 300, 399])
@pytest.mark.parametrize(
    "later",
    [
        {"reference": "b", "output": "c"},
        {"reference": "b", "prediction": None, "answer": "c"},
        {"gold": "b", "prediction": "c"},
        {"answer": ["b"], "response": "c"},
    ],
)
def test_a_renamed_key_is_read(later, start, name):
    dataset = read(table(later, start=start, name=name))
    assert [row[1:] for row in rows(dataset)] == [("a", "a")] * start + [("b", "c")] * (400 - start)
    assert all(f" {start + 1}: " in warning and "takes the place" in warning for warning in dataset.warnings)
    assert dataset.warnings


def test_a_renamed_column_is_read_from_joined_frames_and_from_outputs():
    lines = [[n, "a", "a", ""] if n < 300 else [n, "a", "", "b"] for n in range(400)]
    path = write_csv("r.csv", ["id", "reference", "prediction", "output"], *lines)
    assert rows(read(path))[-1] == ("399", "a", "b")
    table({"answer": "a"}, {"answer": "a"}, name="gold.jsonl")
    assert rows(read(table({"output": "b"}, {"prediction": "a"})))[-1] == ("399", "a", "b")


def test_a_named_key_is_never_replaced_and_may_come_late():
    path = table({"reference": "a", "output": "b"})
    dataset = read(path, prediction_keys=("prediction",))
    assert rows(dataset)[-1] == ("399", "a", None)
    assert "line 301: records have 'output' and no 'prediction'" in dataset.warnings[0]
    assert rows(read(path, prediction_keys=("output",)))[-1] == ("399", "a", "b")
    assert rows(read(table({"gold": "b", "prediction": "a"}), reference_key="gold"))[-1] == ("399", "b", "a")


@pytest.mark.parametrize(
    ("first", "later", "said"),
    [
        (FIRST, {"reference": "a", "said": "a"}, "have 'said' and no 'prediction'"),
        (FIRST, FIRST | {"prediction_b": "a"}, "--prediction-key 'prediction_b'"),
        (FIRST, FIRST | {"model": "b"}, "'model' first appears"),
        (FIRST, FIRST | {"prediction": {"answer": "a"}}, "'prediction' starts to hold objects"),
        (FIRST, FIRST | {"reference": {"city": "a"}}, "'reference' starts to hold objects"),
        (FIRST | {"prediction": {"answer": "a"}}, FIRST, "'prediction' starts to hold plain values"),
    ],
)
def test_any_other_change_is_named_with_its_line(first, later, said):
    (warning,) = read(table(later, first)).warnings
    assert "line 301" in warning
    assert said in warning


@pytest.mark.parametrize(
    "later",
    [
        {"reference": "a", "error": "timed out"},
        FIRST | {"latency": 3, "output_tokens": 5},
        FIRST | {"prediction": {"role": "assistant", "content": "a"}},
    ],
)
def test_what_changes_no_result_gets_no_warning(later):
    assert read(table(later)).warnings == ()


def test_a_response_beside_every_prediction_never_stands_in_for_a_missing_one():
    dataset = read(table(FIRST | {"prediction": None, "output": "Unsure."}, FIRST | {"output": "It is a."}))
    assert (rows(dataset)[-1], dataset.warnings) == (("399", "a", None), ())


def test_a_model_that_starts_late_and_answers_few_items_is_a_contestant():
    records = [{"id": n % 300, "model": "ab"[n // 300]} | FIRST for n in range(340)]
    dataset = read(write("r.jsonl", records))
    assert (names(dataset), len(rows(dataset, contestant=1))) == (["r:a", "r:b"], 40)


@pytest.mark.parametrize("later", [{"gold": "b", "response": "c"}, {"answer": "b", "output": "c"}])
def test_a_key_that_is_renamed_among_the_first_records_is_one_column(later):
    dataset = read(table(later, first={"gold": "a", "output": "a"}, start=3))
    assert [row[1:] for row in rows(dataset)] == [("a", "a")] * 3 + [("b", "c")] * 397
    assert (names(dataset), "takes the place" in dataset.warnings[0]) == (["r"], True)


def test_two_keys_that_answer_the_same_ids_stay_two_contestants():
    records = [{"id": 1, "gold": "a", key: "a"} for key in ("output", "response")]
    assert names(read(write("r.jsonl", records))) == ["r:output", "r:response"]


def test_a_run_of_failed_calls_is_no_renamed_key():
    assert read(table({"reference": "a", "failure": "timeout"})).warnings == ()
