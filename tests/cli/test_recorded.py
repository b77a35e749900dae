"""The match rule `recorded`, and `--recorded-key`."""

import json
from pathlib import Path

import pytest

import stemreview
from tests.cli.running import invoke, invoke_json
from tests.readers.tools import runs
from tests.readers.tools.support import TIME, lm_sample, write
from tests.support import FILES, acceptance, write_records

LOGS = FILES / "logs"
KEY = ("--recorded-key", "is_correct")
ROWS = [
    ("Paris", "paris", False),
    ("Rome", "Rome", False),
    ("Bern", "It is the seat of the Swiss government", True),
    ("Oslo", None, True),
    ("Riga", "RIGA", False),
    ("Kyiv", "Lviv", False),
]


def table(name="run.jsonl", rows=ROWS):
    records = [
        {"id": number, "reference": reference, "prediction": prediction, "is_correct": outcome}
        for number, (reference, prediction, outcome) in enumerate(rows, 1)
    ]
    return write_records(Path(name), records)


def scores(*args):
    board = invoke_json("score", *args)
    return board["match"], [(score["passed"], score["total"]) for score in board["contestants"]]


def exported(*args):
    return [json.loads(line) for line in invoke("export", *args).stdout.splitlines()]


def test_the_queue_is_exactly_the_failures_in_the_column():
    failing = exported(table(), *KEY, "--only", "fails")
    assert [(row["item"], row["cause"]) for row in failing] == [
        ("1", "edited"),
        ("2", "recorded"),
        ("5", "unrelated"),
        ("6", "edited"),
    ]
    assert "Starting from match recorded" in invoke("score", table(), *KEY).stderr


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ((), ("recorded", [(2, 6)])),
        (("--stages", "none"), ("exact", [(1, 6)])),
        (("--preset", "default"), ("exact", [(3, 6)])),
        (("--stages", "lower", "--match", "recorded"), ("recorded", [(2, 6)])),
    ],
)
def test_stages_move_to_our_scorer(flags, expected):
    assert scores(table(), *KEY, *flags) == expected


def test_differs_lists_what_flips():
    flipped = exported(table(), *KEY, "--stages", "lower", "--only", "differs")
    assert [row["item"] for row in flipped] == ["1", "2", "3", "4", "5"]


def test_stages_shows_each_toggle_against_the_recorded_score():
    [found] = invoke_json("stages", table(), *KEY)["contestants"]
    assert found["climb"] == [{"stage": None, "passed": 1}, {"stage": "recorded", "passed": 2}]
    assert found["if_toggled"]["lower"] == 3


def test_suggest_holds_the_tool_against_the_verdicts_and_offers_a_scorer():
    for item, verdict in {1: "acceptable", 2: "acceptable", 4: "unacceptable", 6: "unacceptable"}.items():
        invoke("mark", table(), *KEY, "--item", item, "--verdict", verdict)
    report = invoke_json("suggest", table(), *KEY)
    assert (report["current"]["false_pass"], report["current"]["false_fail"]) == (1, 2)
    best = report["suggestions"][0]
    assert (best["stages"], best["match"]) == (["lower"], "exact")
    assert (best["false_pass"], best["false_fail"], best["newly_passing"], best["newly_failing"]) == (
        0,
        0,
        1,
        1,
    )


def test_a_blank_outcome_leaves_the_row_out_under_every_pipeline():
    data = table(rows=[("a", "a", True), ("b", "b", None), ("c", "x", False)])
    invoke("mark", data, "--item", 2, "--verdict", "unacceptable")
    for flags in ((), ("--preset", "default"), ("--preset", "answer")):
        assert scores(data, *KEY, *flags)[1] == [(1, 2)]
        assert [row["item"] for row in exported(data, *KEY, *flags)] == ["1", "3"]
    assert invoke_json("score", data, *KEY)["warnings"] == [
        "run: the total leaves out 1 row with nothing in 'is_correct'.",
        "Verdicts that match no loaded row: 1. They are kept in annotations.",
    ]
    assert invoke_json("suggest", data, *KEY)["judged"] == 0


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "False"), ("1.0", "0"), ("pass", "FAIL"), ("對", "錯")])
def test_outcomes_may_be_written_in_the_usual_ways(yes, no):
    Path("run.csv").write_text(
        f"id,gold,output,是否正確\n1,a,b,{yes}\n2,a,b,{yes}\n3,a,a,{no}\n", encoding="utf-8"
    )
    assert "pass --recorded-key '是否正確'" in invoke("score", "run.csv").stderr
    assert scores("run.csv", "--recorded-key", "是否正確") == ("recorded", [(2, 3)])


