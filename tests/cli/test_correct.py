"""Correcting a reference with `mark`, and what the scores, exports and imports make of it."""

import json
from pathlib import Path

import pytest

import stemreview
from stemreview.analysis import sample_score
from tests.cli.running import exported, mark, run, run_json
from tests.cli.sheets import FORMATS, NO, YES, edit, setting
from tests.store.reviews import opened
from tests.support import write_records

pytestmark = pytest.mark.medium

PREDICTIONS = {"a": "Lyon", "b": "Paris", "c": "in Lyon"}


def write_data(reference="Paris", predictions=PREDICTIONS):
    for name, prediction in predictions.items():
        first = {"id": "1", "question": "Which city?", "reference": reference, "prediction": prediction}
        second = {"id": "2", "question": "Which river?", "reference": "Rhône", "prediction": "Rhône"}
        write_records(Path(f"data/{name}.jsonl"), [first, second])


@pytest.fixture(autouse=True)
def data():
    write_data()


def correct(*references, flags=(), code=0):
    texts = (word for text in references for word in ("--reference", text))
    return run("mark", "data", "--item", "1", "--verdict", "bad_reference", *texts, *flags, code=code)


def judge(contestant, verdict, *flags):
    mark("data", "1", verdict, "--contestant", contestant, *flags)


def column(name, *flags):
    return [row[name] for row in exported("data", *flags) if row["item"] == "1"]


def adjudicated(*flags):
    """Each contestant's passed, total and open."""
    scores = (entry["adjudicated"] for entry in run_json("score", "data", *flags)["contestants"])
    return [(score["passed"], score["total"], score["open"]) for score in scores]


def events():
    return run_json("log", "data")["events"]


def test_a_correction_changes_only_the_adjudicated_scores():
    before, files = exported("data"), [path.read_bytes() for path in Path("data").iterdir()]
    correct("Lyon")
    assert adjudicated() == [(2, 2, 0), (1, 2, 1), (1, 2, 1)]
    assert [entry["passed"] for entry in run_json("score", "data")["contestants"]] == [1, 2, 1]
    assert column("correct") == [True, False, False]
    assert column("label_source") == ["human", "human", "scorer"]
    assert [row["corrected_references"] for row in exported("data")] == [["Lyon"], None] * 3
    for name in ("passed", "references", "key", "cause"):
        assert [row[name] for row in exported("data")] == [row[name] for row in before]
    assert [path.read_bytes() for path in Path("data").iterdir()] == files
    assert [len(event["subjects"]) for event in events()] == [1]
    assert [row["contestant"] for row in exported("data", "--only", "open")] == ["b", "c"]


def test_it_holds_under_any_pipeline_and_for_a_later_run():
    correct("lyon", "里昂")
    write_data(predictions={"d": "里昂"})
    assert column("correct") == [True, False, False, True]
    assert column("correct", "--stages", "none") == [False, False, False, True]
    assert column("correct", "--match", "contains") == [True, False, True, True]


def test_comparing_uses_it_only_when_adjudicated():
    correct("Lyon")
    pair = ("compare", "data", "--contestant", "a", "--contestant", "b")
    assert "0 to 1" in run(*pair).stdout
    assert "1 to 0" in run(*pair, "--adjudicated").stdout
    assert "left out" not in run(*pair, "--adjudicated").stdout


def test_the_sample_estimate_counts_a_corrected_item():
    correct("Lyon")
    mark("data", "2", YES, "--contestant", "all")
    results = opened("data").results.finish()
    scores = [sample_score(results, number, 0) for number in range(3)]
    assert [(score.judged, score.estimate.rate) for score in scores] == [(2, 1), (2, 0.5), (2, 0.5)]


def test_a_dry_run_forecasts_what_saving_does():
    judge("a", NO)
    forecast = json.loads(correct("Lyon", flags=["--dry-run", "--json"]).stdout)
    assert (forecast["id"], len(events())) == (None, 1)
    assert forecast["effects"] == ["a 1 to 2, now above b and c", "b 2 to 1, now below a"]
    correct("Lyon")
    assert [passed for passed, *_ in adjudicated()] == [2, 1, 1]


def test_a_later_correction_replaces_it_and_undo_brings_it_back():
    correct("Lyon")
    later = correct("in Lyon").stdout.split()[0]
    assert column("correct") == [False, False, True]
    assert "correction  #1 text → “in Lyon”" in run("log", "data").stdout
    run("undo", later, "data")
    assert column("corrected_references") == [["Lyon"]] * 3


