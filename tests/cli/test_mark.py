"""`mark`, `log` and `undo`."""

from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, verdicts
from tests.store.reviews import ANNOTATIONS, LOG, NO, UNSURE, YES, logged
from tests.support import write_records

FIELDS = {"stem": "q", "A": "x", "B": "y"}


@pytest.fixture
def data():
    return write_records(
        Path("run.jsonl"), [("cat", "cat!?"), ("cow", None), ("hen", None), ("owl", "7 owl")]
    )


def exam(name, *answers, ids=None):
    pairs = zip(ids or range(1, len(answers) + 1), answers, strict=True)
    records = [{"id": number, "reference": FIELDS, "prediction": FIELDS | pair} for number, pair in pairs]
    return write_records(Path("exam", f"{name}.jsonl"), records)


def test_a_verdict_is_printed_with_its_id_and_exported_with_its_label(data):
    result = run("mark", data, "--contestant", "run", "--item", 4, "--verdict", YES, "--note", "題號")
    assert result.stdout == f"{logged()[0]['id']}  acceptable  run #4 text\n"
    assert result.stderr == f"Saved in {LOG}\n"
    expected = {
        "contestant": "run", "item": "4", "field": "text", "references": ["owl"], "prediction": "7 owl",
        "passed": False, "cause": "extra-before", "risk": None, "verdict": "acceptable",
        "label": "algorithm_error", "correct": True, "label_source": "human", "stale": False,
        "note": "題號", "reviewers": ["tester"], "stages": ["nfkc", "lower", "punct", "space"],
    }  # fmt: skip
    assert exported(data)[3].items() >= expected.items()


def test_a_cause_is_one_action_on_its_open_rows_with_one_undo(data):
    mark(data, 2, YES)
    mark(data, 3, UNSURE)
    done = run_json("mark", data, "--cause", "missing", "--verdict", NO)
    assert (done["rows"], done["id"], logged()[-1]["via"]) == (1, logged()[-1]["id"], "bulk")
    assert verdicts(data) == [None, YES, NO, None]
    assert run_json("mark", data, "--cause", "missing", "--verdict", YES)["id"] is None
    assert run_json("undo", done["id"][:8], data)["undoes"] == done["id"]
    assert verdicts(data) == [None, YES, UNSURE, None]
    run("mark", data, "--cause", "missing", "--verdict", "clear")
    assert verdicts(data) == [None] * 4


def test_a_dry_run_shows_the_effect_and_saves_nothing(data):
    result = run("mark", data, "--cause", "missing", "--verdict", YES, "--dry-run")
    assert "run 1 to 3" in result.stderr
    assert not ANNOTATIONS.exists()


def test_under_all_fields_an_item_means_its_failing_ones():
    data = exam("a", {"A": "?", "B": "?"}, {})
    mark(data, 1, YES, "--field", "all")
    assert verdicts(data, "--field", "all") == [None, YES, YES, None, None, None]
    [score] = run_json("score", data, "--field", "all")["contestants"]
    assert (score["passed"], score["adjudicated"]) == (1, {"total": 2, "passed": 2, "open": 0})
    refusal = run("mark", data, "--item", 2, "--verdict", NO, "--field", "all", code=2)
    assert "Name the one with --field" in refusal.stderr


def test_all_contestants_means_those_with_such_a_row_but_a_named_one_must_have_it():
    exam("a", {}, {"A": "?"})
    exam("b", {}, {})
    exam("c", {})
    words = ("mark", "exam", "--item", 2, "--verdict", NO, "--field", "all")
    assert "c has no item '2'" in run(*words, "--contestant", "a", "--contestant", "c", code=2).stderr
    assert not ANNOTATIONS.exists()
    assert run_json(*words, "--contestant", "all")["rows"] == 1


def test_a_repeated_id_must_be_told_apart_whichever_field_differs():
    data = exam("a", {"A": "first"}, {"A": "second"}, ids=[7, 7])
    assert "7@1 to 7@2" in run("mark", data, "--item", 7, "--verdict", NO, "--field", "A", code=2).stderr
    mark(data, "7@2", NO, "--field", "A")
    assert verdicts(data, "--field", "A") == [None, NO]


def test_a_row_with_no_id_is_named_by_its_number_or_its_exported_id():
    data = write_records(Path("run.jsonl"), [{"reference": letter, "prediction": "x"} for letter in "abc"])
    mark(data, 2, NO)
    mark(data, logged()[0]["subjects"][0]["item"], YES)
    mark(data, exported(data)[2]["item"], UNSURE)
    assert verdicts(data) == [None, YES, UNSURE]
    run("mark", data, "--item", 4, "--verdict", NO, code=2)


def test_a_conflict_is_pointed_out_and_can_be_resolved(data):
    mark(data, 4, NO, "--reviewer", "second")
    assert "--resolve" in run("mark", data, "--item", 4, "--verdict", YES).stderr
    assert exported(data)[3]["label"] == "conflict"
    mark(data, 4, YES, "--resolve")
    assert verdicts(data)[3] == YES


def test_the_log_lists_each_action_and_whether_it_is_undone(data):
    assert "no verdicts in annotations" in run("log", data).stderr
    mark(data, 4, YES, "--note", "\x1b[2Jnote")
    run("undo", logged()[0]["id"], data)
    first, second = logged()
    assert run_json("log", data) == {
        "events": [
            first | {"undone": True, "other_data": False},
            second | {"undone": False, "other_data": False},
        ],
        "warnings": [],
    }
    table = run("log", data).stdout
    assert "acceptable (undone)" in table
    assert "[2Jnote" in table
