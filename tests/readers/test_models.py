"""Tables that name their models, methods and tasks."""

import pytest

from stemreview.data import Run
from tests.readers.support import names, read, record, rows, write


def long_table(column="model", question="question", name="r.jsonl"):
    """Two contestants in two orders, with an id for each row."""
    answers = [("good", 0, "a0"), ("good", 1, "a1"), ("bad", 1, "no"), ("bad", 0, "no")]
    records = [
        record(row, f"a{item}", given) | {column: model, question: f"q{item}"}
        for row, (model, item, given) in enumerate(answers)
    ]
    return write(name, records)


@pytest.mark.parametrize("column", ["model", "Model Name", "method", "system"])
@pytest.mark.parametrize("question", ["question", "prompt"])
def test_models_that_answer_the_same_questions_under_row_numbers_share_items(column, question):
    dataset = read(long_table(column, question))
    assert (names(dataset), dataset.warnings) == (["r:bad", "r:good"], ())
    assert rows(dataset) == [("1", "a1", "no"), ("0", "a0", "no")]
    assert dataset.item_sets("text") == [[0, 1]]


def test_a_named_id_stays_and_the_models_are_still_named():
    dataset = read(long_table(), id_key="id")
    assert [row[0] for row in rows(dataset)] == ["0", "1", "2", "3"]
    assert "the models in 'model' (good, bad)" in dataset.notes[-1]


@pytest.mark.parametrize(("labels", "found"), [("xyzxyz", ["r:a", "r:b"]), ("xyzzxy", ["r"])])
def test_with_no_question_the_references_must_repeat_in_order(labels, found):
    records = [record(n, label, model="ab"[n // 3]) for n, label in enumerate(labels)]
    assert names(read(write("r.jsonl", records))) == found


def test_a_method_that_describes_the_items_makes_no_contestants():
    records = [record(n, question=f"q{n}", method="ab"[n % 2]) for n in range(4)]
    dataset = read(write("r.jsonl", records))
    assert (names(dataset), dataset.notes) == (["r"], ())


@pytest.mark.parametrize("is_joined", [False, True])
def test_each_model_method_and_column_is_a_contestant(is_joined):
    write("gold.jsonl", [{"id": n, "answer": "z"} for n in (1, 2)])
    records = [
        {"id": n, "model": model, "method": method, "pred_x": model + method, "pred_y": "", "task": "quiz"}
        | ({} if is_joined else {"answer": "z"})
        for n in (1, 2)
        for model in "ab"
        for method in "cd"
    ]
    dataset = read(write("r.jsonl", records))
    assert (len(names(dataset)), names(dataset)[2], dataset.warnings) == (8, "r:a:d:pred_x", ())
    assert rows(dataset, contestant=2) == [("1", "z", "ad"), ("2", "z", "ad")]
    assert dataset.contestants[2].run == Run(model="a", task="quiz")


def test_a_column_that_a_flag_names_is_no_model():
    path = write("r.csv", "id,gold,model\n1,a,a\n1,a,b\n")
    (contestant,) = read(path, prediction_keys=("model",)).contestants
    assert contestant.run == Run()


@pytest.mark.parametrize(
    ("content", "run"),
    [
        ([record(model="m", dataset="quiz")], Run(model="m", task="quiz")),
        ([record(meta={"model_name": "m", "benchmark": "quiz"})], Run(model="m", task="quiz")),
        ({"model": "m", "task": "quiz", "results": [record()]}, Run(model="m", task="quiz")),
        ([record(1, task="sums", model="m"), record(2, task="maps", model=None)], Run(model="m")),
        ([record(n, model=f"m{n // 300}") for n in range(301)], Run()),
    ],
)
def test_a_table_names_its_model_and_task_where_it_has_one(content, run):
    (contestant,) = read(write("r.json", content)).contestants
    assert (contestant.name, contestant.run) == ("r", run)


@pytest.mark.parametrize(
    "text",
    [
        "id,model,question,reference\n1,Elm,Maker?,Ash\n2,Oak,Maker?,Ash\n3,Yew,Maker?,Ash",
        "id,model,question,reference\n"
        + "\n".join(f"{n},car{n // 2},{['Doors?', 'Seats?'][n % 2]},{n // 6}" for n in range(12)),
        "id,method,question,reference\n1,fry,a?,a\n2,fry,b?,b\n1,boil,c?,c\n2,boil,d?,d",
        "id,system,reference\n1,cardiac,yes\n2,cardiac,no\n3,renal,yes\n4,renal,no",
        "method,reference\nfry,yes\nfry,no\nboil,yes\nboil,no",
    ],
)
def test_a_column_that_describes_the_question_makes_no_contestants(text):
    header, *lines = text.splitlines()
    dataset = read(write("r.csv", f"{header},prediction\n" + "".join(f"{line},x\n" for line in lines)))
    assert (names(dataset), len(rows(dataset))) == (["r"], len(lines))


@pytest.mark.parametrize("options", [{}, {"id_key": "id"}])
def test_methods_are_told_apart_where_the_ids_restart_for_each_topic(options):
    records = [record(n % 2, f"a{n}", question=f"q{n}", method=method) for method in "xy" for n in range(4)]
    dataset = read(write("r.jsonl", records), **options)
    assert (names(dataset), [row[0] for row in rows(dataset)]) == (["r:x", "r:y"], ["0", "1", "0", "1"])


def test_a_method_that_a_flag_makes_context_names_no_contestants():
    path = write("r.jsonl", [record(method="fry"), record(method="boil")])
    assert (names(read(path)), names(read(path, context_keys=("method",)))) == (["r:boil", "r:fry"], ["r"])