@pytest.mark.parametrize(
    "words",
    [["clear"], ["clear", "--contestant", "b"], ["bad_reference", "--reference", "Paris"]],
    ids=["clear", "clear for one", "the file's own"],
)
def test_it_can_be_withdrawn(words):
    correct("Lyon")
    mark("data", "1", *words)
    assert (column("corrected_references"), column("correct")) == ([None] * 3, [False, True, False])


def test_a_clear_takes_back_a_verdict_on_the_output_before_the_correction():
    correct("Lyon")
    judge("c", YES)
    judge("c", "clear")
    assert column("label") == ["bad_reference"] * 3
    judge("c", "clear")
    assert column("label") == ["unreviewed"] * 3


def test_a_plain_bad_reference_replaces_it_but_one_on_a_cause_does_not():
    correct("Lyon")
    run("mark", "data", "--contestant", "c", "--cause", "unrelated", "--verdict", "bad_reference")
    run("mark", "data", "--contestant", "c", "--cause", "unrelated", "--verdict", "clear")
    assert column("corrected_references") == [["Lyon"]] * 3
    assert "The correction is withdrawn" in correct().stderr
    assert adjudicated() == [(1, 1, 0)] * 3


def test_a_row_that_still_fails_is_judged_against_the_correction():
    correct("Lyon")
    judge("b", NO)
    judge("c", YES)
    assert column("label") == ["bad_reference", "model_error", "algorithm_error"]
    assert adjudicated() == [(2, 2, 0), (1, 2, 0), (2, 2, 0)]
    assert column("corrected_references", "--only", "bad_reference") == [["Lyon"]] * 3
    checked = json.loads(run("check", "data", "--json", code=1).stdout)
    assert (checked["false_pass"], checked["false_fail"], checked["true_fail"]) == (0, 1, 1)
    assert "Paris" not in run("check", "data", code=1).stdout
    assert run_json("check", "data", "--match", "contains")["ok"]


def test_adding_a_reference_keeps_the_verdicts_that_it_does_not_overrule():
    for name in "abc":
        judge(name, NO)
    action = correct("Paris", "Lyon").stdout.split()[0]
    assert column("label") == ["bad_reference", "false_pass", "model_error"]
    assert column("correct") == [True, False, False]
    assert column("correct", "--match", "contains") == [True, False, True]
    run("undo", action, "data")
    assert column("verdict") == [NO] * 3


def test_a_false_pass_against_the_correction_itself_counts():
    correct("Lyon")
    judge("a", NO)
    assert (column("label")[0], column("correct")[0]) == ("false_pass", False)


def test_replacing_the_reference_sets_earlier_verdicts_aside():
    judge("a", NO)
    judge("b", YES, "--note", "as the key says")
    correct("Lyon")
    assert column("correct") == [True, False, False]
    assert column("note")[1] == "as the key says"
    assert json.loads(run("check", "data", "--json", code=1).stdout)["false_pass"] == 0
    mark("data", "1", "clear")
    assert column("verdict") == [NO, YES, None]


def test_a_verdict_against_a_withdrawn_correction_does_not_count():
    correct("Lyon")
    judge("c", YES)
    mark("data", "1", "clear")
    assert (column("label")[2], column("correct")[2]) == ("unreviewed", False)


def test_the_scorer_is_not_blamed_for_a_prediction_that_was_added():
    judge("a", YES)
    correct("Paris", "Lyon")
    assert column("label")[0] == "confirmed_pass"
    assert run_json("check", "data")["ok"]
    assert run_json("suggest", "data")["current"]["false_fail"] == 0


@pytest.mark.parametrize("reviewers", [("first", "second"), ("second", "first")])
def test_different_corrections_are_a_conflict_until_one_resolves_it(reviewers):
    correct("Lyon", flags=["--reviewer", reviewers[0]])
    assert "differently" in correct("in Lyon", flags=["--reviewer", reviewers[1]]).stderr
    assert (column("label"), column("corrected_references")) == (["conflict"] * 3, [None] * 3)
    correct("Lyon", "in Lyon", flags=["--reviewer", "third", "--resolve"])
    assert column("correct") == [True, False, True]


@pytest.mark.parametrize("words", [["clear"], ["bad_reference", "--reference", "Paris"]])
def test_withdrawing_another_reviewers_correction_takes_resolve(words):
    correct("Lyon", flags=["--reviewer", "other"])
    command = ("mark", "data", "--item", "1", "--verdict", *words)
    assert "is by other. To overrule it, add --resolve" in run(*command).stderr
    assert column("corrected_references") == [["Lyon"]] * 3
    run(*command, "--resolve")
    assert column("corrected_references") == [None] * 3


