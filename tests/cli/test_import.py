"""`import` with other people's tables."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, verdicts, write_csv
from tests.support import SAMPLE, acceptance, write_records

YES, NO = "acceptable", "unacceptable"
ITEMS = [("What is two and two?", "4", "four"), ("Which pet purrs?", "cat", "dog"), ("Sky?", "blue", "Blue")]


def records(items=ITEMS):
    return [
        {"id": str(number), "question": question, "reference": reference, "prediction": prediction}
        for number, (question, reference, prediction) in enumerate(items, 1)
    ]


@pytest.fixture
def data():
    return write_records(Path("results/one.jsonl"), records())


def reasons(report):
    return {row["place"]: row["reason"] for row in report["skipped"]}


def test_an_import_is_one_action_with_one_undo(data):
    table = write_csv(
        "t.csv", ["id", "verdict", "comment"], [1, "yes", "in words"], [2, "no", ""], [3, "", ""]
    )
    report = run_json("import", table, data)
    assert (report["rows"], report["joined"], report["blank"]) == (3, 2, 1)
    assert report["changes"] == {YES: 1, NO: 1}
    assert [(row["verdict"], row["note"]) for row in exported(data)] == [
        (YES, "in words"),
        (NO, None),
        (None, None),
    ]
    [event] = run_json("log", data)["events"]
    assert (event["id"], event["via"]) == (report["id"], "import")
    assert run_json("import", table, data)["id"] is None
    run("undo", report["id"], data)
    assert verdicts(data) == [None] * 3


def test_a_dry_run_says_what_would_change_and_writes_nothing(data):
    mark(data, 1, YES)
    table = write_csv("t.csv", ["id", "verdict"], [1, "yes"], [2, "no"])
    assert "Would record  1 unacceptable" in run("import", table, data, "--dry-run").stdout
    assert run_json("import", table, data, "--dry-run")["id"] is None
    assert verdicts(data) == [YES, None, None]


def test_a_column_with_an_empty_name_is_not_taken_for_another(data):
    Path("t.json").write_text(json.dumps([{"": "x", "id": "1", "verdict": "yes"}]))
    run("import", "t.json", data)
    assert verdicts(data) == [YES, None, None]


def test_an_unknown_word_is_reported_by_place_and_the_rest_is_imported(data):
    table = write_csv("t.csv", ["id", "verdict"], [1, "對"], [2, "yess"], [3, "r"])
    result = run("import", table, data)
    assert "t.csv, line 3: 'yess' is not a verdict" in result.stderr
    assert verdicts(data) == [YES, None, "bad_reference"]


@pytest.mark.parametrize("cells", [(1, 3, 5), (0, 0.5, 1), ("A", "B", "A"), ("tbd", "", "")])
def test_ratings_and_choices_are_not_taken_for_verdicts(data, cells):
    table = write_csv("t.csv", ["id", "verdict"], *enumerate(cells, 1))
    assert "t.csv, line 2" in run("import", table, data, code=2).stderr
    assert not Path("annotations").exists()


def test_clear_removes_a_verdict_and_a_note_alone_keeps_it(data):
    for item in (1, 2):
        mark(data, item, NO)
    mark(data, 3, "bad_reference")
    table = write_csv("t.csv", ["id", "verdict", "why"], [1, "clear", ""], [2, "", "a dog"], [3, "", "grey"])
    run("import", table, data, "--note-key", "why")
    found = [(row["verdict"], row["note"]) for row in exported(data)]
    assert found == [(None, None), (NO, "a dog"), ("bad_reference", "grey")]


@pytest.mark.parametrize("column", ["prediction", "Model answer", "answer", "what it said"])
def test_no_verdict_lands_on_text_that_nobody_saw(data, column):
    table = write_csv(
        "t.csv", ["id", column, "verdict"], [1, "four", "y"], [2, "cat", "y"], [3, "Blue ", "y"]
    )
    assert reasons(run_json("import", table, data)) == dict.fromkeys(
        ["line 3", "line 4"], "the prediction is not the data's"
    )
    assert verdicts(data) == [YES, None, None]


def test_a_column_of_right_answers_is_not_taken_for_the_prediction():
    data = write_records(Path("one.jsonl"), [(f"right {n}", f"wrong {n}") for n in range(12)])
    table = write_csv("t.csv", ["id", "answer", "verdict"], *([n + 1, f"right {n}", "no"] for n in range(12)))
    assert run_json("import", table, data)["joined"] == 12


@pytest.mark.parametrize("column", ["Question", "題目"])
def test_the_question_beats_an_id_that_numbers_something_else(data, column):
    table = write_csv("t.csv", ["id", column, "ok"], [1, ITEMS[1][0], "no"], [2, ITEMS[0][0], "yes"])
    run("import", table, data)
    assert verdicts(data) == [YES, NO, None]


def test_an_equal_id_under_another_question_does_not_join(data):
    table = write_csv(
        "t.csv", ["id", "question", "verdict"], [1, f"Be brief. {ITEMS[0][0]}", 1], [2, "Why?", 0]
    )
    assert reasons(run_json("import", table, data)) == {"line 3": "the question is not the data's"}
    assert verdicts(data) == [YES, None, None]


def test_without_ids_or_questions_the_two_texts_join():
    data = write_records(Path("one.jsonl"), [{"reference": "a", "prediction": p} for p in ("b", "c")])
    run("import", write_csv("t.csv", ["reference", "prediction", "verdict"], ["a", "c", "yes"]), data)
    assert verdicts(data) == [None, YES]


def test_a_repeated_id_needs_the_text_to_tell_its_rows_apart():
    rows = [{"id": item, "reference": "a", "prediction": text} for item, text in ("7b", "7c", "8d")]
    data = write_records(Path("one.jsonl"), rows)
    report = run_json("import", write_csv("t.csv", ["id", "verdict"], [7, "yes"], [8, "no"]), data)
    assert reasons(report) == {"line 2": "several different rows fit"}
    run("import", write_csv("t.csv", ["id", "output", "verdict"], [7, "c", "yes"]), data)
    assert verdicts(data) == [None, YES, NO]


@pytest.mark.parametrize("order", [1, -1])
def test_rows_that_contradict_each_other_decide_nothing(data, order):
    table = write_csv("t.csv", ["id", "verdict"], *[[1, "yes"], [2, "no"], [1, "no"]][::order], [2, "wrong"])
    assert reasons(run_json("import", table, data)) == dict.fromkeys(
        ["line 2", "line 4"], "the same output has different verdicts at line 2, line 4"
    )
    assert verdicts(data) == [None, NO, None]


def test_of_several_contestants_the_table_has_to_point_at_one(data):
    write_records(Path("results/two.jsonl"), records([(*item[:2], "pass") for item in ITEMS]))
    table = write_csv("t.csv", ["id", "verdict"], [1, "yes"])
    assert "--contestant" in run("import", table, "results", code=2).stderr
    run("import", table, "results", "--contestant", "two")
    run("import", write_csv("t.csv", ["id", "output", "verdict"], [2, "dog", "no"]), "results")
    table = write_csv("t.csv", ["id", "model", "verdict"], [3, "one", "s"], [3, "three", "no"])
    assert reasons(run_json("import", table, "results")) == {"line 3": "the data has no such contestant"}
    assert verdicts("results") == [None, NO, "unsure", YES, None, None]


def test_a_verdict_goes_to_one_field():
    data = next(SAMPLE.glob("1_*.json"))
    place = ("--annotations", "logs")
    table = write_csv("t.csv", ["qid", "verdict"], [1, "no"])
    assert "--field" in run("import", table, data, *place, "--field", "all", code=2).stderr
    run("import", table, data, *place, "--field", "B")
    run("import", write_csv("t.csv", ["qid", "field", "verdict"], [1, "D", "yes"]), data, *place)
    assert verdicts(data, *place, "--field", "all")[:5] == [None, None, NO, None, YES]


def test_a_second_reviewer_who_agrees_is_recorded_and_one_who_does_not_can_resolve(data):
    table = write_csv("t.csv", ["id", "first", "second"], [1, "yes", "yes"], [2, "yes", "no"])
    assert "'first', 'second'" in run("import", table, data, code=2).stderr
    run("import", table, data, "--verdict-key", "first", "--reviewer", "first")
    second = ("import", table, data, "--verdict-key", "Second", "--reviewer", "second")
    assert "stands against yours: 1" in run(*second).stderr
    found = [(row["label"], row["reviewers"]) for row in exported(data)[:2]]
    assert found == [("algorithm_error", ["first", "second"]), ("conflict", ["first", "second"])]
    run(*second, "--resolve")
    assert verdicts(data) == [YES, NO, None]


@pytest.mark.parametrize(
    ("rows", "flags", "expected"),
    [
        ([["id", "verdict"], [8, "yes"], [9, "no"]], [], "line 2: the data has no such item"),
        ([["verdict", "who"], ["yes", "me"]], [], "no column says which item"),
        ([["id", "who"], [1, "me"]], [], "--verdict-key"),
        ([["id", "passed"], [1, "true"]], [], "--verdict-key"),
        ([["id", "verdict"], [1, "yes"]], ["--note-key", "why"], "there is no column 'why'"),
        ([["id", "pred_a", "pred_b", "verdict"], [1, "four", "4", "yes"]], [], "'pred_a', 'pred_b'"),
        ([], [], "t.csv"),
    ],
)
def test_a_table_that_cannot_be_used_is_one_clear_error(data, rows, flags, expected):
    result = run("import", write_csv("t.csv", *rows), data, *flags, code=2)
    assert expected in result.stderr
    assert not Path("annotations").exists()


@pytest.mark.medium
@pytest.mark.parametrize(
    ("match", "counts"),
    [
        ("exact", [321, 20, 495, 654]),
        ("contains", [475, 32, 341, 642]),
        ("contains-words", [466, 30, 350, 644]),
        ("f1:0.5", [463, 66, 353, 608]),
    ],
)
def test_the_human_column_tests_each_match_rule(match, counts):
    joined = (acceptance("openqa/NQ301_joined.jsonl"), "--annotations", "logs")
    assert run_json("import", joined[0], *joined)["joined"] == 1490
    found = run_json("check", *joined, "--preset", "squad", "--match", match, "--max-errors", 1490)
    assert [found[name] for name in ("true_pass", "false_pass", "false_fail", "true_fail")] == counts


def test_published_judgements_join_on_question_and_answer():
    table = acceptance("openqa/NQ301_human.tsv")
    data = (acceptance("openqa/NQ301_text-davinci-003_zeroshot.jsonl"), "--annotations", "logs")
    run("import", table, *data)
    rows = [row for row in exported(*data) if row["verdict"]]
    # The file has no quoting. Read as if it had, four answers lose their opening quotes and no longer join.
    with table.open(encoding="utf-8", newline="") as file:
        raw = {(cells[1], cells[2]) for cells in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    originals = map(json.loads, data[0].read_text(encoding="utf-8").splitlines())
    assert (
        len(rows)
        == sum((original["question"], original["prediction"]) in raw for original in originals)
        == 299
    )
    assert Counter(row["verdict"] for row in rows if row["prediction"][0] != '"') == {YES: 210, NO: 85}


def test_an_instruction_that_every_item_shares_points_at_none():
    data = write_records(Path("one.jsonl"), records([("Transcribe.", "a", f"b{n}") for n in range(600)]))
    table = write_csv(
        "t.csv", ["id", "question", "verdict"], [1, "Transcribe.", "y"], ["", "Transcribe.", "y"]
    )
    assert reasons(run_json("import", table, data)) == {"line 3": "several different rows fit"}


@pytest.mark.parametrize("columns", [["id", "prediction"], ["question", "prediction"], ["id", "model"]])
@pytest.mark.parametrize("tasks", [1, 12])
def test_each_of_many_contestants_gets_its_own_verdicts(columns, tasks):
    table = []
    for run_number in range(12):
        name, task = f"run{run_number:02}", run_number % tasks
        rows = [
            {"id": f"{task}-{n}", "question": f"q {task} {n}", "reference": "x", "prediction": f"{name} {n}"}
            for n in range(3)
        ]
        write_records(Path(f"runs/{name}.jsonl"), rows)
        table += [[*map((rows[run_number % 3] | {"model": name}).get, columns), "yes"]]
    assert run_json("import", write_csv("t.csv", [*columns, "verdict"], *table), "runs")["skipped"] == []
    assert verdicts("runs") == [YES if n == number % 3 else None for number in range(12) for n in range(3)]