@pytest.mark.parametrize("column", [{"correct": "B"}, {"score": 0.4}, {"score": 1}, {"has_image": True}])
def test_other_columns_get_no_note(column):
    data = write_records(Path("run.jsonl"), [{"id": 1, "reference": "a", "prediction": "a", **column}])
    assert "--recorded-key" not in invoke("score", data).stderr


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("id,gold,output,ok\n7,a,b,0.4\n", ("--recorded-key", "ok"), "item 7: 'ok' holds '0.4'"),
        ("id,gold,output\n7,a,b\n", ("--recorded-key", "ok"), "No row has a value in a column 'ok'"),
        ("id,gold,pred_a,pred_b,ok\n7,a,a,b,1\n", ("--recorded-key", "ok"), "with --prediction-key"),
        ("id,gold,output\n7,a,b\n", ("--match", "recorded"), "with --recorded-key"),
    ],
)
def test_outcomes_that_cannot_be_read_are_refused(content, flags, message):
    Path("run.csv").write_text(content)
    result = invoke("score", "run.csv", *flags)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_contestant_with_no_outcomes_keeps_the_default_stages():
    plain = write_records(Path("two.jsonl"), [{"id": 1, "reference": "Paris", "prediction": "paris"}])
    assert scores(table(), plain, *KEY) == ("recorded", [(2, 6), (1, 1)])
    assert "No outcomes are recorded for two" in invoke("score", table(), plain, *KEY).stderr


@pytest.mark.parametrize("unscored", [1, 3])
def test_each_run_of_a_mixed_folder_scores_as_it_does_alone(unscored):
    predictions = runs.compass(("4", "So the answer is 4."), ("6", "The answer is 5."))
    paths = [write(Path(f"run{number}.json"), predictions) for number in range(unscored)]
    paths.append(LOGS / "promptfoo_two.json")
    expected = [(1, 2)] * len(paths)
    assert [scores(path)[1][0] for path in paths] == expected
    assert scores(*paths) == ("recorded", expected)
    assert "scored by the stages and match answer" in invoke("score", *paths).stderr
    assert {row["cause"] for row in exported(*paths, "--only", "passes")} == {None}


def test_a_task_with_no_outcomes_does_not_take_another_task_s_pipeline():
    [scored] = (LOGS / "lm_gen_choice").glob("samples_*")
    graded = write(Path(f"samples_sums_{TIME}.jsonl"), [lm_sample(0, "4", "The answer is 4.", bleu=0.2)])
    match, found = scores(scored, graded)
    assert (match, sorted(found)) == ("recorded", [(1, 1), (2, 3)])


def test_a_config_may_name_the_column():
    Path("stemreview.toml").write_text('recorded_key = "is_correct"\n')
    plain = write_records(Path("two.jsonl"), [{"id": 1, "reference": "Paris", "prediction": "paris"}])
    assert (scores(table()), scores(plain)) == (("recorded", [(2, 6)]), ("exact", [(1, 1)]))


def test_the_key_may_name_another_scorer_of_a_log():
    [samples] = (LOGS / "lm_mix").glob("samples_arc_easy*")
    assert scores(samples, "--recorded-key", "acc_norm") == ("recorded", [(4, 12)])
    assert "lm-eval's figure is that of acc." in invoke("score", samples, "--recorded-key", "acc_norm").stdout


def test_the_character_error_rate_stays_a_number_in_json():
    data = table(rows=[("abcd", "abcx", True)])
    assert invoke_json("score", data, *KEY)["contestants"][0]["cer"] == 0.25
    assert "CER" not in invoke("score", data, *KEY).stdout


def test_a_pipeline_that_gives_every_outcome_is_the_start_whatever_else_is_asserted():
    assert scores(acceptance("promptfoo")) == ("exact", [(6, 40), (1, 40)])


def test_a_row_with_no_reference_is_no_fault_where_its_outcome_is_recorded():
    data = table(rows=[("a", "a", True), (None, "b", True)])
    assert scores(data, *KEY) == ("recorded", [(2, 2)])
    assert invoke_json("score", data, *KEY)["warnings"] == []


def test_a_scorer_cannot_have_the_rule():
    evaluation = stemreview.load(table(), recorded_key="is_correct", annotations="annotations")
    assert evaluation.score()["match"] == "recorded"
    for make in (lambda: evaluation.scorer, lambda: stemreview.Scorer(match="recorded")):
        with pytest.raises(stemreview.StemreviewError, match="cannot score other texts"):
            make()


def test_a_real_table_gives_its_own_score():
    data = acceptance("tools/own-format")
    keys = ("--prediction-key", "answer", "--reference-key", "target")
    assert scores(data, *keys, *KEY) == ("recorded", [(83, 100)])


@pytest.mark.medium
@pytest.mark.parametrize(
    ("name", "flags", "shown", "why"),
    [
        ("inspect_epochs_max.eval", (), "100.0%", "Inspect's figure is the max over each item's 3 epochs"),
        ("inspect_f1_only.json", (), "0.557", "Inspect's figure is the mean of graded scores"),
        ("inspect_choice_c2.json", ("--preset", "answer"), "25.0%", "and Inspect differ on 3 rows"),
    ],
)
def test_the_scoreboard_says_why_it_differs_from_the_tool_s_figure(name, flags, shown, why):
    [score] = invoke_json("score", LOGS / name, *flags)["contestants"]
    assert why in score["headline"]["difference"]
    for command in (
        ("score",),
        ("export", "--format", "markdown"),
        ("export", "--format", "html", "-o", "-"),
    ):
        text = invoke(*command, LOGS / name, *flags).stdout.replace("&#39;", "'")
        assert (shown in text, why in text) == (True, True)


def test_a_score_that_equals_the_tool_s_figure_needs_no_reason():
    [score] = invoke_json("score", LOGS / "inspect_choice_c2.json")["contestants"]
    assert (score["headline"]["value"], score["headline"]["difference"]) == (0.25, None)