def test_equal_corrections_agree_and_a_plain_bad_reference_yields():
    correct("Lyon", "里昂", flags=["--reviewer", "first"])
    correct("里昂", "Lyon", flags=["--reviewer", "second"])
    correct(flags=["--reviewer", "third"])
    assert column("correct") == [True, False, False]


def test_a_blind_reviewer_sees_neither_a_correction_nor_verdicts_through_their_own():
    judge("c", NO, "--reviewer", "other")
    correct("Paris", "Lyon", flags=["--reviewer", "other"])
    assert column("corrected_references", "--blind") == [None] * 3
    correct("Paris", "Lyon")
    assert column("verdict", "--blind") == ["bad_reference"] * 3
    assert column("verdict")[2] == NO


@pytest.mark.parametrize(("reference", "is_stale"), [("Lyon", False), ("Nice", True)])
def test_it_is_stale_if_the_data_changes_to_anything_but_the_correction(reference, is_stale):
    correct("Lyon")
    write_data(reference)
    assert (column("stale"), column("corrected_references")) == ([is_stale] * 3, [None] * 3)
    assert bool(run_json("score", "data")["warnings"]) == is_stale


def test_a_recorded_outcome_decides_only_the_references_that_are_kept():
    rows = [("Paris!?", True), ("Lyon", False), ("Paris", False)]
    write_records(
        Path("run.jsonl"),
        [
            {"id": "1", "question": "?", "reference": "Paris", "prediction": text, "ok": ok}
            for text, ok in rows
        ],
    )
    flags = ("--recorded-key", "ok", "--stages", "none", "--match", "recorded")
    mark("run.jsonl", "1@1", "bad_reference", "--reference", "Paris", "--reference", "Lyon", *flags)
    assert [row["correct"] for row in exported("run.jsonl", *flags)] == [True, True, False]
    mark("run.jsonl", "1@1", "bad_reference", "--reference", "Lyon", *flags)
    assert [row["correct"] for row in exported("run.jsonl", *flags)] == [False, True, False]


def test_correcting_a_member_of_a_list_corrects_the_list():
    kept, wrong, right = "red", "green", "blue"
    answers = [str([kept, wrong]), str([kept, right]), str([kept]), str([right])]
    rows = [
        {"id": "1", "question": "?", "reference": answers[0], "prediction": f"So: {text}"} for text in answers
    ]
    path, flags = write_records(Path("run.jsonl"), rows), ("--preset", "answer")
    assert [row["correct"] for row in exported(path, *flags)] == [True, False, False, False]
    mark(path, "1", "bad_reference", "--reference", kept, "--reference", right)
    assert [row["correct"] for row in exported(path, *flags)] == [False, True, False, False]
    mark(path, "1", "bad_reference", "--reference", kept, "--reference", wrong, "--reference", answers[1])
    assert [row["correct"] for row in exported(path, *flags)] == [True, True, False, False]
    mark(path, "1", "bad_reference", "--reference", answers[1])
    assert [row["correct"] for row in exported(path, *flags)] == [False, True, False, False]


def test_the_samples_of_an_item_are_corrected_by_its_id_alone():
    samples = [{"id": "1", "question": "?", "reference": "3", "prediction": text} for text in "445"]
    write_records(Path("run.jsonl"), samples)
    mark("run.jsonl", "1", "bad_reference", "--reference", "4")
    assert [row["correct"] for row in exported("run.jsonl")] == [True, True, False]
    mark("run.jsonl", "1", "clear")
    assert [row["correct"] for row in exported("run.jsonl")] == [False] * 3


def test_one_field_is_corrected_and_must_be_named():
    record = {"id": "1", "reference": {"x": "1", "y": "2"}, "prediction": {"x": "1", "y": "3"}}
    write_records(Path("run.jsonl"), [record])
    words = ("mark", "run.jsonl", "--item", "1", "--verdict", "bad_reference", "--reference", "3")
    assert "Name the one to correct with --field" in run(*words, "--field", "all", code=2).stderr
    run(*words, "--field", "y")
    [score] = run_json("score", "run.jsonl", "--field", "all")["contestants"]
    assert (score["passed"], score["adjudicated"]["passed"]) == (0, 1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--item", "1", "--verdict", YES, "--reference", "x"], "goes with the verdict bad_reference"),
        (["--cause", "edited", "--verdict", "bad_reference", "--reference", "x"], "for one item"),
        (["--item", "1", "--verdict", "bad_reference", "--reference", " "], "cannot be empty"),
        (["--item", "9", "--verdict", "bad_reference", "--reference", "x"], "has no item '9'"),
        (["--item", "1", "--verdict", "clear"], "Name the contestant"),
        (["--item", "1", "--verdict", "scorer-error"], "model-error, algorithm-error"),
    ],
)
def test_a_bad_request_saves_nothing(words, message):
    assert message in run("mark", "data", *words, code=2).stderr
    assert not events()


def test_another_task_with_the_same_id_is_not_corrected_by_accident():
    write_records(Path("data/sums.jsonl"), [("4", "5")])
    assert "Name the contestant" in correct("Lyon", code=2).stderr
    correct("Lyon", flags=["--contestant", "a"])
    assert column("corrected_references") == [["Lyon"]] * 3 + [None]


@pytest.mark.parametrize("joint", "-_ ")
@pytest.mark.parametrize(
    ("words", "verdict"), [("model error", NO), ("algorithm error", YES), ("bad reference", "bad_reference")]
)
def test_the_words_of_the_screen_name_verdicts(words, joint, verdict):
    judge("a", words.replace(" ", joint))
    stemreview.load("data").mark("c", words.replace(" ", joint), item=1)
    assert [event["verdict"] for event in events()] == [verdict] * 2


def test_the_api_takes_one_reference_or_several():
    evaluation = stemreview.load("data")
    for reference, right in (("Lyon", [True, False, False]), (["Lyon", "Paris"], [True, True, False])):
        evaluation.mark("all", "bad_reference", item=1, reference=reference)
        assert [row["correct"] for row in evaluation.rows() if row["item"] == "1"] == right
    for reference in ([], 4, [4], ""):
        with pytest.raises(stemreview.StemreviewError, match="reference"):
            evaluation.mark("all", "bad_reference", item=1, reference=reference)


def test_the_result_files_show_a_correction():
    correct("Lyon")
    run("export", "data", "--format", "result", "-o", "out")
    first, second = json.loads(Path("out/a_evaluation_result.json").read_bytes())
    assert (first["corrected_references"], first["label"], first["ispass"]) == (["Lyon"], "Paris", False)
    assert "corrected_references" not in second


@pytest.fixture(params=FORMATS)
def sheet(request):
    return Path(f"sheet.{request.param}")


def test_importing_an_export_again_alters_no_correction(sheet):
    correct("Lyon", "=里昂\n 0042")
    judge("b", NO)
    run("export", "data", "-o", sheet)
    assert run_json("import", sheet, "data", "--force")["id"] is None
    edit(sheet, setting(verdict={4: YES}, note={0: "checked"}))
    run("import", sheet, "data")
    assert column("corrected_references") == [["Lyon", "=里昂\n 0042"]] * 3
    assert column("label") == ["bad_reference", "model_error", "algorithm_error"]
    correct("Nice")
    run("import", sheet, "data")
    assert (column("corrected_references"), column("correct")) == ([["Nice"]] * 3, [False] * 3)
    run("export", "data", "-o", sheet)


def test_an_export_restores_a_correction_for_its_author(sheet):
    correct("Lyon")
    judge("c", YES)
    run("export", "data", "-o", sheet)
    before = exported("data")
    run("import", sheet, "data", "--annotations", "theirs", "--reviewer", "other")
    assert column("corrected_references", "--annotations", "theirs") == [None] * 3
    run("import", sheet, "data", "--annotations", "restored")
    assert exported("data", "--annotations", "restored") == before


def test_a_sheet_from_before_the_correction_was_judged_against_the_old_reference(sheet):
    run("export", "data", "-o", sheet)
    edit(sheet, setting(verdict={0: NO, 2: YES, 4: "clear"}))
    correct("Lyon")
    run("import", sheet, "data")
    assert column("correct") == [True, False, False]


def test_a_correction_can_be_typed_into_a_sheet():
    sheet = Path("sheet.csv")
    run("export", "data", "-o", sheet)
    edit(sheet, setting(corrected_references={0: "Lyon", 2: "Nice"}))
    assert "different corrections" in run("import", sheet, "data").stderr
    edit(sheet, setting(corrected_references={2: ""}))
    run("export", "data", "-o", sheet, code=2)
    run("import", sheet, "data")
    assert column("corrected_references") == [["Lyon"]] * 3


def test_fixing_a_file_without_ids_or_questions_causes_no_warning():
    rows = [{"reference": f"the answer {text}", "prediction": "Lyon"} for text in "abcdefgh"]
    mark(write_records(Path("run.jsonl"), rows), "1", "bad_reference", "--reference", "Lyon")
    write_records(Path("run.jsonl"), [{**rows[0], "reference": "Lyon"}, *rows[1:]])
    assert run_json("score", "run.jsonl")["warnings"] == []


def test_the_action_is_printed_on_one_line():
    [line] = correct("Lyon\nFrance").stdout.splitlines()
    assert line.endswith("“Lyon↵France”")
